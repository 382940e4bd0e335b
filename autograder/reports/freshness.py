"""Keeps a page from being read or printed once its marks have changed.

On disk, pages are withdrawn before a mark changes. In a browser, each page compares its own stamp
with the one in `version.svg`, which is written last: see `templates/watch.js`.
"""

import contextlib
import hashlib
from collections.abc import Iterable, Sequence
from pathlib import Path
from urllib.parse import quote

from markupsafe import Markup

from autograder.classroom.folder import Classroom
from autograder.classroom.results import ClassResults
from autograder.reports.rendering import Watch, render
from autograder.tp.storage import write_text

STAMP = "version.svg"
_WITHDRAWN = "1x1"


def term_path(classroom: Classroom) -> Path:
    return classroom.root / "rapports" / "suivi.html"


def stamp_of(tps: Iterable[ClassResults]) -> str:
    """A digest of what the pages say, as an image's size."""
    facts = [
        (
            (results.tp, sorted(results.dismissed), pupil.name, pupil.state, pupil.mark),
            (pupil.flags, pupil.partners, pupil.exempt, pupil.retake),
            [(r.exercise.nom, r.points, r.state, r.comment, r.answer) for r in pupil.exercises],
        )
        for results in tps
        for pupil in results.pupils
    ]
    digest = hashlib.sha256(ascii(facts).encode()).digest()
    return "x".join(str(2 + int.from_bytes(digest[n : n + 2]) // 2) for n in (0, 2))


def watch_of(results: ClassResults, depth: int) -> Watch:
    """For a page that lies `depth` folders below the class's."""
    return Watch(stamp_of([results]), _address(results.tp, depth))


def write_stamp(folder: Path, stamp: str, problems: Sequence[str] = ()) -> None:
    write_text(folder / STAMP, _image(stamp, problems))


def is_published(results: ClassResults) -> bool:
    """Whether every page of this TP was written from these very results."""
    path = results.classroom.reports(results.tp) / STAMP
    return path.is_file() and path.read_bytes() == _image(stamp_of([results]), ()).encode()


def is_withdrawn(classroom: Classroom) -> bool:
    """Whether some pages await a refresh that has not been tried yet."""
    with contextlib.suppress(OSError):
        return term_path(classroom).with_name(STAMP).read_bytes() == _image(_WITHDRAWN, ()).encode()
    return False


def withdraw(classroom: Classroom, tp: str, problems: Sequence[str] = ()) -> None:
    """Until `publish`, every page with this TP's marks says that it is not up to date."""
    folder, term = classroom.reports(tp), term_path(classroom)
    if not folder.is_dir():
        return
    write_stamp(folder, _WITHDRAWN, problems)
    write_stamp(term.parent, _WITHDRAWN, problems)
    handouts = [*folder.glob(f"*/* - {tp}.html"), *classroom.root.glob(f"feedback/*/{tp}/*.html")]
    for pages, address in (
        ([folder / "rapport.html", folder / "retours-a-imprimer.html"], STAMP),
        ([term], STAMP),
        (handouts, _address(tp, 3)),
    ):
        notice = render("withdrawn", watch=Watch("", address), problems=problems, tp=tp)
        for page in pages:
            # A file that Windows has locked is reported by `publish`.
            with contextlib.suppress(PermissionError):
                write_text(page, notice)
    with contextlib.suppress(PermissionError):
        (folder / "notes.csv").unlink(missing_ok=True)


def _address(tp: str, depth: int) -> str:
    return f"{'../' * depth}rapports/{quote(tp)}/{STAMP}"


def _image(stamp: str, problems: Sequence[str]) -> str:
    """Formgrader's page shows the description."""
    return Markup(
        '<svg xmlns="http://www.w3.org/2000/svg" width="{}" height="{}"><desc>{}</desc></svg>\n'
    ).format(*stamp.split("x"), " ".join(problems))
