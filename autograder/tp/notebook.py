"""The cells of a notebook, whichever editor saved it; and cells as a notebook."""

import json
import re
from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path
from typing import Any

from autograder.tp import limits
from autograder.tp.cell import Cell, Kind, identified
from autograder.tp.errors import UserError
from autograder.tp.markers import without_own_import
from autograder.tp.text import decode

TOO_BIG = f"Le fichier dépasse la limite de {limits.in_megabytes(limits.NOTEBOOK_BYTES)}."
_TOO_DEEP = f"Le fichier dépasse la limite de {limits.JSON_NESTING} niveaux d’imbrication."
_NOT_A_NOTEBOOK = "Le fichier n’est pas un notebook Jupyter."
_ASK_AGAIN = "Demandez à l’élève son fichier .ipynb."
_SIGNATURES = {
    b"%PDF": "Le fichier est un PDF, pas un notebook.",
    b"PK\x03\x04": "Le fichier est une archive ou un document renommé.",
    b"{\\rtf": "Le fichier a été enregistré par un traitement de texte.",
}
_KINDS: dict[str, Kind] = {"markdown": "markdown", "heading": "markdown", "raw": "raw"}
_UNWRITABLE = re.compile("[\0\ufeff\ud800-\udfff]")


class Unreadable(Exception):
    """The file is not a usable notebook. Its message is the reason, in French."""

    def __init__(self, cause: str, advice: str = "") -> None:
        super().__init__(f"{cause} {advice}".strip())
        self.cause = cause


def read_cells(data: bytes, whole: bool = False) -> tuple[Cell, ...]:
    """Texts and identities; only if `whole`, the rest, which may be heavy and in any state."""
    cells = _listed_cells(_parse(data))
    if len(cells) > limits.CELLS:
        raise Unreadable(f"Le notebook dépasse la limite de {limits.CELLS} cellules.")
    return tuple(_cell(cell, whole) for cell in cells if isinstance(cell, dict))


def read_notebook(path: Path) -> tuple[Cell, ...]:
    """A teacher's notebook, whole."""
    try:
        return read_cells(path.read_bytes(), whole=True)
    except Unreadable as error:
        raise UserError(f"« {path.name} » n’est pas un notebook lisible.") from error


def as_notebook(cells: Iterable[Cell]) -> dict[str, Any]:
    """As nbformat 4.4, without outputs."""
    return {
        "cells": [_stored(cell) for cell in cells],
        "metadata": {
            "kernelspec": {"display_name": "Python 3", "language": "python", "name": "python3"},
            "language_info": {"name": "python"},
        },
        "nbformat": 4,
        "nbformat_minor": 4,
    }


def notebook_bytes(cells: Iterable[Cell]) -> bytes:
    text = json.dumps(as_notebook(cells), ensure_ascii=False, indent=1, sort_keys=True)
    return f"{text}\n".encode(errors="replace")


def _stored(cell: Cell) -> dict[str, Any]:
    lines = cell.text.splitlines(keepends=True)
    stored = {"cell_type": cell.kind, "metadata": cell.metadata, "source": lines}
    if cell.kind == "code":
        return stored | {"execution_count": None, "outputs": []}
    return stored | ({"attachments": dict(cell.attachments)} if cell.attachments else {})


def _number(digits: str) -> float:
    """`int` refuses very long numbers."""
    return int(digits) if len(digits) < 100 else float(digits)


def _parse(data: bytes) -> object:
    if len(data) > limits.NOTEBOOK_BYTES:
        raise Unreadable(TOO_BIG)
    if not data.strip(b"\0 \t\r\n\xef\xbb\xbf\xff\xfe"):
        raise Unreadable("Le fichier est vide.")
    for signature, reason in _SIGNATURES.items():
        if data.startswith(signature):
            raise Unreadable(reason, _ASK_AGAIN)
    text = decode(data).strip("\0\x1a\ufeff \t\r\n")
    try:
        document: object = json.loads(text, strict=False, parse_int=_number)
    except RecursionError:
        raise Unreadable(_TOO_DEEP) from None
    except json.JSONDecodeError as error:
        raise _why_not_json(text, error) from None
    _check_nesting(document)
    return document


def _why_not_json(text: str, error: json.JSONDecodeError) -> Unreadable:
    if text.startswith("<"):
        return Unreadable("Le fichier est une page web (HTML), pas un notebook.", _ASK_AGAIN)
    if not text.startswith("{"):
        if re.search(r"^def \w+\(", text, re.MULTILINE):
            return Unreadable("Le fichier est un programme Python, pas un notebook.", _ASK_AGAIN)
        return Unreadable(_NOT_A_NOTEBOOK)
    # A cut inside a string, or inside a short token such as `null` or `\u00e9`.
    rest = text[error.pos :]
    if error.msg.startswith("Unterminated") or (len(rest) <= len(r"\u00e9") and "}" not in rest):
        return Unreadable(
            "Le fichier est tronqué : son transfert a sans doute été interrompu.", _ASK_AGAIN
        )
    return Unreadable(f"Le fichier est abîmé à la ligne {error.lineno}.", _ASK_AGAIN)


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


def _cell(stored: dict[str, object], whole: bool) -> Cell:
    kind, metadata = _text(stored.get("cell_type")).lower(), stored.get("metadata")
    marks, tags = _field(metadata, "nbgrader"), map(_text, _items(_field(metadata, "tags")))
    level = stored.get("level") if kind == "heading" else 0
    heading = "#" * level + " " if isinstance(level, int) and 0 < level < 7 else ""
    cell = identified(
        _KINDS.get(kind, "code"),
        heading + without_own_import(_text(stored.get("source") or stored.get("input"))),
        _text(_field(marks, "grade_id")),
        # The schema wants tags unique, and without commas.
        tuple(dict.fromkeys(tag for tag in tags if tag and "," not in tag)),
    )
    if not whole:
        return cell
    outputs = tuple(one for one in _items(stored.get("outputs")) if isinstance(one, dict))
    attachments = _mapping(stored.get("attachments"))
    return replace(cell, marks=_mapping(marks), attachments=attachments, outputs=outputs)


def _mapping(node: object) -> dict[str, Any]:
    return node if isinstance(node, dict) else {}


def _field(node: object, name: str) -> object:
    return _mapping(node).get(name)


def _items(node: object) -> list[object]:
    return node if isinstance(node, list) else []


def _text(node: object) -> str:
    text = node if isinstance(node, str) else "".join(p for p in _items(node) if isinstance(p, str))
    return _UNWRITABLE.sub("", text).replace("\r\n", "\n").replace("\r", "\n")
