"""In a test: answers to a version that is not the pupil's, and a version handed in twice."""

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping

from autograder.reports.copying.copies import Answer, Copy
from autograder.reports.copying.fact import Exhibit, Fact, where
from autograder.tp.cell import Cell
from autograder.tp.markers import solution_of

# One slip, such as `<` for `>`, often makes an answer right for some version; three do not meet.
_ENOUGH = 3
# In tokens: an answer that the pupil had to compose.
_COMPOSED = 20
_DOCSTRING = re.compile(r'"""(.{20,}?)"""')
_PARAMETER = re.compile(r"(\w+): (?:dict|list)")

Cells = Mapping[str | None, Cell]


def to_another_version(copies: list[Copy]) -> Iterator[Fact]:
    sat = [copy for copy in copies if copy.pupils[0].letter]
    test = sat[0].assignment.versions if sat else {}
    versions = {k: {c.grade_id: c for c in one.cells} for k, one in test.items()}
    for copy in sat:
        own = copy.pupils[0].letter
        given = "\n".join(cell.released_text for cell in copy.assignment.statement)
        found = {k: _borrowed(copy, given, k, cells) for k, cells in versions.items() if k != own}
        letter = max(found, key=lambda one: sum(map(len, found[one].values())), default="")
        if found.get(letter):
            exhibits = tuple(
                _exhibit(copy, copy.answers[name], " ".join(signs), letter, versions[letter][name])
                for name, signs in found[letter].items()
            )
            sentence = (
                f"Copie de la version {own} : réponse à la version {letter} {where(exhibits)}."
            )
            yield Fact("version", (copy,), sentence, exhibits)


def _borrowed(copy: Copy, given: str, letter: str, cells: Cells) -> dict[str, list[str]]:
    """By exercise, what was observed; nothing unless chance is no explanation for the whole."""
    signs: dict[str, list[str]] = defaultdict(list)
    passing = [n for n in copy.answers if (n, letter) in copy.pupils[0].elsewhere]
    telling = sum(copy.answers[name].given.size > 0 for name in passing) >= _ENOUGH
    for name, answer in copy.answers.items():
        stub = cells[name].released_text
        if name in passing:
            signs[name].append(f"Ce code est faux ici, et juste pour la version {letter}.")
        if any(
            one in answer.result.answer and one not in given for one in _DOCSTRING.findall(stub)
        ):
            signs[name].append(f"Sa documentation est celle que fournit la version {letter}.")
            telling = True
        for word in _PARAMETER.findall(stub):
            if word in answer.given.names and word not in given:
                signs[name].append(
                    f"Le nom `{word}` figure dans cette version-là, pas dans la sienne."
                )
                telling = telling or name in passing
    return signs if telling else {}


def _exhibit(copy: Copy, answer: Answer, remark: str, letter: str, cell: Cell) -> Exhibit:
    sides = (
        (copy.label, answer.result.answer),
        (f"Le corrigé de la version {letter}", solution_of(cell.text)),
        (f"Le corrigé de sa version, {copy.pupils[0].letter}", answer.correction),
    )
    return Exhibit(answer.result, remark, sides)


def same_version_and_answers(copies: list[Copy]) -> Iterator[Fact]:
    """A neighbour's whole notebook under another name, which no difference of rules can stop."""
    alike: dict[object, list[Copy]] = defaultdict(list)
    for copy in copies:
        composed = sum(answer.given.size >= _COMPOSED for answer in copy.answers.values())
        if (letter := copy.pupils[0].letter) and composed >= _ENOUGH:
            alike[letter, *((n, a.given.code) for n, a in copy.answers.items())].append(copy)
    for first, *others in alike.values():
        if others := [other for other in others if not other.signed_with(first)]:
            group = (first, *others)
            exhibits = tuple(
                Exhibit(a.result, "", tuple((c.label, c.answers[n].result.answer) for c in group))
                for n, a in first.answers.items()
            )
            sentence = f"Même version, {first.pupils[0].letter}, et même code à tous les exercices."
            yield Fact("sujet", group, sentence, exhibits)
