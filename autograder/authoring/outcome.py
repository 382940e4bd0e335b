"""What creating or generating a TP has to tell its author."""

from dataclasses import dataclass, field
from pathlib import Path

from autograder.authoring.roles import Row


@dataclass
class Outcome:
    """`notebook` is the one that the teacher edits; `found` has a line for each exercise."""

    name: str
    notebook: Path
    found: list[str] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)
    changed: list[Path] = field(default_factory=list)
    # Of an imported correction: every definition, with its role.
    table: list[Row] = field(default_factory=list)
    # The teacher's files that go to pupils, and those that stay.
    given: list[str] = field(default_factory=list)
    kept: list[str] = field(default_factory=list)
