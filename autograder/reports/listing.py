"""A pupil's code as numbered, coloured lines."""

import functools
import html
import keyword
from collections.abc import Iterator
from typing import ClassVar

from markupsafe import Markup
from pygments.lexer import RegexLexer, words
from pygments.token import Comment, Keyword, Number, String, Text

LINES_SHOWN = 200
COLUMNS_SHOWN = 2000

_CLASSES = {Comment: "c", Keyword: "k", Number: "n", String: "s"}


class _Lexer(RegexLexer):
    """Four colours need few rules; the full Python lexer would cost more than all the pages."""

    tokens: ClassVar = {
        "root": [
            (r"#.*", Comment),
            (r'(?s)""".*?(?:"""|\Z)' r"|'''.*?(?:'''|\Z)", String),
            (r'"(?:\\.|[^"\\\n])*"?' r"|'(?:\\.|[^'\\\n])*'?", String),
            (words(keyword.kwlist, suffix=r"\b"), Keyword),
            (r"\d[\w.]*", Number),
            (r"""\w+[^\w#"']*|[^\w#"']+""", Text),
        ]
    }


def pieces(code: str) -> Iterator[tuple[str, str]]:
    """All the text, valid Python or not, in pieces: c(omment), s(tring), k(eyword), n(umber)."""
    for _, kind, text in _Lexer().get_tokens_unprocessed(code):
        yield _CLASSES.get(kind, ""), text


@functools.lru_cache(maxsize=2048)
def listing(code: str, faulty_line: int | None = None, first_line: int = 1) -> Markup:
    """Lines keep the numbers that they have in the pupil's cell or module."""
    lines = [
        line if len(line) <= COLUMNS_SHOWN else f"{line[:COLUMNS_SHOWN]}…"
        for line in code.rstrip().split("\n")
    ]
    first = max(0, min((faulty_line or 0) - LINES_SHOWN // 2, len(lines) - LINES_SHOWN))
    coloured = "".join(
        _span(kind, text) for kind, text in pieces("\n".join(lines[first : first + LINES_SHOWN]))
    )
    rows = [
        f'<mark data-n="{number + first_line - 1}">{line}\n</mark>'
        if number == faulty_line
        else f'<span data-n="{number + first_line - 1}">{line}\n</span>'
        for number, line in enumerate(coloured.split("\n"), first + 1)
    ]
    if len(lines) > LINES_SHOWN:
        rows.append(f'<span data-n="…">(extrait : la cellule compte {len(lines)} lignes)</span>')
    return Markup(f'<pre class="code">{"".join(rows)}</pre>')


def _span(kind: str, text: str) -> str:
    escaped = html.escape(text, quote=False)
    if not kind:
        return escaped
    return "\n".join(f'<i class="{kind}">{line}</i>' for line in escaped.split("\n"))
