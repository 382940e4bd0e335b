"""A class folder: an ordinary nbgrader course, plus a register of who handed in what."""

import contextlib
import shutil
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path

from filelock import FileLock, Timeout

from autograder.classroom.register import FORMAT, Register, from_stored, to_stored
from autograder.tp.assignment import Assignment
from autograder.tp.errors import UserError
from autograder.tp.storage import read_json, write_json, write_text

_GITIGNORE = "# Les noms, les copies et les notes des élèves n’ont pas leur place dans git.\n*\n"
_CONFIG = '''"""Pour nbgrader : la correction et les retours passent par Dicos."""

try:
    from autograder.formgrader import configure_class
except ImportError as erreur:
    # Sinon, nbgrader continuerait sans bac à sable.
    raise SystemExit(f"Cette classe demande Dicos, qui est introuvable ({erreur}).")

configure_class(get_config(), __file__)
'''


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

    def assignment(self, tp: str) -> Assignment:
        """The class's own copy of the TP."""
        return Assignment.compiled(self.source(tp), self.release(tp))

    def submitted(self, student: str, tp: str) -> Path:
        return self.root / "submitted" / student / tp / f"{tp}.ipynb"

    def autograded(self, student: str, tp: str) -> Path:
        return self.root / "autograded" / student / tp / f"{tp}.ipynb"

    def attempt(self, student: str, tp: str, copy: int) -> Path:
        """The verdicts on a pupil's other copy, when the best of several counts."""
        return self.autograded(student, tp).with_name(f".copie-{copy}.json")

    @property
    def history(self) -> Path:
        return self.root / "historique"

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
        self._keep_out_of_git()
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

    def _keep_out_of_git(self) -> None:
        # In a folder that holds the teacher's own repository, `*` would hide their work too.
        path = self.root / ".gitignore"
        if not path.exists() and not (self.root / ".git").exists():
            write_text(path, _GITIGNORE)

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
            if stored["format"] > FORMAT:
                raise UserError(f"« {self.root} » vient d’un Dicos plus récent : mettez-le à jour.")
            if stored["format"] == FORMAT:
                return from_stored(stored)
            from autograder.classroom.migration import migrate

            return migrate(self)
        except (ValueError, TypeError, KeyError, AttributeError) as error:
            raise UserError(
                f"Le fichier « {self.register_path} » est abîmé : restaurez-en une sauvegarde."
            ) from error

    def write_register(self, register: Register) -> None:
        write_json(self.register_path, to_stored(register))
        config = self.root / "nbgrader_config.py"
        if not config.exists():
            write_text(config, _CONFIG)
