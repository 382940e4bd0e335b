"""The accounts behind the files of a Capytale or Moodle export.

An account's name was not typed by the pupil, so it outranks every other clue.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Hashable, Mapping, Sequence
from dataclasses import dataclass

from autograder.intake.directory import Directory
from autograder.intake.files import File
from autograder.intake.names import display_name, number_homonyms, surname_first, tidy, words
from autograder.text import decode

Parts = tuple[str, ...]

_MOODLE = re.compile(r"(?:(?i:groupe?|bin[oô]me|[eé]quipe)[^-]*-)?(.+?)_(\d+)_assignsubmission_")
_SLUG = re.compile(r"([a-z'’-]+)_([a-z'’-]+)(?:( ?)\((\d{1,3})\))?\.ipynb")
_REPORT_LINE = re.compile(r"\d+/\d+ ([^(:]+)")
_EXPORT = re.compile(r"export\b.*\.zip", re.IGNORECASE)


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
    moodle: dict[Parts, Hashable] = {}
    moodle_names: dict[Hashable, str] = {}
    for file in files:
        if found := next(filter(None, map(_MOODLE.match, (source, *file.parts))), None):
            moodle[file.parts] = found.groups()
            moodle_names[found.groups()] = surname_first(found[1].replace("_", " "))
        else:
            folders[file.parts[:-1]].append(file)
    exports = [_numbered(moodle, moodle_names, surname_known=False)] + [
        _capytale((source, *folder)[-1], siblings, directory)
        for folder, siblings in folders.items()
    ]
    return Accounts(
        {parts: account for export in exports for parts, account in export.of_file.items()},
        tuple(account for export in exports for account in export.everyone),
    )


def _capytale(folder: str, files: Sequence[File], directory: Directory) -> Accounts:
    reported = _reported(files)
    spellings: dict[tuple[str, str], list[tuple[int, str]]] = defaultdict(list)
    for line, name in enumerate(reported):
        for surname, first_name in _splits(name):
            spellings[_slug(surname, first_name)].append((line, display_name(surname, first_name)))

    slugs: dict[tuple[str, str], list[tuple[File, re.Match[str]]]] = defaultdict(list)
    for file in files:
        if found := _SLUG.fullmatch(file.parts[-1]):
            slugs[_slug(found[1], found[2])].append((file, found))

    names: dict[Hashable, str] = {}
    owners: dict[Parts, Hashable] = {}
    for slug, namesakes in slugs.items():
        namesakes.sort(key=lambda pair: int(pair[1][4] or 0))
        spelt = display_name(*namesakes[0][1].group(1, 2))
        if reported:
            # The report says how many pupils bear this name; further files are downloads.
            bearers: Sequence[tuple[Hashable, str]] = spellings[slug]
        elif _EXPORT.fullmatch(folder) or _may_be_homonyms(namesakes, spelt, directory):
            bearers = [(file.parts, spelt) for file, _ in namesakes]
        else:
            bearers = []
        names.update(bearers)
        for position, (file, _) in enumerate(namesakes if bearers else []):
            owners[file.parts] = bearers[min(position, len(bearers) - 1)][0]
    for line, name in enumerate(reported):
        names.setdefault(line, _guessed_display(name))
    return _numbered(owners, names, surname_known=True)


def _may_be_homonyms(
    namesakes: Sequence[tuple[File, re.Match[str]]], name: str, directory: Directory
) -> bool:
    """With no report, `a_b(1)` is a homonym or a second download; `a_b (1)` is a download."""
    return (
        len({file.data for file, _ in namesakes}) > 1
        and not any(found[3] for _, found in namesakes)
        and not directory.find(name).pupils
    )


def _reported(files: Sequence[File]) -> list[str]:
    report = next((file.data for file in files if file.parts[-1].lower() == "rapport.txt"), None)
    lines = map(tidy, decode(report).splitlines()) if report else ()
    found = (_REPORT_LINE.match(line) for line in lines if ":" in line)
    return [line[1].strip() for line in found if line and words(line[1])]


def _splits(reported: str) -> list[tuple[str, str]]:
    """Each way to read `Prénom Nom` as a surname and a first name."""
    parts = reported.split()[:20]
    return [(" ".join(parts[cut:]), " ".join(parts[:cut])) for cut in range(1, len(parts))]


def _slug(surname: str, first_name: str) -> tuple[str, str]:
    return "".join(words(surname)), "".join(words(first_name))


def _guessed_display(reported: str) -> str:
    if (reordered := surname_first(reported)) != reported or " " not in reported:
        return reordered
    return display_name(*_splits(reported)[0])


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
