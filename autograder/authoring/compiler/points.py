"""What each answer is worth: its own option, else its question's points, else the heading's."""

from collections.abc import Iterator

from autograder.authoring.compiler.outline import Draft, Outline
from autograder.tp.cell import NotebookError
from autograder.tp.headings import Section, points_of_part, prose_lines


def points_by_draft(outline: Outline) -> dict[Draft, float]:
    points: dict[Draft, float] = {}
    for section in outline.sections:
        drafts = [draft for draft in outline.drafts if draft.section is section]
        own = {d: d.options("points")[-1].number() for d in drafts if d.options("points")}
        if drafts and not any(draft.nature == "declared" for draft in drafts):
            for total, part, cell in _parts(outline, section, drafts):
                own |= _shared(total, part, own, "cette question", cell)
        if drafts:
            points |= _shared(section.points, drafts, own, f"« {section.label} »", section.cell)
    return {draft: int(value) if value == int(value) else value for draft, value in points.items()}


def _shared(
    total: float | None, drafts: list[Draft], own: dict[Draft, float], label: str, cell: int
) -> dict[Draft, float]:
    fixed = {draft: own[draft] for draft in drafts if draft in own}
    others = [draft for draft in drafts if draft not in own]
    left = len(others) if total is None else round(total - sum(fixed.values()), 6)
    if left < 0 or (left and not others):
        problem = f"{label} n’annonce pas le total des points de ses réponses"
        raise NotebookError(problem, cell)
    if not others:
        return fixed
    # Whole hundredths, the last one making up the total.
    share = int(left * 100 / len(others)) / 100
    last = round(left - share * (len(others) - 1), 6)
    return fixed | dict.fromkeys(others, share) | {others[-1]: last}


def _parts(
    outline: Outline, section: Section, drafts: list[Draft]
) -> Iterator[tuple[float, list[Draft], int]]:
    """The questions that announce points, each with the answers that follow it."""
    announced: dict[int, list[float]] = {}
    for index in range(section.cell, section.end):
        cell = outline.cells[index]
        for rank, line in prose_lines(cell.text) if cell.kind == "markdown" else ():
            below = (index, rank) > (section.cell, section.line) and not cell.private
            if below and (value := points_of_part(line)) is not None:
                announced.setdefault(index, []).append(value)
    for index, end in zip(announced, [*announced, section.end][1:], strict=True):
        values, part = announced[index], [d for d in drafts if index <= d.cell < end]
        if len(values) == len(part):
            yield from ((value, [d], index) for value, d in zip(values, part, strict=True))
        elif part:
            yield sum(values), part, index
        else:
            outline.warnings.append(
                f"Cellule {index + 1} : cette question annonce des points, mais aucune réponse "
                "notée ne la suit."
            )
