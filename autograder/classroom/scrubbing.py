"""Takes a pupil's name out of what stays because it is someone else's too."""

import gzip
import io
import json
import re
import zipfile
from collections.abc import Iterable
from enum import IntEnum
from itertools import groupby, permutations
from typing import Any

from autograder.intake.names import PARTICLES, ascii_only, without_rank, words
from autograder.tp.text import decode

_WORD = re.compile(r"([^\W\d_]+)")
# Words with nothing between them but what may stand inside a name.
_RUN = re.compile(r"[^\W\d_]+(?:[ _,.'’-]{1,2}[^\W\d_]+)*")
_SIGNATURE = re.compile(r"^[ \t]*(?:nom|pr[eé]nom|bin[oô]me)[ \t]*=.*", re.I | re.M)


class Reach(IntEnum):
    """The whole name always goes, in any order, case or spelling of its accents.

    Part of it is often a plain word, such as `petit`, and goes only if no classmate has it.
    """

    WHOLE = 0
    # In a text that the pupil shared: with a capital, or in its signature.
    CAPITALISED = 1
    # In a file's name.
    ANY_PART = 2


class Scrubber:
    def __init__(self, name: str, classmates: Iterable[str]) -> None:
        others = [set(words(without_rank(one))) - PARTICLES for one in classmates]
        self._whole = set(words(without_rank(name))) - PARTICLES
        self._parts = self._whole.difference(*others)
        # MARTIN Jean-Pierre keeps his name when MARTIN Jean goes; so does a homonym.
        self._longer = [other for other in others if self._whole <= other]
        self._glued = set(map("".join, permutations(self._whole, 2))) if self._parts else set()
        self._signs = {*self._whole, *words(ascii_only(name))} - PARTICLES

    def finds(self, text: str, reach: Reach = Reach.WHOLE) -> bool:
        return self.text(text, reach) != text

    def text(self, text: str, reach: Reach) -> str:
        plain = ascii_only(text).lower()
        if not any(sign in plain for sign in self._signs):
            return text
        if reach == Reach.CAPITALISED:
            text = _SIGNATURE.sub(lambda line: self.text(line[0], Reach.ANY_PART), text)
        return _RUN.sub(lambda run: self._run(run[0], reach), text)

    def value(self, value: Any, reach: Reach) -> Any:
        """Parsed JSON. Keys name exercises, and pictures are not text."""
        if isinstance(value, dict):
            return {k: v if "image/" in k else self.value(v, reach) for k, v in value.items()}
        if isinstance(value, list):
            return [self.value(one, reach) for one in value]
        return self.text(value, reach) if isinstance(value, str) else value

    def data(self, data: bytes, reach: Reach) -> bytes:
        """A file: the very same bytes if it does not hold the name, unless it is an archive."""
        if data.startswith(b"\x1f\x8b"):
            return gzip.compress(self.data(gzip.decompress(data), reach))
        if zipfile.is_zipfile(io.BytesIO(data)):
            held, packed = zipfile.ZipFile(io.BytesIO(data)), io.BytesIO()
            with zipfile.ZipFile(packed, "w") as archive:
                for name in held.namelist():
                    entry = zipfile.ZipInfo(self.text(name, Reach.ANY_PART))
                    archive.writestr(entry, self.data(held.read(name), reach))
            return packed.getvalue()
        text = decode(data)
        try:
            tree = json.loads(text, strict=False)
        except (ValueError, RecursionError):
            return data if (clean := self.text(text, reach)) == text else clean.encode()
        return data if (kept := self.value(tree, reach)) == tree else json.dumps(kept).encode()

    def _run(self, run: str, reach: Reach) -> str:
        pieces = _WORD.split(run)
        keys = {n: "".join(words(pieces[n])) for n in range(1, len(pieces), 2)}
        if any(other <= set(keys.values()) for other in self._longer):
            return run
        for _, group in groupby(keys, lambda n: keys[n] in self._whole | PARTICLES):
            ranks = list(group)
            met = {keys[n] for n in ranks} & self._whole
            whole = met and (met == self._whole or (len(met) > 1 and met & self._parts))
            for n in ranks:
                in_reach = reach == Reach.ANY_PART or (reach and pieces[n][0].isupper())
                if whole or keys[n] in self._glued or (in_reach and keys[n] in self._parts):
                    pieces[n] = "X"
        return "".join(pieces)
