"""Le cadre commun des dessins, en SVG."""

from __future__ import annotations

import base64
import html

from ..affichage import Vue

ENCRE, BLEU, ORANGE, VERT, ROUGE, GRIS = (
    "#1f2933",
    "#2f6db5",
    "#c96a00",
    "#2e8b57",
    "#c8372d",
    "#7b8794",
)


def dessin(formes: str, largeur: float, hauteur: float, description: str) -> Vue:
    """Des formes SVG sur fond blanc ; `description` les remplace pour qui ne voit pas l’image."""
    svg = (
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{largeur:g}" height="{hauteur:g}" '
        f'viewBox="0 0 {largeur:g} {hauteur:g}" font-family="sans-serif" fill="{ENCRE}">'
        f'<rect width="100%" height="100%" rx="6" fill="#fff"/>{formes}</svg>'
    )
    # Une image reste visible dans un notebook rouvert, alors que Jupyter y efface le SVG.
    adresse = "data:image/svg+xml;base64," + base64.b64encode(svg.encode()).decode()
    balise = f'<img src="{adresse}" alt="{html.escape(description)}" style="max-width:100%">'
    return Vue(balise, description)


def etiquette(
    x: float, y: float, texte: object, taille: float = 14, ancre: str = "middle", style: str = ""
) -> str:
    """Un texte SVG posé sur la ligne `y` ; `style` ajoute des attributs."""
    return (
        f'<text x="{x:.1f}" y="{y:.1f}" font-size="{taille:g}" text-anchor="{ancre}" {style}>'
        f"{html.escape(str(texte))}</text>"
    )


def empiler(*vues: Vue) -> Vue:
    """Plusieurs vues, l’une sous l’autre."""
    balises = "".join(f'<div style="margin:.3em 0">{vue.html}</div>' for vue in vues)
    return Vue(balises, "\n".join(vue.texte for vue in vues))
