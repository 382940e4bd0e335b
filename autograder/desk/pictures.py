"""The pictures in a copy: those that the pupil pasted, and those that their programs drew."""

import base64
import functools
import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from pathlib import Path

from autograder.intake.files import PICTURE, files_in
from autograder.tp.assignment import Assignment
from autograder.tp.cell import Cell
from autograder.tp.notebook import Unreadable, read_cells

_BITMAPS = ("image/png", "image/jpeg", "image/gif", "image/webp")
_EMBEDDED = re.compile(r"data:image/(?:png|jpeg|gif|webp|svg\+xml);base64,[\w+/=]+")
# Basthon saves a turtle's drawing inside HTML.
_DRAWING = re.compile(r"<svg\b.*</svg>", re.S)
_LINK = re.compile(r"!\[[^\]]*\]\((?:attachment|data):[^)]*\)")


def pictures_of(original: Path, tp: Assignment, exercise: str, answer: str) -> list[str]:
    """As `data:` addresses. An answer runs from its cell to the next heading or the next answer."""
    if original.suffix == ".zip" and original.is_file():
        saved = (one for one in files_in(original, None) if PICTURE.search(one.parts[-1]))
        return [_address(one.parts[-1].rpartition(".")[2].lower(), one.data) for one in saved]
    cells, own = _read(original), tp.answer_cell(exercise).grade_id
    others = {cell.grade_id for cell in tp.cells if cell.role in ("answer", "written")} - {own}
    lesson = {cell.text.strip() for cell in tp.statement if cell.role == "lesson"}
    identified = any(cell.grade_id == own for cell, _ in cells)
    found, inside = [], False
    for cell, pictures in cells:
        text = cell.text.strip()
        alike = text and answer and (text in answer or answer in text)
        if cell.grade_id == own or (alike and not identified):
            inside = True
        elif cell.grade_id in others or (cell.kind == "markdown" and text.startswith("#")):
            inside = False
        found += pictures if inside and not (cell.kind == "markdown" and text in lesson) else []
    return list(dict.fromkeys(found))


def without_links(text: str) -> str:
    return _LINK.sub("", text).strip()


@functools.lru_cache(maxsize=100)
def _read(original: Path) -> Sequence[tuple[Cell, list[str]]]:
    """An original is named after its content, so it never changes."""
    try:
        cells = read_cells(original.read_bytes(), whole=True)
    except (OSError, Unreadable):
        return ()
    return [(cell.in_a_copy(cell.text), list(pictures_in(cell))) for cell in cells]


def pictures_in(cell: Cell) -> Iterator[str]:
    yield from _EMBEDDED.findall(cell.text)
    for bundle in (*cell.attachments.values(), *(output.get("data") for output in cell.outputs)):
        texts = defaultdict(str)
        for kind, data in bundle.items() if isinstance(bundle, dict) else ():
            texts[kind] = "".join(map(str, data)) if isinstance(data, list) else str(data)
        # The kit's own verdicts and activities are no drawing of the pupil's.
        page = "" if cell.grade_id and cell.grade_id.endswith("_test") else texts["text/html"]
        if kind := next((kind for kind in _BITMAPS if texts[kind]), ""):
            yield f"data:{kind};base64,{''.join(texts[kind].split())}"
        elif drawing := _DRAWING.search(texts["image/svg+xml"] or page):
            svg = drawing[0]
            svg = svg if "xmlns=" in svg else '<svg xmlns="http://www.w3.org/2000/svg"' + svg[4:]
            yield _address("svg", svg.encode(errors="replace"))
        else:
            yield from _EMBEDDED.findall(page)


def _address(ending: str, data: bytes) -> str:
    kind = {"svg": "svg+xml", "jpg": "jpeg"}.get(ending, ending)
    return f"data:image/{kind};base64,{base64.b64encode(data).decode()}"
