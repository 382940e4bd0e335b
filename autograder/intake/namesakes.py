"""Two TP may have one name: ours, and a teacher's adapted copy of it. Which do copies come from?"""

from collections.abc import Iterable, Sequence
from pathlib import Path

from autograder.intake.recognition import Fingerprint
from autograder.tp import catalogue
from autograder.tp.assignment import Assignment
from autograder.tp.catalogue import is_shipped
from autograder.tp.cell import TEST_SUFFIX, Cell
from autograder.tp.errors import UserError
from autograder.tp.headings import sections_of

# By exercise, what its heading announces: a number and points.
Scale = dict[str, tuple[str, float | None]]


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
    if tp.letters:
        return
    ours = tp.blank_copy
    for rival in _rivals(tp, places):
        theirs = rival.blank_copy
        closer = [copy for copy in copies if _lead(copy, theirs, ours) > 0]
        if 2 * len(closer) > len(copies):
            raise UserError(
                f"Ces copies viennent du TP « {rival.home} », et non de "
                f"« {tp.home} », qui porte le même nom. Pour choisir l’un "
                "ou l’autre, désignez-le par ce chemin."
            )
    if not is_shipped(tp):
        return
    advice = f"désignez le vôtre par son chemin, ou celui du cours par « {tp.home} »."
    own = Fingerprint.of("", ours).imports
    imports = [Fingerprint.of("", copy).imports for copy in copies]
    foreign = [min(names) for names in imports if names and names.isdisjoint(own)]
    if 2 * len(foreign) > len(copies):
        raise UserError(f"Ces copies viennent d’un TP adapté, « {foreign[0]} » : {advice}")
    if _adapted(copies, _scale(ours)):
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


def _lead(copy: Sequence[Cell], theirs: Sequence[Cell], ours: Sequence[Cell]) -> int:
    """By how many lines and identifiers the copy is closer to `theirs`."""
    mine, their, our = (Fingerprint.of("", cells) for cells in (copy, theirs, ours))
    return (
        len(mine.lines ^ our.lines)
        - len(mine.lines ^ their.lines)
        + 5 * (len(mine.grade_ids & their.grade_ids) - len(mine.grade_ids & our.grade_ids))
    )


def _scale(cells: Sequence[Cell]) -> Scale:
    sections = sections_of(cells)
    scale: Scale = {}
    for section in sections:
        names = [cell.grade_id for cell in cells[section.cell : section.end] if cell.grade_id]
        # With more, the pupil has moved cells or deleted a heading.
        if len({name.removesuffix(TEST_SUFFIX) for name in names}) == 1:
            scale[names[0].removesuffix(TEST_SUFFIX)] = section.written_number, section.points
    return scale


def _adapted(copies: Sequence[Sequence[Cell]], scale: Scale) -> bool:
    """Most copies agree on another scale. One alone must differ in what no accident explains."""
    scales = [
        # An exercise that is there, with no heading that we can read, says nothing.
        {cell.grade_id: scale[cell.grade_id] for cell in copy if cell.grade_id in scale} | found
        for copy in copies
        if 2 * len((found := _scale(copy)).keys() & scale.keys()) > len(scale)
    ]
    usual = max(scales, key=scales.count, default=scale)
    if usual == scale or 2 * scales.count(usual) <= len(copies):
        return False
    numbers = sorted(int(number) for number, _ in usual.values() if number.isdigit())
    announced = sorted(map(repr, usual.values()))
    # Moved cells swap the headings between exercises, and deleted ones leave gaps.
    renumbered = numbers == list(range(1, len(numbers) + 1)) and usual.items() - scale.items()
    swapped = announced == sorted(map(repr, scale.values()))
    one_tp = len(usual) < 1.5 * len(scale)
    return one_tp and (scales.count(usual) > 2 or bool(renumbered and not swapped))
