"""« Que renvoie ce code ? »: the key is whatever running the code gives."""

import contextlib
import io
import tomllib
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from importlib.resources import files
from random import Random
from typing import Any

from autograder.authoring.bank.cells import heading
from autograder.authoring.bank.french import typeset
from autograder.authoring.literals import literal
from autograder.tp.cell import Cell, markdown


@dataclass(frozen=True)
class Question:
    name: str
    title: str
    # Its last line is an expression.
    code: str
    why: str
    # From a wrong result, in Python, to the belief that leads to it.
    misconceptions: Mapping[str, str]
    # The diagnoses that it is a remedy for.
    remedies: Sequence[str]
    # For a notion that no TP teaches: read before the question, and kept with it in a homework.
    lesson: str = ""

    def result(self) -> str:
        """The last line's value, or the name of the error."""
        statements, _, last = self.code.rpartition("\n")
        namespace: dict[str, Any] = {}
        try:
            with contextlib.redirect_stdout(io.StringIO()):
                exec(statements, namespace)
                return literal(eval(last, namespace))
        except (KeyError, TypeError) as error:
            return type(error).__name__

    def cells(self) -> list[Cell]:
        key = self.result()
        choices = [(key, self.why), *self.misconceptions.items()]
        Random(self.name).shuffle(choices)
        asked = f"{self.lesson}\n\nQue renvoie ce code ?".lstrip()
        lines = [heading(self.title, 1), "", typeset(asked), ""]
        lines += ["```python", self.code, "```", ""]
        for result, explanation in choices:
            shown = f"Il s’arrête sur une `{result}`." if "Error" in result else f"`{result}`"
            lines += [f"- [{'x' if result == key else ' '}] {shown}", f"  > {typeset(explanation)}"]
        # No capacity: choosing among four answers is not doing.
        lines += ["", f"<!-- nom : {self.name} -->", "<!-- réponse visible -->"]
        errors = [
            f"- `{wrong}` : {belief[0].lower()}{belief[1:]}"
            for wrong, belief in self.misconceptions.items()
        ]
        remark = "\n".join(
            [f"**Pour le professeur.** {self.why} Les autres réponses :", "", *errors]
        )
        return [markdown("\n".join(lines)), markdown(typeset(remark))]


def _read() -> dict[str, Question]:
    tables = tomllib.loads(files(__package__).joinpath("questions.toml").read_text("utf-8"))
    return {name: Question(name, **table) for name, table in tables.items()}


QUESTIONS = _read()
