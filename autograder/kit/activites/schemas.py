"""Un dictionnaire dessiné : ses clés à gauche, une flèche vers chaque valeur."""

from __future__ import annotations

from typing import Any, Mapping, Sequence

from ..affichage import Vue, accorder, message
from .dessin import BLEU, GRIS, ORANGE, dessin, etiquette

ENTREES_DESSINEES = 14
_CARACTERES_PAR_CASE = 56
_PAS_DES_ENTREES = 34


def dessiner_dictionnaire(
    d: Mapping[Any, Any], titre: str = "", en_avant: Sequence[Any] = ()
) -> Vue:
    """Dessine les premières entrées de `d` ; celles dont la clé est `en_avant` ressortent."""
    if not isinstance(d, Mapping):
        return message(f"Il faut un dictionnaire, et non une valeur de type `{type(d).__name__}`.")
    cles = list(d)[:ENTREES_DESSINEES]
    couples = [(_texte_de_case(cle), _texte_de_case(d[cle])) for cle in cles]
    gauche = _largeur_des_cases([cle for cle, _ in couples])
    droite = _largeur_des_cases([valeur for _, valeur in couples])
    colonne = 14 + gauche + 56
    formes = etiquette(14, 24, titre, 15, "start", 'font-weight="bold"')
    y = 54 if titre else 26
    if d:
        formes += etiquette(14 + gauche / 2, y - 6, "clés", 13)
        formes += etiquette(colonne + droite / 2, y - 6, "valeurs", 13)
    for cle, (texte_cle, texte_valeur) in zip(cles, couples):
        marquee = cle in list(en_avant)
        trait = ORANGE if marquee else GRIS
        formes += (
            _case_du_schema(14, y, gauche, texte_cle, ORANGE if marquee else BLEU, marquee)
            + f'<path d="M{14 + gauche + 4:g} {y + 14}h42" stroke="{trait}" stroke-width="2"/>'
            + f'<path d="M{colonne - 3:g} {y + 14}l-10 -5v10z" fill="{trait}"/>'
            + _case_du_schema(colonne, y, droite, texte_valeur, trait, marquee)
        )
        y += _PAS_DES_ENTREES
    lignes = [titre] if titre else []
    lignes += [f"{cle} → {valeur}" for cle, valeur in couples]
    reste = accorder(len(d) - len(cles), "autre entrée", "autres entrées")
    if not d or len(d) > len(cles):
        lignes.append(f"… et {reste}" if d else "Aucune entrée")
        formes += etiquette(14, y + 10, lignes[-1], 13, "start", 'font-style="italic"')
        y += 20
    return dessin(formes, max(colonne + droite + 14, 28 + 9 * len(titre)), y + 8, "\n".join(lignes))


def _texte_de_case(valeur: object) -> str:
    texte = repr(valeur)
    return texte if len(texte) <= _CARACTERES_PAR_CASE else texte[: _CARACTERES_PAR_CASE - 1] + "…"


def _largeur_des_cases(textes: Sequence[str]) -> float:
    return max(56, 20 + 8.5 * max(map(len, textes), default=0))


def _case_du_schema(
    x: float, y: float, largeur: float, texte: str, couleur: str, epais: bool
) -> str:
    cadre = (
        f'<rect x="{x:g}" y="{y:g}" width="{largeur:g}" height="28" rx="5" fill="{couleur}" '
        f'fill-opacity=".12" stroke="{couleur}" stroke-width="{3 if epais else 1}"/>'
    )
    police = 'font-family="monospace" xml:space="preserve"'
    return cadre + etiquette(x + 10, y + 19, texte, 14, "start", police)
