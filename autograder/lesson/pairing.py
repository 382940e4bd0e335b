"""Two pupils' copies made into one, when they go on as a pair. Nothing typed is lost."""

from collections.abc import Collection
from dataclasses import replace

from autograder.intake.recognition import functions_in
from autograder.lesson.saves import Save
from autograder.tp.assignment import Assignment
from autograder.tp.cell import NAME_CELL, Cell, markdown, name_in
from autograder.tp.notebook import as_notebook


def merged(tp: Assignment, first: Save, second: Save, better: Collection[str]) -> Save:
    """Where both have answered, the first answer stays, unless the exercise is in `better`.

    The other one follows it as text, which is read but not run.
    """
    given = {cell.text.strip() for cell in tp.blank_copy} | {""}

    def is_own(cell: Cell) -> bool:
        return cell.text.strip() not in given and cell.grade_id != NAME_CELL

    def answers(cell: Cell) -> set[str]:
        names = {name_in(cell.grade_id or ""), *functions_in(cell.text)}
        return names & set(tp.tp.exercices) if is_own(cell) else set()

    ours, theirs = (set[str]().union(*map(answers, save.cells)) for save in (first, second))
    taken = {name for name in theirs if name not in ours or name in better}
    held = {(cell.grade_id, cell.text.strip()) for cell in first.cells}
    # Each of the first copy's cells, then what the second has at that place.
    places = [[cell] for cell in first.cells] or [[]]
    ranks = {cell.grade_id or cell.text: rank for rank, cell in enumerate(first.cells)}
    beaten = {id(cell) for cell in first.cells if set() < answers(cell) <= taken}
    rank = 0
    for cell in second.cells:
        rank = ranks.get(cell.grade_id or cell.text, rank)
        place = places[rank]
        if (cell.grade_id, cell.text.strip()) in held:
            beaten -= {id(one) for one in place if one.text.strip() == cell.text.strip()}
        elif answers(cell) - taken:
            place.append(_quoted(cell))
        elif is_own(cell) and cell.grade_id in ranks and (answers(cell) or not is_own(place[0])):
            place[:1] = [cell, *map(_quoted, filter(is_own, place[:1]))]
        elif is_own(cell):
            place.append(replace(cell, marks={}))
    cells: list[Cell] = []
    for cell in (cell for place in places for cell in place):
        blank = [one for one in tp.blank_copy if cell.grade_id and one.grade_id == cell.grade_id]
        cells += [*blank, _quoted(cell)] if id(cell) in beaten else [cell]
    # As they were saved, with what a `Cell` leaves out, such as their protection.
    stored = {
        id(cell): saved
        for save in (first, second)
        for cell, saved in zip(save.cells, save.notebook.get("cells", ()), strict=False)
    }
    whole = [stored.get(id(cell)) or as_notebook([cell])["cells"][0] for cell in cells]
    return Save.of(as_notebook([]) | {"cells": whole})


def _quoted(cell: Cell) -> Cell:
    text = f"```python\n{cell.text}\n```" if cell.kind == "code" else cell.text
    quoted = markdown(f"*L’autre réponse de votre binôme, gardée pour mémoire :*\n\n{text}")
    return replace(quoted, attachments=cell.attachments)
