"""The teacher's answer to a doubtful name."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from autograder.intake.directory import Directory
from autograder.intake.names import surname_first, tidy, words
from autograder.tp.errors import UserError
from autograder.tp.text import listed


class Settled(NamedTuple):
    """Whose a copy is. `alone` overrules the partner that it declares."""

    names: tuple[str, ...]
    alone: bool = False


def resolve_name(typed: str, roster: Sequence[str]) -> Settled:
    """What the teacher typed, `A`, `A et B` or `A (seul)`, as the class list spells it."""
    text, alone = re.subn(r"\s*\(seule?\)$", "", tidy(typed), flags=re.IGNORECASE)
    names = tuple(dict.fromkeys(resolve_one(n, roster) for n in re.split(r" et |&", text)))
    return Settled(names, bool(alone) and len(names) == 1)


def resolve_one(typed: str, roster: Sequence[str]) -> str:
    typed = typed.strip()
    if not words(typed) or words(typed) == ("nom", "prenom"):
        raise UserError("Pour attribuer une copie, écrivez le nom de l’élève.")
    if not roster:
        return surname_first(typed)
    directory = Directory(roster)
    if typed in directory:
        return directory.add(typed)
    match = directory.find(typed)
    if len(match.possible) == 1 and not match.extra:
        return match.possible[0]
    if len(match.possible) > 1:
        raise UserError(f"« {typed} » peut désigner {listed(match.possible, 'ou')} : précisez.")
    close = match.possible or directory.misspelt(typed)
    hint = f" : vouliez-vous dire {listed(close, 'ou')} ?" if close else "."
    raise UserError(f"« {typed} » ne figure pas dans la liste de la classe{hint}")
