"""A TP's corpus of answers, right and wrong: for the tests, the demo and the teaching sheet."""

import tomllib
from dataclasses import dataclass
from pathlib import Path

CORPUS = Path("prof") / "reponses_types.toml"
RIGHT = "juste"


@dataclass(frozen=True)
class TypicalAnswer:
    """`cause` is `juste`, or names the mistake: a diagnosis's code where there is one for it."""

    exercise: str
    cause: str
    code: str


def typical_answers(folder: Path) -> list[TypicalAnswer]:
    path = folder / CORPUS
    tables = tomllib.loads(path.read_text(encoding="utf-8")) if path.is_file() else {}
    return [
        TypicalAnswer(exercise, entry["cause"], entry["code"].strip("\n"))
        for exercise, entries in tables.items()
        for entry in entries
    ]
