"""The cells that a teacher writes, and what can be wrong with them."""

import json
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from autograder.tp.errors import UserError
from autograder.tp.markers import TEACHER_TAG
from autograder.tp.text import decode


@dataclass(frozen=True)
class Cell:
    """`marks` is nbgrader's metadata, which the short way does without."""

    kind: str
    text: str
    tags: tuple[str, ...] = ()
    marks: Mapping[str, Any] = field(default_factory=dict)
    attachments: Mapping[str, Any] = field(default_factory=dict)

    @property
    def private(self) -> bool:
        return TEACHER_TAG in self.tags

    @property
    def graded(self) -> bool:
        return bool(self.marks.get("solution") or self.marks.get("grade"))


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


def read_notebook(path: Path) -> list[Cell]:
    try:
        document = json.loads(decode(path.read_bytes()).lstrip("\ufeff"), strict=False)
        sheets = document.get("worksheets") or [document]
        return [_cell(cell) for sheet in sheets for cell in sheet["cells"]]
    except (ValueError, LookupError, TypeError, AttributeError, RecursionError) as error:
        raise UserError(f"« {path.name} » n’est pas un notebook lisible.") from error


def _cell(cell: dict[str, Any]) -> Cell:
    metadata, kind = cell.get("metadata") or {}, cell["cell_type"]
    text = "".join(cell.get("source") or cell.get("input") or "")
    if kind == "heading":
        kind, text = "markdown", f"{'#' * cell.get('level', 1)} {text}"
    return Cell(
        kind,
        text.replace("\r\n", "\n").replace("\r", "\n"),
        tuple(metadata.get("tags") or ()),
        dict(metadata.get("nbgrader") or {}),
        dict(cell.get("attachments") or {}),
    )


def notebook_bytes(cells: Iterable[Cell]) -> bytes:
    """As nbformat 4.4, without outputs."""
    document = {
        "cells": [_stored(cell) for cell in cells],
        "metadata": {
            "kernelspec": {"display_name": "Python 3", "language": "python", "name": "python3"},
            "language_info": {"name": "python"},
        },
        "nbformat": 4,
        "nbformat_minor": 4,
    }
    text = json.dumps(document, ensure_ascii=False, indent=1, sort_keys=True)
    return f"{text}\n".encode(errors="replace")


def _stored(cell: Cell) -> dict[str, Any]:
    metadata = {"nbgrader": dict(cell.marks), "tags": list(dict.fromkeys(cell.tags))}
    stored: dict[str, Any] = {
        "cell_type": cell.kind,
        "metadata": {key: value for key, value in metadata.items() if value},
        "source": cell.text.splitlines(keepends=True),
    }
    if cell.kind == "code":
        return stored | {"execution_count": None, "outputs": []}
    return stored | ({"attachments": dict(cell.attachments)} if cell.attachments else {})
