"""The folder of hand-outs: how its files are named, and which ones we may replace."""

import contextlib
import hashlib
from pathlib import Path

from autograder.tp.assignment import Assignment
from autograder.tp.errors import UserError
from autograder.tp.storage import keep_out_of_git, write_bytes, write_text

CORRECTION = "_CORRIGE"
PUPILS_CORRECTION = f"{CORRECTION}_ELEVES"
WORKED = CORRECTION, PUPILS_CORRECTION
COURSE_SHEET = "_fiche_de_cours"
TEACHING_SHEET = "_FICHE_PROF"
# Stands uncompressed in a zip's comment, and in a page's or a PDF's metadata.
SIGNATURE = "dicos-distribuer"
# Other files cannot be signed. These list them as they were written: "<SHA-256> <path>" a line.
HANDOUTS_LIST, SITE_LIST = ".dicos-distribuer", ".dicos-site"


def check_destination(destination: Path, tps: list[Assignment]) -> None:
    if destination.is_file():
        raise UserError(f"« {destination} » est un fichier : donnez un dossier après --vers.")
    for tp in tps:
        for course in (tp.home.parent, tp.outlet.parent):
            if destination.resolve().is_relative_to(course.resolve()):
                raise UserError(
                    f"Le dossier « {course} » est réservé aux TP eux-mêmes : donnez un autre "
                    "dossier après --vers."
                )


def write_handouts(destination: Path, files: dict[str, bytes], tps: list[Assignment]) -> None:
    tests = [f"/{tp.name}*" for tp in tps if tp.is_test]
    if tests and any((one / ".git").exists() for one in (destination.absolute() / "_").parents):
        keep_out_of_git(destination, tests)
    _write(destination, files, destination / HANDOUTS_LIST)


def write_site(destination: Path, files: dict[str, bytes]) -> None:
    """What an earlier site had and this one has not, such as a correction, is removed."""
    ours = _write(destination, files, destination / SITE_LIST)
    for name in {line.partition(" ")[2] for line in ours} - files.keys():
        path = destination / name
        inside = path.resolve().is_relative_to(destination.resolve())
        if inside and path.is_file() and _line(name, path.read_bytes()) in ours:
            path.unlink()
            with contextlib.suppress(OSError):
                for parent in Path(name).parents[:-1]:
                    (destination / parent).rmdir()
    write_text(destination / SITE_LIST, "\n".join(map(_line, files, files.values())))


def _write(destination: Path, files: dict[str, bytes], listing: Path) -> set[str]:
    """Writes nothing unless every name is free or taken by a file of ours. Gives their lines."""
    ours = set(listing.read_text("utf-8", "replace").splitlines() if listing.is_file() else ())
    ours |= {_line(name, data) for name, data in files.items() if SIGNATURE.encode() not in data}
    for name in (name for name in files if (destination / name).exists()):
        held = (destination / name).read_bytes()
        if SIGNATURE.encode() not in held and _line(name, held) not in ours:
            raise UserError(
                f"Le fichier « {destination / name} » a été modifié, ou ne vient pas de Dicos : "
                "déplacez-le, ou donnez un autre dossier après --vers."
            )
    # The list first, so that an interrupted copy can be run again.
    if ours:
        write_text(listing, "\n".join(sorted(ours)))
    for name, data in files.items():
        write_bytes(destination / name, data)
    return ours


def _line(name: str, data: bytes) -> str:
    return f"{hashlib.sha256(data).hexdigest()} {name}"


def teacher_files(destination: Path) -> list[str]:
    paths = sorted(destination.glob("[!.]*"))
    return [path.name for path in paths if CORRECTION in path.name or TEACHING_SHEET in path.name]
