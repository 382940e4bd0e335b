"""One notebook, written the short way, to the TP folder that the engine reads.

It runs in the sandbox, and nbgrader is not imported. docs/nouveau-tp.md gives the format.
"""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from autograder.authoring.compiler.declaring import DATA, Declaring
from autograder.authoring.compiler.frame import Entry
from autograder.authoring.compiler.identity import kept_names, questions_of
from autograder.authoring.compiler.layout import Layout
from autograder.authoring.compiler.outline import Draft, Outline
from autograder.authoring.compiler.points import points_by_draft
from autograder.authoring.compiler.recording import Recorder, Recording
from autograder.authoring.compiler.refusals import check, left_in_the_open
from autograder.authoring.compiler.workbench import workbench
from autograder.authoring.roles import Row
from autograder.tp.cell import Cell, NotebookError, code, markdown
from autograder.tp.choices import questions_in
from autograder.tp.headings import Section, one_heading_a_cell, referenced_numbers
from autograder.tp.notebook import notebook_bytes
from autograder.tp.text import decode

__all__ = ["Cell", "Compiled", "NotebookError", "code", "compile_notebook", "markdown"]

_HEADER = '"""Les exercices de ce TP. Ce fichier est tiré du corrigé : ne le modifiez pas."""\n'
_KIT_NAMES = (
    "TP, Assertions, Cas, Choix, CodeRelu, Fonction, Objet, Procedure, Programme, Propriete, "
    "Redaction, Scenario, a_l_ordre_pres, pas_a_pas"
)
_ADAPTED = """

def _retenir(nom, titre, points):
    exercice = _DECLARES[nom]
    exercice.titre, exercice.points = titre, points
    return exercice


class _AvecLesRetires(dict):
    # Une activité peut encore vérifier la fonction d’un exercice retiré.

    def __missing__(self, nom):
        return _DECLARES[nom]


_DECLARES = tp.exercices
_FACULTATIFS = {nom for nom in _DECLARES if _DECLARES[nom].points} - set(tp.demandes)
"""
_ADAPTED_END = """\
if set(_DECLARES) <= set(tp.exercices):
    tp.demandes = [nom for nom in tp.demandes if nom not in _FACULTATIFS]
tp.exercices = _AvecLesRetires(tp.exercices)
"""


@dataclass(frozen=True)
class Compiled:
    """`files` are the correction and the declarations, by name."""

    files: dict[str, bytes]
    entries: list[Entry]
    warnings: list[str]
    table: Sequence[Row] = ()


def compile_notebook(
    name: str,
    cells: Sequence[Cell],
    folder: Path | None = None,
    library: Path | None = None,
    exam: bool = False,
    earlier: Sequence[Cell] = (),
    unconfined: bool = False,
) -> Compiled:
    """Runs the solutions and tests, on a copy of `folder`. Raises `NotebookError`.

    `library` holds the declarations that an adapted TP selects from. An `exam` gives its own
    instructions, and is sat alone. `earlier` is the statement that pupils may already have.
    """
    cut = [
        (index, part) for index, cell in one_heading_a_cell(cells) for part in questions_in(cell)
    ]
    try:
        outline = _outline([cell for _, cell in cut], earlier)
        check(outline)
        with workbench(folder, unconfined) as bench:
            return _compile(name, outline, Recorder(outline, bench).run(), library, exam)
    except NotebookError as error:
        if error.cell is None or cut[error.cell][0] == error.cell:
            raise
        moved = NotebookError(error.problem, cut[error.cell][0], error.lines)
        moved.remedy = error.remedy
        raise moved from None


def _outline(cells: list[Cell], earlier: Sequence[Cell]) -> Outline:
    outline = Outline(cells)
    drafts = outline.questions()
    kept = kept_names(list(questions_of(earlier)), list(drafts))
    if all(question.name == name for question, name in kept.items()):
        return outline
    return Outline(cells, {drafts[question].cell: name for question, name in kept.items()})


def _compile(
    name: str, outline: Outline, recording: Recording, library: Path | None, exam: bool
) -> Compiled:
    worth = points_by_draft(outline)
    for failure in recording.failures.values():
        raise failure
    declaring = Declaring(outline, recording)
    numbered = [s for s in outline.sections if not s.challenge and s.points != 0]
    numbers = {section: number for number, section in enumerate(numbered, 1)}
    entries = []
    for draft in outline.drafts:
        siblings = [other for other in outline.drafts if other.section is draft.section]
        points = worth[draft]
        number = numbers.get(draft.section) if points else None
        entries.append(
            Entry(draft, declaring.declare(draft), title_of(draft, siblings), number, points)
        )
    module = library.stem if library else f"{name}_exercices"
    correction = Layout(outline, entries, numbers, module).cells(exam)
    text = declarations(name, outline, entries, declaring.data, library, exam)
    files = {f"{name}.ipynb": notebook_bytes(correction), f"{module}.py": text.encode()}
    warnings = [*outline.warnings, *_lost_references(outline, numbered)]
    return Compiled(files, entries, warnings + left_in_the_open(outline, library is not None))


def title_of(draft: Draft, siblings: list[Draft]) -> str:
    title = draft.section.title
    if not title or (len(siblings) > 1 and draft.answer):
        return f"`{draft.name}`" if draft.answer else "Question"
    return title if draft.section.challenge else title[0].upper() + title[1:]


def _tp_title(cells: Sequence[Cell]) -> str:
    prose = "\n".join(c.text for c in cells[:3] if c.kind == "markdown" and not c.private)
    heading = re.search(r"^# +(?!Exercice)(.+)", prose, re.M)
    return re.sub(r"<[^<>]*>|[*#]", "", heading[1]).strip() if heading else ""


def _lesson(outline: Outline) -> list[str]:
    """The names that answers read and that other cells define."""
    answers = {statement.cell for draft in outline.drafts for statement in draft.answer}
    answers |= {draft.cell for draft in outline.drafts if draft.nature == "declared"}
    statements = [s for s in outline.program.statements if s.lines and not s.hidden]
    read = {name for s in statements if s.cell in answers and not s.test for name in s.reads}
    return sorted(read & {name for s in statements if s.cell not in answers for name in s.binds})


def _lost_references(outline: Outline, numbered: list[Section]) -> list[str]:
    written = {section.written_number for section in outline.sections}
    known = written | {str(n) for n, s in enumerate(numbered, 1) if not s.written_number}
    return [
        f"Cellule {index + 1} : le texte cite l’exercice {number}, qu’aucun titre ne porte."
        for index, cell in enumerate(outline.cells)
        if cell.kind == "markdown" and not cell.private
        for number in sorted(referenced_numbers(cell.text) - known)
    ]


def declarations(
    name: str,
    outline: Outline,
    entries: list[Entry],
    data: dict[str, str],
    library: Path | None = None,
    exam: bool = False,
) -> str:
    title, lesson = _tp_title(outline.cells) or name, _lesson(outline)
    text = _HEADER if library is None else decode(library.read_bytes()) + _ADAPTED
    text += f"\nfrom dicos_kit import {_KIT_NAMES}\n\n"
    if data:
        values = "".join(f"    {name!r}: {value},\n" for name, value in data.items())
        text += f"{DATA} = {{\n{values}}}\n"
    text += f"tp = TP(\n    {title!r},\n    [\n"
    for entry in entries:
        draft, declaration = entry.draft, entry.declaration
        if draft.nature == "declared" and library is None:
            problem = "cette cellule porte les réglages de nbgrader : créez un TP à partir de ce "
            raise NotebookError(f"{problem}notebook, qui les convertira", draft.cell)
        kind = "_retenir" if draft.nature == "declared" else declaration.kind
        text += f"        {kind}(\n            {draft.name!r}, {entry.title!r}, {entry.points},\n"
        text += "".join(f"            {k}={v},\n" for k, v in declaration.options.items())
        if declaration.examples:
            cases = "".join(f"                {case},\n" for case in declaration.examples)
            text += f"            exemples=[\n{cases}            ],\n"
        text += "        ),\n"
    numbers = {entry.draft.name: entry.number for entry in entries if entry.number}
    text += f"    ],\n    numeros={numbers!r},\n    lecon={lesson!r},\n"
    text += "    controle=True,\n" * (exam or outline.is_test)
    text += ")\n"
    text += "" if library is None else _ADAPTED_END
    return text + "verifier, indice, bilan = tp.verifier, tp.indice, tp.bilan\n"
