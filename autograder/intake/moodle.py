"""Moodle's archive, as `mod/assign/classes/downloader.php` writes it.

Each path starts with a pupil's name, a group's name, or « Participant » when marking is anonymous.
Only the first is an account: for the others, the signatures decide.
"""

import re
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass

from autograder.intake.directory import Directory
from autograder.intake.files import File
from autograder.intake.name_cell import typed_names
from autograder.intake.names import PARTICLES, surname_first, words
from autograder.tp.notebook import Unreadable, read_cells

# The default group has no number.
PREFIX = re.compile(r"^(.+?)(?:_(\d+))?_assignsubmission_(?:file_?|onlinetext_?)?")

_GROUP = r"(?:groupe?|grp|bin[oô]me|trin[oô]me|[eé]quipe|team|[iî]lot)(?![^\W\d])"
# Before Moodle 4.1, each member got the group's files, under `<group>-<member>`.
_BEFORE_MEMBER = re.compile(rf"^{_GROUP}[^-]*-(?=[^\W\d]\S*\s[^\W\d]{{2}}|Participant$)", re.I)
# A pupil's account has a first name and a surname.
_NO_PUPIL = re.compile(rf"(?<![^\W\d]){_GROUP}|\set\s|[&+]|^\S+(\s\d+)?$", re.IGNORECASE)


@dataclass(frozen=True)
class Submitter:
    label: str
    number: str  # of the participant or of the group

    @property
    def anonymous(self) -> bool:
        return words(self.label)[-1:] == ("participant",)


def submitter_of(parts: Iterable[str]) -> Submitter | None:
    found = next(filter(None, map(PREFIX.match, parts)), None)
    if found is None:
        return None
    return Submitter(_BEFORE_MEMBER.sub("", found[1].replace("_", " ")), found[2] or "")


def owners(
    submissions: Mapping[Submitter, list[File]], directory: Directory
) -> list[tuple[str, list[File]]]:
    """Each account's name and files."""
    named = [one for one in submissions if not one.anonymous]
    strangers = [one for one in named if not _names_pupils(one, directory)]
    groups = [one for one in strangers if _is_group(one, submissions[one])]
    # An assignment is handed in by groups or by pupils, never by both.
    if 2 * len(groups) >= len(named):
        groups += [one for one in strangers if not _is_signed_by(one, submissions[one])]
    else:
        groups = [one for one in groups if _NO_PUPIL.search(one.label)]
    return [(surname_first(one.label), submissions[one]) for one in named if one not in groups]


def _names_pupils(submitter: Submitter, directory: Directory) -> bool:
    match = directory.find(submitter.label)
    return bool(match.pupils if _NO_PUPIL.search(submitter.label) else match.possible)


def _is_group(submitter: Submitter, files: Sequence[File]) -> bool:
    """A group may be called anything: « Les Pythons » shows by its two other signers."""
    if not submitter.number or _NO_PUPIL.search(submitter.label):
        return True
    return len(_signers(files)) > 1 and not _is_signed_by(submitter, files)


def _is_signed_by(submitter: Submitter, files: Sequence[File]) -> bool:
    own = set(words(submitter.label)) - PARTICLES
    signers = [name for name in _signers(files) if own.intersection(words(name))]
    return len(signers) == 1 or any(own <= set(words(name)) for name in signers)


def _signers(files: Sequence[File]) -> set[str]:
    names: set[str] = set()
    for file in files:
        with suppress(Unreadable):
            names.update(*typed_names(read_cells(file.data)))
    return names
