"""One copy on the teacher's disk: its latest save, and earlier ones to go back to."""

import gzip
import json
import secrets
import time
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise
from pathlib import Path
from typing import Any, Literal

from autograder.tp.cell import Cell
from autograder.tp.notebook import Unreadable, read_cells
from autograder.tp.storage import write_bytes

_REVISION = "dicos_revision"
_SECONDS_BETWEEN_KEPT = 120
# A save that loses this many characters may be an accident: the one before it is kept.
_SUSPICIOUS_LOSS = 100
_MOST_KEPT = 500

# `refusee`: it came late or from another computer. `examinee`: the teacher has seen that one.
Kind = Literal["ancienne", "refusee", "examinee"]


@dataclass(frozen=True)
class Save:
    data: bytes
    cells: tuple[Cell, ...]
    revision: str
    time: float

    @classmethod
    def of(cls, notebook: dict[str, Any], revision: str | None = None) -> "Save":
        """The file carries its own revision, so that both are written at once."""
        revision = revision or secrets.token_hex(8)
        metadata = notebook.get("metadata")
        metadata = (metadata if isinstance(metadata, dict) else {}) | {_REVISION: revision}
        data = json.dumps(notebook | {"metadata": metadata}).encode()
        return cls(data, read_cells(data, whole=True), revision, time.time())

    @property
    def notebook(self) -> dict[str, Any]:
        notebook: dict[str, Any] = json.loads(self.data)
        return notebook

    @property
    def length(self) -> int:
        return sum(len(cell.text) for cell in self.cells)


@dataclass(frozen=True)
class Kept:
    path: Path

    @property
    def time(self) -> float:
        return int(self.path.name.partition("-")[0]) / 1e6

    @property
    def refused(self) -> bool:
        return "-refusee" in self.path.name

    @cached_property
    def texts(self) -> dict[str, int]:
        return texts_of(self.read().cells)

    def read(self) -> Save:
        return Save.of(json.loads(gzip.decompress(self.path.read_bytes())))


def texts_of(cells: Iterable[Cell]) -> dict[str, int]:
    """A hash of each identified cell, to tell which answers two saves share."""
    return {cell.grade_id: hash(cell.text.strip()) for cell in cells if cell.grade_id}


class Saves:
    def __init__(self, folder: Path) -> None:
        self._folder, self._path = folder, folder / "copie.ipynb"
        self.kept = [Kept(path) for path in sorted(folder.glob("[0-9]*-*.ipynb.gz"))]
        self.latest = self._read_latest() if self._path.is_file() else None
        self._last_kept = 0.0

    @property
    def revision(self) -> str:
        return self.latest.revision if self.latest else ""

    def put(self, save: Save, keep_former: bool = False) -> None:
        if former := self.latest:
            shrinks = former.length - save.length > _SUSPICIOUS_LOSS
            if keep_former or shrinks or save.time - self._last_kept > _SECONDS_BETWEEN_KEPT:
                self.keep(former, "ancienne")
                self._last_kept = save.time
        write_bytes(self._path, save.data)
        self.latest = save

    def keep(self, save: Save, kind: Kind) -> None:
        path = self._folder / f"{int(save.time * 1e6)}-{kind}.ipynb.gz"
        write_bytes(path, gzip.compress(save.data, compresslevel=3))
        self.kept = sorted({*self.kept, Kept(path)}, key=lambda kept: kept.time)
        if len(self.kept) > _MOST_KEPT:
            # The one closest to the next, so that a flood cannot push the old ones out.
            gaps = pairwise(self.kept)
            spare = min(gaps, key=lambda pair: pair[1].time - pair[0].time)[0]
            self.kept.remove(spare)
            spare.path.unlink(missing_ok=True)

    def set_aside(self) -> None:
        if self.latest:
            self.keep(self.latest, "ancienne")
        self._path.unlink(missing_ok=True)
        self.latest = None

    def mark_seen(self) -> None:
        for rank, kept in enumerate(self.kept):
            if kept.refused:
                seen = kept.path.with_name(kept.path.name.replace("refusee", "examinee"))
                self.kept[rank] = Kept(kept.path.replace(seen))

    def _read_latest(self) -> Save | None:
        data = self._path.read_bytes()
        try:
            revision = json.loads(data)["metadata"][_REVISION]
            return Save(data, read_cells(data, whole=True), revision, self._path.stat().st_mtime)
        except (ValueError, LookupError, TypeError, Unreadable):
            # A power cut can leave a file empty.
            return next((kept.read() for kept in reversed(self.kept) if not kept.refused), None)
