"""Takes out of an answer whatever could tell a class who wrote it."""

import builtins
import keyword
import re
from collections.abc import Iterable

from autograder.intake.names import PARTICLES, words
from autograder.reports.listing import pieces

_PYTHON = frozenset([*keyword.kwlist, *dir(builtins), *dir(dict), *dir(list), *dir(str)])
# An e-mail address, a telephone number, or a word.
_TOKEN = re.compile(r"(?P<contact>\w[\w.+-]{0,63}@\w[\w.-]*|(?:\+33 ?|0)\d(?:[ .-]?\d\d){4})|\w+")
_HUMP = re.compile(r"(?<=[a-zà-ÿ])(?=[A-ZÀ-Ý])")
# Shorter names are found inside too many ordinary words.
_SHORTEST_GLUED_NAME = 5


def name_words(names: Iterable[str]) -> frozenset[str]:
    parts = {word for name in names for word in words(name) if len(word) > 1 and word.isalpha()}
    return frozenset(parts - PARTICLES)


def without_remarks(code: str, faulty_line: int | None) -> tuple[str, int | None]:
    """The code without comments, docstrings or empty lines, and where the line at fault went."""
    kept, faulty = "", None
    for kind, text in pieces(code):
        is_docstring = text.startswith(('"""', "'''")) and not kept.rpartition("\n")[2].strip()
        kept += "\n" * text.count("\n") if kind == "c" or is_docstring else text
    lines = []
    for number, line in enumerate(kept.split("\n"), 1):
        if line.strip():
            lines.append(line.rstrip())
            faulty = len(lines) if number == faulty_line else faulty
    return "\n".join(lines), faulty


class Mask:
    """Replaces a word the same way everywhere. Words of `supplied` are the teacher's, and stay."""

    def __init__(self, names: frozenset[str], supplied: str) -> None:
        self._names = names
        self._supplied = _PYTHON | {match[0] for match in _TOKEN.finditer(supplied)}
        self.replaced: dict[str, str] = {}

    def __call__(self, text: str) -> str:
        return _TOKEN.sub(self._replace, text)

    def _replace(self, match: re.Match[str]) -> str:
        token = match[0]
        if token in self._supplied or not (match["contact"] or self._holds_a_name(token)):
            return token
        return self.replaced.setdefault(token, f"anonyme{len(self.replaced) + 1}")

    def _holds_a_name(self, token: str) -> bool:
        parts = words(_HUMP.sub(" ", token))
        glued = "".join(parts)
        return not self._names.isdisjoint([*parts, glued]) or any(
            len(name) >= _SHORTEST_GLUED_NAME and name in glued for name in self._names
        )
