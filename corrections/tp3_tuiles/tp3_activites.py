"""Les dessins et les activités du TP 3. Ils font tourner vos fonctions."""

from __future__ import annotations

import ast
import re
import unicodedata
import warnings
from typing import Any, Mapping

from dicos_kit import (
    BLEU,
    GRIS,
    ORANGE,
    ROUGE,
    VERT,
    ActiviteImpossible,
    Atelier,
    ObservateurLocal,
    Vue,
    accorder,
    afficher,
    afficher_activite,
    charger_widgets,
    dessin,
    dessiner_barres,
    dessiner_tuiles,
    empiler,
    etiquette,
    identiques,
    message,
    vue_ou_excuse,
)
from tp3_exercices import ANGLAIS, FRANCAIS, GOLF, JEU_DE_TESTS, octets, tp

__all__ = ["dessiner_sac", "dessiner_tuiles", "passer_les_tests", "peser", "poser_un_mot"]

JEUX = {"anglais": ANGLAIS, "français": FRANCAIS}
JOKERS_DU_SAC = 2
LETTRES_DESSINEES = 20
RECORD_DU_GOLF = 143


def _pile(x: float, sol: float, depart: int, reste: int, fond: str = "#f6e3b4") -> str:
    """Une pile de tuiles ; celles qui ont quitté le sac restent en pointillé."""
    pleine = f'fill="{fond}" stroke="#a67c37"'
    vide = f'fill="none" stroke="{ROUGE}" stroke-dasharray="2 2"'
    tuiles = "".join(
        f'<rect x="{x - 10}" y="{sol - 9 * (rang + 1)}" width="20" height="7" rx="2" '
        f"{pleine if rang < reste else vide}/>"
        for rang in range(depart)
    )
    style = f'fill="{ROUGE}" font-weight="bold"' if reste < depart else ""
    return tuiles + etiquette(x, sol - 9 * depart - 4, reste, 12, style=style)


def _sac(
    quantite: Mapping[str, int], valeur: Mapping[str, int], reste: Mapping[str, int], jokers: int
) -> Vue:
    sol = 26 + 9 * max(JOKERS_DU_SAC, *quantite.values())
    gris = f'fill="{GRIS}"'
    formes = etiquette(50, sol - 2, "tuiles", 12, "end", gris)
    formes += etiquette(50, sol + 33, "points", 12, "end", gris)
    for rang, lettre in enumerate(quantite):
        x = 70 + 25 * rang
        formes += _pile(x, sol, quantite[lettre], reste[lettre])
        formes += etiquette(x, sol + 16, lettre, 15, style='font-weight="bold"')
        formes += etiquette(x, sol + 33, valeur[lettre], 12, style=f'fill="{BLEU}"')
    x = 84 + 25 * len(quantite)
    formes += _pile(x, sol, JOKERS_DU_SAC, jokers, "#fff") + etiquette(x, sol + 16, "joker", 13)
    formes += etiquette(x, sol + 33, 0, 12, style=f'fill="{BLEU}"')
    contenu = " ".join(f"{lettre}×{reste[lettre]}" for lettre in quantite)
    return dessin(formes, x + 28, sol + 44, f"Dans le sac : {contenu} joker×{jokers}")


def dessiner_sac(quantite: Mapping[str, int], valeur: Mapping[str, int]) -> Vue:
    """Une pile de tuiles par lettre, avec ses points : `dessiner_sac(quantite_en, valeur_en)`."""
    try:
        if all(nombre in range(41) for nombre in quantite.values()):
            return _sac(quantite, valeur, quantite, JOKERS_DU_SAC)
    except (AttributeError, LookupError, TypeError):
        pass
    return message(
        "Il faut deux dictionnaires qui ont les mêmes lettres pour clés : les quantités (de 0 à "
        "40), puis les points."
    )


def _en_majuscules(saisie: object) -> str:
    """Le mot tel qu’on le pose : sans accent, espace, apostrophe ni trait d’union."""
    texte = str(saisie).upper().replace("Œ", "OE").replace("Æ", "AE")
    return re.sub("[-\\s'’\u0300-\u036f]", "", unicodedata.normalize("NFD", texte))


def _vue_du_mot(atelier: Atelier, saisie: object, jeu: str) -> Vue:
    atelier.exiger("jokers_necessaires", "score_limite")
    quantite, valeur = JEUX[jeu]
    mot = _en_majuscules(saisie)
    intrus = re.search("[^A-Z]", mot)
    if intrus:
        raise ActiviteImpossible(f"Aucune tuile ne porte `{intrus[0]}` : elles vont de A à Z.")
    if not 0 < len(mot) <= LETTRES_DESSINEES:
        raise ActiviteImpossible(f"Tapez un mot de 1 à {LETTRES_DESSINEES} lettres.")
    # Une lettre est un joker quand elle fait monter le compte de l’élève.
    comptes = [
        atelier.appeler("jokers_necessaires", mot[:fin], quantite) for fin in range(len(mot) + 1)
    ]
    jokers = [rang for rang in range(len(mot)) if comptes[rang + 1] != comptes[rang]]
    score = atelier.appeler("score_limite", mot, quantite, valeur)
    detail = f"{accorder(len(mot), 'lettre')}, {accorder(len(jokers), 'joker')}"
    tuiles = dessiner_tuiles(mot, valeur, jokers, jokers[JOKERS_DU_SAC:])
    if score is None:
        refus = message(f"{mot} ne peut pas être posé dans le jeu {jeu} ({detail}).", ROUGE)
        return empiler(tuiles, refus, dessiner_sac(quantite, valeur))

    def sac_entame() -> Vue:
        atelier.exiger("sac_restant")
        reste = atelier.appeler("sac_restant", mot, quantite)
        return _sac(quantite, valeur, reste, JOKERS_DU_SAC - len(jokers))

    annonce = message(f"{mot} vaut {accorder(score, 'point')} dans le jeu {jeu} ({detail}).", VERT)
    try:
        return empiler(tuiles, annonce, sac_entame())
    except ActiviteImpossible:
        attente = "Ce qui reste dans le sac s’affichera ici quand `sac_restant` sera juste."
        return empiler(tuiles, annonce, message(attente, GRIS))


def poser_un_mot(mot: str = "JAZZ", jeu: str = "anglais") -> None:
    """Montre les tuiles d’un mot, ses jokers et le sac : `poser_un_mot("KIWI", "français")`."""
    atelier = Atelier(tp)
    connus = {_en_majuscules(nom): nom for nom in JEUX}
    if _en_majuscules(jeu) not in connus:
        afficher(message('Le jeu est `"anglais"` ou `"français"`.', ORANGE))
        return
    jeu = connus[_en_majuscules(jeu)]
    widgets = charger_widgets()
    if widgets is None:
        afficher(vue_ou_excuse(lambda: _vue_du_mot(atelier, mot, jeu)))
        return
    saisie = widgets.Text(str(mot), description="Mot", placeholder="Tapez un mot")
    choix = widgets.Dropdown(options=list(JEUX), value=jeu, description="Jeu")
    sortie = widgets.HTML()

    def actualiser(_: Any = None) -> None:
        sortie.value = vue_ou_excuse(lambda: _vue_du_mot(atelier, saisie.value, choix.value)).html

    saisie.observe(actualiser, "value")
    choix.observe(actualiser, "value")
    actualiser()
    afficher_activite(widgets.VBox([widgets.HBox([saisie, choix]), sortie]), "Poser un mot")


def _vue_des_tests(atelier: Atelier) -> Vue:
    tests = JEU_DE_TESTS.lire_les_tests(atelier.observateur)
    if not tests:
        raise ActiviteImpossible("Écrivez d’abord `jeu_de_tests`, et exécutez sa cellule.")
    desaccords = []
    for test in tests:
        obtenu = atelier.appeler("score_limite", *test.arguments, *ANGLAIS)
        if not identiques(obtenu, test.attendu):
            phrase = (
                f'✘ `"{test.arguments[0]}"` : votre test attend `{test.attendu!r}`, votre fonction '
                f"renvoie `{obtenu!r}`."
            )
            desaccords.append(message(phrase, ROUGE))
    reussis = accorder(len(tests) - len(desaccords), "test réussi", "tests réussis")
    if not desaccords:
        accord = f"✔ {reussis} sur {len(tests)} : votre fonction et vos tests sont d’accord."
        return message(accord, VERT)
    question = "Qui se trompe, le test ou la fonction ? Refaites le calcul à la main."
    return empiler(*desaccords, message(f"{reussis} sur {len(tests)}. {question}", ORANGE))


def passer_les_tests() -> None:
    """Fait passer votre `jeu_de_tests` à votre `score_limite`, dans le jeu anglais."""
    atelier = Atelier(tp)
    afficher(vue_ou_excuse(lambda: _vue_des_tests(atelier)))


def _lisibilite(texte: str) -> str:
    noeuds = list(ast.walk(ast.parse(texte)))
    noms = {n.id for n in noeuds if isinstance(n, ast.Name) and isinstance(n.ctx, ast.Store)}
    instructions = accorder(sum(isinstance(n, ast.stmt) for n in noeuds), "instruction")
    lignes = accorder(sum(bool(ligne.strip()) for ligne in texte.split("\n")), "ligne")
    courts = accorder(sum(len(nom) == 1 for nom in noms), "nom")
    return f"{instructions} sur {lignes}, {courts} d’une seule lettre sur {len(noms)}"


class _SansEnquete(ObservateurLocal):
    """Peser dit si le programme est juste ; en chercher la cause revient à `verifier`."""

    enquete = False


def peser(texte: str, comparer: bool = True) -> Vue:
    """Compte les octets d’un programme, dit s’il est juste et ce qu’il a perdu en lisibilité."""
    if not isinstance(texte, str) or not texte.strip():
        return message("Il n’y a rien à peser : écrivez un programme entre guillemets.", ORANGE)
    taille = accorder(octets(texte), "octet")
    observateur = _SansEnquete({GOLF.nom: texte})
    with warnings.catch_warnings():
        # Python déconseille `1if`, mais l’accepte : au golf, c’est un coup permis.
        warnings.simplefilter("ignore")
        lisibilite = GOLF.juger(observateur).etat == "juste" and _lisibilite(texte)
    if not lisibilite:
        return message(f'✘ {taille}, mais le programme est faux : voyez `verifier("golf")`.', ROUGE)
    constat = message(f"✔ {taille}, programme juste. Lisibilité : {lisibilite}.", VERT)
    if not comparer:
        return constat
    reperes = {
        "Votre programme": octets(texte),
        "Premier objectif": 400,
        "Joli parcours": 250,
        "Notre record": RECORD_DU_GOLF,
    }
    return empiler(constat, dessiner_barres(reperes, "Taille en octets", ["Votre programme"]))
