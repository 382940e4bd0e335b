"""A TP as single HTML pages, projected as they are or typeset by `pdf`."""

import re
from collections.abc import Iterable
from pathlib import Path

from bs4 import BeautifulSoup
from pygments.formatters import HtmlFormatter

from autograder.distribution import markup
from autograder.distribution.blocks import Block, correction_blocks, statement_blocks
from autograder.distribution.destination import (
    CORRECTION,
    PUPILS_CORRECTION,
    SIGNATURE,
    TEACHING_SHEET,
)
from autograder.tp.assignment import Assignment
from autograder.tp.markers import TEACHER_TAG
from autograder.tp.templates import environment
from autograder.tp.text import decode

COURSE_SHEET = Path(TEACHER_TAG, "cours.md")
_HEADING = re.compile(r"^h[1-6]$")
_TEMPLATES = environment("autograder.distribution")


def pages(tp: Assignment, with_corrections: bool) -> dict[str, str]:
    """By file name, without its extension."""
    name = tp.stem
    version = f", version {tp.letter}" if tp.letter else ""
    found = {name: _page(name, statement_blocks(tp), reserved="", version=version)}
    if (tp.folder / COURSE_SHEET).is_file():
        found[f"{name}_fiche_de_cours"] = course_sheet(tp)
    if with_corrections:
        found[name + CORRECTION] = _page(name, correction_blocks(tp), "Corrigé", version=version)
        worked = correction_blocks(tp, for_pupils=True)
        found[name + PUPILS_CORRECTION] = _page(name, worked, "Corrigé des élèves", version=version)
        sheet = tp.folder / TEACHER_TAG / "fiche.md"
        if sheet.is_file():
            text = markup.prose(sheet.read_text(encoding="utf-8"), sheet.parent, {})
            blocks = [Block("prose", text)]
            found[name + TEACHING_SHEET] = _page(name, blocks, reserved="Fiche du professeur")
    return found


def course_sheet(tp: Assignment) -> str:
    text = markup.prose(
        decode((tp.folder / COURSE_SHEET).read_bytes()), tp.folder / TEACHER_TAG, {}
    )
    return _page(tp.name, [Block("prose", text)], reserved="", leaf=True)


def _page(
    name: str, blocks: Iterable[Block], reserved: str, leaf: bool = False, version: str = ""
) -> str:
    """`reserved` names a document that pupils must not get; a `leaf` is set small, in columns."""
    body = BeautifulSoup(
        _TEMPLATES.get_template("handout_blocks.html.j2").render(blocks=blocks), "html.parser"
    )
    # Dropping the screen's cells leaves some sections with nothing but their heading.
    for heading in reversed(body.find_all(_HEADING, recursive=False)):
        following = heading.find_next_sibling(True)
        if not following or (_HEADING.match(following.name) and following.name <= heading.name):
            heading.decompose()
    title = body.h1.extract().get_text() if body.h1 else name
    return _TEMPLATES.get_template("handout.html.j2").render(
        title=title,
        version=version,
        reserved=reserved,
        leaf=leaf,
        body=str(body),
        signature=SIGNATURE,
        colours=HtmlFormatter(style="xcode").get_token_style_defs("code"),  # type: ignore[no-untyped-call]
    )
