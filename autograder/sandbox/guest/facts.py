"""What can be told about a cell without running it."""

from dataclasses import dataclass

from autograder.kit.observation import Incident


@dataclass(frozen=True)
class Facts:
    """One top-level statement, from line `first` to line `last`."""

    first: int
    last: int
    reads: tuple[str, ...] = ()
    binds: tuple[str, ...] = ()
    mutates: tuple[str, ...] = ()
    # The functions that it calls by name, and the names that it hands to any call.
    calls: tuple[str, ...] = ()
    passes: tuple[str, ...] = ()
    # `def` (classes and lambdas too), `stub`, `import`, `star`, `trial` or `other`.
    nature: str = "other"


@dataclass(frozen=True)
class Split:
    """A cell as plain Python. Statements that do not compile are left out."""

    text: str
    statements: tuple[Facts, ...]
    syntax_error: Incident | None = None
    magics: bool = False
