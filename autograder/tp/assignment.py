"""A TP: its folders, its cells, its declared exercises and its hidden cases, each read once.

A test comes in versions, `NOM/A/`, `NOM/B/`…, which are one TP for the class. Each is a whole TP
folder, and all have the same exercise names and points.
"""

from dataclasses import astuple, dataclass, replace
from functools import cached_property
from itertools import zip_longest
from pathlib import Path
from string import ascii_uppercase
from typing import TYPE_CHECKING, Any, Self

from autograder.tp.cell import BACKING_TAG, TEST_TAG, Cell
from autograder.tp.errors import UserError
from autograder.tp.notebook import read_notebook

if TYPE_CHECKING:
    from autograder.kit.exercices.tp import TP

USUAL_VERSIONS = 4
MOST_VERSIONS = 40
# As a spreadsheet names its columns.
LETTERS = (*ascii_uppercase, *(f"A{letter}" for letter in ascii_uppercase))[:MOST_VERSIONS]
# Inside the folder of a TP written the short way: what it was compiled to.
COMPILED = ".dicos"
# Inside the folder of an adapted TP: says that its declarations are there to select from.
ORIGIN = ".origine"
# The statement that came with an imported correction.
STATEMENT = Path("prof", "enonce.ipynb")
# In a corrected archive: the TP as its author wrote it.
SOURCE = Path("prof", "source")


@dataclass(frozen=True)
class Assignment:
    """A whole test has the cells and exercises of its first version."""

    # Where the correction is written, and where its statement goes; a version is in a sub-folder.
    home: Path
    outlet: Path
    # Written the short way: the engine reads what it is compiled to.
    short: bool = False
    # Those of a test, and which of them this is, unless it is the whole test.
    letters: tuple[str, ...] = ()
    letter: str = ""

    @classmethod
    def compiled(cls, home: Path, outlet: Path) -> Self:
        """The TP in a folder that the engine reads as it is, such as a class's own copy."""
        alone = (home / f"{home.name}.ipynb").is_file()
        held = {path.parent.name for path in home.glob(f"*/{home.name}_*.ipynb") if not alone}
        return cls(home, outlet, letters=tuple(letter for letter in LETTERS if letter in held))

    @classmethod
    def written_in(cls, home: Path) -> Self:
        """The TP in `corrections/NAME`, which need not exist yet."""
        found = cls.compiled(home, home.absolute().parents[1] / "notebooks" / home.name)
        short = found.declarations is None or any((home / n).exists() for n in (COMPILED, ORIGIN))
        return replace(found, short=short)

    def __reduce__(self) -> tuple[Any, ...]:
        # What was loaded holds the teacher's functions: another process reads it again.
        return type(self), astuple(self)

    @property
    def name(self) -> str:
        return self.home.name

    @property
    def is_test(self) -> bool:
        """Whether pupils sit it alone, between a start and an end that the teacher gives."""
        cells = self.cells if not self.letters and self.notebook.is_file() else ()
        return bool(self.letters) or any(TEST_TAG in cell.tags for cell in cells)

    @property
    def stem(self) -> str:
        """What its notebook and hand-outs are called: `tp2_scrabble`, or `ds1_B`."""
        return f"{self.name}_{self.letter}" if self.letter else self.name

    @property
    def folder(self) -> Path:
        """What the engine reads."""
        return self.home / COMPILED / self.name if self.short else self.home / self.letter

    @property
    def released(self) -> Path:
        """What pupils get."""
        return self.outlet / self.letter

    @property
    def written_notebook(self) -> Path:
        """What the teacher edits."""
        return self.home / self._first.letter / f"{self._first.stem}.ipynb"

    @property
    def notebook(self) -> Path:
        """The correction, as nbgrader reads it."""
        return self._first.folder / self.written_notebook.name

    @property
    def released_notebook(self) -> Path:
        return self._first.released / self.written_notebook.name

    @property
    def declarations(self) -> Path | None:
        return min(self._first.folder.glob("*_exercices.py"), default=None)

    @cached_property
    def versions(self) -> dict[str, "Assignment"]:
        """By letter. An ordinary TP is its own only version, with no letter."""
        if not self.letters:
            return {"": self}
        versions = {k: self if k == self.letter else replace(self, letter=k) for k in self.letters}
        for version in versions.values():
            # So that each is read once, whichever of them is asked for the others.
            vars(version)["versions"] = versions
        return versions

    def version(self, letter: str) -> "Assignment":
        """Itself, for no letter."""
        version = self.versions[letter] if letter else self
        if version._scale != self._scale:
            raise UserError(
                f"Dans « {self.name} », la version {letter} n’a pas les mêmes exercices ou le "
                f"même barème que la version {self._first.letter} : rendez-les identiques."
            )
        return version

    @cached_property
    def cells(self) -> tuple[Cell, ...]:
        return read_notebook(self.notebook) if self._first is self else self._first.cells

    @cached_property
    def statement(self) -> tuple[Cell, ...]:
        return tuple(cell for cell in self.cells if cell.role != "teacher")

    @cached_property
    def supplied(self) -> tuple[str, ...]:
        """For each cell of the statement, what the grader runs where a copy left it alone."""
        pairs = zip_longest(self.cells, self.cells[1:])
        return tuple(
            below.text if below and BACKING_TAG in below.tags else cell.released_text
            for cell, below in pairs
            if cell.role != "teacher"
        )

    @cached_property
    def blank_copy(self) -> tuple[Cell, ...]:
        return tuple(cell.in_a_copy() for cell in self.statement)

    @property
    def tp(self) -> "TP":
        return self._declared[0]

    @property
    def hidden(self) -> dict[str, Any]:
        """By exercise: what its hidden block prepared for `juger`."""
        return self._declared[1]

    def loaded(self) -> Self:
        """Reads it now, so that a fault in it is met before anything is written."""
        _ = self._declared
        return self

    def answer_cell(self, exercise: str) -> Cell:
        return next(cell for cell in self.cells if exercise in cell.answers)

    def graded_cell(self, exercise: str) -> Cell:
        """The cell that carries the exercise's points in the gradebook."""
        graded = (cell for cell in self.cells if cell.role in ("test", "written"))
        return next(cell for cell in graded if cell.exercise == exercise)

    @property
    def _first(self) -> "Assignment":
        return self.versions[self.letters[0]] if self.letters and not self.letter else self

    @property
    def _scale(self) -> list[tuple[str, float]]:
        return [(name, exercise.points) for name, exercise in self.tp.exercices.items()]

    @cached_property
    def _declared(self) -> tuple["TP", dict[str, Any]]:
        # The kit is slow to import, and listing the TP does not need it.
        from autograder.tp.declarations import load

        if self._first is not self:
            return self._first._declared
        cells = self.cells
        if self.declarations is None:
            raise UserError(f"Il manque un fichier « …_exercices.py » dans « {self.folder} ».")
        return load(self.name, self.declarations, cells)
