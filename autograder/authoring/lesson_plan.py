"""`prof/fiche.toml`: the written part of a teaching sheet."""

import re
import tomllib
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from autograder.kit.exercices.tp import TP
from autograder.tp.errors import UserError
from autograder.tp.selection import select_exercises
from autograder.tp.text import decode

PLAN = Path("prof") / "fiche.toml"
_LISTS = ("objectifs", "prerequis", "rapides", "bloques", "ressources")
_KINDS: dict[Any, str] = {
    str: "un texte entre guillemets",
    int: "un nombre entier",
    bool: "true ou false",
    dict: "une table",
    (list, str): "une liste de textes entre crochets",
    (list, dict): "une suite de tables [[…]]",
}


@dataclass(frozen=True)
class Step:
    title: str
    minutes: int
    exercises: list[str]
    advice: str
    # Cited, but not exercises of the TP: an outdated plan must not hold the statement back.
    unknown: list[str]
    # Left to the fastest: outside the session's time, and outside the recommended marking.
    optional: bool = False


@dataclass(frozen=True)
class ShortSession:
    """`selection` is written as for `--exercices`; `exercises` are the names that it picks."""

    selection: str
    exercises: list[str]
    advice: str


@dataclass(frozen=True)
class LessonPlan:
    aims: list[str]
    prerequisites: list[str]
    for_the_quick: list[str]
    for_the_stuck: list[str]
    resources: list[str]
    steps: list[Step]
    short_session: ShortSession | None

    @property
    def minutes(self) -> int:
        return sum(step.minutes for step in self.steps if not step.optional)

    def recommended(self, tp: TP) -> list[str] | None:
        """The marked exercises that no optional step holds; `None` if that leaves nothing out."""
        marked = [name for name, exercise in tp.exercices.items() if exercise.points]
        spare = {name for step in self.steps if step.optional for name in step.exercises}
        kept = [name for name in marked if name not in spare]
        return kept if 0 < len(kept) < len(marked) else None


def plan_warnings(folder: Path, tp: TP) -> list[str]:
    steps = read_plan(folder, tp).steps if (folder / PLAN).is_file() else []
    return [
        f"Dans « {PLAN.as_posix()} », l’étape « {step.title} » cite « {name} », qui n’est pas un "
        "exercice."
        for step in steps
        for name in step.unknown
    ]


def read_plan(folder: Path, tp: TP) -> LessonPlan:
    try:
        return _plan(_parse(decode((folder / PLAN).read_bytes())), tp)
    except ValueError as problem:
        raise UserError(f"Dans « {Path(folder.name) / PLAN} », {problem}.") from problem


def _parse(text: str) -> dict[str, Any]:
    try:
        return tomllib.loads(text)
    except tomllib.TOMLDecodeError as error:
        line = re.search(r"at line (\d+)", str(error))
        place = f"la ligne {line[1]}" if line else "la fin du fichier"
        raise ValueError(
            f"{place} est mal écrite : vérifiez les guillemets, les virgules et les crochets"
        ) from error


def _plan(table: dict[str, Any], tp: TP) -> LessonPlan:
    kinds = dict.fromkeys(_LISTS, (list, str)) | {"etapes": (list, dict), "seance_courte": dict}
    _check(table, kinds)
    aims, prerequisites, quick, stuck, resources = (table.get(key, []) for key in _LISTS)
    steps = [_step(step, tp) for step in table.get("etapes", [])]
    short = _short_session(table["seance_courte"], tp) if "seance_courte" in table else None
    return LessonPlan(aims, prerequisites, quick, stuck, resources, steps, short)


def _step(table: dict[str, Any], tp: TP) -> Step:
    kinds = {"titre": str, "minutes": int, "exercices": (list, str), "conseil": str}
    _check(table, kinds | {"facultative": bool}, ("titre", "minutes"), where=" d’une étape")
    cited = table.get("exercices", [])
    known = [name for name in cited if name in tp.exercices]
    unknown = [name for name in cited if name not in known]
    optional = table.get("facultative", False)
    step = Step(table["titre"], table["minutes"], known, _advice(table), unknown, optional)
    if step.minutes < 1:
        raise ValueError(f"l’étape « {step.title} » doit durer au moins une minute")
    return step


def _short_session(table: dict[str, Any], tp: TP) -> ShortSession:
    kinds = {"exercices": str, "conseil": str}
    _check(table, kinds, required=("exercices",), where=" de « seance_courte »")
    selection = "".join(table["exercices"].split())
    try:
        names = select_exercises(tp, selection) or [n for n in tp.exercices if tp.numero(n)]
    except UserError as error:
        raise ValueError(f"pour la séance courte, {str(error).rstrip('.')}") from error
    return ShortSession(selection, names, _advice(table))


def _advice(table: dict[str, Any]) -> str:
    return str(table.get("conseil", "")).strip()


def _check(
    table: dict[str, Any], kinds: dict[str, Any], required: tuple[str, ...] = (), where: str = ""
) -> None:
    for key, value in table.items():
        if key not in kinds:
            # In TOML, a line belongs to the last header above it.
            advice = "placez-la en haut du fichier" if key in _LISTS else ""
            advice = advice or f"choisissez parmi {', '.join(kinds)}"
            raise ValueError(f"« {key} » n’est pas une clé{where or ' connue'} : {advice}")
        outer, inner = kinds[key] if isinstance(kinds[key], tuple) else (kinds[key], None)
        if type(value) is not outer or (inner and any(type(v) is not inner for v in value)):
            raise ValueError(f"la clé « {key} »{where} attend {_KINDS[kinds[key]]}")
    for key in required:
        if key not in table:
            raise ValueError(f"il manque la clé « {key} »{where}")
