"""The one folder that a program sees: a private copy of the TP's files, which it may change."""

import os
import shutil
import stat
import tempfile
import weakref
from collections.abc import Iterator, Mapping
from itertools import islice
from pathlib import Path

from autograder.sandbox.interpreter import SCRATCH_BYTES, SCRATCH_ENTRIES, Stopped

Files = Mapping[str, bytes]


def starting_files(folder: Path) -> Files:
    names = (path.relative_to(folder) for path in folder.rglob("*") if path.is_file())
    return {
        str(name): (folder / name).read_bytes()
        for name in names
        if name.suffix != ".ipynb" and "__pycache__" not in name.parts
    }


class Scratch:
    """A program may have left links in it, so nothing here follows one."""

    def __init__(self, files: Files) -> None:
        self.path, self._files = tempfile.mkdtemp(prefix="dicos-"), files
        self._most_bytes = sum(map(len, files.values())) + SCRATCH_BYTES
        self._most_entries = sum(len(Path(name).parts) for name in files) + SCRATCH_ENTRIES
        self.discard = weakref.finalize(self, shutil.rmtree, self.path, ignore_errors=True)

    def reset(self) -> None:
        """Compares contents, because a program can set a file's date."""
        folders = {str(parent) for name in self._files for parent in Path(name).parents}
        intact = set()
        try:
            for name, status in reversed(list(self._entries())):
                path, is_folder = Path(self.path, name), stat.S_ISDIR(status.st_mode)
                ours = stat.S_ISREG(status.st_mode) and status.st_nlink == 1 and name in self._files
                if ours and path.read_bytes() == self._files[name]:
                    intact.add(name)
                elif not (is_folder and name in folders):
                    (path.rmdir if is_folder else path.unlink)()
            for name in self._files.keys() - intact:
                Path(self.path, name).parent.mkdir(parents=True, exist_ok=True)
                Path(self.path, name).write_bytes(self._files[name])
        except PermissionError as error:
            # Windows keeps a file that the program still holds open.
            raise Stopped("crash") from error

    def overflows(self) -> bool:
        try:
            sizes = [s.st_size for _, s in islice(self._entries(), self._most_entries + 1)]
        except FileNotFoundError:
            # The program is running, and has just removed a file.
            return False
        except OSError:
            return True
        return len(sizes) > self._most_entries or sum(sizes) > self._most_bytes

    def _entries(self) -> Iterator[tuple[str, os.stat_result]]:
        """Each folder before what it holds."""
        folders = [self.path]
        for folder in folders:
            with os.scandir(folder) as entries:
                for entry in entries:
                    folders += [entry.path] * entry.is_dir(follow_symlinks=False)
                    yield entry.path[len(self.path) + 1 :], os.lstat(entry)
