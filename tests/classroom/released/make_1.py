"""How `format-1.tar.xz` was made. Run it with the Python of an installed release 842f720, only.

The pupils are simulated. The archive holds the class folder, the copies that were given to it,
two copies begun on that release's statements and not yet given, and the results that it printed.
"""

import json
import subprocess
import sys
import tarfile
import tempfile
from pathlib import Path

from nbgrader.api import Gradebook

from autograder.tp.catalogue import COURSE
from autograder.tp.markers import solution_of

OWN, SHIPPED = "mon_tp", "evaluation"
LIST = "Nom;Prénom\nDUPONT;Léa\nPETIT;Paul\nROUX;Zoé\nMARTIN;Hugo\nGARCIA;Inès\n"
WRONG = {
    OWN: {"prix_total": "def prix_total(panier, prix):\n    return 0"},
    SHIPPED: {"duree_totale": "def duree_totale(trajets):\n    return 0"},
}
PROSE = {OWN: "article_inconnu", SHIPPED: "cause_du_defaut"}


def dicos(root, *words):
    command = [sys.executable, "-m", "autograder", *words]
    return subprocess.run(command, cwd=root, check=True, capture_output=True).stdout


def write_copy(root, tp, path, name="", partner="", **answers):
    def cells(side):
        notebook = json.loads(
            ((root if tp == OWN else COURSE) / side / tp / f"{tp}.ipynb").read_bytes()
        )
        return notebook, {
            c["metadata"].get("nbgrader", {}).get("grade_id"): c for c in notebook["cells"]
        }

    notebook, blanks = cells("notebooks")
    for key, cell in cells("corrections")[1].items():
        if key and cell["metadata"]["nbgrader"].get("solution"):
            blanks[key]["source"] = answers.get(key) or solution_of("".join(cell["source"]))
    blanks["identite"]["source"] = f'nom = "{name}"\nbinome = "{partner}"'
    (root / path).parent.mkdir(parents=True, exist_ok=True)
    (root / path).write_text(json.dumps(notebook, ensure_ascii=False), encoding="utf-8")


def mark(root, tp, student, points, comment):
    with Gradebook(f"sqlite:///{root}/classe/gradebook.db") as gradebook:
        grade = gradebook.find_grade(PROSE[tp], tp, tp, student)
        grade.manual_score, grade.needs_manual_grade = points, False
        gradebook.find_comment(PROSE[tp], tp, tp, student).manual_comment = comment
        gradebook.db.commit()


def results(root, tp):
    pupils = json.loads(dicos(root, "corriger", tp, "--classe", "classe", "--json"))["eleves"]
    return [{key: value for key, value in one.items() if key != "retour"} for one in pupils]


def make(root):
    (root / "liste.csv").write_text(LIST, encoding="utf-8")
    dicos(root, "nouveau", OWN)
    dicos(root, "generer", OWN)
    for tp in (SHIPPED, OWN):
        given = f"copies/{tp}"
        write_copy(root, tp, f"{given}/dupont_lea.ipynb", "DUPONT Léa", "PETIT Paul")
        write_copy(root, tp, f"{given}/Untitled.ipynb", **WRONG[tp])
        write_copy(root, tp, f"{given}/martin_hugo.ipynb", "MARTIN Hugo", **WRONG[tp])
        write_copy(root, tp, f"{given}/martin_hugo (1).ipynb", "MARTIN Hugo")
        write_copy(root, tp, f"{given}/brouillon.ipynb", **{PROSE[tp]: "Je ne sais pas."})
        write_copy(root, tp, f"en-cours/{tp}/garcia_ines.ipynb", "GARCIA Inès")
        options = ["--liste", "liste.csv", "--attribuer", "Untitled.ipynb=ROUX Zoé"]
        dicos(root, "corriger", tp, given, "--classe", "classe", *options)
        mark(root, tp, "dupont-lea", 1.5, "Bien vu.")
        mark(root, tp, "roux-zoe", 0.5, "À préciser.")
        mark(root, tp, "brouillon", 0, "Sans nom.")
    mark(root, SHIPPED, "petit-paul", 1.5, "Bien vu.")
    mark(root, OWN, "petit-paul", 1, "Paul a moins participé.")
    write_copy(root, OWN, "copies/retard/roux_zoe.ipynb", **{PROSE[OWN]: "Une KeyError."})
    dicos(root, "corriger", OWN, "copies/retard", "--classe", "classe")
    printed = {tp: results(root, tp) for tp in (SHIPPED, OWN)}
    (root / "resultats.json").write_text(json.dumps(printed, ensure_ascii=False), encoding="utf-8")


def anonymous(entry):
    return entry.replace(uid=0, gid=0, uname="", gname="", mtime=0, deep=False)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        make(Path(scratch))
        # The reports cite the class folder in a command.
        for page in Path(scratch).glob("classe/rapports/*/*.html"):
            page.write_bytes(page.read_bytes().replace(f"{scratch}/".encode(), b""))
        with tarfile.open(Path(__file__).with_name("format-1.tar.xz"), "w:xz") as archive:
            for name in ("classe", "copies", "en-cours", "liste.csv", "resultats.json"):
                archive.add(Path(scratch, name), name, filter=anonymous)
