"""Les tuiles du Scrabble, dessinées sur leur chevalet."""

from __future__ import annotations

from typing import Container, Mapping, Sequence

from ..affichage import Vue
from .dessin import GRIS, dessin, etiquette

COTE_TUILE, PAS_TUILE, MARGE_TUILES = 44, 48, 10


def _tuile(x: int, lettre: str, points: object, joker: bool, estompee: bool) -> str:
    # Le pointillé et le mot « joker » redisent la couleur, pour une impression en noir et blanc.
    fond, bord = ("#fff", GRIS) if joker else ("#f6e3b4", "#a67c37")
    pointille = ' stroke-dasharray="4 3"' if joker or estompee else ""
    milieu, haut = x + COTE_TUILE / 2, MARGE_TUILES
    return (
        f'<g opacity="{0.35 if estompee else 1}">'
        f'<rect x="{x}" y="{haut}" width="{COTE_TUILE}" height="{COTE_TUILE}" rx="5" '
        f'fill="{fond}" stroke="{bord}" stroke-width="1.5"{pointille}/>'
        + etiquette(milieu - 2, haut + 31, lettre.upper(), 23, style='font-weight="bold"')
        + etiquette(x + COTE_TUILE - 3, haut + 41, points, 10, "end")
        + (etiquette(milieu, haut + 10, "joker", 9) if joker else "")
        + "</g>"
    )


def dessiner_tuiles(
    lettres: Sequence[str],
    valeur: Mapping[str, int],
    jokers: Container[int] = (),
    estompees: Container[int] = (),
) -> Vue:
    """Une tuile par lettre, avec ses points ; `jokers` et `estompees` sont des positions."""
    formes, legendes = "", []
    for position, lettre in enumerate(lettres):
        joker, estompee = position in jokers, position in estompees
        points = 0 if joker else valeur.get(lettre, valeur.get(lettre.swapcase(), "?"))
        formes += _tuile(MARGE_TUILES + position * PAS_TUILE, lettre, points, joker, estompee)
        mention = ", joker" if joker else ", de côté" if estompee else ""
        legendes.append(f"{lettre.upper()} ({points}{mention})")
    largeur = 2 * MARGE_TUILES + COTE_TUILE + (max(len(lettres), 1) - 1) * PAS_TUILE
    bas = MARGE_TUILES + COTE_TUILE
    formes += f'<rect x="4" y="{bas + 2}" width="{largeur - 8}" height="7" rx="3" fill="#7a5230"/>'
    return dessin(formes, largeur, bas + 14, " ".join(legendes) or "Aucune tuile")
