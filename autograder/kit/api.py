"""Les noms qu’un TP importe de `dicos_kit`."""

# ruff: noqa: F401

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
