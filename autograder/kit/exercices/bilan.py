"""Le tableau d’avancement de `bilan()`, et ce qu’il reste à faire avant de rendre sa copie."""

from __future__ import annotations

import html
from dataclasses import dataclass
from typing import Sequence

from ..affichage import Vue, accorder, en_html, encadre
from ..expliquer.pieges_communs import FONCTION_APPELEE_FAUSSE
from ..expliquer.verdict import ETATS, Verdict
from ..observer.observation import Observateur
from .arret import est_un_script
from .copie import est_intacte, est_redigee, porte_un_nom, texte_enregistre
from .exercice import Exercice, Redaction
from .historique import Historique
from .seance import Seance

_ETATS_DU_BILAN = {
    **ETATS,
    "recevable": Verdict("juste", 0, "", provisoire=True).apparence,
    "non_execute": ("…", "cellule à exécuter", "#808080"),
    "en_attente": ("…", "attend d’autres cellules", "#808080"),
    "modifie": ("…", "modifié depuis son exécution", "#c98a00"),
    "depend": ("…", "dépend de `{}`", "#c98a00"),
    "redigee": ("✎", "rédigé, sera noté par le professeur", "#3b78c4"),
    "a_rediger": ("○", "à rédiger", "#c98a00"),
    "a_relire": ("✎", "à rédiger, si ce n’est pas fait", "#3b78c4"),
}
_RAPPELS = {
    ("non_execute", "en_attente"): "Le bilan ne juge que les cellules exécutées depuis le "
    "démarrage du noyau : exécutez celles des exercices que vous avez faits, et celles dont elles "
    "se servent.",
    ("modifie",): "C’est la cellule enregistrée qui sera notée, et elle n’a pas été exécutée : {}. "
    "Exécutez-la, enregistrez le notebook (Ctrl + S), puis relancez le bilan.",
    ("depend",): "Certaines réponses en appellent une autre, qui est fausse : le bilan ne peut pas "
    "les juger. À la correction, cette erreur ne sera comptée qu’une fois.",
    ("a_rediger",): "Il reste à rédiger : {}. Si c’est déjà fait, enregistrez le notebook "
    "(Ctrl + S), puis relancez le bilan.",
    ("a_relire",): "Ici, le bilan ne peut pas lire vos réponses rédigées. Vérifiez vous-même "
    "qu’aucune n’est restée vide : {}.",
}
_NON_ENREGISTRE = "Ce que vous avez exécuté n’est pas dans le fichier : enregistrez-le (Ctrl + S)."
_SANS_FICHIER = "Si vous avez modifié une cellule depuis son exécution, exécutez-la de nouveau."
_NOM_MANQUANT = "Votre nom manque : écrivez-le dans la première cellule de code, et exécutez-la."


@dataclass(frozen=True)
class _LigneDuBilan:
    """Un exercice, son numéro (un défi n’en a pas), son état et la réponse dont il dépend."""

    exercice: Exercice
    numero: int | None
    demande: bool
    etat: str
    aide: str = ""


def faire_le_bilan(seance: Seance, temoin: Observateur) -> Vue:
    """`temoin` ne sert qu’à savoir si une réponse qui en appelle une fausse a sa propre faute."""
    tp = seance.tp
    lignes = [
        _LigneDuBilan(exercice, tp.numero(nom), nom in tp.demandes, *_etat(seance, nom, temoin))
        for nom, exercice in tp.exercices.items()
    ]
    rappels = [] if est_un_script(seance.espace) else _rappels(seance, lignes)
    return _vue_du_bilan(tp.titre, lignes, rappels, bool(seance.cellules))


def _etat(seance: Seance, nom: str, temoin: Observateur) -> tuple[str, str]:
    exercice, cellule = seance.tp.exercices[nom], seance.cellules.get(nom)
    if isinstance(exercice, Redaction):
        redigee = cellule and est_redigee(cellule)
        return "redigee" if redigee else "a_rediger" if cellule else "a_relire", ""
    if seance.cellule_en_echec(nom):
        return "erreur", ""
    if exercice.defini not in seance.espace:
        return "non_execute", ""
    ecrite = texte_enregistre(cellule) if cellule and not est_intacte(cellule) else None
    if ecrite is not None and not seance.historique.a_execute(ecrite):
        return "modifie", ""
    verdict = seance.verdict(nom)
    if verdict.etat in ("juste", "non_traite"):
        return "recevable" if verdict.provisoire else verdict.etat, ""
    if seance.a_executer(nom):
        return "en_attente", ""
    aide = seance.aide_fausse(nom)
    cause = seance.imputer(nom, exercice.juger(temoin)).diagnostic if aide else None
    if aide and cause == FONCTION_APPELEE_FAUSSE.code:
        return "depend", aide
    return verdict.etat, ""


def _rappels(seance: Seance, lignes: Sequence[_LigneDuBilan]) -> list[str]:
    rappels = [_NOM_MANQUANT] if _nom_manquant(seance) else []
    for etats, phrase in _RAPPELS.items():
        vues = [n for n in lignes if n.etat in etats and (n.demande or n.etat == "modifie")]
        if vues:
            noms = (f"exercice {n.numero}" if n.numero else n.exercice.titre for n in vues)
            rappels.append(phrase.format(", ".join(dict.fromkeys(noms))))
    a_jour = (n for n in lignes if n.etat not in ("modifie", "non_execute") and seance.cellules)
    jugees = [n.exercice.defini for n in a_jour]
    enregistrees = Historique({"In": [texte_enregistre(c) for c in seance.cellules.values()]}, ())
    executees = filter(None, map(seance.historique.derniere_cellule, jugees))
    return rappels + [_NON_ENREGISTRE] * (not all(map(enregistrees.a_execute, executees)))


def _vue_du_bilan(
    titre: str, lignes: Sequence[_LigneDuBilan], rappels: Sequence[str], relu: bool
) -> Vue:
    notes = [n.etat for n in lignes if n.demande and not isinstance(n.exercice, Redaction)]
    provisoires = notes.count("recevable")
    justes = notes.count("juste") + provisoires
    resume = f"{accorder(justes, 'exercice réussi', 'exercices réussis')} sur {len(notes)}"
    if provisoires:
        resume += f", dont {provisoires} à confirmer"
    if "depend" in notes:
        resume += f", et {notes.count('depend')} en suspens"
    cases, textes = "", [resume]
    for ligne in lignes:
        signe, mot, couleur = _ETATS_DU_BILAN[ligne.etat]
        exercice, numero, mot = ligne.exercice, ligne.numero, mot.format(ligne.aide)
        intitule = f"{numero}. {exercice.titre}" if numero else f"Défi : {exercice.titre}"
        bareme = accorder(exercice.points, "point") if ligne.demande else "facultatif"
        textes.append(f"{signe} {intitule} ({bareme}) : {mot}")
        cases += (
            f"<span>{en_html(intitule)}</span><span>{bareme}</span>"
            f'<span><b style="color:{couleur}">{signe}</b> {en_html(mot)}</span>'
        )
    grille = "display:grid;grid-template-columns:auto auto auto;gap:0 1.5em;margin:.4em 0"
    contenu = (
        f"<b>{html.escape(titre)} : {resume}</b> "
        f'<progress value="{justes}" max="{len(notes)}"></progress>'
        f'<div style="{grille}">{cases}</div>'
        "Ce bilan n’est pas une note : la correction essaie aussi d’autres cas. "
        + ("" if relu else _SANS_FICHIER)
    )
    alertes = "".join(encadre(en_html(rappel), "#c98a00") for rappel in rappels)
    return Vue(encadre(contenu, "#3b78c4") + alertes, "\n".join([*textes, *rappels]))


def _nom_manquant(seance: Seance) -> bool:
    cellules, espace = seance.cellules, seance.espace
    if cellules and "identite" not in cellules:
        return False
    # La variable `nom` a pu resservir dans une boucle : c’est sa cellule qui compte.
    executee = seance.historique.derniere_cellule("nom", "binome")
    if executee is None and isinstance(espace.get("nom"), str):
        executee = f"nom = {espace['nom']!r}"
    enregistree = texte_enregistre(cellules["identite"]) if cellules else ""
    return not (porte_un_nom(executee or "") or porte_un_nom(enregistree))
