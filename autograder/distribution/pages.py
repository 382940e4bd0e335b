"""A TP as single HTML pages, projected as they are or typeset by `pdf`."""

import re

from bs4 import BeautifulSoup
from pygments.formatters import HtmlFormatter

from autograder.distribution import destination, markup
from autograder.distribution.blocks import Block, correction_blocks, statement_blocks
from autograder.tp.assignment import Assignment
from autograder.tp.markers import TEACHER_TAG
from autograder.tp.templates import environment
from autograder.tp.text import decode

_SHEETS = {destination.COURSE_SHEET: "cours.md", destination.TEACHING_SHEET: "fiche.md"}
# What a document that pupils must not get with the statement says that it is.
_RESERVED = {
    destination.CORRECTION: "Corrigé",
    destination.PUPILS_CORRECTION: "Corrigé des élèves",
    destination.TEACHING_SHEET: "Fiche du professeur",
}
_HEADING = re.compile(r"^h[1-6]$")
_TEMPLATES = environment("autograder.distribution")


def page_of(tp: Assignment, ending: str = "") -> str:
    """The statement, or the document that `ending` names; empty if the TP has no such sheet."""
    if not ending:
        blocks = list(statement_blocks(tp))
    elif ending in destination.WORKED:
        blocks = list(correction_blocks(tp, for_pupils=ending != destination.CORRECTION))
    elif (sheet := tp.folder / TEACHER_TAG / _SHEETS[ending]).is_file():
        blocks = [Block("prose", markup.prose(decode(sheet.read_bytes()), sheet.parent, {}))]
    else:
        return ""
    html = _TEMPLATES.get_template("handout_blocks.html.j2").render(blocks=blocks)
    body = BeautifulSoup(html, "html.parser")
    # Dropping the screen's cells leaves some sections with nothing but their heading.
    for heading in reversed(body.find_all(_HEADING, recursive=False)):
        following = heading.find_next_sibling(True)
        if not following or (_HEADING.match(following.name) and following.name <= heading.name):
            heading.decompose()
    title = body.h1.extract().get_text() if body.h1 else tp.stem
    return _TEMPLATES.get_template("handout.html.j2").render(
        title=title,
        version=f", version {tp.letter}" if tp.letter and ending not in _SHEETS else "",
        reserved=_RESERVED.get(ending, ""),
        leaf=ending == destination.COURSE_SHEET,
        body=str(body),
        signature=destination.SIGNATURE,
        colours=HtmlFormatter(style="xcode").get_token_style_defs("code"),  # type: ignore[no-untyped-call]
    )
