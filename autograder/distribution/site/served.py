"""The site as the live lesson serves it. It holds no TP: each pupil gets theirs once admitted."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any

from autograder.distribution.site.retouching import PAGE
from autograder.distribution.site.shell import assets, built_shell, digest, shell_folder
from autograder.distribution.statement import companion_files, files_under, read_statement
from autograder.tp.assignment import Assignment
from autograder.tp.storage import read_json

# `mimetypes` reads Windows' registry, where .js is often text/plain.
_CONTENT_TYPES = {
    ".css": "text/css; charset=utf-8",
    ".html": "text/html; charset=utf-8",
    ".ico": "image/x-icon",
    ".js": "text/javascript; charset=utf-8",
    ".json": "application/json",
    ".mjs": "text/javascript; charset=utf-8",
    ".png": "image/png",
    ".svg": "image/svg+xml",
    ".wasm": "application/wasm",
}


@dataclass(frozen=True)
class SiteFile:
    path: Path
    gzipped: Path | None
    content_type: str


@dataclass(frozen=True)
class LessonSite:
    """`files` by URL path. A path's content never changes, so browsers may keep it for ever."""

    entry: str
    files: dict[str, SiteFile]


@dataclass(frozen=True)
class Handout:
    """The blank notebook, and the files that go beside it."""

    statement: dict[str, Any]
    files: dict[str, bytes]


def lesson_site_is_ready() -> bool:
    """If not, `lesson_site` builds it, which may need the Internet."""
    return shell_folder().is_dir()


def lesson_site() -> LessonSite:
    shell = built_shell()
    root = f"/s/{digest(assets().values(), shell.name)}"
    gzipped = files_under(shell / "gzip")
    paths = files_under(shell / "plain") | {f"dicos/{n}": path for n, path in assets().items()}
    files = {
        f"{root}/{name}": SiteFile(
            path, gzipped.get(name), _CONTENT_TYPES.get(path.suffix, "application/octet-stream")
        )
        for name, path in paths.items()
    }
    return LessonSite(f"{root}/{PAGE}", files)


def handout(tp: Assignment) -> Handout:
    """Refuses a statement that someone has worked in."""
    read_statement(tp)
    files = {name: path.read_bytes() for name, path in companion_files(tp).items()}
    return Handout(read_json(tp.released_notebook), files)
