"""What all the panels share: the class and the TP chosen, their results, and a way to work."""

import contextlib
import tempfile
import threading
from collections.abc import Callable, Iterator
from pathlib import Path

import ipywidgets as widgets

from autograder.classroom.folder import Classroom
from autograder.classroom.reading import load_results
from autograder.classroom.register import Record, Register
from autograder.classroom.results import ClassResults
from autograder.desk.banner import Banner, explained
from autograder.desk.choice import Choice
from autograder.desk.drafts import Drafts
from autograder.desk.parts import html
from autograder.desk.wording import SCRATCH
from autograder.lesson.running import running
from autograder.reports.freshness import STAMP, is_published, is_withdrawn, term_path
from autograder.reports.publish import publish_outdated
from autograder.tp.catalogue import tps_in

_SECONDS = 1


class Bench:
    """`root` holds the class folders."""

    def __init__(self, root: Path, drafts: Drafts) -> None:
        self.drafts, self.banner = drafts, Banner()
        self.choice = Choice(root, drafts, self.turn)
        self.register = Register()
        self.results: ClassResults | None = None
        self.problem, self.page = html(), widgets.VBox().add_class("desk")
        # Held by whatever changes the page, since a thread follows the class.
        self.drawing = threading.RLock()
        self._followers: list[Callable[[], None]] = []
        self._seen: object = None
        self._closed = threading.Event()

    @property
    def record(self) -> Record:
        return self.register.records.get(self.choice.tp, Record())

    def follow(self, redraw: Callable[[], None]) -> None:
        """Calls `redraw` after each choice, each job and each change made elsewhere."""
        self._followers.append(redraw)

    @contextlib.contextmanager
    def working(self, label: str) -> Iterator[Path]:
        """Greys the page, reports any error, and yields a folder for the files given."""
        self.page.add_class("busy")
        scratch = tempfile.TemporaryDirectory(prefix=SCRATCH, ignore_cleanup_errors=True)
        with self.drawing, self.banner.running(label), scratch:
            try:
                yield Path(scratch.name)
            finally:
                self._seen = None
                self._reopen()
        self.page.remove_class("busy")

    def turn(self) -> None:
        """After a change of class, TP or tab. A question still open was about the former one."""
        with self.drawing, self.banner.reporting():
            self.banner.clear()
            self._reopen()

    def watch(self) -> None:
        """Until `close`, shows what Formgrader, JupyterLab or a command changes."""
        while not self._closed.wait(_SECONDS):
            with self.drawing:
                if self._version() != self._seen:
                    self._redraw(self._read)

    def close(self) -> None:
        self._closed.set()

    def _reopen(self) -> None:
        self.choice.select()
        unchanged = self._version() == self._seen and not self.problem.value
        self._redraw(*([] if unchanged else [self._read]), self._mend_pages)

    def _redraw(self, *first: Callable[[], None]) -> None:
        problems = []
        for step in (*first, *self._followers):
            try:
                step()
            except Exception as error:  # One panel must not leave the others stale.
                problems.append(explained(error))
        self.problem.value = "".join(dict.fromkeys(problems))

    def _read(self) -> None:
        self.register, self.results, self._seen = Register(), None, self._version()
        if classroom := self.choice.existing:
            self.register = classroom.read_register()
            if self.record.given:
                self.results = current_results(classroom, self.choice.tp)

    def _mend_pages(self) -> None:
        """A killed Formgrader leaves them withdrawn, and an earlier Dicos wrote fewer."""
        if self.results and (
            is_withdrawn(self.results.classroom) or not is_published(self.results)
        ):
            publish_outdated(self.results.classroom)

    def _version(self) -> object:
        classroom, facts = self.choice.existing, list[object]()
        with contextlib.suppress(OSError):
            own = tps_in(Path.cwd()).values()
            facts += [tp.written_notebook.stat().st_mtime_ns for tp in own]
        if classroom is not None:
            facts.append(running(classroom))
            with contextlib.suppress(OSError):
                facts.append(classroom.register_path.stat().st_mtime_ns)
                facts.append(classroom.gradebook_path.stat().st_mtime_ns)
                # Dates are not enough: a USB stick rounds them to two seconds.
                facts.append(term_path(classroom).with_name(STAMP).read_bytes())
        return classroom, self.choice.tp, facts


def current_results(classroom: Classroom, tp: str) -> ClassResults:
    with classroom.locked():
        return load_results(classroom, tp)
