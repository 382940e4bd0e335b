"""How `format-2.tar.xz` was made. Run it with the Python of an installed release d25d7e4, only.

The pupils are simulated. The archive holds the class folder, the copies that were given to it, and
the results that the release printed: as the class stands, after a redo, and after each undo.
"""

import json
import re
import shutil
import subprocess
import sys
import tarfile
import tempfile
from pathlib import Path

from nbgrader.api import Gradebook

import autograder
from autograder.lesson.roll import Roll
from autograder.lesson.room import Room
from autograder.lesson.saves import Save

COURSE = Path(autograder.__file__).parents[1]
TP, TEST, PROSE = "evaluation", "ds1", "cause_du_defaut"
NAMES = ["DUPONT Léa", "PETIT Paul", "ROUX Zoé", "MARTIN Hugo", "GARCIA Inès", "BLANC Tom"]
WRONG = {"duree_totale": "def duree_totale(trajets):\n    return 0"}
UNDONE = 5


def dicos(root, *words, folder="classe"):
    command = [sys.executable, "-m", "autograder", *words, *["--classe", folder] * bool(folder)]
    return subprocess.run(command, cwd=root, check=True, capture_output=True).stdout


def notebook(home, path, name="", partner="", **answers):
    blank, key = (
        json.loads((home / side / path).read_bytes()) for side in ("notebooks", "corrections")
    )
    cells = {c["metadata"].get("nbgrader", {}).get("grade_id"): c for c in blank["cells"]}
    for cell in key["cells"]:
        if (marks := cell["metadata"].get("nbgrader", {})).get("solution"):
            solution = re.sub(r"(?m)^.*### (BEGIN|END) SOLUTION.*\n?", "", "".join(cell["source"]))
            cells[marks["grade_id"]]["source"] = answers.get(marks["grade_id"], solution)
    cells["identite"]["source"] = f'nom = "{name}"\nbinome = "{partner}"'
    return blank


def work(tag, name="", partner="", **answers):
    answers = {PROSE: f"La réponse {tag}."} | answers
    return notebook(COURSE, f"{TP}/{TP}.ipynb", name, partner, **answers)


def give(root, tp, folder, files, *options):
    (root / "copies" / folder).mkdir(parents=True)
    for name, content in files.items():
        (root / "copies" / folder / name).write_text(json.dumps(content), encoding="utf-8")
    dicos(root, "corriger", tp, f"copies/{folder}", *options)


def mark(root, student, points, comment, extra=None):
    with Gradebook(f"sqlite:///{root}/classe/gradebook.db") as gradebook:
        grade = gradebook.find_grade(PROSE, TP, TP, student)
        grade.manual_score, grade.extra_credit, grade.needs_manual_grade = points, extra, False
        gradebook.find_comment(PROSE, TP, TP, student).manual_comment = comment
        gradebook.db.commit()


def results(root, folder="classe"):
    printed = {tp: dicos(root, "copies", tp, "--json", folder=folder) for tp in (TP, TEST)}
    return {tp: json.loads(text.replace(f"{root}/".encode(), b"")) for tp, text in printed.items()}


def lesson(root):
    roll = Roll(root / "classe/seances/eleves.json", NAMES, listed=True)
    room = Room(root / "classe/seances" / TP, roll, {"": None}, is_test=False)
    lea, paul, zoe, *_ = roll.pupils.values()
    for team, tags in (([lea, paul], ["du binôme, en séance"]), ([zoe], ["un", "deux"])):
        room.enter(team)
        for tag in tags:
            room.team_of(team[0]).saves.put(Save.of(work(tag, team[0].name)), keep_former=True)
    room.schedule.extra_minutes[zoe.id], roll.codes_required = 10, True
    room.save()
    roll.save()


def make(root):
    for file, names in (("liste.csv", [*NAMES, "FAURE Jade"]), ("liste2.csv", NAMES)):
        (root / file).write_text("\n".join(["Élèves", *names]), encoding="utf-8")
    dicos(root, "controle", TEST, "--versions", "2", "--duree", "20", "--graine", "1", folder="")
    sat = {"dupont_lea": "A", "petit_paul": "B", "roux_zoe": "B"}
    files = {f"{n}.ipynb": notebook(root, f"{TEST}/{v}/{TEST}_{v}.ipynb") for n, v in sat.items()}
    give(root, TEST, TEST, files, "--liste", "liste.csv")
    files = {
        "dupont_lea.ipynb": work("du binôme", "DUPONT Léa", "PETIT Paul"),
        "Untitled.ipynb": work("de Zoé", **WRONG),
        "martin_hugo.ipynb": work("de Hugo"),
        "garcia.ipynb": work("d’Inès", **WRONG),
        "faure_jade.ipynb": work("de Jade"),
        "brouillon.ipynb": work("sans nom"),
        "double.ipynb": work("en double"),
        "blanc_tom.pdf": "%PDF",
    }
    give(root, TP, "premier", files, "--attribuer", "Untitled.ipynb=ROUX Zoé")
    mark(root, "dupont-lea", 1.5, "Bien vu.")
    mark(root, "roux-zoe", 0.5, "À préciser.")
    mark(root, "martin-hugo", 2, "Parfait.", extra=0.5)
    mark(root, "brouillon", 0, "Sans nom.")
    mark(root, "double", 1, "En double.")
    dicos(root, "copies", TP, "--separer", "dupont_lea.ipynb", "--retirer", "double.ipynb")
    mark(root, "petit-paul", 1, "Paul a moins participé.")
    dicos(root, "amenager", TP, "MARTIN Hugo", "--rattrapage", "meilleure")
    files = {"martin_hugo.ipynb": work("refaite", **WRONG), "roux_zoe.ipynb": work("revue")}
    give(root, TP, "retard", files, "--liste", "liste2.csv")
    mark(root, "martin-hugo", 1, "Moins bien.")
    dicos(root, "amenager", TP, "GARCIA Inès", "--exercices", "2-4")
    dicos(root, "copies", TP, "--vu", "GARCIA Inès", "--vu", "blanc_tom.pdf", "--vu", "FAURE Jade")
    dicos(root, "amenager", TEST, "BLANC Tom", "--dispense")
    dicos(root, "copies", TP, "--attribuer", "brouillon.ipynb=BLANC Tom")
    printed = {"redone": results(root)}
    dicos(root, "annuler")
    mark(root, "dupont-lea", 1.5, "Très bien vu.")
    lesson(root)
    printed |= {"now": results(root), "undone": []}
    shutil.copytree(root / "classe", root / "essai")
    for _ in range(UNDONE):
        dicos(root, "annuler", folder="essai")
        printed["undone"].append(results(root, "essai"))
    (root / "resultats.json").write_text(json.dumps(printed, ensure_ascii=False), encoding="utf-8")


def anonymous(entry):
    return entry.replace(uid=0, gid=0, uname="", gname="", mtime=0, deep=False)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        make(Path(scratch))
        # The reports cite the class folder in a command.
        for page in Path(scratch).glob("classe/rapports/*/*.html"):
            page.write_bytes(page.read_bytes().replace(f"{scratch}/".encode(), b""))
        with tarfile.open(Path(__file__).with_name("format-2.tar.xz"), "w:xz") as archive:
            for name in ("classe", "copies", "liste2.csv", "resultats.json"):
                archive.add(Path(scratch, name), name, filter=anonymous)
