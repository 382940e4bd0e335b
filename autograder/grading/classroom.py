"""A class folder: an ordinary nbgrader course, plus a register of who handed in what."""

import contextlib
import shutil
from collections.abc import Callable, Iterator
from dataclasses import asdict, dataclass, field
from pathlib import Path

from filelock import FileLock, Timeout

from autograder.errors import UserError
from autograder.storage import read_json, write_json, write_text

FORMAT = 1
_CONFIG = '''"""Pour nbgrader : la correction et les retours passent par Dicos."""

try:
    from autograder.formgrader import configure_class
except ImportError as erreur:
    # Sinon, nbgrader continuerait sans bac à sable.
    raise SystemExit(f"Cette classe demande Dicos, qui est introuvable ({erreur}).")

configure_class(get_config(), __file__)
'''


@dataclass
class Entry:
    """One pupil's copy of one TP. It holds no mark: those are in the gradebook."""

    name: str
    file: str
    original: str
    unreadable: str | None = None
    matched: bool = True
    as_partner: bool = False
    partners: list[str] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    flags: list[str] = field(default_factory=list)
    # Originals that this one has replaced, and what the teacher is told about them.
    replaced: list[str] = field(default_factory=list)
    history: str = ""
    # By exercise: a digest of the answer last written to the gradebook, and the manual mark
    # that was given to an earlier answer.
    digests: dict[str, str] = field(default_factory=dict)
    outdated_marks: dict[str, float] = field(default_factory=dict)


@dataclass
class Record:
    """What the register knows of one TP. Copies are keyed by nbgrader's student id."""

    copies: dict[str, Entry] = field(default_factory=dict)
    without_copy: list[str] = field(default_factory=list)
    # By file: the reason, and whether the teacher should look.
    ignored: dict[str, tuple[str, bool]] = field(default_factory=dict)
    settled: dict[str, str] = field(default_factory=dict)
    exercises: list[str] | None = None
    kernel: str = "wasm"
    source_digest: str = ""
    # Set while a run is under way: marks and verdicts may then disagree.
    unfinished: bool = False
    # Ids whose copy went to another id (or to none), until the gradebook has followed.
    moved: dict[str, str | None] = field(default_factory=dict)


@dataclass
class Register:
    roster: list[str] = field(default_factory=list)
    # Every pupil ever met: nbgrader's id to the name shown.
    students: dict[str, str] = field(default_factory=dict)
    records: dict[str, Record] = field(default_factory=dict)


@dataclass(frozen=True)
class Classroom:
    root: Path

    @classmethod
    def existing(cls, path: Path) -> "Classroom":
        classroom = cls(path.resolve())
        if not classroom.register_path.is_file():
            raise UserError(
                f"« {path} » n’est pas un dossier de classe : corrigez-y d’abord des copies, avec "
                "« dicos corriger »."
            )
        return classroom

    @property
    def register_path(self) -> Path:
        return self.root / "classe.json"

    @property
    def gradebook_path(self) -> Path:
        return self.root / "gradebook.db"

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

    def forget(self, student: str, tp: str) -> None:
        """Removes what was derived from a copy; its original stays."""
        for derived in (self.submitted, self.autograded, self.feedback):
            folder = derived(student, tp).parent
            shutil.rmtree(folder, ignore_errors=True)
            with contextlib.suppress(OSError):
                folder.parent.rmdir()

    @contextlib.contextmanager
    def locked(self, on_wait: Callable[[], None] = lambda: None) -> Iterator[None]:
        """One writer at a time. The system frees the lock of a killed run."""
        self.root.mkdir(parents=True, exist_ok=True)
        lock = FileLock(self.root / ".verrou", is_singleton=True)
        try:
            lock.acquire(timeout=0)
        except Timeout:
            on_wait()
            lock.acquire()
        try:
            yield
        finally:
            lock.release()

    def read_register(self) -> Register:
        if not self.register_path.is_file():
            if self.gradebook_path.exists() or (self.root / "nbgrader_config.py").exists():
                raise UserError(
                    f"« {self.root} » est un cours nbgrader que Dicos n’a pas créé, ou son fichier "
                    "classe.json a disparu : choisissez un autre dossier de classe."
                )
            return Register()
        try:
            stored = read_json(self.register_path)
            if stored.pop("format") > FORMAT:
                raise UserError(f"« {self.root} » vient d’un Dicos plus récent : mettez-le à jour.")
            register = Register(**stored)
            for tp, record in stored["records"].items():
                copies = {student: Entry(**entry) for student, entry in record["copies"].items()}
                register.records[tp] = Record(**record | {"copies": copies})
        except (ValueError, TypeError, KeyError, AttributeError) as error:
            raise UserError(
                f"Le fichier « {self.register_path} » est abîmé : restaurez-en une sauvegarde."
            ) from error
        return register

    def write_register(self, register: Register) -> None:
        write_json(self.register_path, {"format": FORMAT, **asdict(register)})
        config = self.root / "nbgrader_config.py"
        if not config.exists():
            write_text(config, _CONFIG)
