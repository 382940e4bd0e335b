"""Capytale's archive, as `utils/archiveBuilder/builder.ts` of capytale/frontend writes it."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

from autograder.intake.directory import Directory
from autograder.intake.files import File
from autograder.intake.names import ascii_only, display_name, surname_first, tidy, words
from autograder.tp.text import decode

_Slug = tuple[str, str]

# Either half is empty for a name in another alphabet.
_FILE = re.compile(r"([a-z\d'’.-]*)_([a-z\d'’.-]*)(?:( ?)\((\d{1,3})\))?\.ipynb")
_SURELY_A_NAME = re.compile(r"[a-z'’-]+")
_LINE = re.compile(r"(\d+)/\d+ ([^(:]*)(.*)")
_EXPORT = re.compile(r"export\b.*\.zip", re.IGNORECASE)
_LOST = (
    "Capytale n’a pas réussi à mettre cette copie dans l’archive (« {} », dans rapport.txt) : "
    "téléchargez-la de nouveau."
)


@dataclass(frozen=True)
class _Line:
    """One pupil in `rapport.txt`. The name, `Prénom Nom`, is empty if Capytale failed early."""

    text: str
    number: str
    name: str

    @property
    def splits(self) -> list[tuple[str, str]]:
        """Each way to read the name as a surname and a first name, the likeliest first."""
        parts = self.name.split()[:20]
        ways = [(" ".join(parts[cut:]), " ".join(parts[:cut])) for cut in range(1, len(parts))]
        return sorted(ways, key=lambda way: " ".join(way) != surname_first(self.name))

    @cached_property
    def slugs(self) -> dict[_Slug, str]:
        """What the pupil's file may be called, with the name that follows from it."""
        return {
            _slug(*map(spelt, way)): display_name(*way)
            for way in reversed(self.splits)
            for spelt in (str, ascii_only)
        }


def owners(
    folder: str, files: Sequence[File], directory: Directory
) -> list[tuple[str, list[File]]]:
    """For one folder: each account's name and files."""
    lines, by_slug = [line for line in _report(files) if line.name], _by_slug(files)
    if not lines:
        return [one for held in by_slug.values() for one in _unreported(folder, held, directory)]
    found: dict[_Line, tuple[str, list[File]]] = {}
    for slug, namesakes in by_slug.items():
        # The report says how many pupils bear this name; further files are downloads.
        bearers = [found.setdefault(n, (n.slugs[slug], [])) for n in lines if slug in n.slugs]
        for position, (file, _) in enumerate(namesakes if bearers else []):
            bearers[min(position, len(bearers) - 1)][1].append(file)
    for line in lines:
        found.setdefault(line, (display_name(*line.splits[0]) if line.splits else line.name, []))
    return list(found.values())


def with_lost_copies(files: Sequence[File]) -> list[File]:
    """These files, and an unreadable one for each copy that Capytale failed to archive.

    Its pupil is then neither absent nor marked, until the real copy comes.
    """
    folders: dict[tuple[str, ...], list[File]] = defaultdict(list)
    for file in files:
        folders[file.parts[:-1]].append(file)
    lost = [
        File((*folder, name), line.text.encode, _LOST.format(line.text))
        for folder, held in folders.items()
        for name, line in _lost(held)
    ]
    return sorted([*files, *lost], key=lambda file: file.parts)


def _lost(files: Sequence[File]) -> Iterator[tuple[str, _Line]]:
    lines = _report(files)
    ranks = {slug: {_rank(found) for _, found in held} for slug, held in _by_slug(files).items()}
    for line in (line for line in lines if line.text.endswith("(erreur)")):
        if not line.splits:
            yield f"copie n° {line.number}", line
            continue
        likeliest = _slug(*map(ascii_only, line.splits[0]))
        slug = next((slug for slug in line.slugs if slug in ranks), likeliest)
        taken = ranks.setdefault(slug, set())
        if len(taken) < (bearers := sum(slug in other.slugs for other in lines)):
            rank = min(set(range(bearers)) - taken)
            taken.add(rank)
            yield "_".join(slug) + (f"({rank})" if rank else "") + ".ipynb", line


def _unreported(
    folder: str, namesakes: Sequence[tuple[File, re.Match[str]]], directory: Directory
) -> list[tuple[str, list[File]]]:
    """With no report, `a_b(1)` is a homonym or a second download; `a_b (1)` is a download."""
    halves = namesakes[0][1].group(1, 2)
    if not all(map(_SURELY_A_NAME.fullmatch, halves)):
        return []
    name = display_name(*halves)
    if _EXPORT.fullmatch(folder) or (
        len({file.data for file, _ in namesakes}) > 1
        and not any(found[3] for _, found in namesakes)
        and not directory.find(name).pupils
    ):
        return [(name, [file]) for file, _ in namesakes]
    return []


def _by_slug(files: Sequence[File]) -> dict[_Slug, list[tuple[File, re.Match[str]]]]:
    slugs = defaultdict(list)
    for file in files:
        if found := _FILE.fullmatch(file.parts[-1]):
            slugs[_slug(found[1], found[2])].append((file, found))
    return {slug: sorted(held, key=lambda pair: _rank(pair[1])) for slug, held in slugs.items()}


def _rank(found: re.Match[str]) -> int:
    return int(found[4] or 0)


def _report(files: Sequence[File]) -> list[_Line]:
    report = next((file.data for file in files if file.parts[-1].lower() == "rapport.txt"), None)
    texts = map(tidy, decode(report).splitlines()) if report else ()
    return [
        _Line(found[0], found[1], found[2].strip() if ":" in found[3] and words(found[2]) else "")
        for found in filter(None, map(_LINE.fullmatch, texts))
    ]


def _slug(surname: str, first_name: str) -> _Slug:
    return "".join(words(surname)), "".join(words(first_name))
