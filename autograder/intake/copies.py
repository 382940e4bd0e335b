"""What intake hands to the next stage."""

from dataclasses import dataclass

from autograder.intake.notebook import Cell


@dataclass(frozen=True)
class Copy:
    """One pupil's notebook. A pair's notebook gives one `Copy` for each."""

    pupil: str
    file: str  # as the teacher sees it, and types it after --attribuer
    data: bytes  # untouched; empty if the file could not be read, or is over the size limit
    cells: tuple[Cell, ...] | None
    unreadable: str | None = None
    notes: tuple[str, ...] = ()  # routine remarks
    flags: tuple[str, ...] = ()  # doubts for the teacher
    partners: tuple[str, ...] = ()
    matched: bool = True  # if not, `pupil` only names the file, and a flag says what to do
    superseded: tuple[tuple[str, bytes], ...] = ()  # this pupil's other files
    as_partner: bool = False  # the other pupil of the pair handed it in


@dataclass(frozen=True)
class Ignored:
    file: str
    reason: str
    needs_teacher: bool


@dataclass(frozen=True)
class Intake:
    copies: tuple[Copy, ...]
    ignored: tuple[Ignored, ...]
    without_copy: tuple[str, ...]  # named by Capytale's report or Moodle's zip
