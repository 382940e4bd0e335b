"""Which exercises were set: `1-6`, `1,3,5-7`, names, or `tous`."""

import re

from autograder.errors import UserError
from autograder.kit.tp import TP


def select_exercises(tp: TP, typed: str) -> list[str] | None:
    """Their names, in the TP's order; `None` for all."""
    if typed.strip().lower() == "tous":
        return None
    marked = [name for name, exercise in tp.exercices.items() if exercise.points]
    chosen: set[str] = set()
    for part in re.split(r"[,;\s]+", re.sub(r"\s*(?:[-–]|\bà\b)\s*", "-", typed.strip(" ,;"))):
        numbers = re.fullmatch(r"([0-9]{1,4})(?:-([0-9]{1,4}))?", part)
        first, last = (int(numbers[1]), int(numbers[2] or numbers[1])) if numbers else (0, 0)
        if part.lower() in marked:
            chosen.add(part.lower())
        elif 1 <= first <= last <= len(marked):
            chosen.update(marked[first - 1 : last])
        else:
            raise UserError(
                f"« {part} » ne désigne aucun exercice : ce TP en compte {len(marked)} ; écrivez "
                "par exemple 1-3,5."
            )
    return [name for name in marked if name in chosen]
