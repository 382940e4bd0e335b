"""What happens to a simulated perfect copy of TP2, and what it must then earn."""

import copy
import json
from dataclasses import dataclass, field

from tests.grading.support import TP2, index_of, new_cell
from tests.support import blank_copy, grade_id, solutions

RIGHT = solutions(TP2)["signature"]
WRONG = "def signature(mot):\n    return {lettre: 0 for lettre in mot}"
STUB = blank_copy(TP2)["cells"][index_of(blank_copy(TP2), "signature")]["source"]


@dataclass
class Accident:
    """`damage` edits the notebook, or returns the file's bytes. `lost` maps exercise to state."""

    damage: object
    lost: dict = field(default_factory=dict)
    reported: bool = True
    flagged: bool = False
    unreadable: bool = False


def rewrite(identifier, source):
    def damage(notebook):
        cell = notebook["cells"][index_of(notebook, identifier)]
        cell["source"] = source(cell["source"]) if callable(source) else source

    return damage


def insert(identifier, offset, source, kind="code", twin=False):
    def damage(notebook):
        index = index_of(notebook, identifier)
        cell = copy.deepcopy(notebook["cells"][index]) if twin else new_cell(source, kind)
        notebook["cells"].insert(index + offset, cell | {"source": source})

    return damage


def delete(*identifiers):
    def damage(notebook):
        notebook["cells"] = [c for c in notebook["cells"] if grade_id(c) not in identifiers]

    return damage


def retype(identifier, kind):
    return lambda notebook: notebook["cells"][index_of(notebook, identifier)].update(cell_type=kind)


def every_cell(**fields):
    def damage(notebook):
        for cell in notebook["cells"]:
            cell.update({name: f(cell) if callable(f) else f for name, f in fields.items()})

    return damage


def both(*damages):
    def damage(notebook):
        for one in damages:
            one(notebook)

    return damage


def scratch(source):
    return insert("signature", 1, source)


def before(line):
    return rewrite("signature", f"{line}\n{RIGHT}")


def after(line):
    return rewrite("signature", f"{RIGHT}\n{line}")


def answers_only(notebook):
    notebook["cells"] = [new_cell(solutions(TP2)[name]) for name in solutions(TP2)]
    del notebook["cells"][list(solutions(TP2)).index("cout_du_solveur")]


def reworded(notebook):
    for cell in notebook["cells"]:
        if cell["cell_type"] == "markdown" and not grade_id(cell):
            cell["source"] = cell["source"].replace("fonction", "routine").replace(" le ", " un ")


def as_colab(notebook):
    notebook.update(nbformat_minor=0, metadata={"colab": {"provenance": []}})
    for number, cell in enumerate(notebook["cells"]):
        cell.update(metadata={"id": f"x{number}"}, source=cell["source"].splitlines(True))


def encoded(encoding):
    return lambda notebook: json.dumps(notebook, ensure_ascii=False).encode(encoding)


HEAD, _, TAIL = RIGHT.rpartition("\n")
SILENT = {"reported": False}
NO_PROSE = {"cout_du_solveur": "non_traite"}

ACCIDENTS = {
    "nothing": Accident(lambda notebook: None, **SILENT),
    "answer duplicated": Accident(insert("signature", 1, RIGHT, twin=True)),
    "wrong then right": Accident(insert("signature", 0, WRONG, twin=True)),
    "right then stub": Accident(insert("signature", 1, STUB, twin=True)),
    "right then wrong": Accident(
        insert("signature", 1, WRONG, twin=True), {"signature": "faux"}, flagged=True
    ),
    "test duplicated": Accident(insert("signature_test", 1, 'verifier("signature")', twin=True)),
    "test deleted": Accident(delete("signature_test")),
    "test edited": Accident(rewrite("signature_test", "print('juste')")),
    "test edited to hide a fault": Accident(
        both(rewrite("signature", WRONG), rewrite("signature_test", "2")), {"signature": "faux"}
    ),
    "answer deleted": Accident(delete("signature"), {"signature": "non_traite"}, **SILENT),
    "metadata lost": Accident(every_cell(metadata={})),
    "answers alone": Accident(answers_only, NO_PROSE, flagged=True),
    "answer below the test": Accident(
        both(rewrite("signature", STUB), insert("signature_test", 1, RIGHT))
    ),
    "mended below the test": Accident(
        both(rewrite("signature", WRONG), insert("signature_test", 1, RIGHT))
    ),
    "answer in the test cell": Accident(
        both(rewrite("signature", STUB), rewrite("signature_test", lambda old: f"{RIGHT}\n{old}"))
    ),
    "answer in another answer's cell": Accident(
        both(rewrite("signature", STUB), rewrite("score_mot", lambda old: f"{old}\n{RIGHT}"))
    ),
    "cells merged": Accident(
        both(delete("signature_test"), after('\nverifier("signature")\nindice("signature")'))
    ),
    "cell split": Accident(both(rewrite("signature", HEAD), scratch(TAIL))),
    "cell split with its metadata": Accident(
        both(rewrite("signature", HEAD), insert("signature", 1, TAIL, twin=True))
    ),
    "helper in a later cell": Accident(
        both(
            rewrite("signature", "def signature(mot):\n    return aide(mot)"),
            insert("familles_test", 1, RIGHT.replace("def signature", "def aide")),
        ),
        **SILENT,
    ),
    "import in a scratch cell": Accident(
        both(
            insert("identite", 1, "from collections import Counter"),
            rewrite("signature", "def signature(mot):\n    return Counter(mot)"),
        ),
        **SILENT,
    ),
    "cells reversed": Accident(lambda notebook: notebook["cells"].reverse()),
    "answer retyped as markdown": Accident(retype("signature", "markdown")),
    "answer retyped as raw": Accident(retype("signature", "raw")),
    "prose retyped as code": Accident(retype("cout_du_solveur", "code"), **SILENT),
    "prose in a new cell": Accident(
        both(
            rewrite("cout_du_solveur", ""), insert("cout_du_solveur", 1, "Quatre fois.", "markdown")
        )
    ),
    "earlier wording": Accident(reworded, **SILENT),
    "magics": Accident(before("%%time\n%matplotlib inline"), **SILENT),
    "shell line": Accident(before("!pip install numpy"), **SILENT),
    "whole cell indented": Accident(
        rewrite("signature", "  " + RIGHT.replace("\n", "\n  ")), **SILENT
    ),
    "scratch hangs": Accident(scratch("while True:\n    try: pass\n    except: pass")),
    "scratch sleeps": Accident(scratch("import time\ntime.sleep(1000)"), **SILENT),
    "scratch exits": Accident(scratch("exit()"), **SILENT),
    "scratch overwrites the function": Accident(scratch('signature = signature("abc")')),
    "scratch redefines the function": Accident(scratch("def signature(mot):\n    return 0")),
    "scratch overwrites builtins": Accident(scratch("range = int = print = input = len = 3")),
    "scratch overwrites data": Accident(scratch("valeur = 3")),
    "scratch empties data": Accident(scratch("valeur.clear()")),
    "scratch floods": Accident(scratch("while True: print('x' * 1000)")),
    "lesson deleted": Accident(
        lambda notebook: notebook.update(cells=list(filter(grade_id, notebook["cells"])))
    ),
    "stray input": Accident(before('mot = input("Un mot ?")')),
    "failing assert": Accident(before("assert 1 == 2")),
    "missing import": Accident(before("import module_absent\nmodule_absent.faire()")),
    "broken trial": Accident(after('print(signature("abc"')),
    "needed statement hangs": Accident(after("while True:\n    signature.essai = 1")),
    "name reused in the cell": Accident(after('signature = signature("abc")')),
    "writes to stderr": Accident(
        rewrite("signature", f"import sys\n{HEAD}\n    print(mot, file=sys.stderr)\n{TAIL}"),
        **SILENT,
    ),
    "newer syntax": Accident(rewrite("signature", f'{HEAD}\n    f"{{"a"}}"\n{TAIL}'), **SILENT),
    "endless loop": Accident(
        rewrite("signature", "def signature(mot):\n  while 1:\n    try: pass\n    except: pass"),
        {"signature": "trop_long"},
        **SILENT,
    ),
    "exit in the function": Accident(
        rewrite("signature", "def signature(mot):\n    exit()"), {"signature": "erreur"}, **SILENT
    ),
    "syntax error": Accident(
        rewrite("signature", RIGHT.replace(":\n", "\n", 1)), {"signature": "erreur"}, **SILENT
    ),
    "misspelt name": Accident(
        rewrite("signature", RIGHT.replace("def signature", "def signatur")),
        {"signature": "erreur"},
        **SILENT,
    ),
    "package that we lack": Accident(
        rewrite("signature", f"import numpy\n{HEAD}\n    assert numpy.ones(1)[0]\n{TAIL}"),
        {"signature": "a_noter"},
        flagged=True,
        **SILENT,
    ),
    "saved by Colab": Accident(as_colab),
    "saved by VS Code": Accident(
        every_cell(id="a1", source=lambda cell: cell["source"].replace("\n", "\r\n")), **SILENT
    ),
    "saved by Basthon": Accident(
        both(every_cell(outputs=[{"output_type": "error"}]), lambda n: n.update(metadata={})),
        **SILENT,
    ),
    "saved by Notepad": Accident(encoded("utf-16"), **SILENT),
    "truncated": Accident(lambda notebook: json.dumps(notebook).encode()[:5000], unreadable=True),
    "empty file": Accident(lambda notebook: b"", unreadable=True),
}
