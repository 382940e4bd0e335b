"""Users' text, in and out."""

import charset_normalizer

# What Windows, macOS and spreadsheets write in France; a wider choice misreads short files.
_ENCODINGS = ["utf_8", "utf_16", "utf_16_le", "utf_16_be", "utf_32", "cp1252", "mac_roman"]


def decode(data: bytes) -> str:
    """The text of a file in whatever encoding it was saved; empty if it is not text."""
    return str(charset_normalizer.from_bytes(data, cp_isolation=_ENCODINGS).best() or "")


def french_number(value: float) -> str:
    """`12,5`, `20`: at most two decimals, after a comma."""
    return f"{round(value, 2):.12g}".replace(".", ",")


def counted(count: float, singular: str, plural: str = "") -> str:
    """`1 copie`, `3 copies`: French is plural from two on."""
    return f"{french_number(count)} {singular if abs(count) < 2 else plural or singular + 's'}"
