"""A simulated class: invented names, and copies drawn from a TP's corpus of typical answers."""

import json
import random
import zipfile
from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path

from anyascii import anyascii

from autograder.authoring.typical_answers import RIGHT, TypicalAnswer, typical_answers
from autograder.tp.assignment import Assignment
from autograder.tp.cell import NAME_CELL, Cell, name_in
from autograder.tp.markers import solution_of
from autograder.tp.notebook import as_notebook

_NAMES = """ALLARD Inès, BENALI Yanis, BERTIN Chloé, CAMARA Aïssatou, CARON Théo, DA SILVA Enzo,
DE LA TOUR Léa, DIALLO Moussa, DUMAS Éloïse, FAURE Noé, GARNIER Jean-Baptiste, GUÉRIN Maëlle,
HAMON Lucas, HUET Zoé, JOLY Raphaël, KLEIN Anaïs, LE GOFF Erwan, LEFÈVRE Jade, MARCHAND Hugo,
MEUNIER Lou-Anne, N’DIAYE Fatou, NGUYEN Minh, OLIVIER Sacha, PERRIN Manon, RENAUD Côme,
ROUSSEL Adèle, SCHMITT Gaël, TESSIER Romane, VIDAL Malo, YILMAZ Defne, ZIANI Sofia"""
_WRITTEN = (
    "Je pense que c’est plus rapide, parce qu’on ne relit pas tout à chaque fois.",
    "J’ai essayé sur l’exemple et ça marche, mais je ne sais pas bien l’expliquer.",
    "Parce que le dictionnaire donne directement la valeur quand on a la clé.",
)


def write_simulated_class(tp: Assignment, destination: Path) -> tuple[Path, Path]:
    """Writes an export like Capytale's and a class list like Pronote's; returns their paths."""
    names = [name.strip() for name in _NAMES.split(",")]
    cells = list(tp.statement)
    corpus = typical_answers(tp.folder)
    destination.mkdir(parents=True, exist_ok=True)
    export, class_list = destination / "export.zip", destination / "liste.csv"
    with zipfile.ZipFile(export, "w") as archive:
        # The last pupil hands nothing in.
        for rank, name in enumerate(names[:-1]):
            answers = simulated_answers(cells, corpus, random.Random(name))
            text = copy_text(cells, answers | {NAME_CELL: f'nom = "{name}"\nbinome = ""'})
            archive.writestr(f"{_slug(name)}.ipynb", _with_accident(text, rank))
    rows = "".join(f'"{name}"\r\n' for name in ["Élèves", *names])
    class_list.write_bytes(rows.encode("utf-8-sig"))
    return export, class_list


def copy_text(statement: list[Cell], answers: Mapping[str, str]) -> str:
    texts = (answers.get(name_in(cell.grade_id or ""), cell.released_text) for cell in statement)
    cells = (replace(cell, text=text) for cell, text in zip(statement, texts, strict=True))
    return json.dumps(as_notebook(cells), ensure_ascii=False)


def simulated_answers(
    cells: list[Cell], corpus: list[TypicalAnswer], chance: random.Random
) -> dict[str, str]:
    skill = chance.uniform(0.35, 1.05)
    exercises = [cell for cell in cells if cell.role in ("answer", "written")]
    answers = {}
    for cell in exercises[: round(len(exercises) * min(1, skill + chance.uniform(0.05, 0.4)))]:
        name, right = str(cell.exercise), chance.random() < skill
        if cell.role == "written":
            answers[name] = chance.choice(_WRITTEN)
            continue
        codes = [a.code for a in corpus if a.exercise == name and (a.cause == RIGHT) == right]
        codes = [solution_of(cell.text), *codes] if right or not codes else codes
        # A class shares a few mistakes, and scatters over the others.
        weights = [1 / (rank + 1) for rank in range(len(codes))]
        answers[name] = chance.choices(codes, weights)[0]
    return answers


def _with_accident(text: str, rank: int) -> str:
    notebook = json.loads(text)
    cells = notebook["cells"]
    graded = [
        i for i, cell in enumerate(cells) if cell["metadata"].get("nbgrader", {}).get("solution")
    ]
    if rank == 4:
        cells.insert(graded[1], cells[graded[1]])
    elif rank == 9:
        cells.insert(graded[0], {"cell_type": "code", "metadata": {}, "source": "while True: pass"})
    elif rank == 14:
        notebook["cells"] = [cell | {"metadata": {}} for cell in cells]
    elif rank == 19:
        cells[graded[0]]["source"] = "".join(cells[graded[0]]["source"]).replace(":\n", "\n", 1)
    elif rank == 24:
        return text[: len(text) // 2]
    return json.dumps(notebook, ensure_ascii=False)


def _slug(name: str) -> str:
    last, _, first = anyascii(name).lower().replace("'", "-").rpartition(" ")
    return f"{last.replace(' ', '-')}_{first}"
