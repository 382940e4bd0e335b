"""Where things are in a class folder, which is also an ordinary nbgrader course.

`classe.db` is the truth. `originaux/` and `seances/` hold what pupils wrote, as it came. All the
rest is derived, and comes back if it is deleted.
"""

import contextlib
import shutil
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from filelock import FileLock, Timeout

from autograder.tp.progress import Progress

LOCK = ".verrou"
# The folders in which all is ours.
MANAGED = "originaux seances feedback autograded submitted source release sauvegardes"


@dataclass(unsafe_hash=True)
class Folder:
    root: Path

    def __post_init__(self) -> None:
        self.store_path = (root := self.root) / "classe.db"
        # What stood for the store in formats 1 and 2.
        self.former_path = root / "classe.json"
        self.gradebook_path = root / "gradebook.db"
        self.backups = root / "sauvegardes"
        self.originals = root / "originaux"
        self.lessons = root / "seances"

    @property
    def exists(self) -> bool:
        """Even if its store has gone."""
        traces = self.backups.glob("classe-*.db"), self.originals.glob("*/*/copie-*")
        return self.store_path.is_file() or self.former_path.is_file() or any(map(any, traces))

    def source(self, tp: str) -> Path:
        return self.root / "source" / tp

    def release(self, tp: str) -> Path:
        return self.root / "release" / tp

    def submitted(self, student: str, tp: str) -> Path:
        return self.root / "submitted" / student / tp / f"{tp}.ipynb"

    def autograded(self, student: str, tp: str) -> Path:
        return self.root / "autograded" / student / tp / f"{tp}.ipynb"

    def feedback(self, student: str, tp: str) -> Path:
        return self.root / "feedback" / student / tp / f"{tp}.html"

    def reports(self, tp: str) -> Path:
        return self.root / "rapports" / tp

    def remove(self, *patterns: str) -> None:
        for path in [path for pattern in patterns for path in self.root.glob(pattern)]:
            remove(path)

    def forget(self, student: str, tp: str) -> None:
        """Removes what was derived from a copy."""
        for derived in (self.submitted, self.feedback, self.autograded):
            folder = derived(student, tp).parent
            remove(folder)
            with contextlib.suppress(OSError):
                folder.parent.rmdir()

    @contextlib.contextmanager
    def locked(self, progress: Progress | None = None) -> Iterator[None]:
        """One writer at a time. The system frees the lock of a killed run."""
        new = not self.root.exists()
        self.root.mkdir(parents=True, exist_ok=True)
        lock = FileLock(self.root / LOCK, is_singleton=True)
        try:
            lock.acquire(timeout=0)
        except Timeout:
            (progress or Progress()).stage("Attente de la fin d’une autre correction")
            lock.acquire()
        try:
            yield
        finally:
            lock.release()
            # A wrong call must not leave a class folder behind.
            if new and {path.name for path in self.root.glob("*")} <= {LOCK}:
                shutil.rmtree(self.root, ignore_errors=True)


def remove(path: Path) -> None:
    if path.is_dir():
        shutil.rmtree(path)
    else:
        path.unlink(missing_ok=True)
