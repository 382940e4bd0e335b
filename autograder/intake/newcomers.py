"""Without a class list, the copies themselves say who is in the class."""

from collections.abc import Sequence

from autograder.intake.copies import Account, Clues
from autograder.intake.directory import Directory
from autograder.intake.names import is_full_name, surname_first, words


def welcome(directory: Directory, accounts: Sequence[Account], hand_ins: Sequence[Clues]) -> None:
    """Adds the new names, the surest first. One that may be a known pupil's is left in doubt."""
    known = directory.copy()
    for account in accounts:
        match = known.find(account.name)
        if account.has_twin or not match.pupils or match.extra:
            directory.add(account.name)
    authors = [_proposed(one) for one in hand_ins if not one.account]
    for name in sorted(filter(None, authors), key=lambda n: (not is_full_name(n), len(words(n)))):
        if _is_new(name, directory) and not known.misspelt(name):
            directory.add(name)
    for pair in (one for one in hand_ins if len(one.authors) > 1 or one.partners):
        for name in (*pair.authors, *pair.partners):
            if is_full_name(name) and _is_new(name, directory) and not directory.misspelt(name):
                directory.add(surname_first(name))


def _proposed(hand_in: Clues) -> str:
    """The name cell spells a name best, but a file that names someone else has the last word."""
    path = hand_in.path_name
    typed = [surname_first(name) for name in hand_in.authors]
    if not is_full_name(path):
        return next(filter(is_full_name, typed), "") or next(iter(typed), path)
    agreeing = Directory(filter(is_full_name, typed)).find(path).possible
    return next(iter(agreeing), path)


def _is_new(name: str, directory: Directory) -> bool:
    match = directory.find(name)
    # MARTIN Jean-Pierre is new beside MARTIN Jean; a mere `Martin` is not.
    return not match.pupils and all({*words(other)} < {*words(name)} for other in match.candidates)
