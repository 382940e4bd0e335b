"""Results of TP2 made by hand, and a way to read pages."""

from html.parser import HTMLParser

from autograder.classroom.folder import Classroom
from autograder.classroom.results import Alert, ClassResults, ExerciseResult, PupilResult
from autograder.kit.expliquer.verdict import Verdict
from autograder.reports import publish as pages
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
    text = solutions(TP)[name] if text is None else text
    return ExerciseResult(
        exercise, tp.numero(name), verdict, text, line, hand and hand[1], None, comment
    )


def pupil(name, *answers, **fields):
    """Everything is right, except the answers given."""
    given = {result.exercise.nom: result for result in answers}
    exercises = tuple(given.get(one) or answer(one) for one in assignment(TP).tp.exercices)
    alerts = tuple(Alert(flag, flag) for flag in fields.pop("flags", ()))
    defaults = {"file": "copie.ipynb", "exercises": exercises, "alerts": alerts}
    return PupilResult(name, "corrigee", id_of(name), **defaults | fields)


def id_of(name):
    return f"id-{name.encode().hex()[:60]}"


def absent(name, **fields):
    return PupilResult(name, "absente", id_of(name), **fields)


def unreadable(name):
    alerts = (Alert("vide", "Le fichier est vide."),)
    return PupilResult(name, "illisible", id_of(name), "abime.ipynb", alerts=alerts)


def publish(results):
    return pages.publish(results.classroom, [results])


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
