"""The size of a solver that is given as a command."""

import os
from collections.abc import Sequence
from pathlib import Path

from autograder.kit.pendu.concours import OCTETS_LIMITE, taille_admise
from autograder.tp.text import counted


def source_files(command: Sequence[str]) -> list[Path]:
    """The text files among the arguments or, failing that, the program itself if it is a script."""
    return _text_files(command[1:]) or _text_files(command[:1])


def _text_files(names: Sequence[str]) -> list[Path]:
    # Path.is_file raises on an overlong name, such as a program given after -c.
    files = [Path(name) for name in dict.fromkeys(names) if os.path.isfile(name)]  # noqa: PTH113
    return [path for path in files if b"\0" not in _head(path)]


def _head(path: Path) -> bytes:
    """Enough of the file to judge it, even if each of its bytes were half a line ending."""
    with path.open("rb") as file:
        return file.read(2 * OCTETS_LIMITE)


def check_size(sources: Sequence[Path]) -> tuple[bool, str]:
    """Whether nothing stands against the solver's size, and a French sentence that says it."""
    if not sources:
        return True, "Taille non vérifiée : indiquez le fichier du solveur avec --source."
    names = " et ".join(f"« {path.name} »" for path in sources)
    size = counted(sum(path.stat().st_size for path in sources), "octet")
    content = b"".join(map(_head, sources))
    if taille_admise(content):
        return True, f"Taille de {names} : {size}, sous la limite de {OCTETS_LIMITE}."
    verdict = f"Hors concours : {size} dans {names}, alors qu’il en faut moins de {OCTETS_LIMITE}."
    if taille_admise(content.replace(b"\r\n", b"\n")):
        verdict += " Des fins de ligne LF, au lieu de CRLF, suffiraient à passer sous la limite."
    return False, verdict
