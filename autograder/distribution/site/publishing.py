"""Puts a built site in the user's folder, touching only files that an earlier build wrote."""

import contextlib
import hashlib
from pathlib import Path

from autograder.tp.errors import UserError
from autograder.tp.storage import write_bytes, write_text

# One line a file, "<SHA-256> <path>": a file that the user has since edited is no longer ours.
MANIFEST = ".dicos-site"


def publish(site: Path, destination: Path) -> None:
    manifest = destination / MANIFEST
    earlier = set(manifest.read_text("utf-8", "replace").splitlines() if manifest.is_file() else ())
    built = {path.relative_to(site) for path in site.rglob("*") if path.is_file()}
    lines = {_line(site, name) for name in built}
    ours = earlier | lines

    for name in sorted(built):
        if _in_the_way(destination, name, ours):
            raise UserError(
                f"Le site écraserait « {destination / name} », que Dicos n’a pas écrit ou qui a "
                "été modifié : déplacez ce fichier, ou choisissez un autre dossier."
            )

    # Both lists at first, so that an interrupted copy can be run again.
    write_text(manifest, "\n".join(sorted(ours)))
    for name in built:
        write_bytes(destination / name, (site / name).read_bytes())
    for name in {Path(line.partition(" ")[2]) for line in earlier} - built:
        path = destination / name
        inside = path.resolve().is_relative_to(destination.resolve())
        if inside and path.is_file() and _line(destination, name) in earlier:
            path.unlink()
            with contextlib.suppress(OSError):
                for parent in name.parents[:-1]:
                    (destination / parent).rmdir()
    write_text(manifest, "\n".join(sorted(lines)))


def _in_the_way(destination: Path, name: Path, ours: set[str]) -> bool:
    path = destination / name
    return path.is_dir() or (path.is_file() and _line(destination, name) not in ours)


def _line(root: Path, name: Path) -> str:
    return f"{hashlib.sha256((root / name).read_bytes()).hexdigest()} {name.as_posix()}"
