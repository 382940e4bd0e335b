"""Every notebook runs in a real kernel, and what pupils get is fresh and gives nothing away."""

import ast
import builtins
import contextlib
import re
import shutil
import subprocess
import symtable
import sys

import nbformat
import pytest
from nbclient import NotebookClient

from autograder.authoring import release
from autograder.kit.exercices.exercice import Variable
from autograder.kit.exercices.fonction import Fonction
from autograder.kit.observer.observateur import ObservateurLocal
from tests.support import (
    ROOT,
    assignment,
    blank_copy,
    every_tp,
    filled_copy,
    grade_id,
    notebook_of,
    save,
    solutions,
)

CORRECTIONS = sorted(ROOT.glob("corrections/*/*.ipynb")) + sorted(
    ROOT.glob("corrections/*/prof/*.ipynb")
)


def nbval(path, mode):
    command = [sys.executable, "-m", "pytest", mode, "--nbval-current-env", "-q", path.name]
    command += ["-p", "no:cacheprovider", "-p", "no:xdist", "-p", "no:hypothesispytest"]
    done = subprocess.run(command, cwd=path.parent, capture_output=True)
    return done.returncode, done.stdout.decode(errors="replace")


def pupils_folder(tp, tmp_path):
    return shutil.copytree(assignment(tp).released, tmp_path / tp)


def released_text(tp):
    folder = assignment(tp).released
    texts = [path.read_text(encoding="utf-8") for path in folder.glob("*.py")]
    return "\n".join([*texts, *(cell["source"] for cell in blank_copy(tp)["cells"])])


def squeezed(text):
    return "".join(text.split())


@pytest.mark.parametrize("path", CORRECTIONS, ids=lambda path: path.stem)
def test_a_correction_passes_strict_nbval(path):
    status, output = nbval(path, "--nbval")
    assert status == 0, output
    assert nbformat.read(path, nbformat.NO_CONVERT).nbformat_minor == 4


@every_tp
@pytest.mark.slow
def test_a_filled_statement_passes_nbval_from_the_pupils_folder(tp, tmp_path):
    path = save(filled_copy(tp), notebook_of(pupils_folder(tp, tmp_path)))
    status, output = nbval(path, "--nbval-lax")
    assert status == 0, output


def test_a_wrong_answer_turns_nbval_red(tmp_path):
    tp = "tp2_scrabble"
    notebook = filled_copy(tp, familles="def familles(dico):\n    return {}")
    status, output = nbval(save(notebook, notebook_of(pupils_folder(tp, tmp_path))), "--nbval-lax")
    assert status == 1
    assert "1 failed" in output


@every_tp
@pytest.mark.slow
def test_a_blank_statement_fails_only_at_its_checks_and_staged_errors(tp, tmp_path):
    folder = pupils_folder(tp, tmp_path)
    notebook = nbformat.read(notebook_of(folder), as_version=4)
    NotebookClient(notebook, allow_errors=True, resources={"metadata": {"path": folder}}).execute()
    for cell in notebook.cells:
        errors = [output for output in cell.get("outputs", ()) if output.output_type == "error"]
        if (grade_id(cell) or "").endswith("_test"):
            assert [(e.ename, len(e.traceback)) for e in errors] == [("VerificationEchouee", 1)]
        else:
            assert bool(errors) == ("raises-exception" in cell.metadata.get("tags", ())), (
                cell.source
            )


@every_tp
def test_generated_files_are_fresh(tp):
    assert list(release.outdated(assignment(tp))) == [], "run `dicos generer`"


@every_tp
def test_a_pupils_folder_is_flat_and_opens_in_capytale(tp):
    folder = assignment(tp).released
    files = [path for path in folder.iterdir() if path.name != "__pycache__"]
    assert {path.suffix for path in files} <= {".ipynb", ".py", ".txt", ".csv"}
    assert sum(path.suffix == ".py" for path in files) <= 3
    notebook = blank_copy(tp)
    nbformat.validate(notebook)
    assert notebook["nbformat_minor"] == 4
    assert not any("id" in cell or cell.get("outputs") for cell in notebook["cells"])


@every_tp
def test_nothing_of_the_teachers_is_released(tp):
    text = released_text(tp)
    assert not re.search(r"(BEGIN|END) (SOLUTION|HIDDEN)|^\s*#\|", text, re.M)
    text = squeezed(text)
    for cell in assignment(tp).cells:
        if cell.role in ("teacher", "written", "answer") and len(cell.text) > 80:
            secret = solutions(tp).get(cell.exercise, cell.text)
            assert squeezed(secret) not in text, cell.text
        if cell.role == "test":
            for node in ast.parse(cell.text).body:
                if isinstance(node, ast.FunctionDef | ast.Assign):
                    assert squeezed(ast.get_source_segment(cell.text, node)) not in text
    for name, exercise in assignment(tp).tp.exercices.items():
        if isinstance(exercise, Fonction):
            shown = [case.arguments for case in exercise.exemples]
            assert not any(case.arguments in shown for case in assignment(tp).hidden[name])


def written_values(tree):
    for node in ast.walk(tree):
        parts = getattr(node, "elts", None) or getattr(node, "keys", None) or ()
        if parts and all(isinstance(getattr(part, "value", None), str) for part in parts):
            yield [part.value for part in parts]
        with contextlib.suppress(ValueError, TypeError):
            yield ast.literal_eval(node)


@every_tp
def test_no_value_in_a_released_file_answers_a_question_even_by_elimination(tp):
    folder = assignment(tp).released
    files = [path for path in folder.glob("*.py") if path.name != "dicos_kit.py"]
    values = [v for path in files for v in written_values(ast.parse(path.read_bytes()))]
    lists = [v for v in values if isinstance(v, list) and all(isinstance(x, str) for x in v)]
    values += [[x for x in a if x not in b] for a in lists for b in lists if set(b) < set(a)]
    assert len(values) > 100
    for name, exercise in assignment(tp).tp.exercices.items():
        # A counter-example has countless answers, and some of the examples happen to be one.
        if isinstance(exercise, Variable) and name not in ("mot_piege", "contre_exemple"):
            verdicts = [(v, exercise.juger(ObservateurLocal({name: v})).etat) for v in values]
            assert [value for value, state in verdicts if state == "juste"] == [], name


@every_tp
def test_the_tp_names_all_that_its_solutions_take_from_the_lesson(tp):
    declared = {*assignment(tp).tp.lecon, *assignment(tp).tp.exercices, *vars(builtins)}
    for cell in assignment(tp).cells:
        if cell.role == "answer":
            scopes = symtable.symtable(solutions(tp)[cell.exercise], "answer", "exec")
            read = {name for scope in scopes.get_children() for name in scope.get_globals()}
            assert read <= declared, cell.exercise


@every_tp
def test_a_missing_kit_file_gets_a_french_sentence(tp, tmp_path):
    folder = pupils_folder(tp, tmp_path)
    (folder / "dicos_kit.py").unlink()
    imports = next(c["source"] for c in blank_copy(tp)["cells"] if "import " in c["source"])
    command = [sys.executable, "-X", "utf8", "-B", "-c", imports]
    done = subprocess.run(command, cwd=folder, capture_output=True, encoding="utf-8")
    assert done.stderr == ""
    assert done.stdout.startswith("Il manque le fichier dicos_kit.py")
