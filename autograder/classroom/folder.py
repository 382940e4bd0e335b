"""Opens a class, of any format, and saves what an operation did to it."""

import contextlib
import errno
import sqlite3
from collections.abc import Iterator
from pathlib import Path

from autograder.classroom import backups
from autograder.classroom.hand_marks import typed_outside
from autograder.classroom.paths import Folder
from autograder.classroom.register import Register
from autograder.classroom.store import FORMAT, Store, StoreTrouble, connect, is_sound, system_errors
from autograder.tp.errors import UserError
from autograder.tp.progress import Progress
from autograder.tp.storage import write_bytes, write_text

_GITIGNORE = "# Les noms, les copies et les notes des élèves n’ont pas leur place dans git.\n*\n"


class Classroom(Folder):
    @classmethod
    def existing(cls, path: Path) -> "Classroom":
        classroom = cls(path.resolve())
        if not classroom.exists:
            raise UserError(
                f"« {path} » n’est pas un dossier de classe : corrigez-y d’abord des copies."
            )
        return classroom

    def read_register(self) -> Register:
        with self.reading() as store:
            return store.register()

    @contextlib.contextmanager
    def reading(self) -> Iterator[Store]:
        """It works on a read-only folder. A class that does not exist yet reads as an empty one."""
        if self.former_path.is_file():
            try:
                with self.locked():
                    self._migrate()
            except OSError as error:
                if error.errno not in (errno.EACCES, errno.EPERM, errno.EROFS):
                    raise
        with self._opened(writing=False) as store:
            yield store

    @contextlib.contextmanager
    def changing(self, progress: Progress | None = None) -> Iterator[Store]:
        """Nothing is kept but by `save`."""
        with self.locked(progress):
            self._migrate()
            with self._opened(writing=True) as store:
                yield store

    def save(self, store: Store, register: Register | None = None) -> None:
        """Ends the transaction: the operation is done, whatever happens next."""
        if register:
            store.set_entry("register", register)
        store.set_typed(store.outside)
        database, new = store.database, not self.store_path.exists()
        if database.total_changes:
            store.set_entry("serial", store.serial + 1)
        database.commit()
        # In a folder that holds the teacher's own repository, `*` would hide their work too.
        if not (self.root / ".gitignore").exists() and not (self.root / ".git").exists():
            write_text(self.root / ".gitignore", _GITIGNORE)
        if new:
            write_bytes(self.store_path, database.serialize())
        database.execute("BEGIN")

    @contextlib.contextmanager
    def _opened(self, writing: bool) -> Iterator[Store]:
        path, latest = self.store_path, backups.latest_serial(self)
        try:
            with system_errors(path):
                held = path.is_file()
                store = Store(connect(path, writing)) if held else self._without_store()
                with contextlib.closing(store.database):
                    self._check(store, latest, writing)
                    store.outside = typed_outside(self.gradebook_path)
                    yield store
        except sqlite3.DatabaseError as error:
            raise StoreTrouble(path, "damaged") from error

    def _check(self, store: Store, latest: int, thoroughly: bool) -> None:
        [found] = store.database.execute("PRAGMA user_version").fetchone()
        if found > FORMAT:
            raise UserError(f"« {self.root} » vient d’un Dicos plus récent : mettez-le à jour.")
        if found != FORMAT or (thoroughly and not is_sound(store.database)):
            raise StoreTrouble(self.store_path, "damaged")
        if store.serial < latest:
            raise StoreTrouble(self.store_path, "older")

    def _without_store(self) -> Store:
        if self.former_path.is_file() and not backups.latest_serial(self):
            from autograder.classroom.migration import migrated

            return migrated(self)
        if self.exists:
            raise StoreTrouble(self.store_path, "missing")
        if self.gradebook_path.exists() or (self.root / "nbgrader_config.py").exists():
            raise UserError(
                f"« {self.root} » est un cours nbgrader que Dicos n’a pas créé : choisissez un "
                "autre dossier de classe."
            )
        return Store.empty()

    def _migrate(self) -> None:
        """Cut short, it starts again or goes on: the former register is removed last."""
        if not self.former_path.is_file():
            return
        from autograder.classroom.migration import clear_up, migrated, set_aside

        if not self.store_path.exists() and not backups.latest_serial(self):
            with contextlib.closing((store := migrated(self)).database):
                set_aside(self)
                self.save(store)
        with self._opened(writing=True) as store:
            clear_up(self, store)
