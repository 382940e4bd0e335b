"""The cells that we add to a teacher's own: the opening, the examples, the checks, the closing."""

import re
from collections.abc import Collection, Iterator
from dataclasses import dataclass, replace
from typing import Any

from autograder.authoring.compiler.declaring import DATA, Declaration
from autograder.authoring.compiler.outline import Draft, Outline
from autograder.kit.exercices.contraintes import nommer_outil
from autograder.tp.cell import (
    NAME_CELL,
    SPARE_CHECK,
    TEST_SUFFIX,
    TEST_TAG,
    Cell,
    code,
    identifier,
    markdown,
)
from autograder.tp.choices import model_answer_in
from autograder.tp.markers import TEACHER_TAG, solution_region
from autograder.tp.text import listed

# The kit's commands take another name when the notebook uses theirs.
SPARE_NAMES = {
    "verifier": SPARE_CHECK,
    "indice": "coup_de_pouce",
    "bilan": "mon_bilan",
    "pas_a_pas": "voir_pas_a_pas",
}
_NAME = """nom = ""  # par exemple "DUPONT Léa"
binome = ""  # si vous travaillez à deux, le nom de l’autre élève"""
_IMPORT = """try:
    from {module} import {commands}
except ModuleNotFoundError as erreur:
    print(f"Il manque le fichier {{erreur.name}}.py\xa0: placez-le dans le même dossier que ce")
    print("notebook (dans Capytale, parmi les fichiers joints), puis relancez cette cellule.")"""
_OPENING = (
    "Écrivez votre nom entre les guillemets, puis exécutez les cellules dans l’ordre, avec "
    "Maj + Entrée. Après chaque exercice, une cellule vérifie votre réponse."
)
_HALF = (
    " La correction essaie aussi des cas que vous ne voyez pas : une fonction qui en réussit au "
    "moins deux sur trois peut rapporter la moitié des points."
)
_INTACT = " Sauf mention contraire, une fonction ne modifie pas ses arguments."
_ENDLESS = (
    "\n\n**Une cellule ne s’arrête plus ?** C’est sans doute une boucle sans fin. Cliquez sur ■ "
    "(Interrompre le noyau) ; si ce bouton manque ou reste sans effet, redémarrez le noyau. "
    "Corrigez la boucle, puis reprenez l’exécution depuis le début."
)
_CLOSING = "Exécutez la cellule suivante, enregistrez votre notebook (Ctrl + S), puis rendez-le."


@dataclass(frozen=True)
class Entry:
    """An exercise, settled."""

    draft: Draft
    declaration: Declaration
    title: str
    number: int | None
    points: float


def marks(grade_id: str, solution: bool = False, points: float | None = None) -> dict[str, Any]:
    graded = points is not None
    flags = {"grade": graded, "solution": solution, "locked": graded and not solution}
    worth = {"points": points} if graded else {}
    return {"grade_id": identifier(grade_id), "schema_version": 3, "task": False} | flags | worth


class Frame:
    """`module` holds the declarations; `bound` are the names that the notebook uses."""

    def __init__(self, outline: Outline, module: str, bound: Collection[str]) -> None:
        self._module, self._test = module, outline.is_test
        self._command = {n: spare if n in bound else n for n, spare in SPARE_NAMES.items()}
        self._listed = [d.value for d in outline.directives if d.key == "joindre"]

    def opening(self, entries: list[Entry]) -> Iterator[Cell]:
        functions = [e.declaration for e in entries if e.declaration.kind == "Fonction"]
        half = any(d.hidden and "partiel" not in d.options for d in functions)
        intact = any(not {"peut_modifier", "modifie", "importe"} & {*d.options} for d in functions)
        yield markdown(_OPENING + _HALF * half + _INTACT * intact + _ENDLESS)
        yield from self.setup(self._test)

    def setup(self, alone: bool) -> Iterator[Cell]:
        yield self.name_cell(Cell("code", _NAME, marks=marks(NAME_CELL)), alone)
        used = ("bilan", "verifier") if alone else sorted(self._command)
        commands = (n if n == self._command[n] else f"{n} as {self._command[n]}" for n in used)
        yield code(_IMPORT.format(module=self._module, commands=", ".join(commands)))

    def name_cell(self, cell: Cell, alone: bool) -> Cell:
        text = re.sub(r"\nbinome.*", "", cell.text) if alone else cell.text
        return replace(cell, text=text, tags=(*cell.tags, *[TEST_TAG] * self._test))

    def closing(self) -> list[Cell]:
        return [markdown(_CLOSING), code(f"{self._command['bilan']}()")]

    def listed_files(self) -> Iterator[Cell]:
        """The option is read again when the compiled notebook is released."""
        return (Cell("code", f"# joindre\xa0: {names}", (TEACHER_TAG,)) for names in self._listed)

    def question(self, cell: Cell, entry: Entry) -> Iterator[Cell]:
        """A question in prose, then the cell for its answer."""
        name, choices = entry.draft.name, entry.draft.choices
        if choices is None:
            question, answer = model_answer_in(cell.text) or ("", cell.text)
            yield from [replace(cell, text=question)] if question else ()
            yield replace(cell, text=answer, tags=(), marks=marks(name, True, entry.points))
            return
        yield cell
        several = len(choices.right) > 1
        advice = "les lettres de toutes les bonnes réponses" if several else "la lettre choisie"
        starter = f'{name} = "?"  # remplacez le point d’interrogation par {advice}'
        text = solution_region(starter, f'{name} = "{choices.right}"')
        yield Cell("code", text, marks=marks(name, True))

    def examples(self, entry: Entry, prose: str) -> Iterator[Cell]:
        """What the options add to the statement, and the examples that it does not quote."""
        declaration, sentences = entry.declaration, []
        for verb, words in (
            ("Ne pas utiliser", declaration.forbidden),
            ("Utiliser", declaration.required),
        ):
            if words:
                last = "ni" if verb.startswith("Ne") else "et"
                sentences.append(f"{verb} {listed(list(map(nommer_outil, words)), last)}.")
        if declaration.kind == "Programme":
            sentences.append(f"Écrire ce programme dans la fonction `{entry.draft.name}`.")
        if entry.draft.options("ordre libre"):
            sentences.append("L’ordre des éléments du résultat est libre.")
        if entry.draft.options("accepte") and declaration.shown:
            sentences.append("D’autres résultats que ceux des exemples peuvent être justes.")
        quoted = "".join(prose.split())
        parts = [" ".join(sentences)] if sentences else []
        if not all("".join(line.split()) in quoted for line in declaration.shown):
            parts.append("```python\n" + "\n".join(declaration.shown) + "\n```")
        if parts:
            yield markdown("\n\n".join(parts))

    def checks(self, entry: Entry) -> Iterator[Cell]:
        name, declaration = entry.draft.name, entry.declaration
        call = f'{self._command["verifier"]}("{name}"'
        lines, options = [], dict(declaration.hidden_options)
        if declaration.hidden:
            cases = "".join(f"\n        _tp.{case}," for case in declaration.hidden)
            options["cas"] = f"[{cases}\n    ]".replace(f"{DATA}['", f"_tp.{DATA}['")
            lines.append(f"import {self._module} as _tp\n")
        arguments = "".join(f",\n    {key}={value}" for key, value in options.items())
        block = ["### BEGIN HIDDEN TESTS", *lines, f"{call}{arguments},\n)", "### END HIDDEN TESTS"]
        text = "\n".join([f"{call})", *(block if options else ())])
        yield Cell("code", text, marks=marks(name + TEST_SUFFIX, points=entry.points))
        if "indices" in declaration.options and not self._test:
            yield code(f'{self._command["indice"]}("{name}")')
