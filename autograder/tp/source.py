"""A teacher's notebook, read without nbgrader, which is slow to import."""

import re
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any, Literal

from autograder.tp import markers
from autograder.tp.catalogue import notebook_of
from autograder.tp.errors import UserError
from autograder.tp.storage import read_json

TEST_SUFFIX = "_test"
NAME_CELL = "identite"
# What `verifier` is called in a notebook that has a function of that name.
SPARE_CHECK = "verifier_exercice"

Role = Literal["lesson", "teacher", "name", "answer", "written", "test"]


def identifier(name: str) -> str:
    """nbgrader takes no accent in a `grade_id`, where Python takes them in a name."""
    return re.sub(r"[^\x00-\x7f]", lambda letter: f"-u{ord(letter[0]):04x}-", name)


def name_in(grade_id: str) -> str:
    return re.sub(r"-u([0-9a-f]{4})-", lambda code: chr(int(code[1], 16)), grade_id)


@dataclass(frozen=True)
class SourceCell:
    kind: Any
    text: str
    metadata: dict[str, Any]

    @cached_property
    def grade_id(self) -> str | None:
        return self.metadata.get("nbgrader", {}).get("grade_id") or None

    @cached_property
    def points(self) -> float:
        return float(self.metadata.get("nbgrader", {}).get("points", 0))

    @cached_property
    def tags(self) -> tuple[str, ...]:
        return tuple(self.metadata.get("tags", ()))

    @cached_property
    def role(self) -> Role:
        marks = self.metadata.get("nbgrader", {})
        if markers.TEACHER_TAG in self.tags:
            return "teacher"
        if marks.get("solution"):
            return "written" if marks.get("grade") else "answer"
        if marks.get("grade"):
            return "test"
        return "name" if self.grade_id == NAME_CELL else "lesson"

    @cached_property
    def exercise(self) -> str | None:
        """The exercise that this cell answers or checks."""
        name = name_in(self.grade_id or "")
        if self.role == "test":
            return name.removesuffix(TEST_SUFFIX)
        return name if name and self.role in ("answer", "written") else None

    @cached_property
    def released_text(self) -> str:
        if self.role in ("answer", "written"):
            return markers.stub_of(self.text, self.kind)
        return markers.without_hidden_tests(self.text)


def read_source(folder: Path) -> tuple[SourceCell, ...]:
    path = notebook_of(folder)
    try:
        cells = read_json(path)["cells"]
        return tuple(SourceCell(c["cell_type"], "".join(c["source"]), c["metadata"]) for c in cells)
    except (ValueError, KeyError, TypeError) as error:
        raise UserError(f"Le corrigé « {path} » n’est pas un notebook lisible.") from error
