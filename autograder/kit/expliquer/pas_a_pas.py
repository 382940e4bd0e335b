"""Montre un appel pas à pas : la ligne, ce qu’elle fait, les variables qu’elle change."""

from __future__ import annotations

import copy
import html
import inspect
from typing import Any, Callable, Sequence

from ..affichage import Vue, accorder, afficher, en_html, encadre, message
from ..observer.cliche import Cliche, Entree, ecrire_fige, figer
from ..observer.console import Console
from ..observer.observateur import ObservateurLocal
from ..observer.trace import Enregistreur, Pas, Trace

_DEBUT_MONTRE, _FIN_MONTREE = 36, 10
_LIGNES_D_UN_PAS_A_PAS = 300_000
_ISSUES = {
    "debut": "l’appel commence",
    "appelle": "appelle `{}`",
    "tour": "tour {}",
    "vrai": "la condition est vraie",
    "faux": "la condition est fausse",
    "renvoie": "renvoie `{}`",
    "sans_return": "la fonction se termine sans `return` : elle renvoie `None`",
    "erreur": "erreur `{}`",
}
_MARQUES_D_ENTREE = {"nouvelle": "nouvelle clé", "modifiee": "valeur modifiée"}
# Tout le style est dans les balises, car un notebook rouvert efface les feuilles de style. Le
# texte garde sa couleur et les fonds sont translucides : le thème peut être clair ou sombre.
_STYLE_CODE = "font-family:monospace;white-space:pre-wrap;overflow-wrap:anywhere"
_STYLE_RANGEE = "display:flex;flex-wrap:wrap;gap:0 1em;padding:.15em .3em;border-top:1px solid"


def pas_a_pas(
    fonction: Callable[..., Any], *arguments: Any, saisies: Sequence[str] | None = None
) -> None:
    """Montre un appel ligne après ligne. Exemple : `pas_a_pas(signature, "ananas")`.

    La fonction reçoit des copies des arguments ; `saisies` donne les lignes que lira `input()`.
    """
    origine = getattr(inspect.unwrap(fonction), "__func__", inspect.unwrap(fonction))
    if not inspect.isfunction(origine):
        afficher(message(_mode_d_emploi(fonction), "#c98a00"))
        return
    lignes = iter(saisies or ())
    console = Console(None if saisies is None else lambda _: next(map(str, lignes), None))
    enregistreur = Enregistreur(origine.__globals__, _LIGNES_D_UN_PAS_A_PAS)
    copies = [_copie_si_possible(argument) for argument in arguments]
    appel = f"{origine.__name__}({', '.join(ecrire_fige(figer(a), 40) for a in arguments)})"
    observateur = ObservateurLocal(origine.__globals__)
    observation = observateur.observer(lambda: fonction(*copies), console, enregistreur)
    vue = vue_pas_a_pas(enregistreur.conclure(observation))
    titre = f'<b>Pas à pas :</b> <span style="{_STYLE_CODE}">{html.escape(appel)}</span>'
    afficher(Vue(encadre(titre + vue.html, "#3b78c4"), f"Pas à pas : {appel}\n{vue.texte}"))


def volet_pas_a_pas(trace: Trace) -> str:
    """Le pas-à-pas replié, à placer sous un échec ; rien si aucune ligne n’a été exécutée."""
    if not trace.pas:
        return ""
    return (
        '<details style="margin:.3em 0"><summary style="cursor:pointer;display:list-item">'
        f"<b>Voir cet appel pas à pas</b></summary>{vue_pas_a_pas(trace).html}</details>"
    )


def vue_pas_a_pas(trace: Trace) -> Vue:
    """Le début et la fin de l’appel, s’il est long."""
    montres = list(trace.pas)
    if trace.observation.trop_long:
        del montres[_DEBUT_MONTRE:]
    elif len(montres) > _DEBUT_MONTRE + _FIN_MONTREE + 5:
        fin = [pas for pas in montres if pas.rang > trace.total - _FIN_MONTREE]
        montres = montres[:_DEBUT_MONTRE] + fin
    rangees, rang = [], 0
    for pas in [*montres, None]:
        sautes = (pas.rang - 1 if pas else trace.total) - rang
        if sautes:
            rangees.append(_remarque_du_trace(f"… {accorder(sautes, 'autre pas', 'autres pas')} …"))
        if pas is not None:
            rangees.append(_rangee_du_pas(pas))
            rang = pas.rang
    if len(montres) < trace.total and trace.variables:
        moment = "Au moment de l’arrêt :" if trace.observation.trop_long else "À la fin :"
        rangees.append(_remarque_du_trace(moment, trace.variables))
    if _conclusion_du_trace(trace):
        rangees.append(_remarque_du_trace(_conclusion_du_trace(trace)))
    balises = "".join(rangee.html for rangee in rangees)
    texte = "\n".join(rangee.texte for rangee in rangees)
    return Vue(f'<div style="margin:.4em 0;line-height:1.5">{balises}</div>', texte)


def _mode_d_emploi(objet: object) -> str:
    if callable(objet):
        return "`pas_a_pas` ne peut suivre qu’une fonction écrite en Python, avec `def`."
    return (
        "Donnez le nom de la fonction, sans guillemets ni parenthèses, puis ses arguments : "
        "`pas_a_pas(f, a, b)` montre l’appel `f(a, b)`."
    )


def _copie_si_possible(argument: Any) -> Any:
    try:
        return copy.deepcopy(argument)
    except TypeError:
        # Un fichier ouvert, ou `annuaire.keys()`, ne se copie pas.
        return argument


def _conclusion_du_trace(trace: Trace) -> str:
    incident = trace.observation.incident
    if trace.observation.trop_long:
        return "Le pas-à-pas s’arrête ici : l’appel n’était toujours pas terminé."
    if incident is None:
        return (
            ""
            if trace.pas
            else f"L’appel renvoie `{ecrire_fige(figer(trace.observation.valeur))}`."
        )
    if incident.nature == "SaisieInattendue":
        return "La fonction appelle `input()`, mais aucune saisie n’est prévue pour cet appel."
    return f"L’appel s’arrête sur l’erreur `{incident.nature}: {incident.detail}`."


def _issue_du_pas(pas: Pas) -> str:
    if pas.issue != "fin":
        return _ISSUES.get(pas.issue, "").format(pas.detail.replace("`", "ˋ"))
    if pas.detail == "0":
        return "la boucle ne fait aucun tour"
    return f"fin de la boucle, après {accorder(int(pas.detail), 'tour')}"


def _rangee_du_pas(pas: Pas) -> Vue:
    issue, fin = _issue_du_pas(pas), pas.issue == "sans_return"
    numero, code = ("", "") if fin else (str(pas.ligne.numero), pas.ligne.texte.expandtabs(4))
    effets = [Vue(f"<i>{en_html(issue)}</i>", issue)] if issue else []
    effets += [_vue_du_cliche(cliche) for cliche in pas.changes]
    if pas.affiche:
        affiche = pas.affiche.rstrip("\n")
        balises = f'<i>affiche</i> <span style="{_STYLE_CODE}">{html.escape(affiche)}</span>'
        effets.append(Vue(f"<span>{balises}</span>", f"affiche {affiche!r}"))
    retrait = min(pas.profondeur, 6)
    # Une ligne trop longue se replie à droite de son indentation, qui doit rester lisible.
    marge = len(code) - len(code.lstrip()) + 2
    suspendu = f"padding-left:{marge}ch;text-indent:-{marge}ch"
    # Un trait plus marqué sépare les tours d’une boucle.
    trait = "#888c" if pas.issue in ("tour", "fin") else "#8882"
    fond = ";background:#8881" if retrait else ""
    balises = (
        f'<div style="{_STYLE_RANGEE} {trait}{fond}"><div style="flex:1 1 22em;display:flex">'
        f'<span style="flex:none;width:{2 + 1.2 * retrait:g}em;margin-right:.7em;opacity:.7;'
        f'text-align:right">{numero}</span><span style="{_STYLE_CODE};{suspendu}">'
        f"{html.escape(code)}</span></div>{_colonne_des_effets(effets)}</div>"
    )
    # Aucune ligne ne commence par « Ligne » : ce mot désigne la ligne fautive d’un verdict.
    gauche = f"{'│ ' * retrait}{numero:>3} {code}"
    droite = " ; ".join(effet.texte for effet in effets)
    return Vue(balises, f"{gauche:<44} # {droite}" if droite else gauche)


def _colonne_des_effets(effets: Sequence[Vue]) -> str:
    style = "flex:1 1 20em;display:flex;flex-wrap:wrap;gap:.1em 1.2em;align-items:flex-start"
    return f'<div style="{style}">{"".join(effet.html for effet in effets)}</div>'


def _remarque_du_trace(phrase: str, variables: Sequence[Cliche] = ()) -> Vue:
    effets = [_vue_du_cliche(cliche) for cliche in variables]
    colonne = _colonne_des_effets(effets) if effets else ""
    balises = f'<div style="{_STYLE_RANGEE} #888c"><i style="flex:1 1 22em">{en_html(phrase)}</i>'
    texte = " ".join([phrase, " ; ".join(effet.texte for effet in effets)]).rstrip()
    return Vue(f"{balises}{colonne}</div>", texte)


def _vue_du_cliche(cliche: Cliche) -> Vue:
    nom, texte = f"<b>{html.escape(cliche.nom)}</b> = ", f"{cliche.nom} = {cliche.texte}"
    if not cliche.entrees:
        return Vue(f'<span style="{_STYLE_CODE}">{nom}{html.escape(cliche.texte)}</span>', texte)
    cases = "".join(map(_case_de_l_entree, cliche.entrees))
    ecrites = [f"{entree.cle}: {entree.valeur}" for entree in cliche.entrees]
    if cliche.taille > len(ecrites):
        ecrites.append(f"… {accorder(cliche.taille, 'entrée')} en tout")
        cases += f"<i>{ecrites[-1]}</i>"
    style = "display:flex;flex-wrap:wrap;gap:.2em .3em;align-items:baseline"
    balises = f'<div style="{style}"><span style="{_STYLE_CODE}">{nom}</span>{cases}</div>'
    return Vue(balises, f"{cliche.nom} = {{{', '.join(ecrites)}}}")


def _case_de_l_entree(entree: Entree) -> str:
    """Ce qui vient de changer est en gras, dans un cadre plus épais : la couleur ne suffit pas."""
    cle, valeur = html.escape(entree.cle), html.escape(entree.valeur)
    cadre, titre = "1px solid #2f6db5", ""
    if entree.etat:
        cadre, titre = "2px solid #d97a10", f' title="{_MARQUES_D_ENTREE[entree.etat]}"'
        cle, valeur = f"<b>{cle}</b>" if entree.etat == "nouvelle" else cle, f"<b>{valeur}</b>"
    style = f"{_STYLE_CODE};border:{cadre};border-radius:4px;padding:0 .35em"
    return f'<span style="{style}"{titre}>{cle} → {valeur}</span>'
