"""Text written by a solver or found in a list, made safe to show in a terminal."""


def printable(text: str, width: int) -> str:
    shown = "".join(c if c.isprintable() else " " if c.isspace() else "?" for c in text[:width])
    return shown + "…" if len(text) > width else shown


def quoted(text: str) -> str:
    return f"« {printable(text, 40)} »"
