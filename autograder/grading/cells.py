"""A cell's text as plain Python statements, read as IPython would read it."""

import contextlib
import re
from collections.abc import Iterable
from functools import cached_property

from autograder.sandbox.channel import Channel
from autograder.sandbox.guest.facts import Split
from autograder.sandbox.interpreter import FUEL_PER_CALL, Runtime, Stopped

_SPLITS_KEPT = 2000
# A whole TP's answers make about 5,000 characters.
LONGEST_CELL = 50_000
_MAY_BE_IPYTHON = re.compile(r"^\s*(?:>>>|In \[|[%!?,;/])|\?\s*$|=\s*[%!]|\A\s*^[ \t]+\S", re.M)
# `In [3]: x = 1` is also valid Python, with another meaning.
_PROMPT = re.compile(r"^In \[\d+\]: ", re.M)
# A cell magic below the first line is an error, which stops the cell.
_MISPLACED = re.compile(r"get_ipython\(\)\.run_line_magic\('%.*")
# These magics run their code in the notebook's namespace, so the code is all that matters.
_RUNS_ITS_CELL = re.compile(r"\A(\s*)%%(?:time|capture|prun)\b.*")
_RUNS_ITS_LINE = re.compile(r"(^[ \t]*|=[ \t]*)%(?:time|prun)[ \t]+|\Atime[ \t]+(?=\w)", re.M)


class CellReader:
    """Its interpreters see our solutions, so they never run a pupil's code."""

    def __init__(self, runtime: Runtime) -> None:
        self._runtime = runtime
        self._splits: dict[str, Split] = {}

    def read(self, texts: Iterable[str]) -> dict[str, Split]:
        """By text. A cell too long or too intricate to read is left out."""
        wanted = [text for text in dict.fromkeys(texts) if len(text) <= LONGEST_CELL]
        if len(self._splits) > _SPLITS_KEPT:
            self._splits.clear()
        with contextlib.closing(Channel(self._runtime)) as channel:
            for text, split in _split(channel, [t for t in wanted if t not in self._splits]):
                if (split.syntax_error or _PROMPT.search(text)) and (plain := _as_python(text)):
                    others = [other for _, other in _split(channel, plain)]
                    split = min(others, key=lambda one: bool(one.syntax_error), default=split)
                self._splits[text] = split
        return {text: self._splits[text] for text in wanted if text in self._splits}

    @cached_property
    def compiled_course(self) -> dict[str, str]:
        with contextlib.closing(Channel(self._runtime)) as channel:
            return dict(channel.send(list[tuple[str, str]], 20 * FUEL_PER_CALL, "compile"))


def _split(channel: Channel, texts: list[str]) -> list[tuple[str, Split]]:
    try:
        splits = channel.send(list[Split], FUEL_PER_CALL, "split", texts) if texts else []
    except Stopped:
        return [pair for text in texts if len(texts) > 1 for pair in _split(channel, [text])]
    return list(zip(texts, splits, strict=True))


def _as_python(text: str) -> list[str]:
    """What IPython makes of prompts, magics and a stray indentation, on the same lines."""
    if not _MAY_BE_IPYTHON.search(text) and not text.startswith("time "):
        return []
    from IPython.core.inputtransformer2 import TransformerManager

    text = _RUNS_ITS_LINE.sub(r"\1", _RUNS_ITS_CELL.sub(r"\1", text))
    blank, margin = re.findall(r"\A((?:[ \t]*\n)*)([ \t]*)", text)[0]
    body = text[len(blank) :]
    plain = []
    # Before version 9, IPython took the first line's margin off every line that had it.
    for variant in dict.fromkeys([body, re.sub(f"(?m)^{margin}", "", body)]):
        # It gives up on some broken cells, whose own syntax error then stands.
        with contextlib.suppress(Exception):
            plain.append(blank + TransformerManager().transform_cell(variant))
    return [_MISPLACED.sub("raise SyntaxError('%%')", one) for one in plain]
