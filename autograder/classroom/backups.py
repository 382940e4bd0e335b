"""Copies of the store: as it is now, and as each of the last few days of work left it."""

import contextlib
import datetime
import sqlite3
from pathlib import Path

from autograder.classroom.paths import Folder
from autograder.classroom.store import Store, connect, is_sound
from autograder.tp.errors import UserError
from autograder.tp.storage import write_bytes

_DAYS = 5


def back_up(folder: Folder, store: Store) -> None:
    if (serial := store.serial) <= latest_serial(folder):
        return
    today = f"classe-{datetime.date.today()}"
    former = _backups(folder)
    # Through SQLite: on POSIX, closing the file would drop this process's locks on it.
    write_bytes(folder.backups / f"{today}-{serial}.db", store.database.serialize())
    other_days = [path for path in former if not path.name.startswith(today)]
    for path in set(former).difference(other_days[: _DAYS - 1]):
        path.unlink()


def latest_serial(folder: Folder) -> int:
    return max(map(_serial, _backups(folder)), default=0)


def restore(folder: Folder) -> datetime.date:
    """Puts back the latest sound backup, and gives its day. No file is lost by it."""
    with folder.locked():
        backups, held = _backups(folder), _sound_serial(folder.store_path)
        if held and held >= latest_serial(folder):
            raise UserError("La classe est intacte : il n’y a pas de sauvegarde à reprendre.")
        sound = next((path for path in backups if _sound_serial(path) > held), None)
        if sound is None and not held:
            raise UserError(
                f"« {folder.backups} » ne contient aucune sauvegarde utilisable. Cherchez une "
                "version antérieure de classe.db sur votre disque partagé, ou corrigez dans une "
                "autre classe les copies que garde le dossier « originaux »."
            )
        data = (sound or folder.store_path).read_bytes()
        day = datetime.date.fromtimestamp((sound or folder.store_path).stat().st_mtime)
        for path in (folder.store_path, *backups[: backups.index(sound) if sound else None]):
            if path.is_file():
                path.replace(folder.backups / f"ecarte-{path.name}")
        folder.store_path.with_suffix(".db-journal").unlink(missing_ok=True)
        write_bytes(folder.store_path, data)
    return day


def _backups(folder: Folder) -> list[Path]:
    """The latest first. A cloud drive's own copies have other names."""
    found = folder.backups.glob("classe-????-??-??-*.db")
    return sorted((p for p in found if p.stem[18:].isdecimal()), key=_serial, reverse=True)


def _serial(path: Path) -> int:
    return int(path.stem[18:])


def _sound_serial(path: Path) -> int:
    """0 for a file that is of no use."""
    if path.is_file():
        with contextlib.suppress(sqlite3.Error), contextlib.closing(connect(path)) as database:
            return Store(database).serial if is_sound(database) else 0
    return 0
