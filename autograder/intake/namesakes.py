"""Two TP may have one name: ours, and a teacher's adapted copy of it. Which do copies come from?"""

from collections import Counter
from collections.abc import Iterable, Sequence
from pathlib import Path

from autograder.intake.recognition import Fingerprint
from autograder.tp import catalogue
from autograder.tp.assignment import Assignment
from autograder.tp.catalogue import is_shipped
from autograder.tp.cell import Cell
from autograder.tp.errors import UserError
from autograder.tp.headings import sections_of


def which_tp(tp: Assignment, held: Assignment | None = None, shown: Path | None = None) -> str:
    """A class may keep to its own edition, `held`, whose files are `shown` in its folder."""
    if held and (tp.home == shown or tp.cells != held.cells):
        return f"TP utilisé : {shown} (celui que garde la classe)."
    whose = "celui du cours" if is_shipped(tp) else "le vôtre"
    return f"TP utilisé : {tp.home} ({whose})."


def check_namesakes(
    tp: Assignment, copies: Sequence[Sequence[Cell]], places: Iterable[Path]
) -> None:
    """Refuses copies of another TP of this name. `places` are near where it may be kept."""
    # A test knows its own copies by their examples.
    if tp.letters or not copies:
        return
    ours, given = Fingerprint.of("", tp.blank_copy), [Fingerprint.of("", one) for one in copies]
    for rival in _rivals(tp, places):
        theirs = Fingerprint.of("", rival.blank_copy)
        if 2 * sum(_distance(one, theirs) < _distance(one, ours) for one in given) > len(copies):
            raise UserError(
                f"Ces copies viennent du TP « {rival.home} », et non de "
                f"« {tp.home} », qui porte le même nom. Pour choisir l’un "
                "ou l’autre, désignez-le par ce chemin."
            )
    if not is_shipped(tp):
        return
    advice = f"désignez le vôtre par son chemin, ou celui du cours par « {tp.home} »."
    foreign = [min(one.imports) for one in given if one.imports and not one.imports & ours.imports]
    if 2 * len(foreign) > len(copies):
        raise UserError(f"Ces copies viennent d’un TP adapté, « {foreign[0]} » : {advice}")
    # No accident changes what a heading announces, nor takes the same exercises from a whole class.
    scale = _scale(tp.blank_copy)
    rescaled = sum(any(scale.get(t, s) != s for t, s in _scale(one).items()) for one in copies)
    [(usual, count)] = Counter(one.grade_ids for one in given).most_common(1)
    recut = count > 2 and 0 < 2 * len(usual ^ ours.grade_ids) < len(ours.grade_ids)
    if 2 * max(rescaled, count if recut else 0) > len(copies):
        raise UserError(
            f"Ces copies viennent d’un « {tp.name} » dont les exercices ou le barème ne sont "
            f"pas ceux du cours : {advice}"
        )


def _rivals(tp: Assignment, places: Iterable[Path]) -> list[Assignment]:
    roots = [
        p for place in (Path.cwd(), *places) for p in (place.resolve(), *place.resolve().parents)
    ]
    homes = dict.fromkeys(root / "corrections" / tp.name for root in [*roots, catalogue.COURSE])
    found = (Assignment.written_in(home) for home in homes if home.is_dir())
    return [one for one in found if one.notebook.is_file() and not one.home.samefile(tp.home)]


def _distance(copy: Fingerprint, tp: Fingerprint) -> int:
    return len(copy.lines ^ tp.lines) - 5 * len(copy.grade_ids & tp.grade_ids)


def _scale(cells: Sequence[Cell]) -> dict[str, object]:
    return {one.title: (one.written_number, one.points) for one in sections_of(cells)}
