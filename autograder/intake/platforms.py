"""The accounts behind the files of a Capytale or Moodle export.

An account's name was not typed by the pupil, so it outranks every other clue.
"""

from collections import Counter, defaultdict
from collections.abc import Hashable, Mapping, Sequence
from dataclasses import dataclass

from autograder.intake import capytale, moodle
from autograder.intake.directory import Directory
from autograder.intake.files import File
from autograder.intake.names import number_homonyms, words

Parts = tuple[str, ...]


@dataclass(frozen=True)
class Account:
    name: str  # numbered if another account of the export has the same words
    has_twin: bool = False  # another account has the very same name
    surname_known: bool = False  # so MARTIN Thomas is not THOMAS Martin


@dataclass(frozen=True)
class Accounts:
    of_file: Mapping[Parts, Account]
    everyone: tuple[Account, ...]  # with or without a file


def accounts_in(source: str, files: Sequence[File], directory: Directory) -> Accounts:
    """`source` is the name of the archive or folder that holds the files."""
    folders: dict[Parts, list[File]] = defaultdict(list)
    submissions: dict[moodle.Submitter, list[File]] = defaultdict(list)
    for file in files:
        if submitter := moodle.submitter_of((source, *file.parts)):
            submissions[submitter].append(file)
        else:
            folders[file.parts[:-1]].append(file)
    exports = [_numbered(*moodle.owners(submissions, directory), surname_known=False)] + [
        _numbered(*capytale.owners((source, *folder)[-1], held, directory), surname_known=True)
        for folder, held in folders.items()
    ]
    return Accounts(
        {parts: account for export in exports for parts, account in export.of_file.items()},
        tuple(account for export in exports for account in export.everyone),
    )


def _numbered(
    owners: Mapping[Parts, Hashable], names: Mapping[Hashable, str], surname_known: bool
) -> Accounts:
    bearers = Counter(map(words, names.values()))
    numbered = number_homonyms(list(names.values()))
    accounts = {
        owner: Account(unique, bearers[words(name)] > 1, surname_known)
        for (owner, name), unique in zip(names.items(), numbered, strict=True)
    }
    of_file = {parts: accounts[owner] for parts, owner in owners.items()}
    return Accounts(of_file, tuple(accounts.values()))
