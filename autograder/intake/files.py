"""The files inside what a teacher gives. An archive's paths never reach the disk."""

import io
import lzma
import re
import struct
import tempfile
import weakref
import zipfile
import zlib
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from typing import IO

from autograder.intake.names import tidy
from autograder.tp import limits
from autograder.tp.errors import UserError
from autograder.tp.notebook import TOO_BIG

PICTURE = re.compile(r"\.(png|jpe?g|gif|svg)$", re.IGNORECASE)
# Other files are listed by name, without being opened.
_MAY_HOLD_WORK = re.compile(rf"ipynb|\.(json|txt|py)$|^[^.]*$|{PICTURE.pattern}", re.IGNORECASE)
_SYSTEM = re.compile(
    r"__MACOSX|__pycache__|node_modules|\$RECYCLE\.BIN|System Volume Information"
    r"|Thumbs\.db|desktop\.ini|\._.*|~\$.*|\.(?!.*\.ipynb$).*|\.~.*",
    re.IGNORECASE,
)
_DAMAGE = (zipfile.BadZipFile, zlib.error, lzma.LZMAError, EOFError, ValueError, OSError)
_TOO_MANY = f"La limite de {limits.ENTRIES} fichiers est dépassée."
_ZIP64_END = struct.Struct("<4s28xQ58x")  # signature, entries, then the rest of the file
_DOWNLOAD_IT = "téléchargez-la à nouveau."
_LINK = "Ce lien n’est pas suivi : donnez directement ce qu’il désigne."
_UNZIP_IT = "Décompressez-la vous-même, puis donnez le dossier obtenu."


class Refused(Exception):
    """A whole archive or folder is unusable. Its message is the reason, in French."""


@dataclass(frozen=True)
class File:
    parts: tuple[str, ...]  # its path below what was given
    read: Callable[[], bytes] = bytes
    problem: str | None = None  # why it could not be read
    system: bool = False  # a checkpoint or the like; a whole folder of them counts as one

    @property
    def data(self) -> bytes:
        return self.read()


class Spool:
    """Where the files' bytes wait, which can weigh gigabytes. It lasts as long as its readers."""

    def __init__(self) -> None:
        self._file = tempfile.SpooledTemporaryFile(16 * limits.MEGABYTE)  # noqa: SIM115
        weakref.finalize(self, self._file.close)

    def keep(self, data: bytes) -> Callable[[], bytes]:
        start, size = self._file.seek(0, io.SEEK_END), len(data)
        self._file.write(data)

        def read() -> bytes:
            self._file.seek(start)
            return self._file.read(size)

        return read


def files_in(path: Path, exclude: Path | None, spool: Spool | None = None) -> list[File]:
    """Every file in this folder or archive, or this file alone, in a stable order."""
    walk = _Walk(exclude.resolve() if exclude else None, spool or Spool())
    try:
        if path.is_dir():
            walk.folder(path.resolve(), path.resolve())
        elif not path.is_file():
            raise Refused("Ce n’est ni un fichier ordinaire ni un dossier.")
        elif is_archive(path):
            _check_archive_size(path.stat().st_size)
            with path.open("rb") as stream:
                walk.archive(stream, (), depth=1)
        else:
            walk.file((tidy(path.name),), path.stat().st_size, lambda: path.open("rb"), depth=0)
    except OSError as error:
        raise Refused(str(UserError.from_system(error))) from None
    hidden = [File(parts, system=True) for parts in walk.system_paths]
    return sorted(walk.found + hidden, key=lambda file: file.parts)


def is_archive(path: Path) -> bool:
    if path.suffix or not path.is_file():
        return path.suffix.lower() == ".zip" and not path.is_dir()
    return zipfile.is_zipfile(path)


@dataclass
class _Walk:
    exclude: Path | None
    spool: Spool
    found: list[File] = field(default_factory=list)
    entries: int = 0
    unpacked: int = 0
    system_paths: set[tuple[str, ...]] = field(default_factory=set)

    def folder(self, folder: Path, root: Path) -> None:
        children = list(folder.iterdir())
        self._spend(entries=len(children))
        for path in children:
            parts = tuple(map(tidy, path.relative_to(root).parts))
            if path == self.exclude or self._is_system(parts):
                continue
            try:
                # `resolve` also reveals Windows' junctions, which are not symbolic links.
                is_link = path.is_symlink() or (path.is_dir() and path.resolve() != path)
                if is_link and not (path.is_file() and path.resolve().is_relative_to(root)):
                    self.found.append(File(parts, problem=_LINK))
                elif path.is_file():
                    self.file(parts, path.stat().st_size, partial(io.FileIO, path), depth=0)
                elif path.is_dir():
                    self.folder(path, root)
            except OSError as error:
                self.found.append(File(parts, problem=str(UserError.from_system(error))))

    def archive(self, stream: IO[bytes], parts: tuple[str, ...], depth: int) -> None:
        if depth > limits.ZIP_NESTING:
            raise Refused(f"La limite de {limits.ZIP_NESTING} archives emboîtées est dépassée.")
        try:
            if _announced_entries(stream) > limits.ENTRIES:
                raise Refused(_TOO_MANY)
            archive = zipfile.ZipFile(stream)
        except (*_DAMAGE, NotImplementedError):
            raise Refused(f"L’archive est abîmée ou incomplète : {_DOWNLOAD_IT}") from None
        with archive:
            self._spend(entries=len(archive.infolist()))
            named = ((_entry_path(entry), entry) for entry in archive.infolist())
            entries = [(path, entry) for path, entry in named if path]
            if any(entry.flag_bits & 1 for _, entry in entries):
                raise Refused(f"L’archive est protégée par un mot de passe. {_UNZIP_IT}")
            # Declared sizes refuse a bomb before any work; reading never goes past them.
            self._spend(unpacked=sum(entry.file_size for _, entry in entries))
            for path, entry in entries:
                if not self._is_system(parts + path):
                    self.file(parts + path, entry.file_size, partial(archive.open, entry), depth)

    def file(
        self, parts: tuple[str, ...], size: int, opener: Callable[[], IO[bytes]], depth: int
    ) -> None:
        try:
            if parts[-1].lower().endswith(".zip"):
                _check_archive_size(size)
                with opener() as stream:
                    # Seeking backwards in a compressed entry would unpack it again each time.
                    seekable = io.BytesIO(stream.read(size)) if depth else stream
                    self.archive(seekable, parts, depth + 1)
            elif not _MAY_HOLD_WORK.search(parts[-1]):
                self.found.append(File(parts))
            elif size > limits.NOTEBOOK_BYTES:
                raise Refused(TOO_BIG)
            else:
                self._spend(unpacked=0 if depth else size)
                with opener() as stream:
                    self.found.append(File(parts, self.spool.keep(stream.read(size + 1))))
        except Refused as refusal:
            self.found.append(File(parts, problem=str(refusal)))
        except NotImplementedError:
            problem = f"L’archive emploie une compression inconnue. {_UNZIP_IT}"
            self.found.append(File(parts, problem=problem))
        except _DAMAGE:
            if not depth:
                raise
            problem = f"Le fichier est abîmé dans l’archive : {_DOWNLOAD_IT}"
            self.found.append(File(parts, problem=problem))

    def _is_system(self, parts: tuple[str, ...]) -> bool:
        for length, part in enumerate(parts, start=1):
            if _SYSTEM.fullmatch(part):
                self.system_paths.add(parts[:length])
                return True
        return False

    def _spend(self, entries: int = 0, unpacked: int = 0) -> None:
        """Nothing is spent on a refusal, so a pupil's huge archive costs that archive only."""
        if self.entries + entries > limits.ENTRIES:
            raise Refused(_TOO_MANY)
        if self.unpacked + unpacked > limits.UNPACKED_BYTES:
            limit = limits.in_megabytes(limits.UNPACKED_BYTES)
            raise Refused(f"Le contenu dépasse la limite de {limit} au total.")
        self.entries += entries
        self.unpacked += unpacked


def _check_archive_size(size: int) -> None:
    if size > limits.ARCHIVE_BYTES:
        limit = limits.in_megabytes(limits.ARCHIVE_BYTES)
        raise Refused(f"L’archive dépasse la limite de {limit}.")


def _announced_entries(stream: IO[bytes]) -> int:
    """zipfile takes seconds to list millions of entries. Only a ZIP64 archive holds so many."""
    stream.seek(max(0, stream.seek(0, io.SEEK_END) - _ZIP64_END.size))
    signature, entries = _ZIP64_END.unpack(stream.read().ljust(_ZIP64_END.size))
    return int(entries) if signature == b"PK\x06\x06" else 0


def _entry_path(entry: zipfile.ZipInfo) -> tuple[str, ...]:
    """Only ever a label. Empty for a folder."""
    name = entry.filename
    if not entry.flag_bits & 0x800:
        # With no declared encoding, macOS writes UTF-8 and a French Windows code page 850.
        with suppress(UnicodeError):
            raw = name.encode("cp437")
            name = raw.decode("cp850")
            name = raw.decode("utf-8")
    parts = [tidy(part) for part in re.split(r"[/\\]", name)]
    return tuple(part for part in parts if part.strip(".")) if parts[-1] else ()
