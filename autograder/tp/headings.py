"""« ## Exercice 2 : le maximum (3 points) »: where exercises start, their titles and points."""

import itertools
import re
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace

from autograder.tp.cell import Cell
from autograder.tp.text import counted

_MARKUP = r"(?:<[^<>]*>|[\s*_])*"
_HEADING = re.compile(r" {0,3}(#{1,6})(?!#)|\s*(?:<[^<>]*>\s*)*?<h([1-6])\b", re.I)
_BOLD = re.compile(r"\s*(?:>\s*)?(?:<[^<>]*>\s*)*?(?:\*\*|__|<b>|<strong>|<u>)", re.I)
_LABEL = re.compile(
    rf"(?P<before>(?><[^<>]*>|[\W_])*?(?:(?:\d+|[IVX]+)[.)\d]*\s+)?{_MARKUP})"
    r"(?P<word>exercice|exercise|exo|question|d[ée]fi)(?![^\W\d_])"
    r"(?P<number>\s*(?:n\s?[°ºo]\s*)?(?:\d+(?:\.(?:\d+|[a-z]\b(?![’'])))*|(?-i:[IVX]+)\b(?![’'])))?",
    re.I,
)
_NUMBER, _UNIT = r"(\d+(?:[.,]\d+)?)", r"\s*(?:points?|pts?)\b\.?"
_BRACKETED = rf"\s*[(\[]\s*(?:sur\s+|/\s*)?{_NUMBER}{_UNIT}(?:\s*[)\]])?"
# Neither « 3 points alignés » nor « la distance entre 2 points » is a mark.
_POINTS = re.compile(
    rf"{_BRACKETED}|(?:\s*(?:[-–—,/:]|\bsur)|(?<=[^\w\s.]))\s*{_NUMBER}{_UNIT}(?!\s*\w)[)\]]?"
    rf"|\s+{_NUMBER}\s*pts?\b|\s*\((?:sur\s|/)\s*{_NUMBER}\s*\)|\s/{_NUMBER}(?![\w/])",
    re.I,
)
_PART = re.compile(r"\s*(?:#|\*\*|__|<[bh]|\w{1,2}[.)]\s)", re.I)
_CLOSING = re.compile(r"(?:</[^<>]*>|[\s*_#:])*$")
_REFERENCE = re.compile(
    r"\b([Ee]xercices?\s)((?>\d+(?:(?:,\s|\set\s|\sà\s|\sou\s)\d+)*))"
    r"(?!\d|[.,]\d|\.[A-Za-z]\b)(?!\sdu\sTP)"
)
BOLD_LEVEL = 7


@dataclass(frozen=True)
class Section:
    """The heading is line `line` of cell `cell`; the exercise runs up to cell `end`."""

    cell: int
    line: int
    end: int
    heading: str
    title: str
    points: float | None
    written_number: str
    challenge: bool

    def __contains__(self, cell: int) -> bool:
        return self.cell <= cell < self.end

    @property
    def label(self) -> str:
        return re.sub(r"<[^<>]*>|[#*]", "", self.heading).strip()[:60]


def prose_lines(text: str) -> Iterator[tuple[int, str]]:
    """The lines outside fenced code, with their rank."""
    fenced = False
    for rank, line in enumerate(text.split("\n")):
        fence = line.lstrip().startswith(("```", "~~~")) and line.count("```") < 2
        fenced ^= fence
        if not fenced and not fence:
            yield rank, line


def heading_level(line: str) -> int | None:
    found = _HEADING.match(line)
    return None if found is None else len(found[1]) if found[1] else int(found[2])


def one_heading_a_cell(cells: Sequence[Cell]) -> Iterator[tuple[int, Cell]]:
    """The cells and their ranks, cut so that each holds at most one exercise's heading."""
    for index, cell in enumerate(cells):
        lines, prose = cell.text.split("\n"), cell.kind == "markdown" and not cell.graded
        cuts = [
            rank for rank, line in prose_lines(cell.text) if prose and _starts_an_exercise(line)
        ]
        for start, stop in itertools.pairwise([0, *cuts[1:], len(lines)]):
            yield index, replace(cell, text="\n".join(lines[start:stop]))


def _starts_an_exercise(line: str) -> bool:
    return bool((heading_level(line) or _BOLD.match(line)) and _LABEL.match(line))


def sections_of(cells: Sequence[Cell]) -> list[Section]:
    sections: list[Section] = []
    level, within_exercise = 0, False
    for index, cell in enumerate(cells):
        if cell.kind != "markdown" or cell.private or cell.graded:
            continue
        for rank, line in prose_lines(cell.text):
            depth = heading_level(line)
            label = _LABEL.match(line) if _starts_an_exercise(line) else None
            question = label is not None and label["word"].lower() == "question"
            # « Question 2 » under « Exercice 1 » is a part of it.
            if question and within_exercise and (depth or BOLD_LEVEL) > level:
                continue
            # The title of a box, « Remarque » or « Aide », does not end the exercise around it.
            closes = depth and depth <= level and not re.match(r"\s*<div[^<>]*alert", line)
            if (label or closes) and sections and level:
                sections[-1] = replace(sections[-1], end=max(index, sections[-1].cell + 1))
                level, within_exercise = 0, False
            if label:
                sections.append(_section(index, rank, len(cells), line, label))
                level, within_exercise = depth or BOLD_LEVEL, not question
    return sections


def _section(cell: int, line: int, end: int, heading: str, label: re.Match[str]) -> Section:
    rest = _title_part(heading, label)
    points = _POINTS.search(rest)
    title = re.sub(r"<[^<>]*>|\*|\(facultatif\)", "", _POINTS.sub("", rest)).strip(" \xa0:.-–—_#)")
    title += ")" * (title.count("(") - title.count(")"))
    challenge = label["word"].lower() in ("défi", "defi") and not points
    value = _value(points) if points else 0 if challenge else None
    number = re.sub(r"^\D*(?=\d)", "", label["number"] or "").strip()
    return Section(cell, line, end, heading, title, value, number, challenge)


def _value(points: re.Match[str]) -> float:
    return float(points[points.lastindex or 0].replace(",", "."))


def points_of_part(line: str) -> float | None:
    """Of « **2.** Écrire `maxi`. (4 points) », or of a paragraph that opens with its points."""
    found = re.search(_BRACKETED, line, re.I)
    announces = found and (_PART.match(line) or not line[: found.start()].strip(" *_"))
    return _value(found) if found and announces else None


def _title_part(heading: str, label: re.Match[str]) -> str:
    """What follows the number: of a paragraph, only its words in bold and the points."""
    rest = heading[label.end() :]
    if heading_level(heading):
        return rest
    closing = re.search(r"\*\*|__|</(?:b|strong|u)>", rest)
    points = closing and _POINTS.match(rest, closing.end())
    return rest[: points.end() if points else closing.start() if closing else None]


def rewritten(section: Section, number: int | None, points: float | None) -> str:
    """The heading, with the number and the points that the exercise really has."""
    label = _LABEL.match(section.heading)
    assert label is not None
    if number is None:
        return section.heading
    rest = _title_part(section.heading, label)
    after = section.heading[label.end() + len(rest) :]
    if points and section.points != points:
        bare = _POINTS.sub("", rest)
        end = next(_CLOSING.finditer(bare)).start()
        rest = f"{bare[:end]} ({counted(points, 'point')}){bare[end:]}"
    return f"{label['before']}{label['word']} {number}{rest}{after}"


def new_numbers(sections: Sequence[Section], numbers: Mapping[Section, int]) -> dict[str, str]:
    """From the numbers that the teacher wrote, where each names one exercise, to the right ones."""
    written = Counter(section.written_number for section in sections)
    return {s.written_number: str(n) for s, n in numbers.items() if written[s.written_number] == 1}


def with_references(text: str, numbers: Mapping[str, str]) -> str:
    """« Voir l’exercice 3 » follows exercise 3."""

    def follow(reference: re.Match[str]) -> str:
        return reference[1] + re.sub(r"\d+", lambda n: numbers.get(n[0], n[0]), reference[2])

    return _REFERENCE.sub(follow, text)


def citing_the_original(text: str, kept: Mapping[str, str]) -> str:
    """As `with_references`, but an exercise that is gone keeps its number and says whose it is."""

    def follow(reference: re.Match[str]) -> str:
        gone = set(re.findall(r"\d+", reference[2])) - kept.keys()
        return f"{reference[0]} du TP d’origine" if gone else with_references(reference[0], kept)

    return _REFERENCE.sub(follow, text)


def referenced_numbers(text: str) -> set[str]:
    return {
        number for found in _REFERENCE.finditer(text) for number in re.findall(r"\d+", found[2])
    }
