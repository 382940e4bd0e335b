"""Des diagrammes en barres et des courbes, pour des valeurs positives ou nulles."""

from __future__ import annotations

import math
from typing import Mapping, Sequence

from ..affichage import Vue, message
from .dessin import BLEU, ENCRE, GRIS, ORANGE, ROUGE, VERT, dessin, etiquette

# Chaque courbe a aussi son propre trait : la couleur ne suffit pas, sur papier par exemple.
_TRAITS_DES_COURBES = (
    (BLEU, "none"),
    (ORANGE, "9 4"),
    (VERT, "2 4"),
    (ROUGE, "10 4 2 4"),
    (ENCRE, "5 5"),
)


def ecrire_nombre(nombre: float) -> str:
    """`12 000`, `3,14`, `0,0025` : à la française, et sans décimale inutile."""
    decimales = max(0, 2 - math.floor(math.log10(abs(nombre)))) if nombre else 0
    entier, _, fraction = f"{nombre:,.{decimales}f}".partition(".")
    entier = entier.replace(",", "\u00a0" if abs(nombre) >= 10_000 else "")
    return f"{entier},{fraction}".rstrip("0").rstrip(",") if fraction else entier


def dessiner_barres(
    valeurs: Mapping[str, float], titre: str = "", en_avant: Sequence[str] = ()
) -> Vue:
    """Une barre par clé, dans l’ordre ; debout si les clés sont courtes, couchée sinon."""
    if not isinstance(valeurs, Mapping) or not all(
        isinstance(v, (int, float)) for v in valeurs.values()
    ):
        return message("Pour dessiner des barres, il faut un dictionnaire de nombres.")
    if not valeurs:
        return message("Il n’y a aucune barre à dessiner : le dictionnaire est vide.")
    sommet = max(valeurs.values()) or 1
    barres = [
        (str(cle), ecrire_nombre(valeur), max(0, valeur / sommet), cle in list(en_avant))
        for cle, valeur in valeurs.items()
    ]
    debout = all(len(nom) <= 2 for nom, _, _, _ in barres)
    formes, largeur, hauteur = (_barres_debout if debout else _barres_couchees)(barres)
    resume = " ; ".join(f"{nom} : {nombre}" for nom, nombre, _, _ in barres)
    return _graphique_titre(titre, formes, largeur, hauteur, resume)


def _barres_debout(barres: Sequence[tuple[str, str, float, bool]]) -> tuple[str, float, float]:
    pas = max(26, 4 + 6.5 * max(len(nombre) for _, nombre, _, _ in barres))
    formes = ""
    for rang, (nom, nombre, part, marquee) in enumerate(barres):
        x, haut = 14 + pas * (rang + 0.5), 165 - 140 * part
        formes += _barre(x - pas / 2 + 3, haut, pas - 6, 140 * part, marquee)
        formes += etiquette(x, haut - 5, nombre, 11)
        formes += etiquette(x, 183, nom, 14, style='font-weight="bold"' if marquee else "")
    return formes, 28 + pas * len(barres), 195


def _barres_couchees(barres: Sequence[tuple[str, str, float, bool]]) -> tuple[str, float, float]:
    marge = 24 + 8 * max(len(nom) for nom, _, _, _ in barres)
    formes = ""
    for rang, (nom, nombre, part, marquee) in enumerate(barres):
        y = 10 + 26 * rang
        formes += etiquette(
            marge - 8, y + 15, nom, 14, "end", 'font-weight="bold"' if marquee else ""
        )
        formes += _barre(marge, y, 320 * part, 20, marquee)
        formes += etiquette(marge + 320 * part + 6, y + 15, nombre, 13, "start")
    return formes, marge + 400, 16 + 26 * len(barres)


def _barre(x: float, y: float, largeur: float, hauteur: float, marquee: bool) -> str:
    style = f'fill="{ORANGE}" stroke="{ENCRE}" stroke-width="2"' if marquee else f'fill="{BLEU}"'
    return f'<rect x="{x:.1f}" y="{y:.1f}" width="{largeur:.1f}" height="{hauteur:.1f}" {style}/>'


def dessiner_courbes(
    series: Mapping[str, Sequence[tuple[float, float]]],
    titre: str = "",
    abscisse: str = "",
    ordonnee: str = "",
) -> Vue:
    """Une courbe par série de points `(x, y)`, dans un repère qui part de zéro."""
    tous = [point for points in series.values() for point in points]
    if not tous:
        return message("Il n’y a aucun point à dessiner.")
    graduations_x = _graduations(max(x for x, _ in tous))
    graduations_y = _graduations(max(y for _, y in tous))

    def placer(x: float, y: float) -> tuple[float, float]:
        return round(70 + 480 * x / graduations_x[-1], 1), round(
            250 - 215 * y / graduations_y[-1], 1
        )

    formes = etiquette(14, 20, ordonnee, 13, "start") + etiquette(310, 290, abscisse, 13)
    for valeur in graduations_y:
        _, y = placer(0, valeur)
        formes += f'<path d="M70 {y}h480" stroke="{GRIS}" stroke-opacity=".3"/>'
        formes += etiquette(62, y + 4, ecrire_nombre(valeur), 12, "end")
    for valeur in graduations_x:
        x, _ = placer(valeur, 0)
        formes += f'<path d="M{x} 250v5" stroke="{ENCRE}"/>' + etiquette(
            x, 269, ecrire_nombre(valeur), 12
        )
    formes += f'<path d="M70 30V250H555" fill="none" stroke="{ENCRE}"/>'
    lignes = []
    for rang, (nom, points) in enumerate(series.items()):
        formes += _courbe_et_legende(rang, nom, [placer(x, y) for x, y in points])
        couples = (f"({ecrire_nombre(x)} ; {ecrire_nombre(y)})" for x, y in points)
        lignes.append(f"{nom} : {' '.join(couples)}")
    return _graphique_titre(titre, formes, 590, 304 + 20 * len(series), "\n".join(lignes))


def _courbe_et_legende(rang: int, nom: str, points: Sequence[tuple[float, float]]) -> str:
    couleur, tirets = _TRAITS_DES_COURBES[rang % len(_TRAITS_DES_COURBES)]
    trait = f'fill="none" stroke="{couleur}" stroke-width="2.5" stroke-dasharray="{tirets}"'
    trace = " ".join(f"{x},{y}" for x, y in points)
    formes = f'<polyline points="{trace}" {trait}/><path d="M70 {306 + 20 * rang}h36" {trait}/>'
    if len(points) <= 30:
        formes += "".join(
            f'<circle cx="{x}" cy="{y}" r="3.5" fill="{couleur}"/>' for x, y in points
        )
    return formes + etiquette(114, 311 + 20 * rang, nom, 13, "start")


def _graduations(maximum: float) -> list[float]:
    """Des nombres ronds, de zéro jusqu’au premier qui atteint `maximum`."""
    maximum = maximum if maximum > 0 else 1
    unite = 10.0 ** math.floor(math.log10(maximum / 6))
    pas = next(unite * facteur for facteur in (1, 2, 5, 10, 20) if 6 * unite * facteur >= maximum)
    return [pas * rang for rang in range(math.ceil(round(maximum / pas, 6)) + 1)]


def _graphique_titre(titre: str, formes: str, largeur: float, hauteur: float, resume: str) -> Vue:
    if not titre:
        return dessin(formes, largeur, hauteur, resume)
    entete = etiquette(14, 24, titre, 15, "start", 'font-weight="bold"')
    formes = f'{entete}<g transform="translate(0 30)">{formes}</g>'
    return dessin(formes, max(largeur, 28 + 9 * len(titre)), hauteur + 30, f"{titre}\n{resume}")
