"""Results of TP2 made by hand, and a way to read pages."""

from html.parser import HTMLParser

from autograder.classroom.folder import Classroom
from autograder.classroom.results import ClassResults, ExerciseResult, PupilResult
from autograder.kit.expliquer.verdict import Verdict
from tests.support import assignment, solutions

TP = "tp2_scrabble"
WRITTEN = "cout_du_solveur"


def answer(name, state="juste", text=None, points=None, line=None, comment="", hand=None, **why):
    """`hand` is the state and points that the teacher gave; `why` goes to the verdict."""
    tp = assignment(TP).tp
    exercise = tp.exercices[name]
    if points is None:
        points = exercise.points if state == "juste" else 0
    verdict = Verdict(state, points, why.pop("constat", "Constat."), **why)
    state, points = hand or (state, points)
    text = solutions(TP)[name] if text is None else text
    return ExerciseResult(
        exercise, tp.numero(name), points, state, verdict, text, line, bool(hand), comment
    )


def pupil(name, *answers, **fields):
    """Everything is right, except the answers given."""
    given = {result.exercise.nom: result for result in answers}
    exercises = tuple(given.get(one) or answer(one) for one in assignment(TP).tp.exercices)
    student = f"id-{name.encode().hex()[:60]}"
    defaults = {"student": student, "file": "copie.ipynb", "exercises": exercises}
    return PupilResult(name, "corrigee", **defaults | fields)


def absent(name):
    return PupilResult(name, "absente")


def unreadable(name):
    return PupilResult(name, "illisible", "abime", "abime.ipynb", flags=("Le fichier est vide.",))


def results_of(folder, *pupils, listed=None, ignored=()):
    """The first `listed` pupils, all by default, make the class list."""
    exercises = tuple(assignment(TP).tp.exercices.values())
    roster = tuple(one.name for one in pupils[:listed])
    return ClassResults(Classroom(folder), assignment(TP), exercises, pupils, roster, ignored)


class Page(HTMLParser):
    def __init__(self, source):
        super().__init__()
        self.tags, self.ids, self.links, self._text = [], [], [], []
        self.feed(source if isinstance(source, str) else source.read_text(encoding="utf-8"))

    def handle_starttag(self, tag, attributes):
        self.tags.append(tag)
        self.ids += [value for name, value in attributes if name == "id"]
        self.links += [value for name, value in attributes if name in ("href", "src")]

    def handle_data(self, data):
        if self.lasttag not in ("style", "script"):
            self._text.append(data)

    @property
    def text(self):
        return plain("".join(self._text))


def plain(text):
    return " ".join(text.split())
