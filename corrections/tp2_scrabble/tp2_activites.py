"""Les activités du TP 2 : elles font tourner les fonctions que vous avez écrites."""

from __future__ import annotations

import html
import random
import re
import sys
import unicodedata
from dataclasses import replace
from functools import lru_cache
from types import FunctionType, ModuleType
from typing import Any, Callable

from dicos_kit import (
    ActiviteImpossible,
    Atelier,
    ObservateurLocal,
    Vue,
    accorder,
    afficher,
    afficher_activite,
    charger_widgets,
    dessiner_dictionnaire,
    dessiner_tuiles,
    empiler,
    en_html,
    lire_fichier,
    message,
    vue_ou_excuse,
)
from tp2_exercices import PROGRAMME_SCRABBLE, VALEUR, VALEUR_FR, tp

__all__ = [
    "dessiner_dictionnaire",
    "dessiner_tuiles",
    "jouer",
    "plus_grandes_familles",
    "programme_a_coller",
    "voir_le_score",
]

# Le sac français, sans ses deux jokers.
SAC = "e" * 15 + "a" * 9 + "i" * 8 + "norstu" * 6 + "l" * 5 + "dm" * 3 + "gbcpfhv" * 2 + "jqkwxyz"
TUILES_DU_CHEVALET = 7
LETTRES_D_UN_MOT = 30


@lru_cache(maxsize=None)
def _lexique() -> list[str]:
    return lire_fichier("lexique_fr.txt").split()


def _en_tuiles(texte: object, maximum: int) -> str:
    """« Cœur » devient `coeur` : au Scrabble, il n’y a ni accent ni majuscule."""
    if not isinstance(texte, str):
        raise ActiviteImpossible('Écrivez les lettres entre guillemets, comme dans `"zazou"`.')
    texte = unicodedata.normalize("NFD", texte.lower().replace("œ", "oe").replace("æ", "ae"))
    lettres = re.sub("[\\s,\u0300-\u036f]", "", texte)
    if not re.fullmatch("[a-z]*", lettres):
        raise ActiviteImpossible("Les tuiles ne portent que des lettres, de A à Z.")
    if len(lettres) > maximum:
        raise ActiviteImpossible(f"Il y a trop de lettres : pas plus de {maximum}.")
    return lettres


def _phrase(texte: str) -> Vue:
    return Vue(en_html(texte), texte)


def _champ(widgets: Any, legende: str, texte: object) -> Any:
    return widgets.Text(str(texte), description=legende, layout={"width": "17em"})


def _animer(
    widgets: Any, titre: str, commandes: list[Any], dessiner: Callable[[], Vue], *boutons: Any
) -> None:
    """Redessine l’activité chaque fois qu’une de ses commandes change."""
    ecran = widgets.HTML()

    def actualiser(changement: object = None) -> None:
        ecran.value = vue_ou_excuse(dessiner).html

    for commande in commandes:
        commande.observe(actualiser, "value")
    actualiser()
    barre = widgets.HBox([*boutons, *commandes], layout={"flex_flow": "row wrap"})
    afficher_activite(widgets.VBox([barre, ecran]), titre)


def _vue_du_score(atelier: Atelier, texte: object) -> Vue:
    mot = _en_tuiles(texte, LETTRES_D_UN_MOT)
    vues = []
    for nom, table in (("valeur", VALEUR), ("valeur_fr", VALEUR_FR)):
        score = atelier.appeler("score_mot", mot, table)
        vues += [
            _phrase(f'`score_mot("{mot}", {nom})` renvoie `{score!r}`.'),
            dessiner_tuiles(mot, table),
        ]
    return empiler(*vues)


def voir_le_score(mot: str = "kiwi") -> None:
    """Montre ce que votre `score_mot` répond pour ce mot, en anglais puis en français."""
    atelier, widgets = Atelier(tp), charger_widgets()
    if widgets is None:
        afficher(vue_ou_excuse(lambda: _vue_du_score(atelier, mot)))
        return
    champ = _champ(widgets, "Mot", mot)
    _animer(widgets, "Le score d’un mot", [champ], lambda: _vue_du_score(atelier, champ.value))


def _tirer() -> str:
    return "".join(random.sample(SAC, TUILES_DU_CHEVALET))


def _points(atelier: Atelier, mot: str) -> str:
    return accorder(atelier.appeler("score_mot", mot, VALEUR_FR), "point")


def _vue_du_meilleur(atelier: Atelier, lettres: str) -> Vue:
    # Surveillé ligne à ligne, le solveur serait lent sur tout le lexique : on lui épargne les
    # mots qui ont une lettre étrangère au chevalet.
    presentes = set(lettres)
    dico = [mot for mot in _lexique() if presentes.issuperset(mot)]
    mot = atelier.appeler("meilleur_mot", dico, lettres, VALEUR_FR, patience=5)
    if mot == "":
        return _phrase("Votre solveur ne trouve aucun mot : il faudrait changer de lettres.")
    if mot not in dico:
        raise ActiviteImpossible(
            f"Ici, `meilleur_mot` renvoie `{mot!r}`, qui n’est pas un mot jouable du lexique."
        )
    reste = lettres
    for lettre in mot:
        reste = reste.replace(lettre, "", 1)
    return empiler(
        _phrase(f"Votre solveur joue {mot.upper()}, pour {_points(atelier, mot)} :"),
        dessiner_tuiles(mot + reste, VALEUR_FR, estompees=range(len(mot), len(lettres))),
    )


def _avis(atelier: Atelier, lettres: str, mot: str) -> Vue:
    if not atelier.appeler("mot_possible", mot, atelier.appeler("signature", lettres)):
        return _phrase(f"Il vous manque des tuiles pour poser {mot.upper()}.")
    if mot not in _lexique():
        return _phrase(f"{mot.upper()} n’est pas dans notre lexique.")
    return _phrase(f"Vous jouez {mot.upper()}, pour {_points(atelier, mot)}.")


def _vue_du_jeu(atelier: Atelier, tirage: object, essai: object, solution: bool) -> Vue:
    atelier.exiger("score_mot", "signature", "mot_possible", "meilleur_mot")
    lettres = _en_tuiles(tirage, TUILES_DU_CHEVALET)
    vues = [_phrase("Votre chevalet :"), dessiner_tuiles(lettres, VALEUR_FR)]
    mot = _en_tuiles(essai, LETTRES_D_UN_MOT)
    if mot:
        vues.append(_avis(atelier, lettres, mot))
    if solution:
        vues.append(_vue_du_meilleur(atelier, lettres))
    return empiler(*vues)


def jouer(lettres: str = "", mot: str = "", solution: bool = True) -> None:
    """Fait jouer votre solveur en français. Sans `lettres`, elles sont tirées du sac.

    `mot` est votre propre proposition ; `solution=False` cache celle du solveur.
    """
    atelier, widgets = Atelier(tp), charger_widgets()
    lettres = lettres or _tirer()
    if widgets is None:
        afficher(vue_ou_excuse(lambda: _vue_du_jeu(atelier, lettres, mot, solution)))
        return
    tirage, essai = _champ(widgets, "Lettres", lettres), _champ(widgets, "Votre mot", mot)
    case = widgets.Checkbox(bool(solution), description="Montrer la solution", indent=False)
    case.layout.width = "auto"
    bouton = widgets.Button(description="Nouveau tirage")

    def piocher(clic: object) -> None:
        essai.value, tirage.value = "", _tirer()

    def dessiner() -> Vue:
        return _vue_du_jeu(atelier, tirage.value, essai.value, case.value)

    bouton.on_click(piocher)
    _animer(widgets, "Le chevalet", [tirage, essai, case], dessiner, bouton)


def _assembler(espace: dict[str, Any]) -> str:
    """Le texte de `programme_scrabble`, précédé de tout ce dont elle se sert dans le notebook."""
    observateur, principal = ObservateurLocal(espace), PROGRAMME_SCRABBLE.nom
    imports, donnees, fonctions = [], [], []
    for nom in dict.fromkeys([principal, *observateur.decrire(principal).noms]):
        objet = espace.get(nom)
        if isinstance(objet, ModuleType):
            alias = "" if objet.__name__ == nom else f" as {nom}"
            imports.append(f"import {objet.__name__}{alias}")
        elif isinstance(objet, FunctionType) and objet.__globals__ is espace:
            fonctions.append(observateur.decrire(nom).source.rstrip())
        elif isinstance(objet, (dict, list, tuple, str, int)):
            donnees.append(f"{nom} = {objet!r}")
        elif nom != "input" and getattr(objet, "__name__", "") == nom:
            imports.append(f"from {getattr(objet, '__module__', 'builtins')} import {nom}")
    morceaux = ["\n".join(imports), "\n".join(donnees), *reversed(fonctions), f"{principal}()"]
    return "\n\n\n".join(filter(None, morceaux)) + "\n"


def _vue_du_programme(atelier: Atelier, espace: dict[str, Any]) -> Vue:
    atelier.exiger(PROGRAMME_SCRABBLE.nom)
    texte = _assembler(espace)
    seul = ObservateurLocal({PROGRAMME_SCRABBLE.nom: texte})
    verdict = replace(PROGRAMME_SCRABBLE, texte=True).juger(seul)
    if verdict.etat != "juste":
        raise ActiviteImpossible(
            "Votre programme ne peut pas être assemblé automatiquement ici. Copiez vous-même dans "
            "CodinGame la table `valeur`, puis vos fonctions, et ajoutez la ligne "
            "`programme_scrabble()`."
        )
    consigne = "Voici votre programme. Cliquez dessus pour le sélectionner, puis tapez Ctrl + C."
    style = "user-select:all;white-space:pre-wrap;max-height:24em;overflow:auto;padding:.6em"
    cadre = f'<pre style="{style};border:1px solid #7b8794">{html.escape(texte)}</pre>'
    return empiler(message(f"{consigne} {verdict.conseil}".strip()), Vue(cadre, texte))


def programme_a_coller() -> None:
    """Réunit vos fonctions en un seul programme, prêt pour CodinGame."""
    atelier, espace = Atelier(tp), sys._getframe(1).f_globals
    afficher(vue_ou_excuse(lambda: _vue_du_programme(atelier, espace)))


def _vue_des_familles(atelier: Atelier) -> Vue:
    atelier.exiger("familles")
    groupes = atelier.appeler("familles", _lexique(), patience=3)
    records = sorted(groupes.items(), key=lambda couple: (-len(couple[1]), couple[0]))[:3]
    return empiler(
        *(_phrase(f"`{cle}` : {len(mots)} mots ({', '.join(mots)})") for cle, mots in records)
    )


def plus_grandes_familles() -> None:
    """Applique votre fonction `familles` à tout le lexique."""
    atelier = Atelier(tp)
    afficher(vue_ou_excuse(lambda: _vue_des_familles(atelier)))
