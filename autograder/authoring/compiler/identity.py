"""A question with no name of its own keeps the one that pupils' copies already know it by."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import product

from autograder.tp.cell import Cell

_ALIKE = 0.5
_MADE_UP = ("choix", "programme", "question")


@dataclass(frozen=True, eq=False)
class Question:
    """`kind` is one of the prefixes of the names that we make up, or empty if Python names it."""

    name: str
    kind: str
    # The cells of text that lead to it.
    prose: Sequence[str]

    @cached_property
    def words(self) -> set[str]:
        return _words(self.prose)

    @cached_property
    def last_words(self) -> set[str]:
        return _words(self.prose[-1:])

    def likeness(self, other: "Question") -> tuple[float, float, int]:
        """The last cell comes first: those above may ask a question that has no answer cell."""
        last = _share(self.last_words, other.last_words)
        whole = _share(self.words, other.words)
        return last if last >= _ALIKE else 0, whole, len(self.words & other.words)


def _words(prose: Sequence[str]) -> set[str]:
    return set(re.findall(r"\w+", "\n".join(prose).lower()))


def _share(one: set[str], other: set[str]) -> float:
    """Of the shorter text, that the other holds: a statement has our words too."""
    return len(one & other) / max(1, min(len(one), len(other)))


def questions_of(statement: Sequence[Cell]) -> Iterator[Question]:
    """Each answer cell of a compiled notebook, with the text that leads to it."""
    prose: list[str] = []
    for cell in statement:
        if cell.role in ("answer", "written"):
            name = str(cell.exercise)
            kind = next((kind for kind in _MADE_UP if name.startswith(f"{kind}_")), "")
            kind = "choix" if '= "?"' in cell.released_text else kind
            yield Question(name, "question" if cell.role == "written" else kind, prose)
            prose = []
        elif cell.kind == "markdown" and not cell.private:
            prose = [cell.text] if cell.text.startswith("#") else [*prose, cell.text]


def kept_names(earlier: Sequence[Question], now: Sequence[Question]) -> dict[Question, str]:
    """The most alike are the same; so are those left that follow the same exercise, in order."""
    same = {new: old for new, old in product(now, earlier) if not new.kind and new.name == old.name}
    pairs = [(new, old) for new, old in product(now, earlier) if new.kind == old.kind != ""]
    for new, old in sorted(pairs, key=lambda pair: pair[0].likeness(pair[1]), reverse=True):
        if new not in same and old not in same.values() and _share(new.words, old.words) >= _ALIKE:
            same[new] = old
    rank = 0
    for new in now:
        following = (old for old in earlier[rank:] if old in same.values() or (new, old) in pairs)
        if new not in same and (found := next(following, None)) and found not in same.values():
            same[new] = found
        rank = earlier.index(same[new]) + 1 if new in same else rank
    return {new: old.name for new, old in same.items() if new.kind}
