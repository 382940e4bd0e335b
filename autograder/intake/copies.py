"""What intake hands to the next stage."""

from collections.abc import Callable
from dataclasses import dataclass, field, fields

from autograder.tp.cell import Cell
from autograder.tp.doubts import Doubt, Remedy


@dataclass(frozen=True)
class Account:
    """Of Capytale or Moodle. The pupil did not type this name, so it outranks every other clue."""

    name: str  # numbered if another account of the export has the same words
    has_twin: bool = False  # another account has the very same name
    surname_known: bool = False  # so MARTIN Thomas is not THOMAS Martin


@dataclass(frozen=True)
class Clues:
    """What a class keeps of a file: enough to say whose it is under any list."""

    label: str  # as the teacher sees it and types it
    source: str  # the name of the archive or folder that was given
    parts: tuple[str, ...]
    account: Account | None
    content: str  # a digest of the cells, or of the bytes if there are none
    unreadable: str | None = None
    refusal: str | None = None  # why it is set aside, unless the teacher attributes it
    blank: bool = False
    is_correction: bool = False
    flags: tuple[Doubt, ...] = ()  # doubts that an attribution lifts
    authors: tuple[str, ...] = ()  # as typed in the name cell
    partners: tuple[str, ...] = ()
    path_name: str = ""  # the name that its path seems to give
    attempted: int = 0  # functions worked on
    length: int = 0
    batch: int = 0  # higher for a file given later

    @property
    def has_work(self) -> bool:
        return not self.blank and self.unreadable is None


@dataclass(frozen=True, eq=False)
class HandIn(Clues):
    """A copy of the TP, or a file that was meant to be one, before it has an author."""

    read: Callable[[], bytes] = bytes  # untouched; empty if over the size limit
    original: str = ""  # where a class folder keeps those bytes
    cells: tuple[Cell, ...] = ()
    # Two files may be alike in all.
    __eq__, __hash__ = object.__eq__, object.__hash__

    @property
    def clues(self) -> Clues:
        return Clues(**{one.name: getattr(self, one.name) for one in fields(Clues)})


@dataclass(frozen=True)
class Ignored:
    """A file that counts for nobody. `content` and `batch` are as in `Clues`."""

    file: str
    reason: str
    needs_teacher: bool = True
    content: str = ""
    remedy: Remedy | None = None
    batch: int = field(default=0, compare=False)


@dataclass
class Delivery:
    """The given files, sorted. An account may have no file."""

    hand_ins: list[HandIn] = field(default_factory=list)
    ignored: list[Ignored] = field(default_factory=list)
    accounts: list[Account] = field(default_factory=list)
