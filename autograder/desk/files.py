"""Files that come from the browser or go to it, as bytes."""

import io
import re
import zipfile
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import count
from pathlib import Path

from autograder.classroom.results import ClassResults
from autograder.reports.feedback import feedback_writer, handout_names
from autograder.tp.storage import write_bytes


@dataclass(frozen=True)
class Upload:
    """The name of a file from a dropped folder is its path, from that folder on."""

    name: str
    data: bytes

    @property
    def parts(self) -> list[str]:
        # On Windows, a colon would name a drive.
        parts = re.split(r"[/\\]", self.name.replace(":", "_"))
        return [part for part in parts if part.strip(". ")] or ["sans nom"]


def save_uploads(uploads: Sequence[Upload], scratch: Path) -> list[Path]:
    """The files and folders given. Each keeps its name, which may be a pupil's."""
    given = []
    for upload in uploads:
        # Two groups' zips often share their name.
        places = (scratch / str(rank) for rank in count(1))
        place = next(place for place in places if not place.joinpath(*upload.parts).exists())
        write_bytes(place.joinpath(*upload.parts), upload.data)
        given.append(place / upload.parts[0])
    return list(dict.fromkeys(given))


def feedback_archive(results: ClassResults) -> bytes:
    names, page_of = handout_names(results), feedback_writer(results)
    return _zipped({names[p.name]: page_of(p).encode() for p in results.graded})


def _zipped(files: dict[str, bytes]) -> bytes:
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, data in files.items():
            archive.writestr(name, data)
    return buffer.getvalue()
