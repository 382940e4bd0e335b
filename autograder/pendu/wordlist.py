"""A list of words as users save it, reduced to a-z."""

import re
import unicodedata
from pathlib import Path

from anyascii import anyascii

from autograder.tp.errors import UserError
from autograder.tp.progress import Progress
from autograder.tp.text import counted, decode, printable
from autograder.tp.words import FOLDER

DEFAULT_LIST = FOLDER / "mots_fr.txt"
MAX_MEGABYTES = 10
MAX_LETTERS = 64

_COLUMN_BREAK = re.compile(r"[,;\t]")
_NUMBER = re.compile(r"[\d.\s]*")
_EXPECTED = f"un seul mot par ligne, fait de lettres ({MAX_LETTERS} au plus)"


def read_words(path: Path = DEFAULT_LIST, progress: Progress | None = None) -> list[str]:
    """One word a line, or all on one line; columns of numbers are ignored and repeats are kept."""
    rows = [
        (number, line)
        for number, line in enumerate(_read_text(path).splitlines(), start=1)
        if line.strip(' \t\u00a0,;"')
    ]
    if not rows:
        raise UserError(f"« {path} » ne contient aucun mot : il faut {_EXPECTED}.")
    if len(rows) == 1:
        number, line = rows[0]
        rows = [(number, item) for item in re.findall(r"[^\s,;]+", line)]
    words, rejected = [], []
    for number, line in rows:
        if word := _word_on(line):
            words.append(word)
        else:
            rejected.append((number, line))
    if rejected:
        number, line = rejected[0]
        fault = f"ligne {number}, « {printable(line.strip()[:40])} ») : il faut {_EXPECTED}."
        if len(rejected) > len(words):
            raise UserError(f"« {path} » n’est pas une liste de mots ({fault}")
        left_out = counted(len(rejected), "entrée écartée", "entrées écartées")
        first = "la première : " if len(rejected) > 1 else ""
        (progress or Progress()).warn(f"{left_out} de « {path} » ({first}{fault}")
    return words


def _read_text(path: Path) -> str:
    if path.stat().st_size > MAX_MEGABYTES * 1_000_000:
        raise UserError(f"« {path} » dépasse {MAX_MEGABYTES} Mo, la limite d’une liste de mots.")
    data = path.read_bytes()
    text = decode(data)
    if data.strip() and (not text or "\0" in text):
        raise UserError(
            f"« {path} » ne se lit pas comme un texte : enregistrez la liste au format texte "
            "(.txt, UTF-8), un mot par ligne."
        )
    # Files joined end to end keep a BOM each; old Windows tools end a file with Ctrl-Z.
    return unicodedata.normalize("NFC", text).replace("\ufeff", "").rstrip("\x1a")


def _word_on(line: str) -> str:
    """The line's only word, or nothing."""
    if not line.isalpha():
        cells = [cell.strip().strip('"').strip() for cell in _COLUMN_BREAK.split(line)]
        cells = [cell for cell in cells if not _NUMBER.fullmatch(cell)]
        if len(cells) != 1 or not cells[0].isalpha():
            return ""
        line = cells[0]
    word = anyascii(line).lower()
    return word if word.isalpha() and len(word) <= MAX_LETTERS else ""
