"""Without a class list, the copies themselves say who is in the class."""

from collections import defaultdict
from collections.abc import Sequence

from autograder.intake.copies import HandIn
from autograder.intake.directory import Directory
from autograder.intake.file_names import FileNames
from autograder.intake.names import surname_first, words
from autograder.intake.platforms import Account


def names_in_paths(hand_ins: Sequence[HandIn], file_names: FileNames) -> dict[HandIn, str]:
    """For each file, the name that its path seems to give; empty if none."""
    contents: dict[tuple[str, ...], list[HandIn]] = defaultdict(list)
    for hand_in in hand_ins:
        for depth in range(len(hand_in.parts)):
            contents[hand_in.source, *hand_in.parts[:depth]].append(hand_in)
    own = {hand_in: file_names.person(hand_in.parts[-1]) for hand_in in hand_ins}
    # A folder that holds several pupils' files is a group's, whatever its name.
    personal = {
        folder: file_names.person(folder[-1])
        for folder, held in contents.items()
        if len({frozenset(words(own[one])) for one in held} - {frozenset()}) < 2
        and len({frozenset(words(one.authors[0])) for one in held if one.authors}) < 2
    }
    names = {}
    for hand_in in hand_ins:
        path = (hand_in.source, *hand_in.parts[:-1])
        folders = [personal.get(path[:depth], "") for depth in range(len(path), 1, -1)]
        clues = [*folders, own[hand_in]]
        # The name of what was given is seldom a pupil's, so it comes after every other clue.
        if len(contents[path[:1]]) == 1 and not any(clues) and not hand_in.authors:
            clues = list(filter(is_full_name, [personal[path[:1]]]))
        names[hand_in] = next(filter(is_full_name, clues), "") or next(filter(None, clues), "")
    return names


def is_full_name(name: str) -> bool:
    return sum(map(str.isalpha, words(name))) > 1


def welcome(directory: Directory, accounts: Sequence[Account], hand_ins: Sequence[HandIn]) -> None:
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
    for hand_in in hand_ins:
        for name in (*hand_in.authors, *hand_in.partners) if _is_pair(hand_in) else ():
            if is_full_name(name) and _is_new(name, directory) and not directory.misspelt(name):
                directory.add(surname_first(name))


def _is_pair(hand_in: HandIn) -> bool:
    return len(hand_in.authors) > 1 or bool(hand_in.partners)


def _proposed(hand_in: HandIn) -> str:
    """The name cell spells a name best, but a file that names someone else has the last word."""
    path = hand_in.path_name
    typed = [surname_first(name) for name in hand_in.authors]
    if not is_full_name(path):
        return next(filter(is_full_name, typed), "") or next(iter(typed), path)
    agreeing = Directory(filter(is_full_name, typed)).find(path).possible
    return next(iter(agreeing), path)


def _is_new(name: str, directory: Directory) -> bool:
    match = directory.find(name)
    if match.pupils:
        return False
    # MARTIN Jean-Pierre is new beside MARTIN Jean; a mere `Martin` is not.
    return all(set(words(other)) < set(words(name)) for other in match.candidates)
