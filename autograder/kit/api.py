"""Les noms qu’un TP importe de `dicos_kit`."""

from .activites.atelier import (
    ActiviteImpossible,
    Atelier,
    afficher_activite,
    charger_widgets,
    lire_fichier,
    vue_ou_excuse,
)
from .activites.avancement import Avancement
from .activites.dessin import BLEU, GRIS, ORANGE, ROUGE, VERT, dessin, empiler, etiquette
from .activites.graphiques import dessiner_barres, dessiner_courbes, ecrire_nombre
from .activites.schemas import dessiner_dictionnaire
from .activites.tuiles import dessiner_tuiles
from .affichage import Vue, abreger, accorder, afficher, en_html, encadre, message
from .exercices.assertions import Assertions
from .exercices.choix import Choix
from .exercices.exercice import Redaction, Variable
from .exercices.fonction import Fonction, Procedure, Programme
from .exercices.jeu_de_tests import JeuDeTests
from .exercices.objet import CodeRelu, Objet
from .exercices.tests_libres import Propriete, Scenario, a_l_ordre_pres
from .exercices.tp import TP
from .expliquer.cas import Cas, Essai, Piege, identiques
from .expliquer.pas_a_pas import pas_a_pas
from .expliquer.pieges_communs import ACCUMULATEUR_HORS_FONCTION, AFFICHAGE_EN_TROP
from .expliquer.verdict import Verdict
from .observer.observateur import ObservateurLocal
from .observer.observation import Appel, Observateur, Portrait
from .pendu.concours import OCTETS_LIMITE, Concours, Partie, octets_du_solveur, taille_admise
from .pendu.potence import dessiner_potence
from .pendu.solveur import Solveur
from .pendu.solveur_rencontre import LIGNE_LUE, Rencontre

__all__ = [
    "ACCUMULATEUR_HORS_FONCTION",
    "AFFICHAGE_EN_TROP",
    "BLEU",
    "GRIS",
    "LIGNE_LUE",
    "OCTETS_LIMITE",
    "ORANGE",
    "ROUGE",
    "TP",
    "VERT",
    "ActiviteImpossible",
    "Appel",
    "Assertions",
    "Atelier",
    "Avancement",
    "Cas",
    "Choix",
    "CodeRelu",
    "Concours",
    "Essai",
    "Fonction",
    "JeuDeTests",
    "Objet",
    "Observateur",
    "ObservateurLocal",
    "Partie",
    "Piege",
    "Portrait",
    "Procedure",
    "Programme",
    "Propriete",
    "Redaction",
    "Rencontre",
    "Scenario",
    "Solveur",
    "Variable",
    "Verdict",
    "Vue",
    "a_l_ordre_pres",
    "abreger",
    "accorder",
    "afficher",
    "afficher_activite",
    "charger_widgets",
    "dessin",
    "dessiner_barres",
    "dessiner_courbes",
    "dessiner_dictionnaire",
    "dessiner_potence",
    "dessiner_tuiles",
    "ecrire_nombre",
    "empiler",
    "en_html",
    "encadre",
    "etiquette",
    "identiques",
    "lire_fichier",
    "message",
    "octets_du_solveur",
    "pas_a_pas",
    "taille_admise",
    "vue_ou_excuse",
]
