"""A TP's documents in one format, by file name."""

from autograder.distribution.archive import notebook_folder, zipped
from autograder.distribution.destination import CORRECTION, COURSE_SHEET, TEACHING_SHEET, WORKED
from autograder.distribution.pages import page_of
from autograder.distribution.pdf import pdf_of
from autograder.distribution.scripts import script_folder
from autograder.tp.assignment import Assignment


def handouts(tp: Assignment, kind: str, with_corrections: bool) -> dict[str, bytes]:
    endings = ["", *WORKED] if with_corrections else [""]
    if kind in ("html", "pdf"):
        endings += [COURSE_SHEET, TEACHING_SHEET] if with_corrections else [COURSE_SHEET]
    return {name: data for one in endings for name, data in document(tp, kind, one).items()}


def document(tp: Assignment, kind: str, ending: str, fewest: bool = False) -> dict[str, bytes]:
    """A test has a file for each version; on paper, one more holds them all, alone if `fewest`."""
    versions = {one.stem + ending: one for one in tp.versions.values()}
    if kind == "zip":
        return {f"{n}.zip": zipped(notebook_folder(one, ending)) for n, one in versions.items()}
    if kind == "py":
        folders = {stem: script_folder(one, ending) for stem, one in versions.items()}
        return {f"{top}/{name}": data for top in folders for name, data in folders[top].items()}
    pages = {stem: page for stem, one in versions.items() if (page := page_of(one, ending))}
    if kind == "html":
        return {f"{stem}.html": page.encode() for stem, page in pages.items()}
    whole = {}
    if tp.letters and ending in ("", CORRECTION):
        whole[f"{tp.name}{ending}.pdf"] = pdf_of(*pages.values())
    if whole and fewest:
        return whole
    return {f"{stem}.pdf": pdf_of(page) for stem, page in pages.items()} | whole
