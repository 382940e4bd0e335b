"""The accounts behind the files of a Capytale or Moodle export."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence

from autograder.intake import capytale, moodle
from autograder.intake.copies import Account
from autograder.intake.directory import Directory
from autograder.intake.files import File
from autograder.intake.names import number_homonyms, words


def accounts_in(
    source: str, files: Sequence[File], directory: Directory
) -> Iterator[tuple[Account, list[File]]]:
    """Each with its files, if any. `source` names the archive or folder that holds them."""
    folders: dict[tuple[str, ...], list[File]] = defaultdict(list)
    submissions: dict[moodle.Submitter, list[File]] = defaultdict(list)
    for file in files:
        if submitter := moodle.submitter_of((source, *file.parts)):
            submissions[submitter].append(file)
        else:
            folders[source, *file.parts[:-1]].append(file)
    exports = [(moodle.owners(submissions, directory), False)]
    exports += [(capytale.owners(f[-1], held, directory), True) for f, held in folders.items()]
    for owners, surname_known in exports:
        names = [name for name, _ in owners]
        bearers = Counter(map(words, names))
        for (name, own), unique in zip(owners, number_homonyms(names), strict=True):
            yield Account(unique, bearers[words(name)] > 1, surname_known), own
