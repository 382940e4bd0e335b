"""The TP and the class that dropped files seem to be for. The teacher has the last word."""

import contextlib
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from itertools import islice
from pathlib import Path

from autograder.classroom.enrolment import fingerprint
from autograder.classroom.folder import Classroom
from autograder.intake.directory import Directory
from autograder.intake.file_names import FileNames
from autograder.intake.files import Refused, files_in
from autograder.intake.name_cell import typed_names
from autograder.intake.recognition import recognise
from autograder.tp.assignment import Assignment
from autograder.tp.cell import Cell, code
from autograder.tp.errors import UserError
from autograder.tp.notebook import Unreadable, read_cells
from autograder.tp.text import decode

_ENOUGH = 20
# A file's path in what was dropped, and its cells.
Sample = list[tuple[str, Sequence[Cell]]]


def sample_of(paths: Sequence[Path]) -> Sample:
    return list(islice(_copies(paths), _ENOUGH))


def likely_tp(sample: Sample, tps: Mapping[str, Assignment]) -> str:
    first, *others = map(fingerprint, tps.values())
    votes = Counter(recognise(cells, first, others).tp for _, cells in sample)
    return next((tp for tp, _ in votes.most_common() if tp), "")


def likely_class(sample: Sample, classes: Mapping[str, Classroom]) -> str:
    """The one that knows most of these names, if it knows half of them."""
    clues = [[*map(FileNames.text, Path(name).parts), *typed_names(c)[0]] for name, c in sample]
    known = Counter[str]()
    for name, classroom in classes.items():
        with contextlib.suppress(UserError):
            register = classroom.read_register()
            directory = Directory(register.roster or register.known)
            known[name] = sum(any(directory.find(text).pupils for text in one) for one in clues)
    return next((name for name, n in known.most_common() if n and 2 * n >= len(sample)), "")


def _copies(paths: Sequence[Path]) -> Iterator[tuple[str, Sequence[Cell]]]:
    """What cannot be read is left for the grading to explain."""
    for path in paths:
        with contextlib.suppress(Refused):
            for file in files_in(path, None):
                name = "/".join(file.parts)
                with contextlib.suppress(Unreadable):
                    if name.endswith(".py") and not name.endswith(("_kit.py", "_exercices.py")):
                        yield name, [code(decode(file.data))]
                    elif not file.system:
                        yield name, read_cells(file.data)
