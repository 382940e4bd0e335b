"""Markdown, code and stored outputs as HTML that asks nothing of the network."""

import base64
import html
import mimetypes
import re
from pathlib import Path
from typing import Any
from urllib.parse import unquote

from bs4 import BeautifulSoup
from markdown_it import MarkdownIt
from pygments import highlight
from pygments.formatters import HtmlFormatter
from pygments.lexers import get_lexer_by_name

from autograder.tp.markers import solution_of

_WIDGET = "application/vnd.jupyter.widget-view+json"
_WIDGET_AT_REST = "exécutez cette cellule pour lancer l’activité"
_STEP_BY_STEP = "Pas à pas"
_PICTURES = ("image/svg+xml", "image/png", "image/jpeg", "image/gif")
_ACTIVE = ["script", "style", "link", "iframe", "object", "embed", "video", "audio", "progress"]


def code(text: str) -> str:
    return f'<pre><code class="language-python">{_coloured(text)}</code></pre>' if text else ""


def inline_code(text: str) -> str:
    return f"<code>{html.escape(text)}</code>"


def prose(text: str, folder: Path, attachments: dict[str, dict[str, Any]]) -> str:
    """Pictures that the text names, in `folder` or attached to its cell, are embedded."""
    markdown = MarkdownIt("commonmark", {"highlight": _fence}).enable(["table", "strikethrough"])
    soup = BeautifulSoup(markdown.render(text), "html.parser")
    for image in soup.find_all("img"):
        name = unquote(str(image.get("src", "")))
        kind = mimetypes.guess_type(name)[0]
        if attached := attachments.get(name.removeprefix("attachment:")):
            kind, data = next(iter(attached.items()))
            image["src"] = f"data:{kind};base64,{''.join(data)}"
        elif ":" not in name and kind in _PICTURES and (folder / name).is_file():
            image["src"] = _address(kind, (folder / name).read_bytes())
    return _inert(soup)


def outputs(stored: list[dict[str, Any]]) -> str:
    return "".join(map(_output, stored))


def pictures(fragment: str) -> str:
    return "".join(f"<p>{image}</p>" for image in BeautifulSoup(fragment, "html.parser")("img"))


def _output(output: dict[str, Any]) -> str:
    data = output.get("data", {})
    text = "".join(output.get("text") or data.get("text/plain", ""))
    if _WIDGET in data or _WIDGET_AT_REST in text:
        return ""
    if kind := next((kind for kind in _PICTURES if kind in data), None):
        content = "".join(data[kind])
        picture = content.encode() if kind == "image/svg+xml" else base64.b64decode(content)
        return f'<p><img src="{_address(kind, picture)}" alt="{html.escape(text)}"></p>'
    # A run's columns are laid out for the screen; its text form suits paper.
    if "text/html" in data and not text.startswith(_STEP_BY_STEP):
        soup = BeautifulSoup("".join(data["text/html"]), "html.parser")
        # An activity that quotes the correction's code quotes its markers too.
        for quoted in soup.find_all(string=re.compile("BEGIN SOLUTION")):
            quoted.replace_with(solution_of(str(quoted)))
        return _inert(soup)
    if "ename" in output:
        text = f"{output['ename']}: {output.get('evalue', '')}"
    return f"<pre>{html.escape(text.rstrip())}</pre>" if text.strip() else ""


def _inert(soup: BeautifulSoup) -> str:
    for element in soup.find_all(_ACTIVE):
        element.extract()
    for image in soup.find_all("img"):
        if not str(image.get("src")).startswith(tuple(f"data:{k};base64," for k in _PICTURES)):
            image.replace_with(f"[Image : {image.get('alt') or image.get('src')}]")
    for details in soup.find_all("details"):
        details["open"] = ""
    return str(soup)


def _address(kind: str, data: bytes) -> str:
    return f"data:{kind};base64,{base64.b64encode(data).decode()}"


def _fence(text: str, language: str, _attributes: str) -> str:
    return _coloured(text) if language == "python" else ""


def _coloured(text: str) -> str:
    return highlight(text, get_lexer_by_name("python"), HtmlFormatter(nowrap=True)).rstrip("\n")
