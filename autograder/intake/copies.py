"""What intake hands to the next stage."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, fields, replace

from autograder.intake.platforms import Account
from autograder.intake.settling import Settled
from autograder.tp.cell import Cell
from autograder.tp.doubts import Doubt, Remedy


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

    def named(self, label: str) -> "HandIn":
        return replace(HandIn(**vars(self)), label=label)


@dataclass(frozen=True, eq=False)
class HandIn(Clues):
    """A copy of the TP, or a file that was meant to be one, before it has an author."""

    read: Callable[[], bytes] = bytes  # untouched; empty if over the size limit
    cells: tuple[Cell, ...] | None = None
    # Two files may be alike in all.
    __eq__, __hash__ = object.__eq__, object.__hash__

    @property
    def clues(self) -> Clues:
        return Clues(**{one.name: getattr(self, one.name) for one in fields(Clues)})


@dataclass(frozen=True)
class Copy:
    """The notebook that counts for one pupil. A pair's notebook gives one `Copy` for each."""

    pupil: str
    hand_in: HandIn
    notes: tuple[str, ...] = ()  # routine remarks
    flags: tuple[Doubt, ...] = ()  # doubts for the teacher
    partners: tuple[str, ...] = ()
    matched: bool = True  # if not, `pupil` only names the file, and a flag says what to do
    spares: tuple[HandIn, ...] = ()  # this pupil's other files
    as_partner: bool = False  # the other pupil of the pair handed it in

    @property
    def file(self) -> str:
        return self.hand_in.label

    @property
    def cells(self) -> tuple[Cell, ...] | None:
        return self.hand_in.cells

    @property
    def unreadable(self) -> str | None:
        return self.hand_in.unreadable


@dataclass(frozen=True)
class Ignored:
    file: str
    reason: str
    needs_teacher: bool
    content: str = ""  # as in `HandIn`, for a copy of another TP
    remedy: Remedy | None = None


@dataclass(frozen=True)
class Delivery:
    """The given files, sorted."""

    hand_ins: tuple[HandIn, ...] = ()
    ignored: tuple[Ignored, ...] = ()
    accounts: tuple[Account, ...] = ()  # of Capytale or Moodle, with or without a file


@dataclass(frozen=True)
class Decisions:
    """What is already known of some files, by label."""

    # The teacher's attributions.
    answers: Mapping[str, Settled] = field(default_factory=dict)
    # By label and pupil: when the teacher chose that version, on the scale of `HandIn.batch`.
    chosen: Mapping[tuple[str, str], int] = field(default_factory=dict)
    # The authors found earlier, whom a namesake's arrival must not dispossess.
    earlier: Mapping[str, tuple[str, ...]] = field(default_factory=dict)
    # Pupils who were asked for another copy.
    retaking: frozenset[str] = frozenset()
    # The `answers` that a lesson gave, and not the teacher.
    proved: frozenset[str] = frozenset()
    # In a test, a copy is one pupil's, whatever it says.
    solo: bool = False


@dataclass(frozen=True)
class Intake:
    copies: tuple[Copy, ...]
    ignored: tuple[Ignored, ...]
    without_copy: tuple[str, ...]  # named by Capytale's report or Moodle's zip
    # By label: the pupils whom each file is for, then its authors if they leave no doubt.
    pupils: Mapping[str, tuple[str, ...]]
    sure_authors: Mapping[str, tuple[str, ...]]
