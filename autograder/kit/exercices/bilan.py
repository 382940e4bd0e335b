"""Le tableau d’avancement de `bilan()`, et ce qu’il reste à faire avant de rendre sa copie."""

from __future__ import annotations

import html
from dataclasses import dataclass
from typing import Any, Sequence

from ..affichage import Vue, accorder, en_html, encadre
from ..expliquer.verdict import ETATS, Verdict
from .copie import est_redigee, porte_un_nom
from .exercice import Exercice, Redaction
from .historique import Historique

_ETATS_DU_BILAN = {
    **ETATS,
    "recevable": Verdict("juste", 0, "", provisoire=True).apparence,
    "non_execute": ("…", "cellule à exécuter", "#808080"),
    "en_attente": ("…", "attend d’autres cellules", "#808080"),
    "redigee": ("✎", "rédigé, sera noté par le professeur", "#3b78c4"),
    "a_rediger": ("○", "à rédiger", "#c98a00"),
    "a_relire": ("✎", "à rédiger, si ce n’est pas fait", "#3b78c4"),
}
_RAPPELS = {
    ("non_execute", "en_attente"): "Des cellules n’ont pas été exécutées depuis le démarrage du "
    "noyau, et le bilan ne peut pas les juger : exécutez tout le notebook depuis le début.",
    ("a_rediger",): "Il reste à rédiger : {}. Si c’est déjà fait, enregistrez le notebook "
    "(Ctrl + S), puis relancez le bilan.",
    ("a_relire",): "Ici, le bilan ne peut pas lire vos réponses rédigées. Vérifiez vous-même "
    "qu’aucune n’est restée vide : {}.",
}
_NOM_MANQUANT = "Votre nom manque : écrivez-le dans la première cellule de code, et exécutez-la."


@dataclass(frozen=True)
class LigneDuBilan:
    """Un exercice, son numéro (un défi n’en a pas) et son état."""

    exercice: Exercice
    numero: int | None
    etat: str


def etat_de_la_redaction(cellule: dict[str, Any] | None) -> str:
    if cellule is None:
        return "a_relire"
    return "redigee" if est_redigee(cellule) else "a_rediger"


def rappels_du_bilan(
    lignes: Sequence[LigneDuBilan], espace: dict[str, Any], cellules: dict[str, Any]
) -> list[str]:
    rappels = [_NOM_MANQUANT] if _nom_manquant(espace, cellules) else []
    for etats, phrase in _RAPPELS.items():
        numeros = [ligne.numero for ligne in lignes if ligne.numero and ligne.etat in etats]
        if numeros:
            rappels.append(
                phrase.format(", ".join(f"exercice {n}" for n in dict.fromkeys(numeros)))
            )
    return rappels


def vue_du_bilan(titre: str, lignes: Sequence[LigneDuBilan], rappels: Sequence[str]) -> Vue:
    notes = [n.etat for n in lignes if n.exercice.points and not isinstance(n.exercice, Redaction)]
    provisoires = notes.count("recevable")
    justes = notes.count("juste") + provisoires
    resume = f"{accorder(justes, 'exercice réussi', 'exercices réussis')} sur {len(notes)}"
    if provisoires:
        resume += f", dont {provisoires} à confirmer"
    cases, textes = "", [resume]
    for ligne in lignes:
        signe, mot, couleur = _ETATS_DU_BILAN[ligne.etat]
        exercice, numero = ligne.exercice, ligne.numero
        intitule = f"{numero}. {exercice.titre}" if numero else f"Défi : {exercice.titre}"
        bareme = accorder(exercice.points, "point") if numero else "facultatif"
        textes.append(f"{signe} {intitule} ({bareme}) : {mot}")
        cases += (
            f"<span>{en_html(intitule)}</span><span>{bareme}</span>"
            f'<span><b style="color:{couleur}">{signe}</b> {mot}</span>'
        )
    grille = "display:grid;grid-template-columns:auto auto auto;gap:0 1.5em;margin:.4em 0"
    contenu = (
        f"<b>{html.escape(titre)} : {resume}</b> "
        f'<progress value="{justes}" max="{len(notes)}"></progress>'
        f'<div style="{grille}">{cases}</div>'
        "Ce bilan n’est pas une note : la correction essaie aussi d’autres cas."
    )
    alertes = "".join(encadre(en_html(rappel), "#c98a00") for rappel in rappels)
    return Vue(encadre(contenu, "#3b78c4") + alertes, "\n".join([*textes, *rappels]))


def _nom_manquant(espace: dict[str, Any], cellules: dict[str, Any]) -> bool:
    if cellules and "identite" not in cellules:
        return False
    # La variable `nom` a pu resservir dans une boucle : c’est sa cellule qui compte.
    executee = Historique(espace, ()).derniere_cellule("nom", "binome")
    if executee is None and isinstance(espace.get("nom"), str):
        executee = f"nom = {espace['nom']!r}"
    enregistree = "".join(cellules["identite"]["source"]) if cellules else ""
    return not (porte_un_nom(executee or "") or porte_un_nom(enregistree))
