"""From what a teacher downloaded to one copy for each pupil."""

from collections.abc import Mapping, Sequence
from pathlib import Path

from autograder.errors import UserError
from autograder.intake.copies import Copy, Ignored, Intake
from autograder.intake.files import Refused, files_in
from autograder.intake.names import name_key
from autograder.intake.notebook import Unreadable, read_cells
from autograder.intake.recognition import Fingerprint, recognise

__all__ = ["Copy", "Ignored", "Intake", "collect", "resolve_name"]


def resolve_name(typed: str, roster: Sequence[str]) -> str:
    found = [name for name in roster or [typed] if name_key(name) == name_key(typed)]
    if not found:
        raise UserError(f"« {typed} » ne figure pas dans la liste de la classe.")
    return found[0]


def collect(
    paths: Sequence[Path],
    tp: Fingerprint,
    others: Sequence[Fingerprint],
    roster: Sequence[str],
    known: Sequence[str],
    settled: Mapping[str, str],
    exclude: Path | None,
) -> Intake:
    people = {name_key(name): name for name in (*known, *roster)}
    copies, ignored = [], []
    for path in paths:
        try:
            files = files_in(path, exclude)
        except Refused as refusal:
            raise UserError(str(refusal)) from None
        for file in files:
            label = "/".join(file.parts)
            if not label.endswith(".ipynb"):
                ignored.append(Ignored(label, "Ce n’est pas un notebook.", False))
                continue
            stem = label.removesuffix(".ipynb")
            pupil = settled.get(label) or people.get(name_key(stem), stem)
            try:
                cells = read_cells(file.data)
            except Unreadable as reason:
                copies.append(Copy(pupil, label, file.data, None, str(reason)))
                continue
            if recognise(cells, tp, others).tp == tp.name:
                copies.append(Copy(pupil, label, file.data, cells))
            else:
                ignored.append(Ignored(label, "Ce notebook n’est pas une copie de ce TP.", True))
    return Intake(tuple(copies), tuple(ignored), ())
