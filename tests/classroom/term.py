"""A simulated class, used through the command line."""

import contextlib
import errno
import io
import json
import sqlite3

import pytest
from filelock import FileLock

from autograder.classroom.commit import Operation
from autograder.cli import main
from autograder.tp.progress import Progress
from tests.support import blank_copy, filled_copy, gradebook_of, save

TP = "evaluation"
PROSE = "cause_du_defaut"
WRONG = {
    "duree_totale": "def duree_totale(trajets):\n    return 0",
    "stocks_du_soir": "def stocks_du_soir(*arguments):\n    return 0",
}


def work(tag="", wrong=0, name="", partner=""):
    """`tag` makes the written answer its own."""
    signature = f'nom = "{name}"\nbinome = "{partner}"'
    mistakes = dict(list(WRONG.items())[:wrong])
    return filled_copy(TP, identite=signature, **{PROSE: f"La réponse {tag}."}, **mistakes)


BLANK = blank_copy(TP)


def printed(*words, status=0):
    with contextlib.redirect_stdout(io.StringIO()) as output:
        assert main([*map(str, words)]) == status
    return output.getvalue()


def mark_by_hand(folder, student, points, comment=None, tp=TP, cell=PROSE):
    """As Formgrader does."""
    with gradebook_of(folder) as gradebook:
        grade = gradebook.find_grade(cell, tp, tp, student)
        grade.manual_score, grade.needs_manual_grade = points, points is None
        gradebook.find_comment(cell, tp, tp, student).manual_comment = comment
        gradebook.db.commit()


class Teacher:
    def __init__(self, root, *roster):
        self.root, self.folder, self._given = root, root / "classe", 0
        self._list = ["--liste", self.list_of(*roster)] if roster else []

    def list_of(self, *names):
        path = self.root / f"liste-{abs(hash(names))}.csv"
        path.write_text("\n".join(["Élèves", *names]), encoding="utf-8")
        return path

    def files(self, files):
        self._given += 1
        for name, notebook in files.items():
            save(notebook, self.root / f"envoi{self._given}" / name)
        return self.root / f"envoi{self._given}"

    def grade(self, files=None, *options):
        paths = [self.files(files)] if isinstance(files, dict) else [files] if files else []
        first, self._list = self._list, []
        return self.run("corriger", *paths, *first, *options)

    def run(self, command="copies", *options, tp=TP):
        """The pupils by name. The whole document is left in `last`."""
        self.last = json.loads(printed(command, tp, *options, "--classe", self.folder, "--json"))
        return {pupil["nom"]: pupil for pupil in self.last["eleves"]}

    def undo(self, *options):
        return printed("annuler", "--classe", self.folder, *options)

    def scores(self, tp=TP):
        """What `nbgrader export` reads."""
        with gradebook_of(self.folder) as gradebook:
            return {one.student_id: one.score for one in gradebook.assignment_submissions(tp)}

    def mark(self, name, points, comment=None):
        mark_by_hand(self.folder, self.run()[name]["identifiant"], points, comment)


def marks(pupils):
    return {name: pupil["note"] for name, pupil in pupils.items()}


def typed(pupil):
    """The written answer's points, if it was marked, and its comment."""
    result = pupil["exercices"][PROSE]
    return None if result["etat"] == "a_noter" else result["points"], result["commentaire"]


def alerts(pupil):
    return " ".join(pupil["alertes"]).replace("\u00a0", " ")


@contextlib.contextmanager
def read_only(folder):
    """Permissions do not hold back an administrator: every way to write is refused instead."""

    def contents():
        return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}

    def refuse(*_, **__):
        raise OSError(errno.EROFS, "Read-only file system")

    before, connect = contents(), sqlite3.connect

    def reader(path, **options):
        address = "file::memory:" if path == ":memory:" else f"{path.as_uri()}?mode=ro"
        return connect(address, uri=True, **options)

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(FileLock, "acquire", refuse)
        patch.setattr(sqlite3, "connect", reader)
        yield
    assert contents() == before


def operated(classroom, act, *details):
    """An operation without its pages."""
    with classroom.changing() as store:
        act(op := Operation(classroom, store, Progress()), *details)
    return op.results
