"""A copy made of `.py` files, as the cells of a notebook that keep their own line numbers."""

import contextlib
import graphlib
import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import pairwise

from autograder.grading.answers import Answer
from autograder.sandbox.guest.facts import Split
from autograder.tp.cell import Cell
from autograder.tp.markers import SCRIPT_STUB, TEXT_STUB

_PERCENT = re.compile(r"# ?%%")
_DEFINITION = re.compile(r"(?:def|class|Def) ")


def as_cells(modules: Sequence[Cell], splits: Mapping[str, Split]) -> Iterator[Cell]:
    """Each module after those that it imports. Blank lines pad a cell down to its place."""
    by_name = {module.module: module for module in modules}
    split = {name: splits.get(one.text) or Split(one.text, ()) for name, one in by_name.items()}
    needs = {
        name: [other for facts in split[name].statements for other in facts.imports]
        for name in by_name
    }
    order = list(by_name)
    with contextlib.suppress(graphlib.CycleError):
        order = [name for name in graphlib.TopologicalSorter(needs).static_order() if name in needs]
    for name in order:
        lines = by_name[name].text.split("\n")
        for start, end in pairwise(sorted({0, *_cuts(lines, split[name]), len(lines)})):
            marker = lines[start] if _PERCENT.match(lines[start]) else ""
            start += bool(marker)
            text = "\n".join(lines[start:end])
            if "[markdown]" in marker:
                yield Cell(
                    "markdown",
                    re.sub(r"(?m)^# ?", "", text).strip().replace(SCRIPT_STUB, TEXT_STUB),
                )
            elif re.search(r"(?m)^\s*[^#\s]", text):
                yield replace(by_name[name], text="\n" * start + text.rstrip())


def _cuts(lines: list[str], split: Split) -> Iterator[int]:
    """At its `# %%` lines if it has some. Otherwise a fault must cost no other statement."""
    if marked := [rank for rank, line in enumerate(lines) if _PERCENT.match(line)]:
        yield from marked
        return
    inside = {rank for facts in split.statements for rank in range(facts.first, facts.last)}
    for facts in split.statements:
        yield from (facts.first - 1, facts.last)
    yield from (r for r, line in enumerate(lines) if _DEFINITION.match(line) and r not in inside)


def in_its_module(answer: Answer, file: str) -> Answer:
    padding = len(answer.text) - len(answer.text.lstrip("\n"))
    text = re.sub(r"\n{4,}", "\n\n", answer.text[padding:])
    line = answer.line and answer.line - padding
    return replace(answer, text=text, line=line, file=file, first_line=padding + 1)
