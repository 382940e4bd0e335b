"""What can be decided about one pupil, or about one copy."""

from functools import partial
from typing import Any

import ipywidgets as widgets
from markupsafe import Markup

from autograder.classroom.changes import (
    Choose,
    Exempt,
    MarkApart,
    Retake,
    SetExercises,
    SetVersion,
    Withdraw,
)
from autograder.classroom.register import Keep
from autograder.classroom.results import ClassResults, CopyInfo, PupilResult
from autograder.desk.bench import Bench
from autograder.desk.decisions import decide
from autograder.desk.naming import attribution
from autograder.desk.parts import button, folded, html, link, quiet, row
from autograder.desk.ticks import Ticks
from autograder.reports.feedback import HANDOUTS, handout_names
from autograder.tp.text import listed

STATES = {
    "comptee": "Copie comptée",
    "remplacee": "Autre version",
    "a_attribuer": "À attribuer",
    "retiree": "Copie retirée",
    "ecartee": "Fichier écarté",
}


def pupil_card(bench: Bench, results: ClassResults, pupil: PupilResult) -> list[Any]:
    versions = [copy for copy in results.copies if copy.id in pupil.versions]
    copies = [_copy(bench, results, copy, pupil) for copy in versions]
    return [
        html("<h2>{}</h2>{}", pupil.name, _feedback(results, pupil)),
        *(copies or [html("{}", quiet("Aucune copie."))]),
        html("<h3>Pour cet élève seulement</h3>"),
        *_arrangements(bench, results, pupil),
    ]


def copy_card(bench: Bench, results: ClassResults, copy: CopyInfo) -> list[Any]:
    """For a copy that is nobody's; reading it helps to tell whose it is."""
    graded = [_feedback(results, pupil) for pupil in results.graded if pupil.copy == copy.id]
    heading = html("<h2>{}</h2>{}", STATES[copy.state], Markup().join(graded[:1]))
    return [heading, _copy(bench, results, copy, None)]


def _feedback(results: ClassResults, pupil: PupilResult) -> Markup:
    if pupil.state != "corrigee":
        return Markup()
    place = ("classes", results.classroom.root.name, "rapports", results.tp, HANDOUTS)
    return link("Lire la copie corrigée", *place, handout_names(results)[pupil.name])


def _copy(bench: Bench, results: ClassResults, copy: CopyInfo, pupil: PupilResult | None) -> Any:
    name, withdrawn = pupil.name if pupil else None, copy.state == "retiree"
    counts = pupil is not None and pupil.copy == copy.id
    state = "comptee" if counts else "remplacee" if copy.state == "comptee" else copy.state
    facts = [STATES[state], *(["vierge"] if copy.blank else [])]
    facts += ["illisible"] if copy.unreadable else []
    facts += [f"de {listed(copy.pupils)}"] if copy.pupils and copy.pupils != (name,) else []
    buttons = []
    if withdrawn or (pupil is not None and not counts and not pupil.exempt):
        label = "Remettre cette copie" if withdrawn else "Compter cette version"
        buttons.append(button(label, partial(decide, bench, Choose(copy.id, name))))
    if not withdrawn:
        buttons.append(button("Retirer cette copie", partial(decide, bench, Withdraw(copy.id))))
    if len(copy.counts_for) > 1:
        label = "Noter le binôme ensemble" if copy.apart else "Noter chacun à part"
        buttons.append(button(label, partial(decide, bench, MarkApart(copy.id, not copy.apart))))
    field = attribution(bench, results, copy.id)
    parts = [
        html("<b>{}</b>{}", copy.label, quiet(", ".join(facts) + ".")),
        row(*buttons),
        folded("Changer d’élève", field) if pupil and not field.children[0].value else field,
    ]
    if pupil is not None and counts and results.assignment.letters:
        parts.append(_version(bench, results, copy, pupil.letter))
    return widgets.VBox(parts).add_class("item")


def _version(bench: Bench, results: ClassResults, copy: CopyInfo, letter: str) -> Any:
    letters = results.assignment.letters
    menu = widgets.Dropdown(description="Version", options=letters, value=letter or letters[0])
    apply = button("Corriger ainsi", lambda: decide(bench, SetVersion(copy.id, menu.value)))
    return folded(f"Version du contrôle : {letter or 'inconnue'}", row(menu, apply))


def _arrangements(bench: Bench, results: ClassResults, pupil: PupilResult) -> list[Any]:
    name = pupil.name
    if pupil.exempt:
        lift = button("Lever la dispense", partial(decide, bench, Exempt(name, False)))
        return [html("{}", quiet("Dispense : ce TP ne compte pas pour cet élève.")), row(lift)]
    exempt = button("Dispenser de ce TP", partial(decide, bench, Exempt(name)))
    return [_exercises(bench, results, pupil), _retake(bench, pupil), row(exempt)]


def _exercises(bench: Bench, results: ClassResults, pupil: PupilResult) -> Any:
    def apply() -> None:
        bench.banner.clear()
        with bench.banner.reporting():
            decide(bench, SetExercises(pupil.name, ticks.selection()))

    buttons = [button("Compter ces exercices", apply)]
    if pupil.own_exercises:
        like_all = SetExercises(pupil.name, None)
        buttons.append(button("Comme la classe", partial(decide, bench, like_all)))
    ticks = Ticks("Exercices comptés", ", note ramenée à 20", row(*buttons))
    tp = results.assignment.tp
    set_for = [result.exercise for result in pupil.exercises] or results.exercises
    ticks.display(tp, [name for name, exercise in tp.exercices.items() if exercise in set_for])
    return ticks.widget


def _retake(bench: Bench, pupil: PupilResult) -> Any:
    options: dict[str, Keep | None] = {
        "aucun": None,
        "garder la meilleure note": "meilleure",
        "garder la dernière note": "derniere",
    }
    current = next(label for label, value in options.items() if value == pupil.retake)
    rule = widgets.RadioButtons(options=list(options), value=current)
    apply = button("Appliquer", lambda: decide(bench, Retake(pupil.name, options[rule.value])))
    hint = html(
        "{}", quiet("La nouvelle copie se donne comme les autres, dans l’onglet « Corriger ».")
    )
    return folded(f"Rattrapage : {current}", rule, hint, row(apply))
