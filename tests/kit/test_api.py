"""What released TP import must stay importable, from the package and from the handed-out file."""

import sys
import types

from autograder.tp.bundle import bundle, installed_kit

RELEASED = """ACCUMULATEUR_HORS_FONCTION AFFICHAGE_EN_TROP Assertions Cas Concours Essai Fonction
JeuDeTests Observateur Piege Portrait Programme Redaction Solveur TP Variable Verdict accorder
ActiviteImpossible Appel Atelier Avancement BLEU GRIS LIGNE_LUE OCTETS_LIMITE ORANGE
ObservateurLocal Partie ROUGE Rencontre VERT Vue abreger afficher afficher_activite charger_widgets
dessin dessiner_barres dessiner_courbes dessiner_dictionnaire dessiner_potence dessiner_tuiles
ecrire_nombre empiler en_html encadre etiquette identiques lire_fichier message octets_du_solveur
taille_admise vue_ou_excuse"""


def test_every_released_name_is_in_the_api(monkeypatch):
    handed_out = types.ModuleType("dicos_kit")
    monkeypatch.setitem(sys.modules, "dicos_kit", handed_out)
    exec(bundle(), vars(handed_out))
    for kit in (installed_kit(), handed_out):
        assert set(RELEASED.split()) <= set(kit.__all__) <= set(vars(kit))
