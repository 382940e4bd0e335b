"""Le verdict porté sur un exercice, et la façon de le dire à l’élève."""

from __future__ import annotations

import html
from dataclasses import dataclass, field, replace

from ..affichage import Vue, en_html, encadre
from ..observer.observation import Ligne
from .cas import Piege

# Pour chaque état : un signe, un mot et une couleur, car la couleur ne suffit jamais.
ETATS = {
    "juste": ("✔", "juste", "#2e8b57"),
    "faux": ("✘", "à corriger", "#d1453b"),
    "erreur": ("✘", "erreur", "#d1453b"),
    "trop_long": ("✘", "trop long", "#d1453b"),
    "non_traite": ("○", "à faire", "#808080"),
    "a_noter": ("✎", "noté par le professeur", "#3b78c4"),
}
_RECEVABLE = ("✔", "recevable, à confirmer à la correction", "#3b78c4")


def est_du_corrige(fichier: str) -> bool:
    """Le correcteur prête des fonctions du corrigé : l’élève n’en répond pas, et ne les lit pas."""
    return fichier.startswith("<corrigé")


@dataclass(frozen=True)
class Verdict:
    """Un état, des points et, en cas d’échec, une seule chose à regarder.

    `preuve` est une suite de couples (légende, texte) : l’appel, l’attendu, l’obtenu.
    Un verdict juste est `provisoire` quand seule la correction peut contrôler l’essentiel.
    `ligne_ailleurs` signale une ligne qui n’est pas dans la fonction demandée.
    `pas_a_pas` est un volet HTML ; `retouche`, qui répare la réponse, est réservée au professeur.
    """

    etat: str
    points: float
    constat: str
    preuve: tuple[tuple[str, str], ...] = ()
    ligne: Ligne | None = None
    diagnostic: str | None = None
    titre: str = ""
    cause: str = ""
    conseil: str = ""
    a_revoir: str = ""
    provisoire: bool = False
    ligne_ailleurs: bool = False
    pas_a_pas: str = field(default="", repr=False)
    retouche: str = field(default="", repr=False)

    def explique_par(self, piege: Piege, ligne: Ligne | None = None) -> Verdict:
        return replace(
            self,
            diagnostic=piege.code,
            titre=piege.titre,
            cause=piege.cause,
            conseil=piege.conseil,
            a_revoir=piege.a_revoir,
            ligne=ligne or self.ligne,
        )

    @property
    def apparence(self) -> tuple[str, str, str]:
        """Le signe, le mot et la couleur qui annoncent ce verdict."""
        return _RECEVABLE if self.provisoire else ETATS[self.etat]

    @property
    def texte(self) -> str:
        lignes = [self.constat]
        for legende, contenu in self._pieces():
            lignes.append(f"{legende} : " + contenu.replace("\n", "\n" + " " * (len(legende) + 3)))
        lignes += [f"{legende} : {phrase}" for legende, phrase in self._explications()]
        return "\n".join(lignes)

    def vue(self, nom: str) -> Vue:
        signe, mot, couleur = self.apparence
        contenu = f"<b>{signe} {html.escape(nom)} : {mot}.</b> {en_html(self.constat)}"
        # Une grille plutôt qu’un tableau, que chaque notebook habille à sa façon.
        cases = "".join(
            f'<span>{html.escape(legende)}</span><code style="white-space:pre-wrap;'
            f'overflow-wrap:anywhere;background:none;align-self:center">{html.escape(texte)}</code>'
            for legende, texte in self._pieces()
        )
        if cases:
            grille = "display:grid;grid-template-columns:max-content 1fr;gap:0 1em;margin:.4em 0"
            contenu += f'<div style="{grille}">{cases}</div>'
        for legende, phrase in self._explications():
            contenu += f"<div><b>{legende} :</b> {en_html(phrase)}</div>"
        return Vue(
            encadre(contenu + self.pas_a_pas, couleur), f"{signe} {nom} : {mot}. {self.texte}"
        )

    def _pieces(self) -> list[tuple[str, str]]:
        pieces = list(self.preuve)
        if self.ligne is not None and self.ligne.texte.strip():
            lieu = ", dans une fonction appelée" if self.ligne_ailleurs else ""
            pieces.append((f"Ligne {self.ligne.numero}{lieu}", self.ligne.texte.strip()))
        return pieces

    def _explications(self) -> list[tuple[str, str]]:
        conseil = "Remarque" if self.etat == "juste" else "À essayer"
        explications = [("Cause probable", self.cause), (conseil, self.conseil)]
        return [(legende, phrase) for legende, phrase in explications if phrase]
