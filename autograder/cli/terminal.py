"""The terminal, as every command writes to it."""

import json
import sys
from pathlib import Path

from rich.console import Console
from rich.progress import BarColumn, TimeElapsedColumn
from rich.progress import Progress as Bar
from rich.table import Table

from autograder.cli.remedies import with_remedy
from autograder.tp.doubts import Remedy
from autograder.tp.errors import Unconfirmed, UserError
from autograder.tp.progress import Progress
from autograder.tp.text import printable


class Terminal(Progress):
    """Results go to standard output. Progress goes to standard error: a bar, or plain lines."""

    def __init__(self, folder: Path | None = None) -> None:
        """`folder` is the class's, which a warning's command names."""
        self._folder = folder
        self._errors = Console(stderr=True, markup=False, highlight=False, emoji=False)
        columns = "{task.description}", BarColumn(), "{task.fields[done]}", TimeElapsedColumn()
        hidden = not self._errors.is_terminal
        self._bar = Bar(*columns, console=self._errors, transient=True, disable=hidden)

    def stage(self, label: str, total: int | None = None) -> None:
        self.show_bar(label, total)
        if self._bar.disable:
            self.say(f"{label}…", aside=True)

    def show_bar(self, label: str, total: int | None) -> None:
        for task in self._bar.task_ids:
            self._bar.remove_task(task)
        self._bar.add_task(label, total=total, done="")
        self._bar.start()

    def advance(self) -> None:
        self.reach(self._bar.tasks[0].completed + 1)

    def reach(self, done: float, remark: str = "") -> None:
        [task] = self._bar.tasks
        self._bar.update(task.id, completed=done, done=f"{done:g}/{task.total} {remark}")

    def hide_bar(self) -> None:
        self._bar.live.stop()

    def warn(self, sentence: str, remedy: Remedy | None = None) -> None:
        text = with_remedy(sentence, remedy, folder=self._folder)
        self._errors.print(printable(f"Attention : {text}"), style="yellow", soft_wrap=True)

    def say(self, *lines: str | Table, aside: bool = False) -> None:
        """`aside`: on standard error. Names and solvers' messages could hold escape sequences."""
        self.hide_bar()
        for line in lines:
            if isinstance(line, Table):
                Console(markup=False, highlight=False, emoji=False).print(line)
            else:
                print(printable(line), file=sys.stderr if aside else sys.stdout, flush=True)

    def say_json(self, document: object) -> None:
        """Pure ASCII, which any console and any reader decode alike."""
        self.hide_bar()
        print(json.dumps(document, indent=1))

    def confirm(self, question: Unconfirmed) -> None:
        """Returns only if the teacher is there, and agrees."""
        if not (sys.stdin and sys.stdin.isatty() and sys.stderr.isatty()):
            raise question
        self.say(f"{question} (oui/non)", aside=True)
        if sys.stdin.readline().strip().lower() not in ("o", "oui"):
            raise UserError("Rien n’a été modifié.")


def section(title: str, items: list[str], *advice: str) -> list[str]:
    """Lines to say; none if there is no item."""
    return ["", f"{title} :", *(f"  {item}" for item in items), *advice] if items else []
