"""Users' text, in and out."""

import math
import re
from collections.abc import Sequence

import charset_normalizer

from autograder.kit.affichage import accorder

# What Windows, macOS and spreadsheets write in France; a wider choice misreads short files.
_ENCODINGS = ["utf_8", "utf_16", "utf_16_le", "utf_16_be", "utf_32", "cp1252", "mac_roman", "cp850"]


def decode(data: bytes) -> str:
    """The text of a file in whatever encoding it was saved."""
    # No reading is dropped for looking odd, as a row of `─` does; and accents never make valid
    # UTF-8 by chance, so that reading comes first. Plain UTF-16 does, but is full of zeros.
    readings = charset_normalizer.from_bytes(data, cp_isolation=_ENCODINGS, threshold=math.inf)
    return str(max(readings, key=_is_utf_8, default=""))


def _is_utf_8(reading: charset_normalizer.CharsetMatch) -> bool:
    return "utf_8" in reading.could_be_from_charset and 0 not in reading.raw[:100]


def rounded(value: float) -> float:
    """To two decimals, a tie going up as at school, even if floats left it a hair short."""
    return round(value + 1e-9, 2)


def french_number(value: float) -> str:
    """`12,5`, `20`: at most two decimals, after a comma."""
    return f"{rounded(value):.12g}".replace(".", ",")


counted = accorder


def listed(items: Sequence[str], last: str = "et") -> str:
    """`a, b et c`."""
    return f" {last} ".join(filter(None, [", ".join(items[:-1]), *items[-1:]]))


def of(name: str) -> str:
    """`de tp2_scrabble`, `d’evaluation`."""
    return f"d’{name}" if name.lower().startswith(tuple("aeiouàâéèêîô")) else f"de {name}"


def printable(text: str) -> str:
    """Without control characters, which a terminal obeys and a spreadsheet refuses."""
    return re.sub(r"[\x00-\x1f\x7f-\x9f]", " ", text)


def quotable(text: str) -> str:
    """Without what a shell would act on between double quotes: pupils choose their files' names."""
    return re.sub(r'["“”„$`!\\]', "_", text)
