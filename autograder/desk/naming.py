"""The field in which the teacher says whose a copy is."""

from typing import Any

import ipywidgets as widgets

from autograder.classroom.changes import Attribute
from autograder.classroom.results import ClassResults
from autograder.desk.bench import Bench
from autograder.desk.decisions import decide
from autograder.desk.parts import button, row


def attribution(bench: Bench, results: ClassResults, copy: int, likely: str = "") -> Any:
    # Pupils with no copy yet are the likeliest authors.
    known = sorted((p for p in results.pupils if p.matched), key=lambda p: p.state != "absente")
    names = list(dict.fromkeys(filter(None, [likely, *(pupil.name for pupil in known)])))
    field = widgets.Combobox(
        options=names, placeholder="NOM Prénom, ou deux noms reliés par « et »"
    )
    draft = f"author of {results.classroom.root.name}/{results.tp}/{copy}"
    bench.drafts.kept(draft, field)

    def attribute() -> None:
        if not field.value.strip():
            bench.banner.clear()
            bench.banner.warn("Pour attribuer une copie, écrivez d’abord le nom de l’élève.")
        elif decide(bench, Attribute(copy, field.value)):
            bench.drafts.set(draft, "")

    return row(field, button("Attribuer", attribute))
