"""The desk's third step: the results, and what needs the teacher."""

from collections.abc import Callable, Mapping
from statistics import fmean
from typing import Any
from urllib.parse import quote

import ipywidgets as widgets
from markupsafe import Markup

from autograder.desk.parts import ATTRIBUTION, button, html, reworded, step
from autograder.grading.results import ClassResults
from autograder.reports.identical import identical_copies
from autograder.reports.rendering import listed
from autograder.text import counted, french_number

# Takes a name for each file.
Settle = Callable[[Mapping[str, str]], None]
_LINK = Markup('<a class="action" target="_blank" href="{}">{}</a>')


def outcome(results: ClassResults, settle: Settle) -> Any:
    place, tp = quote(results.classroom.root.name), quote(results.tp)
    waiting = sum(result.waiting for pupil in results.graded for result in pupil.exercises)
    by_hand = f"Noter {counted(waiting, 'réponse')} à la main" if waiting else "Revoir les notes"
    pages = f"/classes/{place}/rapports/{tp}"
    links = [
        _LINK.format(f"{pages}/rapport.html", "Ouvrir le rapport"),
        _LINK.format(f"/noter/{place}/{tp}", by_hand),
        _LINK.format(f"{pages}/retours-a-imprimer.html", "Imprimer les retours"),
    ]
    remarks = _remarks(results)
    return step(
        "3. Les résultats",
        html("<p>{}</p>{}{}", _headline(results), Markup().join(links), _doubts(remarks)),
        *_settling(results, remarks, settle),
    )


def _headline(results: ClassResults) -> str:
    marks = [pupil.mark for pupil in results.graded if pupil.mark is not None]
    text = counted(len(marks), "copie corrigée", "copies corrigées")
    if marks:
        kind = " provisoire" if any(pupil.provisional for pupil in results.graded) else ""
        text += f" ; moyenne{kind} : {french_number(fmean(marks))}/20"
    absent = [pupil.name for pupil in results.pupils if pupil.state == "absente"]
    return f"{text}." + (f" Sans copie, donc sans note : {listed(absent)}." if absent else "")


def _remarks(results: ClassResults) -> list[tuple[str, str]]:
    """Whom or what each is about, and its text."""
    remarks = [(pupil.name, flag) for pupil in results.pupils for flag in pupil.flags]
    remarks += [(one.file, one.reason) for one in results.ignored if one.needs_teacher]
    return remarks + [
        (listed([pupil.name for pupil in group]), "Ces copies sont identiques.")
        for group in identical_copies(results)
    ]


def _doubts(remarks: list[tuple[str, str]]) -> Markup:
    items = Markup().join(
        Markup("<li><b>{}</b>. {}</li>").format(subject, reworded(text))
        for subject, text in remarks
        if not ATTRIBUTION.search(text)
    )
    return items and Markup('<div class="notice"><b>À regarder</b><ul>{}</ul></div>').format(items)


def _settling(results: ClassResults, remarks: list[tuple[str, str]], settle: Settle) -> list[Any]:
    """A field for each file that a remark asks to attribute."""
    known = sorted((p for p in results.pupils if p.matched), key=lambda p: p.state != "absente")
    rows: dict[str, list[Any]] = {}
    fields: dict[str, Any] = {}
    for text in dict.fromkeys(text for _, text in remarks):
        if advice := ATTRIBUTION.search(text):
            file, suggested = advice.groups()
            likely = [] if "NOM Prénom" in suggested else [suggested]
            names = list(dict.fromkeys([*likely, *(pupil.name for pupil in known)]))
            hint = "NOM Prénom, ou deux noms reliés par « et »"
            fields[file] = widgets.Combobox(options=names, placeholder=hint)
            rows.setdefault(file, [html("<p><b>De qui est « {} » ?</b></p>", file)])
            rows[file].append(html("<p>{}</p>", reworded(text)))
    if not fields:
        return []
    confirm = button(
        "Attribuer", lambda: settle({f: w.value for f, w in fields.items() if w.value})
    )
    children = [widget for file in rows for widget in (*rows[file], fields[file])]
    return [widgets.VBox([*children, widgets.HBox([confirm])]).add_class("notice")]
