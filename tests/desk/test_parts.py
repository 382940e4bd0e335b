"""What the desk does besides drawing widgets."""

import pytest

from autograder.desk.classes import new_class
from autograder.desk.files import Upload, save_uploads
from autograder.desk.wording import reworded
from autograder.tp.errors import UserError
from autograder.tp.storage import write_text


@pytest.mark.parametrize(
    "name", ["", " ", "..", "../x", "1re/NSI", "NSI [A]", "aux", "x" * 61, "Photos", "nsi"]
)
def test_a_new_class_needs_a_folder_of_its_own(tmp_path, name):
    write_text(tmp_path / "Photos" / "chat.jpg", "")
    write_text(tmp_path / "NSI" / "classe.json", "{}")
    with pytest.raises(UserError):
        new_class(tmp_path, name)


def test_a_class_is_named_as_typed(tmp_path):
    assert new_class(tmp_path, " 1re NSI, groupe é ").root == tmp_path / "1re NSI, groupe é"


def test_two_uploads_of_one_name_are_both_kept(tmp_path):
    paths = save_uploads([Upload("export.zip", b"a"), Upload("export.zip", b"b")], tmp_path)
    assert [(p.name, p.read_bytes()) for p in paths] == [("export.zip", b"a"), ("export.zip", b"b")]


def test_a_dropped_folder_keeps_its_tree_and_stays_in_the_scratch_folder(tmp_path):
    names = ["1G3/Léa/tp.ipynb", "1G3/Zoé/tp.ipynb", "../../x.ipynb", "C:\\y.ipynb"]
    given = save_uploads([Upload(name, b"") for name in names], tmp_path / "scratch")
    assert [path.name for path in given] == ["1G3", "x.ipynb", "C_"]
    assert sorted(path.parent.name for path in given[0].rglob("*.ipynb")) == ["Léa", "Zoé"]
    assert [path.name for path in tmp_path.iterdir()] == ["scratch"]


@pytest.mark.parametrize(
    ("sentence", "expected"),
    [
        ("Le port est pris : retirez --port.", "Le port est pris."),
        ("Il manque. Lancez « dicos generer x ». Puis voyez.", "Il manque. Puis voyez."),
        ("« /tmp/dicos-depot-a_1/2/1G3/a.zip » est vide.", "« 1G3/a.zip » est vide."),
        ("« C:\\Temp x\\dicos-depot-a\\1\\a.zip » est vide.", "« a.zip » est vide."),
        (
            "Vide : « tp --final.ipynb ».",
            "Vide : « tp --final.ipynb ».",
        ),
    ],
)
def test_commands_and_scratch_folders_are_not_cited(sentence, expected):
    assert reworded(sentence) == expected
