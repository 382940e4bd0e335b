"""Files that come from the browser or go to it, as bytes."""

import io
import zipfile
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from itertools import count
from pathlib import Path

from autograder.grading.results import ClassResults
from autograder.reports.feedback import feedback_page, handout_names
from autograder.storage import write_bytes


@dataclass(frozen=True)
class Upload:
    name: str
    data: bytes


def save_uploads(uploads: Sequence[Upload], scratch: Path) -> list[Path]:
    """Each keeps its name, which may be a pupil's; two groups' zips often share theirs."""
    paths = []
    for upload in uploads:
        places = (scratch / f"dépôt {rank}" / Path(upload.name).name for rank in count(1))
        paths.append(next(place for place in places if not place.exists()))
        write_bytes(paths[-1], upload.data)
    return paths


def originals_of(results: ClassResults, labels: Collection[str]) -> Upload | None:
    """These copies under the labels that they came with, if the class grades them all."""
    held = {pupil.file: pupil.original for pupil in results.pupils if pupil.original}
    if not held.keys() >= set(labels):
        return None
    return Upload("copies.zip", _zipped({label: held[label].read_bytes() for label in labels}))


def feedback_archive(results: ClassResults) -> bytes:
    names = handout_names(results)
    return _zipped({names[p.name]: feedback_page(results, p).encode() for p in results.graded})


def _zipped(files: dict[str, bytes]) -> bytes:
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, data in files.items():
            archive.writestr(name, data)
    return buffer.getvalue()
