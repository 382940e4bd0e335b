"""A new class list changes how pupils are spelt and ordered, never who they are."""

from collections import Counter
from collections.abc import Callable, Collection, Hashable, Mapping, Sequence
from itertools import product

from autograder.classroom.register import Register
from autograder.intake.directory import Directory
from autograder.intake.names import is_full_name, name_key, without_rank, words
from autograder.tp.errors import Unconfirmed

# From the surest. MARTIN Thomas and THOMAS Martin differ by the first, whatever their numbers;
# true homonyms only by their numbers.
_LIKENESSES: tuple[Callable[[str], Hashable], ...] = (
    lambda name: words(without_rank(name)),
    words,
    name_key,
    lambda name: name_key(without_rank(name)),
)


def relist(register: Register, roster: Sequence[str]) -> None:
    former = [*register.listed, *register.departed]
    found = recognised(roster, register.students, register.listed, register.departed)
    register.listed = [found.get(name) or register.new_student(name) for name in roster]
    register.students.update(zip(register.listed, roster, strict=True))
    register.departed = [student for student in former if student not in register.listed]


def recognised(
    roster: Sequence[str], students: Mapping[str, str], *likeliest: Collection[str]
) -> dict[str, str]:
    """By name of the new list, the id that it has in `students`; `likeliest` are tried first."""
    found: dict[str, str] = {}
    # A pupil who comes back under the very same name is not a present one, spelt otherwise.
    for likeness, pool in (*product(_LIKENESSES, likeliest), *product(_LIKENESSES, [students])):
        names = {s: students[s] for s in pool if s not in found.values()}
        found |= _paired([name for name in roster if name not in found], names, likeness)
    return found


def check_list(register: Register, roster: Sequence[str], place: str) -> None:
    pupils = register.roster or list(filter(is_full_name, register.known))
    directory = Directory(roster)
    shared = sum(bool(directory.find(without_rank(name)).possible) for name in pupils)
    if (fewest := min(len(pupils), len(roster))) > 1 and 2 * shared < fewest:
        few = {0: "aucun", 1: "qu’un"}.get(shared, f"que {shared}")
        raise Unconfirmed(
            f"La classe « {place} » compte {len(pupils)} élèves, et cette liste n’en contient "
            f"{few}. Est-ce bien la même classe ?"
        )


def _paired(
    roster: Sequence[str], students: dict[str, str], likeness: Callable[[str], Hashable]
) -> dict[str, str]:
    """By new name, the student, where each has only the other."""
    new, old = Counter(map(likeness, roster)), Counter(map(likeness, students.values()))
    ids = {likeness(name): student for student, name in students.items()}
    return {name: ids[key] for name in roster if new[key := likeness(name)] == old[key] == 1}
