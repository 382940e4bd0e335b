"""Takes a pupil's name out of what stays because it is someone else's too."""

import gzip
import json
import re
from collections.abc import Iterable
from itertools import count, groupby
from pathlib import Path
from typing import Any

from autograder.intake.names import PARTICLES, without_rank, words
from autograder.tp.storage import write_bytes
from autograder.tp.text import decode

_WORD = re.compile(r"[^\W\d_]+")
# Words with nothing but what may stand inside a name between them.
_RUN = re.compile(r"[^\W\d_]+(?:[ _,.'’-]{1,2}[^\W\d_]+)*")
_SIGNATURE = re.compile(r"^[ \t]*(?:nom|pr[eé]nom|bin[oô]me)[ \t]*=.*", re.I | re.M)
_ERASED = "X"


class Scrubber:
    """In any text it finds the whole name, in any order, case or spelling of its accents.

    Part of a name is often a plain word, such as `petit`. It goes only from a text that the pupil
    `shared`, where it has a capital or signs the copy, and if no classmate has it.
    """

    def __init__(self, name: str, classmates: Iterable[str]) -> None:
        others = [set(words(without_rank(one))) - PARTICLES for one in classmates]
        own = set(words(without_rank(name))) - PARTICLES
        # A homonym keeps the name.
        self._whole = set() if own in others else own
        self._parts = self._whole.difference(*others)

    def text(self, text: str, shared: bool = False) -> str:
        if shared:
            text = _SIGNATURE.sub(lambda line: self.name(line[0]), text)
        return _RUN.sub(lambda run: self._run(run[0], shared), text)

    def name(self, text: str) -> str:
        """A file's name, or a signature."""
        whole = _RUN.sub(lambda run: self._run(run[0], False), text)
        return _WORD.sub(lambda w: _ERASED if "".join(words(w[0])) in self._parts else w[0], whole)

    def value(self, value: Any, shared: bool) -> Any:
        """Parsed JSON. Keys name exercises, and pictures are not text."""
        if isinstance(value, dict):
            return {
                k: v if k.startswith("image/") else self.value(v, shared) for k, v in value.items()
            }
        if isinstance(value, list):
            return [self.value(one, shared) for one in value]
        return self.text(value, shared) if isinstance(value, str) else value

    def data(self, data: bytes, shared: bool) -> bytes:
        """The very same bytes if they do not hold the name."""
        text = decode(data)
        try:
            held = json.loads(text, strict=False)
        except (ValueError, RecursionError):
            return data if (clean := self.text(text, shared)) == text else clean.encode()
        return data if (kept := self.value(held, shared)) == held else json.dumps(kept).encode()

    def file(self, path: Path, shared: bool) -> None:
        packed, held = path.suffix == ".gz", path.read_bytes()
        data = gzip.decompress(held) if packed else held
        if (clean := self.data(data, shared)) != data:
            write_bytes(path, gzip.compress(clean) if packed else clean)

    def _run(self, run: str, shared: bool) -> str:
        found = _WORD.findall(run)
        keys = ["".join(words(word)) for word in found]
        erased = {
            n
            for n, key in enumerate(keys)
            if shared and key in self._parts and found[n][0].isupper()
        }
        for is_own, group in groupby(
            range(len(keys)), lambda n: keys[n] in self._whole | PARTICLES
        ):
            ranks = list(group)
            met = {keys[n] for n in ranks} - PARTICLES
            if is_own and met and (met == self._whole or (len(met) > 1 and met & self._parts)):
                erased.update(ranks)
        position = count()
        return _WORD.sub(lambda word: _ERASED if next(position) in erased else word[0], run)
