"""Answers in prose: a list of boxes to tick, and « Réponse : … »."""

import itertools
import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from string import ascii_uppercase

from autograder.tp.cell import Cell, NotebookError
from autograder.tp.headings import heading_level, prose_lines

_BOX = re.compile(r"\s{0,3}(?:[-*+]\s*|\w{1,2}[.)]\s*|(?=\[[ xX]))\[([ xX]?)\]\s+(.*)")
_MODEL_ANSWER = re.compile(r"[*_\s]*R[ée]ponse(?: attendue)?(?:[*_\s]*:|\.)[*_]*\s*", re.I)
CORRECTION = re.compile(
    r"(?:<[^<>]*>|[\s#*_>])*(?:Correction|Corrigé|Solution)(?:</[^<>]*>|[ \xa0*_])*(?::|\.?$)",
    re.I | re.M,
)
_NEXT_QUESTION = re.compile(r"#|(?:\*\*|__)?\w{1,2}[.)](?:\s|\*\*|__)")


@dataclass(frozen=True)
class Choices:
    """`statement` is the cell as pupils read it; `right` holds letters."""

    statement: str
    count: int
    right: str
    explanations: dict[str, str]


def questions_in(cell: Cell) -> Iterator[Cell]:
    """The cell, cut so that each part holds at most one list of boxes or one model answer."""
    lines = cell.text.split("\n")
    prose = dict(prose_lines(cell.text)) if cell.kind == "markdown" and not cell.graded else {}
    cuts = {*_between_lists(prose), *_around_answers(prose, lines)} - {0}
    for start, stop in itertools.pairwise([0, *sorted(cuts), len(lines)]):
        yield replace(cell, text="\n".join(lines[start:stop]))


def _between_lists(prose: dict[int, str]) -> Iterator[int]:
    boxes = [rank for rank, line in prose.items() if _BOX.match(line)]
    for above, below in itertools.pairwise(boxes[1:-1]):
        between = (rank for rank in range(above + 1, below) if not prose.get(rank - 1, "x").strip())
        yield from [rank for rank in between if re.match(r"[^\s>]", prose.get(rank, ""))][:1]


def _around_answers(prose: dict[int, str], lines: list[str]) -> Iterator[int]:
    """An answer ends at a heading, or where the question of the next answer starts."""
    starts = [r for r, line in prose.items() if _MODEL_ANSWER.match(line) or CORRECTION.match(line)]
    for start, end in itertools.pairwise([*starts, len(lines)]):
        below = [rank for rank in prose if start < rank < end and prose[rank].strip()]
        cuts = [rank for rank in below if heading_level(prose[rank])]
        if end < len(lines):
            cuts = cuts or [rank for rank in below if _NEXT_QUESTION.match(prose[rank])][-1:]
            cuts = cuts or [rank for rank in below if not lines[rank - 1].strip()][-1:]
        yield from cuts[:1] + [start] * bool(CORRECTION.match(prose[start]))


def choices_in(text: str, cell: int) -> Choices | None:
    lines = text.split("\n")
    boxes = {rank: found for rank, line in prose_lines(text) if (found := _BOX.match(line))}
    if len(boxes) < 2 or not any(box[1].strip() for box in boxes.values()):
        return None
    if len(boxes) > len(ascii_uppercase):
        raise NotebookError("une question a au plus 26 propositions", cell)
    letters = dict(zip(boxes, ascii_uppercase, strict=False))
    shown, letter = [], ""
    explanations: dict[str, str] = {}
    for rank, line in enumerate(lines):
        if rank in boxes:
            letter = letters[rank]
            shown.append(f"- **{letter}.** {boxes[rank][2]}")
        elif letter and line.lstrip().startswith(">"):
            explanations[letter] = f"{explanations.get(letter, '')} {line.lstrip(' >')}".strip()
        else:
            letter = letter if line[:1].isspace() or not line else ""
            shown.append(line)
    right = "".join(letters[rank] for rank, box in boxes.items() if box[1].strip())
    return Choices("\n".join(shown), len(boxes), right, explanations)


def has_boxes(text: str) -> bool:
    return sum(bool(_BOX.match(line)) for _, line in prose_lines(text)) >= 2


def model_answer_in(text: str) -> tuple[str, str] | None:
    """The question, then what follows « Réponse : »."""
    lines = text.split("\n")
    for rank, line in prose_lines(text):
        if found := _MODEL_ANSWER.match(line):
            answer = "\n".join([line[found.end() :], *lines[rank + 1 :]])
            return "\n".join(lines[:rank]).rstrip(), answer.strip()
    return None
