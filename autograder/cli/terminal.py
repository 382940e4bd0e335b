"""Progress and results in a terminal."""

import sys
import webbrowser
from collections.abc import Sequence
from pathlib import Path
from typing import Self

from rich import box
from rich.console import Console
from rich.progress import BarColumn, TaskID, TextColumn, TimeElapsedColumn
from rich.progress import Progress as Bar
from rich.table import Table
from rich.text import Text

from autograder.classroom.results import Alert, ClassResults, ExerciseResult, PupilResult
from autograder.cli.remedies import with_remedy
from autograder.intake.names import words
from autograder.tp.doubts import Remedy
from autograder.tp.errors import Unconfirmed, UserError
from autograder.tp.progress import Progress
from autograder.tp.text import counted, french_number, printable

# In characters.
_NAME_AND_MARK, _COLUMN = 20, 4
_STYLES = {"juste": "green", "non_traite": "dim", "a_noter": "blue"}
_STATES = {
    "comptee": "comptée",
    "remplacee": "autre version",
    "a_attribuer": "à attribuer",
    "retiree": "retirée",
    "ecartee": "écartée",
}


class TerminalProgress(Progress):
    """Writes on standard error: a bar in a terminal, plain lines elsewhere."""

    def __init__(self, folder: Path | None = None) -> None:
        """`folder` is the class's, which a warning's command names."""
        self._folder = folder
        self._console = _console(stderr=True)
        columns = (TextColumn("{task.description}"), BarColumn(), TextColumn("{task.fields[done]}"))
        self._bar = Bar(
            *columns,
            TimeElapsedColumn(),
            console=self._console,
            transient=True,
            disable=not self._console.is_terminal,
        )
        self._task: TaskID | None = None

    def __enter__(self) -> Self:
        self._bar.start()
        return self

    def __exit__(self, *exception: object) -> None:
        self._bar.live.stop()

    def stage(self, label: str, total: int | None = None) -> None:
        if self._task is not None:
            self._bar.remove_task(self._task)
        self._task = self._bar.add_task(label, total=total, done="")
        if not self._console.is_terminal:
            self._console.print(_printable(f"{label}…"), soft_wrap=True)

    def advance(self) -> None:
        task = self._bar.tasks[-1]
        self._bar.update(task.id, advance=1, done=f"{task.completed + 1:g}/{task.total:g}")

    def warn(self, sentence: str, remedy: Remedy | None = None) -> None:
        text = with_remedy(sentence, remedy, folder=self._folder)
        self._console.print(_printable(f"Attention : {text}"), style="yellow", soft_wrap=True)


def show_results(results: ClassResults) -> None:
    from autograder.reports.publish import marks_path, report_path

    _console(stderr=False).print(_table(results))
    lines = ["Légende : « . » non traité ; « ? » à noter à la main ; « * » note provisoire."]
    marks = [pupil.mark for pupil in results.graded if pupil.mark is not None]
    if marks:
        count = counted(len(marks), "copie corrigée", "copies corrigées")
        lines.append(f"{count} ; moyenne : {french_number(sum(marks) / len(marks))}/20.")
    lines += [*_arrangements(results), *_moves([results]), *_doubts(results), *_questions(results)]
    lines += ["", f"Rapport : {report_path(results)}", f"Notes : {marks_path(results)}"]
    if waiting := results.to_mark:
        count = counted(len(waiting), "réponse")
        command = f'dicos formgrader --classe "{results.classroom.root}"'
        lines.append(f"Pour noter {count} à la main : {command}")
    say(*lines)


def show_copies(results: ClassResults) -> None:
    table = Table(title=Text(results.title), box=box.SIMPLE_HEAD)
    for title in ("N°", "Fichier", "De qui", "État", "Note/20"):
        table.add_column(title, overflow="fold", justify="right" if title[0] == "N" else "left")
    pupils = {pupil.name: pupil for pupil in results.pupils}
    for copy in sorted(results.copies, key=lambda copy: words(" ".join(copy.pupils[:1]))):
        marks = [_mark(p).plain.strip() for p in pupils.values() if p.copy == copy.id]
        details = {"vierge": copy.blank, "illisible": copy.unreadable, "notes séparées": copy.apart}
        state = [_STATES[copy.state], *(word for word, holds in details.items() if holds)]
        if 0 < len(copy.counts_for) < len(copy.pupils):
            state[0] += f" pour {' et '.join(copy.counts_for)}"
        elif copy.state == "remplacee" and all(
            n in pupils and pupils[n].exempt for n in copy.pupils
        ):
            state[0] = "dispense"
        row = (str(copy.id), copy.file, " et ".join(copy.pupils), ", ".join(state))
        table.add_row(*map(_printable, row), " ; ".join(dict.fromkeys(marks)))
    _console(stderr=False).print(table)
    absent = [
        pupil.name for pupil in results.pupils if not pupil.versions and pupil.state == "absente"
    ]
    say(*([f"Sans copie : {', '.join(absent)}."] if absent else []))
    decided = [
        f"  [{one.code}] {one.text} {'Oui' if one.counts else 'Non'}." for one in results.rulings
    ]
    say(*_arrangements(results), *_doubts(results), *_questions(results))
    say(*(["", "Vos réponses :", *decided] if decided else []))


def show_moves(results: Sequence[ClassResults]) -> None:
    say(*_moves(results))


def say(*lines: str) -> None:
    for line in lines:
        _console(stderr=False).print(_printable(line), soft_wrap=True)


def agrees(question: str) -> bool:
    _console(stderr=True).print(_printable(f"{question} (oui/non) "), end="", soft_wrap=True)
    return sys.stdin.readline().strip().lower() in ("o", "oui")


def confirm(question: Unconfirmed) -> None:
    """Returns only if the teacher is there, and agrees."""
    if not (sys.stdin and sys.stdin.isatty() and sys.stderr.isatty()):
        raise question
    if not agrees(str(question)):
        raise UserError("Rien n’a été modifié.")


def advised(results: ClassResults, alert: Alert) -> str:
    return with_remedy(alert.text, alert.remedy, results.tp, results.classroom.root)


def open_page(path: Path) -> None:
    # Windows does not read a file address's escaped accents as UTF-8.
    webbrowser.open(str(path) if sys.platform == "win32" else path.as_uri())


def _moves(results: Sequence[ClassResults]) -> list[str]:
    lines = []
    for one in (one for one in results if one.moves):
        lines += [
            "",
            f"Notes modifiées ({one.tp}) :",
            *(f"  {move.sentence}" for move in one.moves),
        ]
    return lines


def _arrangements(results: ClassResults) -> list[str]:
    lines = []
    for pupil in results.pupils:
        numbers = ", ".join(str(result.number) for result in pupil.exercises if result.number)
        kinds = {
            "dispense": pupil.exempt,
            f"exercices {numbers or 'à part'}": pupil.own_exercises,
            "rattrapage, la meilleure copie compte": pupil.retake == "meilleure",
            "rattrapage, la dernière copie compte": pupil.retake == "derniere",
        }
        if granted := [kind for kind, holds in kinds.items() if holds]:
            lines.append(f"  {pupil.name} : {' ; '.join(granted)}.")
    return ["", "Aménagements :", *lines] if lines else []


def _doubts(results: ClassResults) -> list[str]:
    """Moved marks aside, which have their own list."""
    from autograder.reports.attention import alerts_of

    moves = {move.sentence for move in results.moves}
    alerts = [alert for alert in alerts_of(results) if alert.text not in moves]
    if not alerts:
        return []
    lines = [f"  [{alert.key}] {alert.subject} : {advised(results, alert)}" for alert in alerts]
    how = f'dicos copies {results.tp} --classe "{results.classroom.root}" --vu {alerts[0].key}'
    return ["", "À regarder :", *lines, f"Pour ne plus voir une alerte : {how}"]


def _questions(results: ClassResults) -> list[str]:
    if not results.questions:
        return []
    lines = [f"  [{question.code}] {question.text}" for question in results.questions]
    code = results.questions[0].code
    how = f'dicos copies {results.tp} --classe "{results.classroom.root}" --compter {code}'
    return ["", "Questions :", *lines, f"Pour répondre oui : {how} ; non : --ignorer {code}"]


def _table(results: ClassResults) -> Table:
    from autograder.reports.rendering import shown_exercises

    table = Table(title=Text(results.title), box=box.SIMPLE_HEAD, padding=(0, 0, 0, 1))
    table.add_column("Élève", overflow="fold")
    marked = [one for one in shown_exercises(results) if one.points]
    if _NAME_AND_MARK + _COLUMN * len(marked) > _console(stderr=False).width:
        # The names would be squeezed out; the report has the whole grid.
        marked = []
    for exercise in marked:
        number = str(results.assignment.tp.numero(exercise.nom))
        table.add_column(number, justify="right", no_wrap=True)
    table.add_column("Note/20", justify="right", no_wrap=True)
    for pupil in results.pupils:
        cells = {result.exercise.nom: _cell(result) for result in pupil.exercises}
        row = (cells.get(exercise.nom, Text()) for exercise in marked)
        table.add_row(_printable(pupil.name), *row, _mark(pupil))
    return table


def _cell(result: ExerciseResult) -> Text:
    signs = {"non_traite": ".", "a_noter": "?"}
    text = signs.get(result.state) or french_number(result.points)
    return Text(text, _STYLES.get(result.state, "red"))


def _mark(pupil: PupilResult) -> Text:
    if pupil.exempt:
        return Text("dispense", "dim")
    if pupil.mark is None:
        lack = "non corrigée" if pupil.set_aside else "pas de copie"
        return Text(lack if pupil.state == "absente" else "illisible", "yellow")
    return Text(french_number(pupil.mark) + ("*" if pupil.provisional else " "), "bold")


def _printable(text: str) -> Text:
    return Text(printable(text))


def _console(stderr: bool) -> Console:
    return Console(stderr=stderr, markup=False, highlight=False, emoji=False)
