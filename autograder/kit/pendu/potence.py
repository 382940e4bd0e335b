"""Le dessin d’une partie de pendu : la potence, le motif et les lettres ratées."""

from __future__ import annotations

from ..activites.dessin import ENCRE, GRIS, ROUGE, VERT, dessin, etiquette
from ..affichage import Vue, accorder
from .concours import ERREURS_FATALES

# Un trait par erreur : la tête, le tronc, les bras, les jambes.
_TRAITS_DU_PENDU = (
    '<circle cx="130" cy="62" r="16"',
    '<path d="M130 78v46"',
    '<path d="M130 88l-22 22"',
    '<path d="M130 88l22 22"',
    '<path d="M130 124l-18 32"',
    '<path d="M130 124l18 32"',
)
_MARGE_DU_MOTIF = 200
_PAS_DU_MOTIF = 28


def dessiner_potence(erreurs: int, motif: str, ratees: str) -> Vue:
    """L’état d’une partie ; les traits qui restent à perdre sont en pointillés."""
    if erreurs >= ERREURS_FATALES:
        issue, couleur = "Perdu ! ", ROUGE
    elif motif and "_" not in motif:
        issue, couleur = "Gagné ! ", VERT
    else:
        issue, couleur = "", ENCRE
    compte = f"{issue}{accorder(erreurs, 'erreur')} sur {ERREURS_FATALES}"
    intitule = "Lettres ratées" if len(ratees) > 1 else "Lettre ratée"
    rappel = f"{intitule} : {' '.join(ratees)}" if ratees else "Aucune lettre ratée"
    formes = (
        _tracer_la_potence(erreurs)
        + _tracer_le_motif(motif)
        + etiquette(_MARGE_DU_MOTIF, 128, rappel, 16, "start")
        + etiquette(
            _MARGE_DU_MOTIF, 158, compte, 16, "start", f'fill="{couleur}" font-weight="700"'
        )
    )
    largeur = _MARGE_DU_MOTIF + max(260, _PAS_DU_MOTIF * len(motif), 9 * len(rappel)) + 12
    return dessin(formes, largeur, 196, f"Motif : {' '.join(motif)}. {rappel}. {compte}.")


def _tracer_la_potence(erreurs: int) -> str:
    formes = (
        '<path d="M20 180h130M50 180V20h80M50 52l32-32" stroke="#8a5a2b" stroke-width="7"/>'
        '<path d="M130 20v26" stroke="#8a5a2b" stroke-width="2.5"/>'
    )
    trace = f'stroke="{ROUGE if erreurs >= ERREURS_FATALES else ENCRE}" stroke-width="4"'
    en_attente = f'stroke="{GRIS}" stroke-dasharray="1 5" opacity=".7"'
    for rang, trait in enumerate(_TRAITS_DU_PENDU):
        formes += f"{trait} {trace if rang < erreurs else en_attente}/>"
    return f'<g fill="none" stroke-linecap="round" stroke-linejoin="round">{formes}</g>'


def _tracer_le_motif(motif: str) -> str:
    formes = ""
    for rang, lettre in enumerate(motif):
        gauche = _MARGE_DU_MOTIF + rang * _PAS_DU_MOTIF
        formes += f'<path d="M{gauche} 84h22" stroke="{ENCRE}" stroke-width="2"/>'
        if lettre != "_":
            formes += etiquette(gauche + 11, 75, lettre, 26, style='font-weight="700"')
    return formes
