"""What Windows' shells leave for a program to do."""

import glob
from itertools import takewhile

from autograder.tp.errors import UserError


def as_meant(words: list[str]) -> list[str]:
    """Expands `*.ipynb`, as other systems' shells do. A solver's command is left alone."""
    ours = list(takewhile(lambda word: word != "--", words))
    for word in ours:
        # No path holds a quote. PowerShell ends a completed folder with \, which escapes its own.
        if '"' in word:
            folder = word.partition('"')[0]
            raise UserError(
                f"La commande est mal découpée après « {folder} » : retirez la barre \\ qui "
                "termine le nom de ce dossier."
            )
    return [name for word in ours for name in _expanded(word)] + words[len(ours) :]


def _expanded(word: str) -> list[str]:
    if "*" not in word and "?" not in word:
        return [word]
    # Brackets are ordinary characters here, and the pattern may be absolute.
    return sorted(glob.glob(word.replace("[", "[[]"))) or [word]  # noqa: PTH207
