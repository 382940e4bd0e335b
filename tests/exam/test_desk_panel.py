"""A test made, handed out and marked from the desk."""

import io
import zipfile

import ipywidgets as widgets
import pytest

from tests.classroom.conftest import in_process  # noqa: F401
from tests.desk.test_panels import delivered, opened  # noqa: F401
from tests.exam.support import copy_of
from tests.formgrader.support import as_bytes


@pytest.mark.slow
@pytest.mark.usefixtures("in_process")
def test_from_the_draw_to_a_copy_whose_version_is_changed(opened, tmp_path):  # noqa: F811
    hands = opened()
    hands.open("Contrôle")
    hands.set("Nom", "DS 1")
    hands.set("Durée", 15)
    hands.set("Versions", 40)
    hands.set("Compter", True)
    hands.click("Créer le contrôle")
    assert "trop peu" in hands.answer
    hands.set("Versions", 2)
    hands.click("Créer le contrôle")
    assert "« ds_1 » est prêt" in hands.answer

    hands.open("Distribuer")
    hands.click("Télécharger l’énoncé")
    name, data = delivered(hands)
    assert name == "ds_1_toutes_versions.zip"
    assert zipfile.ZipFile(io.BytesIO(data)).namelist() == ["ds_1_A.zip", "ds_1_B.zip"]

    hands.open("Corriger")
    hands.set("Nom", "1G3")
    copy = copy_of(tmp_path, "B", "DUPONT Léa", name="ds_1")
    hands.give("Choisir les copies", {"lea.ipynb": as_bytes(copy)})
    hands.click("Corriger")
    hands.open("Élèves et copies")
    assert hands.marks() == {"DUPONT Léa": "20"}
    hands.pick("DUPONT")
    hands.set("Version", "A")
    hands.click("Corriger ainsi")
    assert float(hands.marks()["DUPONT Léa"].replace(",", ".")) < 10
    assert any(one.titles[0].endswith(": A") for one in hands.shown(widgets.Accordion))
