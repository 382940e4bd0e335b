"""A notebook's cell, whoever wrote it: a teacher, the compiler or a pupil."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import PurePosixPath
from typing import Any, Literal
from urllib.parse import unquote

from autograder.tp import markers
from autograder.tp.errors import UserError

TEST_SUFFIX = "_test"
NAME_CELL = "identite"
# What `verifier` is called in a notebook that has a function of that name.
SPARE_CHECK = "verifier_exercice"
# Tags: `repond:depiler:Pile` on an answer cell; on the name cell, the mark of a teacher's own test.
ANSWERS_TAG = "repond"
TEST_TAG = "controle"
# On an answer cell, before the name of the teacher's script that it was cut from.
SCRIPT_TAG = "script:"
# On a teacher's cell: the code that the lesson's cell above it was emptied of.
BACKING_TAG = "appui"
FILE_TAG = "fichier:"

Kind = Literal["code", "markdown", "raw"]
Role = Literal["lesson", "teacher", "name", "answer", "written", "test"]


def identifier(name: str) -> str:
    """nbgrader takes no accent in a `grade_id`, where Python takes them in a name."""
    return re.sub(r"[^\x00-\x7f]", lambda letter: f"-u{ord(letter[0]):04x}-", name)


def name_in(grade_id: str) -> str:
    return re.sub(r"-u([0-9a-f]{4})-", lambda code: chr(int(code[1], 16)), grade_id)


@dataclass(frozen=True)
class Cell:
    """`marks` is nbgrader's metadata. Of a pupil's, only the `grade_id` is kept."""

    kind: Kind
    text: str
    tags: tuple[str, ...] = ()
    marks: Mapping[str, Any] = field(default_factory=dict, hash=False)
    attachments: Mapping[str, Any] = field(default_factory=dict, hash=False)
    outputs: tuple[Any, ...] = field(default=(), compare=False)

    @property
    def grade_id(self) -> str | None:
        return self.marks.get("grade_id") or None

    @property
    def points(self) -> float:
        return float(self.marks.get("points", 0))

    @property
    def file(self) -> str:
        """In a copy made of `.py` files, the one that it comes from."""
        return next((t.removeprefix(FILE_TAG) for t in self.tags if t.startswith(FILE_TAG)), "")

    @property
    def module(self) -> str:
        return PurePosixPath(self.file).stem

    @property
    def private(self) -> bool:
        return markers.TEACHER_TAG in self.tags

    @property
    def graded(self) -> bool:
        return bool(self.marks.get("solution") or self.marks.get("grade"))

    @property
    def metadata(self) -> dict[str, Any]:
        held = {"nbgrader": dict(self.marks), "tags": list(dict.fromkeys(self.tags))}
        return {key: value for key, value in held.items() if value}

    @cached_property
    def role(self) -> Role:
        if self.private:
            return "teacher"
        if self.marks.get("solution"):
            return "written" if self.marks.get("grade") else "answer"
        if self.marks.get("grade"):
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
    def answers(self) -> dict[str, str]:
        """The exercises that it answers, several for a class, each with the name it defines."""
        tags = (tag.split(":") for tag in self.tags if tag.startswith(f"{ANSWERS_TAG}:"))
        own = {str(self.exercise): str(self.exercise)} | {tag[1]: tag[-1] for tag in tags}
        return own if self.role in ("answer", "written") else {}

    @cached_property
    def released_text(self) -> str:
        text = markers.without_mark_scheme(self.text)
        if self.role in ("answer", "written"):
            return markers.stub_of(text, self.kind)
        return markers.without_hidden_tests(text)

    def worked_text(self, for_pupils: bool) -> str | None:
        """As a correction shows it. Of the teacher's own cells, pupils get only explanations."""
        text = markers.without_hidden_tests(markers.solution_of(self.text))
        if not for_pupils:
            return text
        shown = not self.private or markers.EXPLANATION_TAG in self.tags
        return markers.without_mark_scheme(text) if shown else None

    def in_a_copy(self, text: str | None = None) -> "Cell":
        """The cell as a pupil hands it in, untouched unless `text` is given."""
        blank = identified(self.kind, self.released_text, self.grade_id, self.tags)
        return blank if text is None else replace(blank, text=text)


def identified(kind: Kind, text: str, grade_id: str | None, tags: tuple[str, ...] = ()) -> Cell:
    return Cell(kind, text, tags, {"grade_id": grade_id} if grade_id else {})


def shown_in(text: str, attachments: Mapping[str, Any]) -> dict[str, Any]:
    """The pasted pictures that this text displays: the others were in what it has lost."""
    shown = unquote(text)
    cited = (n for n in attachments if re.search(rf"attachment:{re.escape(n)}(?![\w.])", shown))
    return {name: attachments[name] for name in cited}


def markdown(text: str) -> Cell:
    return Cell("markdown", text)


def code(text: str) -> Cell:
    return Cell("code", text)


class NotebookError(UserError):
    """What stops a notebook from compiling, and where: `cell` counts from 0, `lines` from 1."""

    def __init__(self, problem: str, cell: int | None = None, lines: range = range(0)) -> None:
        line = f", ligne {lines.start}" if lines else ""
        place = "" if cell is None else f"Cellule {cell + 1}{line} : "
        super().__init__(f"{place}{problem}." if place else f"{problem[0].upper()}{problem[1:]}.")
        self.problem, self.cell, self.lines = problem, cell, lines
