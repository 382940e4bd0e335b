"""Progress and results in a terminal."""

import re
import sys
import webbrowser
from pathlib import Path
from typing import Self

from rich import box
from rich.console import Console
from rich.progress import BarColumn, Progress, TaskID, TextColumn, TimeElapsedColumn
from rich.table import Table
from rich.text import Text

from autograder.grading.results import ClassResults, ExerciseResult, PupilResult
from autograder.text import counted, french_number

_STYLES = {"juste": "green", "non_traite": "dim", "a_noter": "blue"}


class TerminalProgress:
    """Writes on standard error: a bar in a terminal, plain lines elsewhere."""

    def __init__(self) -> None:
        self._console = _console(stderr=True)
        columns = (TextColumn("{task.description}"), BarColumn(), TextColumn("{task.fields[done]}"))
        self._bar = Progress(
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
            self._console.print(f"{label}…", soft_wrap=True)

    def advance(self) -> None:
        task = self._bar.tasks[-1]
        self._bar.update(task.id, advance=1, done=f"{task.completed + 1:g}/{task.total:g}")

    def warn(self, sentence: str) -> None:
        self._console.print(f"Attention : {sentence}", style="yellow", soft_wrap=True)


def show_results(results: ClassResults) -> None:
    from autograder.reports.publish import marks_path, report_path

    console = _console(stderr=False)
    console.print(_table(results))
    lines = ["Légende : « . » non traité ; « ? » à noter à la main ; « * » note provisoire."]
    marks = [pupil.mark for pupil in results.graded if pupil.mark is not None]
    if marks:
        count = counted(len(marks), "copie corrigée", "copies corrigées")
        lines.append(f"{count} ; moyenne : {french_number(sum(marks) / len(marks))}/20.")
    doubts = [f"  {pupil.name} : {flag}" for pupil in results.pupils for flag in pupil.flags]
    doubts += [f"  {one.file} : {one.reason}" for one in results.ignored if one.needs_teacher]
    if doubts:
        lines += ["", "À regarder :", *doubts]
    lines += ["", f"Rapport : {report_path(results)}", f"Notes : {marks_path(results)}"]
    waiting = sum(result.waiting for pupil in results.graded for result in pupil.exercises)
    if waiting:
        count = counted(waiting, "réponse")
        command = f'dicos formgrader --classe "{results.classroom.root}"'
        lines.append(f"Pour noter {count} à la main : {command}")
    for line in lines:
        console.print(_printable(line), soft_wrap=True)


def open_page(path: Path) -> None:
    # Windows does not read a file address's escaped accents as UTF-8.
    webbrowser.open(str(path) if sys.platform == "win32" else path.as_uri())


def _table(results: ClassResults) -> Table:
    table = Table(
        title=Text(results.assignment.tp.titre), box=box.SIMPLE_HEAD, padding=(0, 0, 0, 1)
    )
    table.add_column("Élève", overflow="fold")
    marked = [exercise for exercise in results.exercises if exercise.points]
    for exercise in marked:
        number = str(results.assignment.tp.numero(exercise.nom))
        table.add_column(number, justify="right", no_wrap=True)
    table.add_column("Note/20", justify="right", no_wrap=True)
    for pupil in results.pupils:
        cells = [_cell(result) for result in pupil.exercises if result.exercise.points]
        table.add_row(_printable(pupil.name), *(cells or [Text()] * len(marked)), _mark(pupil))
    return table


def _cell(result: ExerciseResult) -> Text:
    signs = {"non_traite": ".", "a_noter": "?"}
    text = signs.get(result.state) or french_number(result.points)
    return Text(text, _STYLES.get(result.state, "red"))


def _mark(pupil: PupilResult) -> Text:
    if pupil.mark is None:
        return Text("pas de copie" if pupil.state == "absente" else "illisible", "yellow")
    return Text(french_number(pupil.mark) + ("*" if pupil.provisional else " "), "bold")


def _printable(text: str) -> Text:
    """A file's name could hold escape sequences."""
    return Text(re.sub(r"[\x00-\x1f\x7f-\x9f]", " ", text))


def _console(stderr: bool) -> Console:
    return Console(stderr=stderr, markup=False, highlight=False, emoji=False)
