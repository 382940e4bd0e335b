"""What host and guest tell each other about a notebook."""

import re
from dataclasses import dataclass

from autograder.kit.observer.observation import Incident, Observation

# The files of a TP that check and show: they leave a notebook's variables alone.
COURSE_MODULE = re.compile(r"dicos_kit|\w+_(?:exercices|activites)")


@dataclass(frozen=True)
class Facts:
    """One top-level statement, from line `first` to line `last`."""

    first: int
    last: int
    reads: tuple[str, ...] = ()
    binds: tuple[str, ...] = ()
    # The names that it may change in place: it calls their methods, or hands them to a call.
    touches: tuple[str, ...] = ()
    imports: tuple[str, ...] = ()
    # `def` (classes and lambdas too), `stub`, `import`, `trial` or `other`.
    nature: str = "other"
    # For a statement that is just a call, the function's name.
    callee: str = ""
    # Compiled, so that no replay pays for it again.
    code: str = ""


@dataclass(frozen=True)
class Split:
    """A cell as plain Python. Statements that do not compile are left out."""

    text: str
    statements: tuple[Facts, ...]
    syntax_error: Incident | None = None
    # How many of the statements a kernel would reach, if none of them failed.
    reached: int = 0


@dataclass(frozen=True)
class Statement:
    """Lines `first` to `last` of a cell."""

    filename: str
    cell: str
    first: int
    last: int
    # Skipped if the statement before it failed, as within a kernel's cell.
    chained: bool = False
    # A function to take for one that does nothing.
    muted: str = ""
    code: str = ""

    @property
    def text(self) -> str:
        return "\n".join(self.cell.split("\n")[self.first - 1 : self.last])


@dataclass(frozen=True)
class Outcome:
    """Of a run of statements: those that failed, by position, and the modules found missing."""

    failures: tuple[tuple[int, Observation], ...]
    missing: tuple[str, ...]


@dataclass(frozen=True)
class Fingerprint:
    """`whole` covers a name and all that it reaches, and is empty when that cannot be told.

    `own` covers its value or its code alone; `filename` is where a function was defined.
    """

    whole: str = ""
    own: str = ""
    filename: str = ""
    missing: tuple[str, ...] = ()
    # Whether it reaches a variable or a module, which calling it could change.
    reaches_data: bool = True
