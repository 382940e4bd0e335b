"""Runs the teacher's own code: a TP's declarations, then each test cell, once for all copies."""

import contextlib
import sys
import threading
import traceback
import types
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from autograder.kit.exercices.exercice import Redaction
from autograder.kit.exercices.tp import TP
from autograder.tp.bundle import installed_kit
from autograder.tp.cell import SPARE_CHECK, TEST_SUFFIX, Cell, name_in
from autograder.tp.errors import UserError
from autograder.tp.text import counted

# Loading edits `sys.modules`, and servers load from several threads.
_LOADING = threading.RLock()


def load(name: str, path: Path, cells: tuple[Cell, ...]) -> tuple[TP, dict[str, Any]]:
    """The exercises, and by name what their hidden blocks prepared."""
    module = types.ModuleType(path.stem)
    module.__file__ = str(path)
    with _LOADING, _importable("dicos_kit", installed_kit()), _importable(path.stem, module):
        _run(path.read_bytes(), path.name, vars(module))
        tp = getattr(module, "tp", None)
        if not isinstance(tp, TP):
            raise UserError(f"« {path.name} » doit définir la variable tp = TP(…).")
        _check_cells(name, cells, tp)
        hidden: dict[str, Any] = {}

        def collect(exercise: str, **options: Any) -> None:
            hidden[exercise] = tp.exercices[exercise].preparer(**options) if options else None

        namespace: dict[str, Any] = dict.fromkeys(("verifier", SPARE_CHECK), collect)
        for cell in cells:
            if cell.role == "test":
                _run(cell.text, f"cellule {cell.grade_id}", namespace)
                if cell.exercise not in hidden:
                    call = f'verifier("{cell.exercise}")'
                    raise UserError(f"La cellule « {cell.grade_id} » doit appeler {call}.")
    return tp, hidden


@contextlib.contextmanager
def _importable(name: str, module: types.ModuleType) -> Iterator[None]:
    previous = sys.modules.get(name)
    sys.modules[name] = module
    try:
        yield
    finally:
        del sys.modules[name]
        if previous is not None:
            sys.modules[name] = previous


def _run(code: str | bytes, where: str, namespace: dict[str, Any]) -> None:
    try:
        exec(compile(code, where, "exec"), namespace)
    except Exception as error:
        frames = [f for f in traceback.extract_tb(error.__traceback__) if f.filename == where]
        line = frames[-1].lineno if frames else getattr(error, "lineno", 1)
        raise UserError(
            f"Le TP contient une erreur ({where}, ligne {line}) : {type(error).__name__}: {error}"
        ) from error


def _check_cells(name: str, cells: tuple[Cell, ...], tp: TP) -> None:
    def refuse(problem: str) -> UserError:
        return UserError(f"Dans le TP « {name} », {problem}.")

    identifiers = [cell.grade_id for cell in cells if cell.grade_id]
    for cell in cells:
        if cell.grade_id and identifiers.count(cell.grade_id) > 1:
            raise refuse(f"deux cellules portent l’identifiant « {cell.grade_id} »")
        if cell.role == "teacher" and cell.grade_id:
            raise refuse(f"la cellule « {cell.grade_id} » est à la fois notée et étiquetée prof")
        if cell.exercise is not None and cell.exercise not in tp.exercices:
            raise refuse(f"la cellule « {cell.grade_id} » ne correspond à aucun exercice déclaré")
        if cell.role != "teacher" and any(
            marker in cell.released_text
            for marker in ("BEGIN SOLUTION", "END SOLUTION", "HIDDEN TESTS")
        ):
            start = cell.text.strip().partition("\n")[0]
            raise refuse(f"un repère ### BEGIN ou ### END est mal placé (cellule « {start} »)")
    by_role = {(cell.role, name_in(cell.grade_id or "")): cell for cell in cells}
    by_role |= {(cell.role, name): cell for cell in cells for name in cell.answers}
    for exercise in tp.exercices.values():
        wanted: list[tuple[Any, str]] = [("written", exercise.nom)]
        if not isinstance(exercise, Redaction):
            wanted = [("answer", exercise.nom), ("test", exercise.nom + TEST_SUFFIX)]
        for key in wanted:
            if key not in by_role:
                raise refuse(f"il manque la cellule d’identifiant « {key[1]} »")
        points = by_role[wanted[-1]].points
        if points != exercise.points:
            raise refuse(
                f"l’exercice « {exercise.nom} » vaut {counted(exercise.points, 'point')}, mais "
                f"sa cellule en annonce {points:g}"
            )
