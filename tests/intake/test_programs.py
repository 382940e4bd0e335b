"""Copies made of `.py` files are recognised and attributed as notebooks are."""

import pytest

from tests.intake.made import ROSTER, SCRABBLE, flags, gather, owners, work, written, zipped

ONE = b"def signature(mot):\n    return 1\n"
TWO = b"def score_mot(mot):\n    return 2\n"
MAIN = b"from outils import aide\n" + ONE + TWO
HELPER = b"def aide():\n    return 3\n"
LEA, PAUL = "DUPONT Léa", "PETIT Paul"
LAYOUTS = {
    "flat": {"DUPONT_Lea.py": ONE, "petit paul.py.txt": TWO},
    "folders": {
        f"{name}/{file}": data
        for name in (LEA, PAUL)
        for file, data in [("ex1.py", ONE), ("ex2.py", TWO)]
    },
    "zips": {f"{name}.zip": zipped({"main.py": MAIN, "outils.py": HELPER}) for name in (LEA, PAUL)},
    "shared helper": {"dupont_lea.py": MAIN, "petit_paul.py": MAIN, "outils.py": HELPER},
    "one file an exercise": {
        f"{name}_ex{n}.py": data for name in (LEA, PAUL) for n, data in enumerate([ONE, TWO])
    },
    "moodle": {
        f"{name}_{n}_assignsubmission_file_{file}": data
        for n, name in enumerate(["Léa DUPONT", "Paul PETIT"])
        for file, data in [("main.py", MAIN), ("outils.py", HELPER)]
    },
    "signed": {
        "a.py": f"# Nom : {LEA}\n".encode("cp1252") + ONE,
        "b.py": b'nom = "PETIT Paul"\n' + ONE + b'nom = "Nora"',
    },
}


@pytest.mark.parametrize("roster", [ROSTER, ()])
@pytest.mark.parametrize("layout", LAYOUTS)
def test_each_pupil_gets_one_copy_with_all_its_modules(tmp_path, layout, roster):
    files = LAYOUTS[layout] | {"dicos_kit.py": ONE, "tp2_exercices.py": TWO}
    intake = gather(written(tmp_path / "copies", files), roster=roster)
    assert [copy.pupil.split()[0].upper() for copy in intake.copies] == ["DUPONT", "PETIT"]
    for copy in intake.copies:
        assert copy.matched and not copy.flags and all(cell.file for cell in copy.cells)
        assert len(copy.cells) == (1 if layout in ("flat", "signed") else 2)
    assert not any(one.needs_teacher for one in intake.ignored)


def test_two_versions_in_a_folder_stay_two_and_a_helper_is_no_copy(tmp_path):
    files = {
        f"{LEA}/tp.py": ONE,
        f"{LEA}/tp v2.py": ONE + TWO,
        f"{PAUL}/tp.ipynb": work(),
        f"{PAUL}/outils.py": HELPER,
    }
    lea, paul = (intake := gather(written(tmp_path / "copies", files), roster=ROSTER)).copies
    assert owners(intake) == {LEA: f"{LEA}/tp v2.py", PAUL: f"{PAUL}/tp.ipynb"}
    assert "Plusieurs fichiers" in flags(lea) and not paul.flags
    assert [one.needs_teacher for one in intake.ignored] == [False]


def test_the_statement_is_blank_and_another_program_waits_for_the_teacher(tmp_path):
    statement = "\n\n".join(cell.text for cell in SCRABBLE if cell.kind == "code").encode()
    files = {"dupont_lea.py": statement, "sujet.py": statement, "petit_paul.py": HELPER}
    intake = gather(written(tmp_path / "copies", files), roster=ROSTER)
    assert ["vierge" in flags(copy) for copy in intake.copies] == [True]
    assert {one.file: one.needs_teacher for one in intake.ignored} == {
        "petit_paul.py": True,
        "sujet.py": False,
    }


def test_a_picture_goes_with_the_only_program_beside_it(tmp_path):
    files = {f"{LEA}/ex.py": ONE, f"{LEA}/courbe.PNG": b"drawn", "paul.py": TWO, "roux.py": ONE}
    intake = gather(written(tmp_path / "copies", files | {"photo.png": b"whose?"}))
    assert [one.file for one in intake.ignored] == ["photo.png"]
    assert [copy.pupil for copy in intake.copies if b"drawn" in copy.hand_in.read()] == [LEA]
