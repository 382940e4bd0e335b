"""A TP's documents in one format, by file name. Each format is slow to import."""

from pathlib import Path

from autograder.distribution.destination import CORRECTION
from autograder.tp.versions import is_test, stem_of, versions_of


def handouts(
    folder: Path, kind: str, with_corrections: bool, only_pdf: str = ""
) -> dict[str, bytes]:
    """A test has a file for each version; on paper, one more holds them all."""
    versions = list(versions_of(folder).values())
    if kind == "zip":
        from autograder.distribution.archive import archives

        return {n: data for one in versions for n, data in archives(one, with_corrections).items()}

    from autograder.distribution.pages import pages

    written = {n: page for one in versions for n, page in pages(one, with_corrections).items()}
    if kind == "html":
        return {f"{stem}.html": page.encode() for stem, page in written.items()}

    from autograder.distribution.pdf import pdf_of

    parts = {f"{stem}.pdf": [page] for stem, page in written.items()}
    for suffix in ("", CORRECTION)[: 1 + with_corrections] if is_test(folder) else ():
        parts[f"{folder.name}{suffix}.pdf"] = [written[stem_of(one) + suffix] for one in versions]
    # Each takes a second or two to typeset.
    return {name: pdf_of(*held) for name, held in parts.items() if only_pdf in ("", name)}
