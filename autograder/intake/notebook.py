"""The cells of a notebook, whichever editor saved it."""

import json
import re
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any, Literal

from autograder.intake import limits
from autograder.tp.text import decode

Kind = Literal["code", "markdown", "raw"]

TOO_BIG = f"Le fichier dépasse la limite de {limits.in_megabytes(limits.NOTEBOOK_BYTES)}."
_TOO_DEEP = f"Le fichier dépasse la limite de {limits.JSON_NESTING} niveaux d’imbrication."
_NOT_A_NOTEBOOK = "Le fichier n’est pas un notebook Jupyter."
_ASK_AGAIN = "Demandez à l’élève son fichier .ipynb."
_SIGNATURES = {
    b"%PDF": f"Le fichier est un PDF, pas un notebook. {_ASK_AGAIN}",
    b"PK\x03\x04": f"Le fichier est une archive ou un document renommé. {_ASK_AGAIN}",
    b"{\\rtf": f"Le fichier a été enregistré par un traitement de texte. {_ASK_AGAIN}",
}
_KINDS: dict[str, Kind] = {"markdown": "markdown", "heading": "markdown", "raw": "raw"}
_UNWRITABLE = re.compile("[\0\ufeff\ud800-\udfff]")


class Unreadable(Exception):
    """The file is not a usable notebook. Its message is the reason, in French."""


@dataclass(frozen=True)
class Cell:
    kind: Kind
    source: str
    grade_id: str | None = None
    tags: tuple[str, ...] = ()


def read_cells(data: bytes) -> tuple[Cell, ...]:
    """Sources and identities only: outputs and other metadata may be in any state."""
    cells = _listed_cells(_parse(data))
    if len(cells) > limits.CELLS:
        raise Unreadable(f"Le notebook dépasse la limite de {limits.CELLS} cellules.")
    return tuple(_cell(cell) for cell in cells if isinstance(cell, dict))


def as_valid_notebook(cells: Iterable[Cell]) -> dict[str, Any]:
    """These cells as a schema-valid nbformat 4.4 notebook, without outputs."""
    return {
        "cells": [_as_valid_cell(cell) for cell in cells],
        "metadata": {
            "kernelspec": {"display_name": "Python 3", "language": "python", "name": "python3"},
            "language_info": {"name": "python"},
        },
        "nbformat": 4,
        "nbformat_minor": 4,
    }


def _as_valid_cell(cell: Cell) -> dict[str, Any]:
    metadata: dict[str, Any] = {}
    if cell.grade_id:
        metadata["nbgrader"] = {"grade_id": cell.grade_id}
    if cell.tags:
        metadata["tags"] = list(cell.tags)
    unexecuted: dict[str, Any] = {"execution_count": None, "outputs": []}
    written = {"cell_type": cell.kind, "metadata": metadata, "source": cell.source}
    return written | unexecuted if cell.kind == "code" else written


def _parse(data: bytes) -> object:
    if len(data) > limits.NOTEBOOK_BYTES:
        raise Unreadable(TOO_BIG)
    if not data.strip(b"\0 \t\r\n\xef\xbb\xbf\xff\xfe"):
        raise Unreadable("Le fichier est vide.")
    for signature, reason in _SIGNATURES.items():
        if data.startswith(signature):
            raise Unreadable(reason)
    text = decode(data).strip("\0\x1a\ufeff \t\r\n")
    try:
        # No number matters here, and `int` refuses very long ones.
        document: object = json.loads(text, strict=False, parse_int=float)
    except RecursionError:
        raise Unreadable(_TOO_DEEP) from None
    except json.JSONDecodeError as error:
        raise Unreadable(_why_not_json(text, error)) from None
    _check_nesting(document)
    return document


def _why_not_json(text: str, error: json.JSONDecodeError) -> str:
    if text.startswith("<"):
        return f"Le fichier est une page web (HTML), pas un notebook. {_ASK_AGAIN}"
    if not text.startswith("{"):
        if re.search(r"^def \w+\(", text, re.MULTILINE):
            return f"Le fichier est un programme Python, pas un notebook. {_ASK_AGAIN}"
        return _NOT_A_NOTEBOOK
    # A cut inside a string, or inside a short token such as `null` or `\u00e9`.
    rest = text[error.pos :]
    if error.msg.startswith("Unterminated") or (len(rest) <= len(r"\u00e9") and "}" not in rest):
        return f"Le fichier est tronqué : son transfert a sans doute été interrompu. {_ASK_AGAIN}"
    return f"Le fichier est abîmé à la ligne {error.lineno}. {_ASK_AGAIN}"


def _check_nesting(document: object) -> None:
    level = [document]
    for _ in range(limits.JSON_NESTING):
        level = [
            child
            for node in level
            if isinstance(node, (dict, list))
            for child in (node.values() if isinstance(node, dict) else node)
            if isinstance(child, (dict, list))
        ]
        if not level:
            return
    raise Unreadable(_TOO_DEEP)


def _listed_cells(document: object) -> list[object]:
    cells = _field(document, "cells")
    if isinstance(cells, list):
        return cells
    worksheets = _field(document, "worksheets")  # nbformat 3
    if isinstance(worksheets, list):
        return [cell for sheet in worksheets for cell in _items(_field(sheet, "cells"))]
    raise Unreadable(_NOT_A_NOTEBOOK)


def _cell(cell: dict[str, object]) -> Cell:
    metadata = cell.get("metadata")
    tags = (_text(tag) for tag in _items(_field(metadata, "tags")))
    return Cell(
        kind=_KINDS.get(_text(cell.get("cell_type")).lower(), "code"),
        source=_text(cell.get("source") or cell.get("input")),
        grade_id=_text(_field(_field(metadata, "nbgrader"), "grade_id")) or None,
        # The schema wants tags unique, and without commas.
        tags=tuple(dict.fromkeys(tag for tag in tags if tag and "," not in tag)),
    )


def _field(node: object, name: str) -> object:
    return node.get(name) if isinstance(node, dict) else None


def _items(node: object) -> list[object]:
    return node if isinstance(node, list) else []


def _text(node: object) -> str:
    text = node if isinstance(node, str) else "".join(p for p in _items(node) if isinstance(p, str))
    return _UNWRITABLE.sub("", text).replace("\r\n", "\n").replace("\r", "\n")
