"""Which TP a notebook belongs to, from its content alone."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from typing import NamedTuple

from autograder.tp.cell import NAME_CELL, TEST_SUFFIX, Cell

_DEFINITION = re.compile(r"^[ \t]*def[ \t]+(\w+)", re.MULTILINE)
# An adapted TP imports the same checks as its original, and says its own name.
_IMPORT = re.compile(r"^[ \t]*from (\w+)_exercices import|^# TP\s: (\w+)$", re.MULTILINE)
_SET = re.compile(r"^[ \t]*(?:class[ \t]+)?(\w+)[ \t]*[-+=:.,\[]", re.MULTILINE)
_AROUND = re.compile(r"\s*(?:import |from |verifier\w*\(|if __name__|nom *=|binome *=)")
_TELLING_LENGTH = 20  # shorter lines, such as `return resultat`, occur in any notebook
_LINES_PER_NAME = 5  # an id or a function weighs as much as this many lines


def functions_in(source: str) -> frozenset[str]:
    return frozenset(_DEFINITION.findall(source))


class _Digest(NamedTuple):
    """A cell's source, whatever its spacing."""

    whole: str
    lines: frozenset[str]
    functions: frozenset[str]


@lru_cache(maxsize=1024)  # most cells of a copy are the statement's
def _digest(source: str) -> _Digest:
    lines = ["".join(line.split()) for line in source.splitlines()]
    telling = frozenset(line for line in lines if len(line) >= _TELLING_LENGTH)
    return _Digest("".join(lines), telling, functions_in(source))


def _code_lines(source: str) -> list[str]:
    """With their indentation; without comments, nor what a script has around its answers."""
    lines = (line.partition("#")[0].rstrip() for line in source.split("\n"))
    return [line for line in lines if line and not _AROUND.match(line)]


def telling_lines(cells: Iterable[Cell]) -> frozenset[str]:
    return frozenset[str]().union(*(_digest(cell.text).lines for cell in cells))


def _functions(cells: Iterable[Cell]) -> frozenset[str]:
    return frozenset[str]().union(*(_digest(cell.text).functions for cell in cells))


@dataclass(frozen=True)
class Fingerprint:
    """What a statement leaves in a copy."""

    name: str
    grade_ids: frozenset[str]
    functions: frozenset[str]
    lines: frozenset[str]
    sources: frozenset[str]
    # Whose checks it imports: all that tells a TP from one that was adapted from it.
    imports: frozenset[str]
    # Its code cells, which a copy in `.py` runs together.
    code: tuple[str, ...]

    @classmethod
    def of(cls, name: str, cells: Sequence[Cell]) -> "Fingerprint":
        return cls(
            name,
            frozenset(cell.grade_id for cell in cells if cell.grade_id) - {NAME_CELL},
            # Functions that a statement merely supplies say little: another TP may ask for them.
            _functions([cell for cell in cells if cell.grade_id] or cells),
            telling_lines(cells),
            frozenset(_digest(cell.text).whole for cell in cells) | {""},
            frozenset("".join(found) for cell in cells for found in _IMPORT.findall(cell.text)),
            tuple(cell.text for cell in cells if cell.kind == "code"),
        )

    def is_untouched(self, cells: Sequence[Cell]) -> bool:
        """Whether these cells hold no answer. The lesson around may be an earlier edition's."""
        if any(cell.file for cell in cells):
            lines = (line for cell in cells for line in _code_lines(cell.text))
            return set(lines) <= {line for text in self.code for line in _code_lines(text)}
        own = [cell for cell in cells if cell.grade_id != NAME_CELL]
        changed = [cell for cell in own if _digest(cell.text).whole not in self.sources]
        identified = bool(self.grade_ids) and self.grade_ids <= {cell.grade_id for cell in own}
        return not changed or (identified and not any(map(self._may_answer, changed)))

    def _may_answer(self, cell: Cell) -> bool:
        if cell.grade_id:
            return not cell.grade_id.endswith(TEST_SUFFIX)
        names = {*_SET.findall(cell.text), *functions_in(cell.text)}
        return not names.isdisjoint(self.grade_ids | self.functions)

    def attempted(self, cells: Sequence[Cell]) -> int:
        """How many of the statement's functions these cells have worked on."""
        changed = (cell for cell in cells if _digest(cell.text).whole not in self.sources)
        return len(self.functions & _functions(changed))


class Recognition(NamedTuple):
    tp: str | None
    sure: bool


def recognise(cells: Sequence[Cell], tp: Fingerprint, others: Sequence[Fingerprint]) -> Recognition:
    """The TP that these cells come from; `tp` has the benefit of the doubt."""
    copy = Fingerprint.of("", cells)
    # A module has no cell to identify the answer that a variable or a class is.
    named = {name for cell in cells if cell.file for name in _SET.findall(cell.text)}
    copy = replace(copy, functions=_functions(cells) | (named & tp.grade_ids))
    rivals = [other for other in others if other.name != tp.name and _resembles(copy, other)]
    if _resembles(copy, tp):
        stronger = [rival for rival in rivals if _outweighs(copy, rival, tp)]
        if not stronger or (copy.imports and copy.imports == tp.imports):
            return Recognition(tp.name, _surely_is(copy, tp))
        rivals = stronger
    if not rivals:
        return Recognition(None, sure=False)
    best = max(rivals, key=lambda rival: _evidence(copy, rival, tp))
    return Recognition(best.name, _surely_is(copy, best))


def _resembles(copy: Fingerprint, tp: Fingerprint) -> bool:
    named = copy.functions & (tp.functions | tp.grade_ids) or copy.grade_ids & tp.grade_ids
    return bool(named) or _has_the_text(copy, tp)


def _surely_is(copy: Fingerprint, tp: Fingerprint) -> bool:
    return (
        _has_the_text(copy, tp)
        or _mostly_in(copy.grade_ids, tp.grade_ids)
        or _mostly_in(copy.functions, tp.functions | tp.grade_ids)
        or _mostly_in(tp.functions, copy.functions)
    )


def _has_the_text(copy: Fingerprint, tp: Fingerprint) -> bool:
    # More than the instructions that all statements share.
    return 3 * len(copy.lines & tp.lines) > len(tp.lines)


def _mostly_in(names: frozenset[str], reference: frozenset[str]) -> bool:
    return 2 * len(names & reference) > len(names)


def _outweighs(copy: Fingerprint, rival: Fingerprint, tp: Fingerprint) -> bool:
    ours = _evidence(copy, tp, rival)
    # Some pupils keep several TP in one notebook.
    holds_most_of_tp = 2 * ours > _evidence(tp, tp, rival)
    return _evidence(copy, rival, tp) > ours and not holds_most_of_tp


def _evidence(copy: Fingerprint, tp: Fingerprint, against: Fingerprint) -> int:
    """The weight of what the copy shares with `tp` and not with `against`."""
    ids = copy.grade_ids & (tp.grade_ids - against.grade_ids)
    functions = copy.functions & (tp.functions - against.functions)
    lines = copy.lines & (tp.lines - against.lines)
    return _LINES_PER_NAME * (len(ids) + len(functions)) + len(lines)
