"""Which exercises were set: `1-6`, `1,3,5-7`, names, or `tous`."""

import re

from autograder.kit.exercices.tp import TP
from autograder.tp.errors import UserError


def select_exercises(tp: TP, typed: str) -> list[str] | None:
    """Their names, in the TP's order; `None` for all."""
    if typed.strip().lower() == "tous":
        return None
    marked = [name for name, exercise in tp.exercices.items() if exercise.points]
    numbers_of = {name: tp.numero(name) or 0 for name in marked}
    highest = max(numbers_of.values(), default=0)
    chosen: set[str] = set()
    for part in re.split(r"[,;\s]+", re.sub(r"\s*(?:[-–]|\bà\b)\s*", "-", typed.strip(" ,;"))):
        numbers = re.fullmatch(r"([0-9]{1,4})(?:-([0-9]{1,4}))?", part)
        first, last = (int(numbers[1]), int(numbers[2] or numbers[1])) if numbers else (0, 0)
        found = [name for name in marked if first <= numbers_of[name] <= last <= highest]
        if named := [name for name in marked if name.lower() == part.lower()]:
            chosen.update(named)
        elif first and found:
            chosen.update(found)
        else:
            raise UserError(
                f"« {part} » ne désigne aucun exercice : ce TP en compte {highest} ; écrivez "
                "par exemple 1-3,5."
            )
    return [name for name in marked if name in chosen]


def written_selection(tp: TP, names: list[str]) -> str:
    """What `select_exercises` reads as these marked exercises: `1-3,5`."""
    numbers = {tp.numero(name) or 0 for name in names}
    firsts = sorted(number for number in numbers if number - 1 not in numbers)
    lasts = sorted(number for number in numbers if number + 1 not in numbers)
    return ",".join(f"{a}-{b}" if a < b else str(a) for a, b in zip(firsts, lasts, strict=True))
