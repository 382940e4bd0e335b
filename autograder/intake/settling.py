"""The teacher's answer to a doubtful name: `--attribuer "FICHIER=NOM Prénom"`."""

import re
from collections.abc import Sequence

from autograder.intake.directory import Directory
from autograder.intake.names import surname_first, tidy, words
from autograder.tp.errors import UserError
from autograder.tp.text import listed

_AND = " et "
_ALONE = " (seul)"
_ADVICE = re.compile(r'(?<=[.?]) ([^.?]*relancez la commande avec --attribuer "(.*)=(.*)"\.)$')
_VERSION_ADVICE = "Pour dire sa version : dicos copies "


def quotable(text: str) -> str:
    """The text without what a shell would act on between double quotes: pupils choose it."""
    return re.sub(r'["“”„$`!\\]', "_", text)


def how_to_settle(label: str, name: str = "NOM Prénom") -> str:
    """The end of a sentence."""
    return f'relancez la commande avec --attribuer "{label}={quotable(name)}".'


def how_to_add_partner(label: str, author: str) -> str:
    return how_to_settle(label, f"{author}{_AND}NOM Prénom")


def how_to_set_version(tp: str, copy: int) -> str:
    return f'{_VERSION_ADVICE}{tp} --classe DOSSIER --version "{copy}=LETTRE".'


def split_advice(doubt: str) -> tuple[str, str, str | None, str | None]:
    """The doubt itself, the sentence on how to settle it, and that sentence's file and name."""
    found = _ADVICE.search(doubt)
    if found is None:
        text, *advice = doubt.partition(f" {_VERSION_ADVICE}")
        return text, "".join(advice).strip(), None, None
    name = "" if "NOM Prénom" in found[3] else found[3]
    return doubt[: found.start()], found[1], found[2], name


def either(names: Sequence[str]) -> str:
    """`A, B ou C`."""
    return listed(names, "ou")


def resolve_name(typed: str, roster: Sequence[str]) -> str:
    """What to remember of the teacher's answer: a name as the class list spells it.

    `A et B` names a pair, and `A (seul)` overrules the partner that the copy declares.
    """
    text, alone = re.subn(r"\s*\(seule?\)$", "", tidy(typed), flags=re.IGNORECASE)
    names = [_resolve_one(name, roster) for name in re.split(r" et |&", text)]
    return as_answer(names, bool(alone))


def as_answer(names: Sequence[str], alone: bool) -> str:
    return _AND.join(dict.fromkeys(names)) + (_ALONE if alone else "")


def settled_pupils(answer: str) -> tuple[list[str], bool]:
    """The pupils in a remembered answer, and whether it says who worked with whom."""
    names = answer.removesuffix(_ALONE).split(_AND)
    return names, len(names) > 1 or answer.endswith(_ALONE)


def _resolve_one(typed: str, roster: Sequence[str]) -> str:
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
        raise UserError(f"« {typed} » peut désigner {either(match.possible)} : précisez.")
    close = match.possible or directory.misspelt(typed)
    hint = f" : vouliez-vous dire {either(close)} ?" if close else "."
    raise UserError(f"« {typed} » ne figure pas dans la liste de la classe{hint}")
