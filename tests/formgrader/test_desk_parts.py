"""What the desk does besides drawing widgets."""

import pytest

from autograder.desk.classes import new_class
from autograder.desk.files import Upload, save_uploads
from autograder.desk.parts import ATTRIBUTION, reworded
from autograder.errors import UserError
from autograder.intake.settling import how_to_settle
from autograder.storage import write_text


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


def test_the_desk_understands_intakes_advice():
    advice = f"Pour confirmer, {how_to_settle('a=b/copie.ipynb', 'DUPONT Léa')}"
    assert ATTRIBUTION.search(advice).groups() == ("a=b/copie.ipynb", "DUPONT Léa")
    assert reworded(advice) == "Pour confirmer, écrivez le nom ci-dessous."
