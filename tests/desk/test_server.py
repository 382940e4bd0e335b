"""What the desk lets in, and what it makes of what is typed."""

import base64
import zipfile
from types import SimpleNamespace
from urllib.parse import quote

import pytest

from autograder.classroom.results import Alert
from autograder.desk.answers import read_points
from autograder.desk.office import Office
from autograder.desk.pages import work
from autograder.desk.pictures import pictures_in, pictures_of
from autograder.tp.cell import Cell
from autograder.tp.errors import UserError
from tests.desk.support import PIXEL, PRINTS, fetch
from tests.exam.support import without_metadata
from tests.grading.support import TP2
from tests.support import assignment, filled_copy, grade_id, save


def test_every_address_needs_the_token(desk):
    assert desk.origin.startswith("http://127.0.0.1:")
    for path in ("/", "/tp", "/desk.js", "/classes/a/rapports/b", "/rien", "/?jeton=%C3%A9"):
        assert fetch(desk.origin + path)[0] == 403
    assert fetch(f"{desk.origin}/depots/1/copies?nom=a", b"a", "PUT")[0] == 403
    cookie = fetch(desk.address)[2]["Set-Cookie"].partition(";")[0]
    assert fetch(f"{desk.origin}/tp", headers={"Cookie": cookie})[0] == 200


@pytest.mark.parametrize(
    "headers",
    [{}, {"Origin": "http://127.0.0.1:1"}, {"Origin": "null"}, {"Sec-Fetch-Site": "same-site"}],
)
def test_a_form_on_another_page_is_refused(desk, home, headers):
    assert fetch(f"{desk.origin}/classes", b"nom=1A", headers=desk.cookie | headers)[0] == 403
    assert not (home / "1A").exists()


def test_another_host_name_is_refused_even_with_the_token(desk):
    assert fetch(desk.address, headers={"Host": "salle.test"})[0] == 403


def test_a_bare_form_works_and_a_wrong_address_is_answered_in_french(desk, home):
    headers = desk.cookie | {"Origin": desk.origin}
    status, page, _ = fetch(f"{desk.origin}/classes", b"nom=+1re++B", headers=headers)
    assert (status, "est créée" in page.decode(), (home / "1re B").is_dir()) == (200, True, True)
    for path in ("/rien", "/classes/1C", "/classes/1re%20B/tp/tp9/copies/1", "/tp/inconnu"):
        assert "ne peut pas s’ouvrir" in desk.get(path, 404)
    assert fetch(desk.url("/classes/1re%20B/rapports/../.gitignore"))[0] == 403


def test_a_file_keeps_its_name_inside_the_deposit_and_is_cited_by_it(desk):
    name = quote("../C:\\..\\ma liste.csv")
    assert fetch(desk.url(f"/depots/ab/liste?nom={name}"), b"", "PUT")[0] == 200
    error = desk.post("/classes", nom="1D", depot="ab")["error"]
    assert "C_" in error and "dicos-bureau" not in error


@pytest.mark.parametrize("name", ["", "a/b", "..", "CON", "1re [A]", "x" * 61, "occupé"])
def test_a_new_class_needs_a_folder_of_its_own(tmp_path, name):
    (tmp_path / "occupé" / "cours").mkdir(parents=True)
    with pytest.raises(UserError):
        Office(tmp_path, tmp_path, "").new_class(name)


def test_two_pairs_of_identical_copies_are_two_alerts(monkeypatch):
    pairs = [Alert(key, "Mêmes réponses.", subject=key) for key in ("A et B", "C et D")]
    doubts = [Alert(name, "Copie vierge.", copy=n, subject=name) for n, name in enumerate("EF")]
    monkeypatch.setattr(work, "alerts_of", lambda results: pairs + doubts)
    assert work._grouped(SimpleNamespace(all_alerts=doubts)) == [pairs[:1], pairs[1:], doubts]


def test_points_are_what_was_meant_or_nothing():
    meant = [("0,5", 1, 0.5), (" .5", 2, 0.5), ("3/4", 1, 0.75), ("1,5 / 3", 3, 1.5), ("", 1, None)]
    assert [read_points(typed, scale) for typed, scale, _ in meant] == [one[2] for one in meant]
    for typed, scale in [("1/2", 3), ("1/0", 1), ("-1", 1), ("nan", 1), ("1e0", 1)]:
        with pytest.raises(UserError):
            read_points(typed, scale)


@pytest.mark.parametrize("identified", [True, False])
def test_an_answers_pictures_stop_at_the_next_exercise(tmp_path, identified):
    notebook = filled_copy(TP2, signature=PRINTS)
    ranks = {grade_id(cell): rank for rank, cell in enumerate(notebook["cells"])}
    for name, data in ("mot_possible", "AAAA"), ("signature", PIXEL), ("score_mot", "BBBB"):
        drawn = {
            "cell_type": "code",
            "source": "tracer()",
            "outputs": [{"data": {"image/png": data}}],
        }
        notebook["cells"].insert(ranks[name] + 1, drawn)
    path = save(notebook if identified else without_metadata(notebook), tmp_path / "copie.ipynb")
    found = pictures_of(path, assignment(TP2), "signature", PRINTS)
    assert found == [f"data:image/png;base64,{PIXEL}"]


def test_a_programs_saved_picture_is_shown(tmp_path):
    with zipfile.ZipFile(tmp_path / "copie.zip", "w") as packed:
        packed.writestr("ex.py", "")
        packed.writestr("courbe.PNG", base64.b64decode(PIXEL))
    assert pictures_of(tmp_path / "copie.zip", None, "", "") == [f"data:image/png;base64,{PIXEL}"]


def test_pictures_are_found_however_an_editor_saves_them():
    bundles = [{"image/png": [PIXEL, "\n"]}, {"text/html": "<div><svg><path/></svg></div>"}, 3]
    cell = Cell("code", "", outputs=tuple({"data": bundle} for bundle in bundles))
    png, svg = pictures_in(cell)
    assert png == f"data:image/png;base64,{PIXEL}" and svg.startswith("data:image/svg+xml;base64,")
