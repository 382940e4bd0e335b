"""Which paragraphs of a correction belong to its statement. Any other may answer, and is withheld.

The lesson is open. Once work is set, a paragraph needs evidence: it asks, it leads to one that
does, or it describes the code that was just asked for.
"""

import itertools
import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

from autograder.authoring import wording
from autograder.authoring.importing.pieces import Piece
from autograder.tp.choices import has_boxes
from autograder.tp.headings import BOLD_LEVEL, heading_level, prose_lines

# In words. A longer line that starts with « Question 2 » is more than a title.
_LONGEST_TITLE = 8


@dataclass(frozen=True, eq=False)
class _Paragraph:
    rank: int
    piece: Piece
    text: str

    @cached_property
    def level(self) -> int | None:
        """Of the part that it opens."""
        return heading_level(self.text) or (BOLD_LEVEL if wording.is_label(self.text) else None)

    @cached_property
    def asks(self) -> bool:
        return self.piece.kind == "prose" and wording.asks(self.text)


def with_replies_apart(pieces: Sequence[Piece]) -> Iterator[Piece]:
    texts = ((piece, text) for piece in pieces for text in _paragraphs(piece))
    paragraphs = [_Paragraph(rank, *pair) for rank, pair in enumerate(texts)]
    fates = zip(paragraphs, _given(paragraphs), strict=True)
    for (piece, given), run in itertools.groupby(fates, lambda pair: (pair[0].piece, pair[1])):
        text = "\n".join(paragraph.text for paragraph, _ in run)
        yield replace(piece.with_text(text), reply=not given) if piece.kind == "prose" else piece


def _paragraphs(piece: Piece) -> Iterator[str]:
    text = re.sub(r"(?<=\?) *(?==>|->|→)", "\n", piece.text)
    lines, cuts = text.split("\n"), {0}
    for rank, line in prose_lines(text) if piece.kind == "prose" else ():
        if _is_title(line) or wording.is_numbered(line) or wording.answer_start(line) == 0:
            cuts.add(rank)
        # A reply may be typed right under its question, or under an item after a line break.
        ends = re.search(r"\?[\s*_]*$", line) or (wording.is_numbered(line) and line[-2:] == "  ")
        if _is_title(line) or ends or not line.strip():
            cuts.add(next((r for r in range(rank + 1, len(lines)) if lines[r].strip()), 0))
    # Boxes to tick are read whole, with their explanations.
    starts = [0] if has_boxes(piece.text) else sorted(cuts)
    for start, end in itertools.pairwise([*starts, len(lines)]):
        yield "\n".join(lines[start:end])


def _is_title(line: str) -> bool:
    short = not line.split()[_LONGEST_TITLE:]
    return bool(heading_level(line) or (short and wording.is_label(line)))


def _given(paragraphs: Sequence[_Paragraph]) -> Iterator[bool]:
    labelled = any(wording.is_label(one.text) for one in paragraphs if one.piece.kind == "prose")
    # The levels of the exercise and of its part; the rank up to which the text is the statement's.
    exercise, part, until, lesson = 0, 0, -1, True
    # The piece that « Correction » has closed, and the paragraph above if it was given.
    answer, above = None, ""
    for rank, one in enumerate(paragraphs):
        text = one.text
        if one.piece.kind != "prose" or wording.is_layout(text):
            # A solution ends what led to it.
            until, above = -1 if one.piece.name else until, above * (one.piece.kind == "prose")
            yield one.piece is not answer
            continue
        rest = paragraphs[rank + 1 :]
        own = _start_in(one.piece, rest)
        if wording.answer_start(text) == 0 and not text.startswith("# "):
            answer, until, lesson = one.piece, -1, False
        elif one.level:
            if wording.is_label(text) or wording.is_question(text):
                exercise = min(exercise or one.level, one.level)
            elif one.level <= exercise:
                exercise = 0
            answer, part, lesson = None, one.level, not exercise
            until = _next_to_ask(_within(rest, part))
        elif wording.introduces(text):
            until = _next_to_ask(_within(rest, exercise or part))
        elif paragraphs[rank - 1].piece is not one.piece and not wording.asks(above):
            # What stands above a second item belongs to the first.
            ask = _next_to_ask(own)
            until = until if wording.is_later_item(paragraphs[ask].text) else max(until, ask)
        sets_work = wording.is_numbered(text) or wording.to_write(text) or not labelled
        if one.asks and (sets_work or not lesson):
            coded = any(other.piece.is_code for other in _within(rest, exercise or part))
            until, lesson = rank + len(own) * (coded and wording.asks_for_code(text)), False
        title = _is_title(text.strip())
        helps = bool(above) and wording.goes_on(above, text)
        given = lesson or rank <= until or title or helps or has_boxes(text)
        above = text * (given and one.piece is not answer and (one.asks or not title))
        yield given and one.piece is not answer


def _start_in(piece: Piece, paragraphs: Sequence[_Paragraph]) -> list[_Paragraph]:
    return list(itertools.takewhile(lambda one: one.piece is piece, paragraphs))


def _within(paragraphs: Sequence[_Paragraph], level: int) -> Iterator[_Paragraph]:
    """Up to the next part of that level."""
    for one in paragraphs:
        if one.piece.kind == "prose" and (one.level or level + 1) <= level:
            return
        yield one


def _next_to_ask(paragraphs: Iterable[_Paragraph]) -> int:
    return next((one.rank for one in paragraphs if one.asks), -1)
