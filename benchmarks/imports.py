"""How real corrections fare through `dicos nouveau --depuis`, unedited.

    python benchmarks/imports.py real FOLDER... [--count 30]   # a folder for each author
    python benchmarks/imports.py bac ../shared/data/bac-2026   # NN/corrige with NN/sujet
    python benchmarks/imports.py size                          # 10, then 100 exercises

A real correction is a notebook or a script with « corr » or « solution » in its path, which
defines at least two functions. They are drawn in turn from each author, with a fixed seed.
"""

import argparse
import ast
import contextlib
import itertools
import random
import re
import tempfile
import time
from collections import Counter
from pathlib import Path

from autograder.authoring.compiler.statements import parse
from autograder.authoring.creation import create
from autograder.authoring.generation import generate
from autograder.authoring.trial import Trial
from autograder.tp.assignment import Assignment
from autograder.tp.cell import FILE_TAG, Cell, code, markdown
from autograder.tp.errors import UserError
from autograder.tp.notebook import notebook_bytes, read_notebook
from autograder.tp.storage import write_bytes
from autograder.tp.text import decode

SHORTEST_BODY = 15


def cells_of(path):
    if path.is_dir():
        return [cell for script in sorted(path.glob("*.py")) for cell in cells_of(script)]
    if path.suffix == ".ipynb":
        return read_notebook(path)
    text = "\n".join(decode(path.read_bytes()).splitlines())
    return [Cell("code", text, (FILE_TAG + path.name,))]


def squeezed(text):
    return "".join(re.sub(r"#.*", "", text).split())


def bodies(cells):
    """By function, its code without docstring, comments or spaces. Stubs have none."""
    for cell in (cell for cell in cells if cell.kind == "code"):
        with contextlib.suppress(SyntaxError, ValueError):
            for node in ast.walk(parse(cell.text)):
                if isinstance(node, ast.FunctionDef) and not node.name.startswith("test"):
                    body = node.body[ast.get_docstring(node) is not None :] or node.body
                    lines = cell.text.split("\n")[body[0].lineno - 1 : node.end_lineno]
                    text = squeezed("\n".join(lines))
                    if len(text) >= SHORTEST_BODY and not re.search(r"\.\.\.|___|NotImpl", text):
                        yield node.name, text


def measure(correction, statement=None, keep=None):
    """The faults that this import has, and the roles that it gave."""
    with tempfile.TemporaryDirectory() as root:
        try:
            outcome = create(Path(root), "essai", correction, statement=statement)
        except UserError as error:
            return {"refused": str(error)}, Counter()
        tp = Assignment.written_in(outcome.notebook.parent)
        given = "\n".join(cell.text for cell in read_notebook(tp.released_notebook))
        if keep:
            write_bytes(keep, given.encode())
        scripts = (path for path in tp.released.rglob("*.py") if path.name != "dicos_kit.py")
        given = squeezed(given) + "".join(squeezed(decode(p.read_bytes())) for p in scripts)
        allowed = {text for _, text in bodies(cells_of(statement) if statement else ())}
        marker = Trial(tp, tp.released).marker
        own = marker.mark(cells_of(correction), explain=False).answers
        blank = marker.mark(cells_of(statement) if statement else tp.blank_copy, explain=False)
        faults = {
            "shown": [
                n for n, t in bodies(cells_of(correction)) if t in given and t not in allowed
            ],
            "charged": [
                n for n, one in own.items() if one.verdict.etat not in ("juste", "a_noter")
            ],
            "blank earns": [n for n, one in blank.answers.items() if one.verdict.points],
        }
        roles = Counter(row.role for row in outcome.table if row.points)
        return {kind: names for kind, names in faults.items() if names}, roles


def corrections_in(folder):
    paths = sorted(p for p in folder.rglob("*") if p.suffix in (".py", ".ipynb"))
    paths = [p for p in paths if re.search("corr|solution", str(p.relative_to(folder)), re.I)]
    found = {}
    for path in (path for path in paths if ".ipynb_checkpoints" not in path.parts):
        with contextlib.suppress(UserError):
            defined = tuple(dict(bodies(cells_of(path))))
            found |= {defined: path} if defined[1:] else {}
    return random.Random(folder.name).sample(list(found.values()), len(found))


def report(cases, statements):
    faults, roles = Counter(), Counter()
    for rank, (correction, statement) in enumerate(cases):
        found, given = measure(correction, statement, statements and statements / f"{rank}.txt")
        print(rank, correction, dict(given), found or "", flush=True)
        faults.update(list(found))
        roles += given
    print(f"{len(cases)} corrections; with a fault: {dict(faults)}; exercises: {dict(roles)}")


def time_sizes():
    exercise = (
        "def f{0}(t):\n    s = {0}\n    for x in t:\n        if x > 2:\n            s = s + x\n"
        "    return s\n\nassert f{0}([1, 3]) == {0} + 3\n"
        "# tirage : [hasard.randint(0, 9) for _ in range(5)]"
    )
    for count in (1, 10, 100):
        pairs = (
            (markdown(f"## Exercice\nÉcrire `f{n}`."), code(exercise.format(n)))
            for n in range(count)
        )
        with tempfile.TemporaryDirectory() as root:
            tp = Assignment.written_in(Path(root, "corrections", "essai"))
            write_bytes(tp.written_notebook, notebook_bytes(itertools.chain(*pairs)))
            start = time.process_time()
            generate(tp)
            middle = time.process_time()
            create(Path(root), "autre", tp.written_notebook)
            end = time.process_time()
            print(f"{count}: generer {middle - start:.1f} s, import {end - middle:.1f} s")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("what", choices=["real", "bac", "size"])
    parser.add_argument("folders", nargs="*", type=Path)
    parser.add_argument("--count", type=int, default=30)
    parser.add_argument("--skip", type=int, default=0, help="leave out the first ones drawn")
    parser.add_argument("--statements", type=Path, help="where to keep them, to be read")
    options = parser.parse_args()
    if options.what == "size":
        time_sizes()
    elif options.what == "bac":
        subjects = sorted(options.folders[0].iterdir())
        report([(one / "corrige", one / "sujet") for one in subjects], options.statements)
    else:
        turns = itertools.chain(*itertools.zip_longest(*map(corrections_in, options.folders)))
        drawn = [(path, None) for path in turns if path][options.skip :]
        report(drawn[: options.count], options.statements)
