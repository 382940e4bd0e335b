"""Ce que le kit montre : du HTML dans un notebook, du texte partout ailleurs."""

from __future__ import annotations

import html
import re
import sys

LONGUEUR_AFFICHEE = 1500


class Vue:
    """Un affichage sous ses deux formes ; le notebook choisit celle qu’il sait montrer."""

    def __init__(self, balises: str, texte: str) -> None:
        self.html = balises
        self.texte = texte

    def _repr_html_(self) -> str:
        return self.html

    def __repr__(self) -> str:
        return self.texte


def afficher(objet: object) -> None:
    """Montre une vue ou un widget sous la cellule."""
    # Un notebook a déjà chargé Basthon ou IPython ; ailleurs, l’importer serait lent et inutile.
    if "basthon" in sys.modules:
        sys.modules["basthon"].display(objet)
    elif "IPython" in sys.modules:
        from IPython.display import display

        display(objet)
    else:
        # La console de Windows ne connaît pas tous les signes.
        codage = getattr(sys.stdout, "encoding", None) or "utf-8"
        print(str(objet).encode(codage, "replace").decode(codage))


def en_html(phrase: str) -> str:
    """Protège un texte ; ce qui est entre accents graves devient du code."""
    return re.sub(r"`([^`]+)`", r"<code>\1</code>", html.escape(phrase, quote=False))


def encadre(contenu: str, couleur: str) -> str:
    """Un cadre lisible sur fond clair comme sur fond sombre : le texte garde sa couleur."""
    return (
        f'<div style="border-left:5px solid {couleur};background:{couleur}18;max-width:52em;'
        f'padding:.55em .9em;margin:.2em 0;border-radius:4px;line-height:1.5">{contenu}</div>'
    )


def message(phrase: str, couleur: str = "#3b78c4") -> Vue:
    """Une phrase dans un cadre."""
    return Vue(encadre(en_html(phrase), couleur), phrase)


def abreger(texte: str) -> str:
    """Un texte entier, sauf s’il est démesuré."""
    if len(texte) <= LONGUEUR_AFFICHEE:
        return texte
    return f"{texte[:LONGUEUR_AFFICHEE]}… ({len(texte)} caractères en tout)"


def ecrire_valeur(valeur: object) -> str:
    """Une valeur, comme Python l’écrit."""
    return abreger(repr(valeur))


def accorder(nombre: float, singulier: str, pluriel: str = "") -> str:
    """`0,5 point`, `3 points` ; un demi-centième s’arrondit au-dessus, comme en classe."""
    mot = singulier if abs(nombre) < 2 else pluriel or singulier + "s"
    return f"{round(nombre + 1e-9, 2):.12g}".replace(".", ",") + f" {mot}"
