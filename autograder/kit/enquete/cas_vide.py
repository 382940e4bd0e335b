"""Dit ce qui arrive à un argument vide, et pourquoi le test prévu pour lui n’a pas servi."""

from __future__ import annotations

import ast
import re
from dataclasses import replace
from typing import Any, Callable, Iterator, Sequence

from ..expliquer.cas import Diagnostic, Essai, preciser
from ..observer.observation import Ligne
from ..observer.trace import Trace
from .banc import Banc
from .fautes import CAS_VIDE, COMPARAISON_INCOMPLETE
from .retouches_expressions import VIDES_ECRITS
from .texte import Texte, nom_appele

_MESURES_DU_VIDE: dict[str, Callable[[Any], Any]] = {"len": len, "list": list, "tuple": tuple}
_VIDE_NON_RECONNU = replace(
    CAS_VIDE,
    cause="Dans cet essai, `{nom}` vaut `{valeur}`, et pourtant `{extrait}` est faux : ce test ne "
    "reconnaît pas cette valeur vide.",
    conseil='`[]`, `()`, `""` et `0` sont des valeurs différentes. Qu’ont en commun toutes les '
    "séquences vides ?",
)


def cause_du_vide(banc: Banc, manques: Sequence[Essai], essai: Essai) -> Diagnostic | None:
    """Cet essai a un argument vide, et les autres n’échouent pas comme lui."""
    couples = enumerate(zip(banc.epreuve.portrait.parametres, essai.arguments))
    vides = {nom: valeur for rang, (nom, valeur) in couples if rang in essai.cas.vides}
    pareils = [e for e in manques if e.symptome == essai.symptome]
    if essai.incident and essai.incident.nature == "UnboundLocalError":
        pareils = [e for e in manques if e.incident and e.incident.nature == "UnboundLocalError"]
    if not vides or not all(e.cas.vides for e in pareils):
        return None
    seuls = all(e.cas.vides for e in manques)
    trace = banc.trace(essai)
    effet = _effet_du_vide(essai, trace, seuls) if trace and trace.complete else None
    if trace is None or effet is None:
        return None
    sujet = " et ".join(f"`{nom}`" for nom in vides)
    vide = f"{sujet} {'sont vides' if len(vides) > 1 else 'est vide'}"
    constat = Diagnostic(preciser(CAS_VIDE, vide=vide, effet=effet[0]), essai, effet[1])
    for texte in banc.textes[:1]:
        constat = _avec_le_test_prevu(constat, texte, vides, trace)
    if seuls:
        return constat
    conseil = f"{constat.piege.conseil} D’autres essais échouent aussi."
    return replace(constat, piege=replace(constat.piege, conseil=conseil))


def _effet_du_vide(essai: Essai, trace: Trace, seuls: bool) -> tuple[str, Ligne | None] | None:
    incident = essai.incident
    sautees = [boucle.ligne for boucle in trace.passages if boucle.entrees and not boucle.vraie]
    if incident and incident.nature in ("IndexError", "ValueError", "ZeroDivisionError"):
        return "cette ligne a besoin d’au moins un élément", incident.ligne
    if incident and incident.nature == "UnboundLocalError" and sautees:
        nom = "".join(re.findall(r"'(\w+)'", incident.detail)[:1])
        return f"cette ligne lit `{nom}`, qui n’a reçu aucune valeur", incident.ligne
    if incident is None and trace.retour is None and sautees and essai.sans_resultat:
        return "cette boucle ne fait aucun tour : la fonction finit sans `return`", sautees[-1]
    if incident is None and trace.retour and seuls:
        return "ce `return` ne donne pas la réponse attendue", trace.retour
    return None


def _avec_le_test_prevu(
    constat: Diagnostic, texte: Texte, vides: dict[str, Any], trace: Trace
) -> Diagnostic:
    """Il ne faut pas demander de prévoir le cas vide à l’élève qui y a pensé."""
    tests = list(_tests_du_vide(texte, vides))
    servies = {passage.ligne.numero for passage in trace.passages if passage.fois}
    atteints = [test for test in tests if texte.ligne(test[0]).numero in servies]
    if tests and not atteints:
        test = tests[0][0]
        conseil = (
            f"Votre test `{texte.extrait(test)}` (ligne {texte.ligne(test).numero}) n’est pas "
            "atteint dans cet essai : le cas vide se traite avant tout le reste."
        )
        return replace(constat, piege=replace(constat.piege, conseil=conseil))
    reconnu = any(vrai for _, _, vrai in atteints)
    if reconnu and trace.retour:
        conseil = "Votre test reconnaît ce cas : relisez ce que l’énoncé demande de répondre alors."
        return replace(constat, piege=replace(constat.piege, conseil=conseil))
    if reconnu or not atteints:
        return constat
    test, nom, _ = atteints[0]
    if texte.ligne(test) == constat.ligne:
        return constat
    parent = texte.parents[test]
    if isinstance(parent, ast.BoolOp) and any(texte.de(v) in VIDES_ECRITS for v in parent.values):
        piege = preciser(COMPARAISON_INCOMPLETE, extrait=texte.extrait(parent))
    else:
        valeur = repr(vides[nom])
        piege = preciser(_VIDE_NON_RECONNU, nom=nom, valeur=valeur, extrait=texte.extrait(test))
    return Diagnostic(piege, constat.essai, texte.ligne(test))


def _tests_du_vide(texte: Texte, vides: dict[str, Any]) -> Iterator[tuple[Any, str, bool]]:
    """Chaque test `nom == []` ou `len(nom) == 0`, le nom qu’il teste, et s’il est vrai ici."""
    affectes = {n.id for n in texte.de_type(ast.Name) if isinstance(n.ctx, ast.Store)}
    for test in texte.de_type(ast.Compare):
        sujet, ecrit = test.left, texte.de(test.comparators[0])
        mesure = _MESURES_DU_VIDE.get(nom_appele(sujet))
        nom = texte.de(sujet.args[0] if mesure and sujet.args else sujet)
        egalite = isinstance(test.ops[0], ast.Eq) and ecrit in VIDES_ECRITS
        if egalite and nom in vides and nom not in affectes:
            yield test, nom, (mesure(vides[nom]) if mesure else vides[nom]) == VIDES_ECRITS[ecrit]
