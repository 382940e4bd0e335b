"""A class made by release 842f720 opens whole. `released/make_1.py` says how it was made."""

import csv
import json
import shutil
import tarfile
from pathlib import Path

import pytest
from nbgrader.apps import NbGraderAPI
from traitlets.config.loader import PyFileConfigLoader

from autograder.classroom.folder import Classroom
from autograder.classroom.reading import load_results
from tests.classroom.term import TP, Teacher, alerts, marks, printed, typed
from tests.intake.made import written

pytestmark = [pytest.mark.slow, pytest.mark.usefixtures("in_process")]
OWN = "mon_tp"
ARCHIVE = Path(__file__).with_name("released") / "format-1.tar.xz"
each_tp = pytest.mark.parametrize("tp", [TP, OWN])


@pytest.fixture
def teacher(tmp_path, monkeypatch):
    with tarfile.open(ARCHIVE) as archive:
        archive.extractall(tmp_path, filter="data")
    monkeypatch.chdir(tmp_path)
    return Teacher(tmp_path)


def essentials(pupils):
    return [
        (
            *(
                pupil[key]
                for key in ("nom", "identifiant", "fichier", "etat", "note", "provisoire")
            ),
            {name: (one["points"], one["commentaire"]) for name, one in pupil["exercices"].items()},
            "a changé" in alerts(pupil),
        )
        for pupil in pupils
    ]


def released(teacher, tp):
    return json.loads((teacher.root / "resultats.json").read_bytes())[tp]


@each_tp
def test_it_reads_exports_and_regrades_as_it_was(teacher, tp):
    expected = essentials(released(teacher, tp))
    printed("exporter", tp, "--classe", teacher.folder, "--format", "csv", "--vers", "notes.csv")
    with Path("notes.csv").open(encoding="utf-8-sig") as table:
        exported = {row[0]: row[1] for row in csv.reader(table, delimiter=";")}
    for name, *_, mark, _, _, _ in expected:
        assert exported[name] == ("Abs" if mark is None else f"{mark:g}".replace(".", ","))
    assert essentials(teacher.run(tp=tp).values()) == expected
    for given in ([], [f"copies/{tp}", "--liste", "liste.csv"]):
        assert essentials(teacher.run("corriger", *given, tp=tp).values()) == expected
    teacher.undo()
    assert essentials(teacher.run(tp=tp).values()) == expected


@each_tp
def test_a_copy_begun_on_its_statement_is_graded(teacher, tp):
    lea = released(teacher, tp)[0]
    for classe in (teacher.folder, teacher.root / "neuve"):
        teacher.folder = classe
        source = teacher.root / "classe" / "source" / tp if tp == OWN else tp
        ines = teacher.run("corriger", f"en-cours/{tp}", tp=source)["GARCIA Inès"]
        assert (ines["points"], ines["alertes"]) == (lea["points"] - 1.5, [])


def test_its_hand_marks_follow_their_copies(teacher):
    pupils = teacher.run("copies", "--attribuer", "Untitled.ipynb=GARCIA Inès")
    assert (typed(pupils["GARCIA Inès"]), pupils["ROUX Zoé"]["note"]) == (
        (0.5, "À préciser."),
        None,
    )
    teacher.mark("DUPONT Léa", 2, "Revu.")
    assert typed(teacher.run()["PETIT Paul"]) == (2, "Revu.")
    zoe = teacher.run("copies", "--retirer", "roux_zoe.ipynb", tp=OWN)["ROUX Zoé"]
    assert zoe["exercices"]["article_inconnu"]["points"] == 0.5 and "a changé" not in alerts(zoe)


def test_a_file_attributed_against_its_account_is_not_taken_for_a_new_one(teacher):
    teacher.run("copies", "--attribuer", "martin_hugo (1).ipynb=GARCIA Inès")
    files = {path.name: path.read_bytes() for path in Path("copies", TP).iterdir()}
    export = written(teacher.root / "export.zip", files)
    held = teacher.grade(export)["GARCIA Inès"]["copie"]
    [copy] = [one for one in teacher.last["copies"] if one["fichier"] == "martin_hugo (1).ipynb"]
    assert copy["numero"] == held


def test_formgrader_works_on_it(teacher):
    config = PyFileConfigLoader("nbgrader_config.py", str(teacher.folder)).load_config()
    api = NbGraderAPI(config=config)
    for tp in (TP, OWN):
        for outcome in (api.autograde(tp, "roux-zoe"), api.generate_feedback(tp, "roux-zoe")):
            assert outcome["success"], outcome
        assert essentials(teacher.run(tp=tp).values()) == essentials(released(teacher, tp))
        assert len(api.get_notebook_submissions(tp, tp)) == 5
    assert len(load_results(Classroom(teacher.folder), TP).to_mark) == 1


def test_a_tp_whose_declarations_were_renamed_and_changed_is_followed_then_undone(teacher):
    before, own = marks(teacher.run(tp=OWN)), teacher.root / "corrections" / OWN
    shutil.copytree(teacher.folder / "source" / OWN, own)
    (own / "mon_tp_exercices.py").rename(own / "panier_exercices.py")
    for path, old, new in [
        (own / "panier_exercices.py", "points=4", "points=8"),
        (own / "mon_tp.ipynb", '"points": 4', '"points": 8'),
        (own / "mon_tp.ipynb", "mon_tp_exercices", "panier_exercices"),
    ]:
        path.write_text(path.read_text(encoding="utf-8").replace(old, new), encoding="utf-8")
    assert "passe de 18,33 à 19" in alerts(teacher.run("corriger", tp=OWN)["DUPONT Léa"])
    assert not list(teacher.folder.glob("*/*/mon_tp_exercices.py"))
    teacher.undo()
    assert marks(teacher.run(tp=OWN)) == before


@pytest.mark.parametrize("path", sorted(ARCHIVE.parent.glob("*.xz")), ids=lambda path: path.name)
def test_the_archive_holds_no_path_of_the_machine_that_made_it(path):
    with tarfile.open(path) as archive:
        for entry in filter(tarfile.TarInfo.isfile, archive):
            data = archive.extractfile(entry).read()
            assert not any(root in data for root in (b"/tmp/", b"/work/", b"/home/", b"/root/")), (
                entry.name
            )
