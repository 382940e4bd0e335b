"""A TP's documents in one format, by file name. Each format is slow to import."""

from autograder.distribution.destination import CORRECTION
from autograder.tp.assignment import Assignment


def handouts(
    tp: Assignment, kind: str, with_corrections: bool, only_pdf: str = ""
) -> dict[str, bytes]:
    """A test has a file for each version; on paper, one more holds them all."""
    versions = list(tp.versions.values())
    if kind == "zip":
        from autograder.distribution.archive import archives

        return {n: data for one in versions for n, data in archives(one, with_corrections).items()}

    if kind == "py":
        from autograder.distribution.scripts import folders

        return {n: data for one in versions for n, data in folders(one, with_corrections).items()}

    from autograder.distribution.pages import pages

    written = {n: page for one in versions for n, page in pages(one, with_corrections).items()}
    if kind == "html":
        return {f"{stem}.html": page.encode() for stem, page in written.items()}

    from autograder.distribution.pdf import pdf_of

    parts = {f"{stem}.pdf": [page] for stem, page in written.items()}
    for suffix in ("", CORRECTION)[: 1 + with_corrections] if tp.letters else ():
        parts[f"{tp.name}{suffix}.pdf"] = [written[one.stem + suffix] for one in versions]
    # Each takes a second or two to typeset.
    return {name: pdf_of(*held) for name, held in parts.items() if only_pdf in ("", name)}
