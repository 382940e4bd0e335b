"""A hand-out's HTML page, typeset by Typst.

The page goes in as data, a tree that `handout.typ` walks: no text is ever read as Typst markup.
"""

import base64
import json
import re
from pathlib import Path
from typing import Any

import typst
from bs4 import BeautifulSoup, Tag
from bs4.element import NavigableString, PageElement

from autograder.distribution.destination import SIGNATURE
from autograder.tp.errors import UserError

_TEMPLATE = Path(__file__).parent / "templates" / "handout.typ"
_BLOCK = re.compile("p|div|pre|h[1-6r]|[uo]l|li|table|blockquote|details|summary")
# Only the fonts inside Typst are used, so that every machine gives the same pages.
_FONTS = {b'"sans-serif"': b'"Libertinus Serif"', b'"monospace"': b'"DejaVu Sans Mono"'}


def pdf_of(*pages: str) -> bytes:
    """Each page starts on a leaf of its own, even when both sides are printed."""
    soups = [BeautifulSoup(page, "html.parser") for page in pages]
    parts = [{"title": s("title")[0].get_text(), "body": _tree(s("main")[0])} for s in soups]
    title = parts[0]["title"]
    document = {"title": title, "signature": SIGNATURE, "parts": parts}
    try:
        return typst.compile(
            _TEMPLATE.read_bytes(),
            ignore_system_fonts=True,
            sys_inputs={"document": json.dumps(document)},
        )
    except typst.TypstError as error:
        raise UserError(
            f"« {title} » ne peut pas être mis en page ({error}) : vérifiez ses images, ou "
            "choisissez --format html."
        ) from error


def _tree(element: PageElement) -> Any:
    if not isinstance(element, Tag):
        is_text = type(element) is NavigableString
        return re.sub(r"[ \t\r\n]+", " ", str(element)) if is_text else ""
    node: dict[str, Any] = {"tag": element.name, "class": "", **element.attrs}
    node["class"] = " ".join(element.get_attribute_list("class"))
    if element.name in ("pre", "code"):
        python = element.find(class_="language-python") is not None
        return node | {"text": element.get_text().rstrip("\n"), "python": python}
    if element.name == "img":
        return node | {"src": "", "data": list(_picture(str(element["src"])))}
    if element.name == "table":
        rows = [[_tree(cell) for cell in row(["th", "td"])] for row in element("tr")]
        return node | {"rows": rows}
    children = [_tree(child) for child in element.children if not _is_a_gap(child)]
    return node | {"children": children}


def _is_a_gap(element: PageElement) -> bool:
    """Blank space beside a block, which a browser ignores and Typst would set as a paragraph."""
    beside = (element.previous_sibling, element.next_sibling)
    blank = isinstance(element, NavigableString) and not element.strip()
    return blank and any(isinstance(tag, Tag) and _BLOCK.fullmatch(tag.name) for tag in beside)


def _picture(address: str) -> bytes:
    header, _, encoded = address.partition(",")
    data = base64.b64decode(encoded)
    if "svg" in header:
        for generic, font in _FONTS.items():
            data = data.replace(b"font-family=" + generic, b"font-family=" + font)
    return data
