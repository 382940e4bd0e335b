"""The folder of hand-outs: how its files are named, and which ones we may replace."""

from collections.abc import Sequence
from pathlib import Path

from autograder.tp.assignment import Assignment
from autograder.tp.errors import UserError
from autograder.tp.storage import digest, keep_out_of_git, read_json, write_bytes, write_json

CORRECTION = "_CORRIGE"
PUPILS_CORRECTION = f"{CORRECTION}_ELEVES"
TEACHING_SHEET = "_FICHE_PROF"
# Stands uncompressed in every file that we write: a zip's comment, a page's or a PDF's metadata.
SIGNATURE = "dicos-distribuer"
# A script or a data file cannot be signed: this lists their digests, as they were written.
_WRITTEN = ".dicos-distribuer.json"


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


def write_handouts(
    destination: Path, files: dict[str, bytes], tests: Sequence[Assignment] = ()
) -> None:
    """Writes nothing unless every name is free or taken by an earlier hand-out."""
    ours = set(read_json(destination / _WRITTEN)) if (destination / _WRITTEN).is_file() else set()
    for path in (destination / name for name in files):
        data = path.read_bytes() if path.exists() else SIGNATURE.encode()
        if SIGNATURE.encode() not in data and digest(data) not in ours:
            raise UserError(
                f"Le fichier « {path} » a été modifié, ou ne vient pas de Dicos : déplacez-le, ou "
                "donnez un autre dossier après --vers."
            )
    if tests and any(
        (folder / ".git").exists() for folder in (destination.absolute() / "_").parents
    ):
        keep_out_of_git(destination, [f"/{test.name}*" for test in tests])
    for name, data in files.items():
        write_bytes(destination / name, data)
    if unsigned := {digest(data) for data in files.values() if SIGNATURE.encode() not in data}:
        write_json(destination / _WRITTEN, sorted(ours | unsigned))


def teacher_files(destination: Path) -> list[str]:
    paths = sorted(destination.glob("[!.]*"))
    return [path.name for path in paths if CORRECTION in path.name or TEACHING_SHEET in path.name]
