"""Nothing is lost, and nobody gets in."""

import base64
import contextlib
import gzip
import json
import re
import socket

import pytest

from autograder.lesson import schedule
from autograder.lesson.network import listen
from autograder.tp.assignment import Assignment
from autograder.tp.errors import UserError
from tests.desk.support import fetch
from tests.grading.support import TP2
from tests.lesson.classmates import Page, admitted, entered, last_cell, lesson, work
from tests.support import filled_copy, solutions

pytestmark = pytest.mark.usefixtures("unjudged")
LEA, PAUL = "DUPONT Léa", "PETIT Paul"


@pytest.fixture
def teacher(tmp_path, roster):
    with lesson("tp2", tmp_path / "1G3", roster) as teacher:
        yield teacher


@pytest.fixture
def exam(tmp_path, roster, monkeypatch):
    monkeypatch.setattr(Assignment, "is_test", True)
    monkeypatch.setattr(schedule, "GRACE_SECONDS", 0)
    with lesson("tp2", tmp_path / "1G3", roster) as teacher:
        yield teacher


def test_a_copy_follows_its_pupil_through_a_restart_and_to_another_computer(tmp_path, roster):
    with lesson("tp2", tmp_path / "1G3", roster) as teacher:
        page = entered(teacher, LEA)
        assert page.save(work("a = 1")) == 200
    with lesson("tp2", tmp_path / "1G3") as teacher:
        page.open(teacher.pupils)
        assert page.save(work("a = 2")) == 200
        other = entered(teacher, LEA, code=f" {page.codes[LEA].lower()} ")
        assert last_cell(other) == "a = 2"
        assert page.save(work("typed on the old computer")) == 401
        assert (page.load(), last_cell(other)) == (401, "a = 2")
        assert "Un enregistrement ne compte pas" in teacher.page()


def test_a_name_in_use_takes_its_code_or_the_teachers_consent(teacher):
    entered(teacher, LEA).save(work("mine"))
    intruder = Page(teacher.pupils)
    assert intruder.enter(LEA, code="AAAAA") == 403
    assert intruder.enter(PAUL, LEA) == 202
    assert "Un autre poste a pris" in teacher.page()
    teacher.press("refuser", demandes=intruder.request)
    assert (intruder.enter(PAUL, LEA), intruder.load()) == (403, 401)
    forgetful = Page(teacher.pupils)
    assert forgetful.enter(LEA) == 202
    teacher.press("accepter", demandes=forgetful.request)
    assert forgetful.enter("ROUX Zoé") == 403
    assert (forgetful.enter(LEA), last_cell(forgetful)) == (200, "mine")


def test_codes_cannot_be_guessed_and_may_be_required_of_all(teacher):
    teacher.press("codes", valeur=1)
    page = Page(teacher.pupils)
    assert page.enter(LEA) == 202
    codes = dict(re.findall(r"<p>([^<]+) <code>(\w+)</code>", teacher.page("/codes")))
    assert [page.enter(LEA, code="X") for _ in range(6)] == [403] * 5 + [429]
    assert page.enter(LEA, code=codes[LEA]) == 429
    entered(teacher, PAUL, code=codes[PAUL])


def test_a_pair_goes_on_from_both_copies_and_may_part(teacher):
    lea, paul = entered(teacher, LEA), entered(teacher, PAUL)
    lea.save(work("# a long draft " * 100))
    paul.save(filled_copy(TP2))
    pair = Page(teacher.pupils)
    assert pair.enter(LEA, PAUL, code=lea.codes[LEA]) == 202
    teacher.press("accepter", demandes=pair.request)
    assert pair.enter(LEA, PAUL, code=lea.codes[LEA]) == 200
    texts = ["".join(cell["source"]) for cell in pair.copy["notebook"]["cells"]]
    assert {"# a long draft " * 100, *solutions(TP2).values()} <= set(texts)
    assert "réunies" in pair.copy["news"]
    pair.save(work("together"))
    assert last_cell(entered(teacher, LEA, code=lea.codes[LEA])) == "together"


def test_an_erased_answer_can_be_brought_back(teacher):
    page = entered(teacher, LEA)
    for notebook in (work("a"), work("b"), filled_copy(TP2), work("oops")):
        page.save(notebook)
    key = page.copy["key"]
    kept = re.findall(r'version=([^"]+)"', teacher.page(f"/copies/{key}"))[0]
    assert "sig_scrabble" in teacher.page(f"/copies/{key}?version={kept}")
    teacher.press("retablir", equipe=key, version=kept)
    assert page.state()["revision"] != page.revision
    assert page.save(work("typed meanwhile")) == 409
    page.load()
    assert page.copy["notebook"]["cells"] == filled_copy(TP2)["cells"]
    history = [one.read().cells[-1].text for one in teacher.room.teams[key].saves.kept]
    assert {"oops", "typed meanwhile"} <= set(history)


def test_a_name_taken_by_mistake_is_freed_without_its_copy(teacher):
    wrong = entered(teacher, LEA)
    wrong.save(work("Paul's work"))
    teacher.press("liberer", eleve=wrong.copy["key"])
    assert wrong.load() == 401
    right = entered(teacher, LEA)
    assert last_cell(right) is None
    # What a browser keeps its own copy under.
    assert right.copy["restarts"] != 0


def test_a_test_is_shut_before_and_after_and_extra_time_is_for_one(exam):
    lea, paul = admitted(exam, LEA, PAUL)
    assert Page(exam.pupils).enter("ROUX Zoé", "MARTIN Thomas (1)") == 400
    assert (lea.load(), lea.state()["phase"], list(lea.copy)) == (
        423,
        "waiting",
        ["error", "message"],
    )
    exam.press("temps", eleve=paul.call("GET", "lesson")[1]["pupils"][1]["id"], minutes="18")
    assert not exam.press("ouvrir", minutes="une heure")
    for _ in range(2):  # a double click
        exam.press("ouvrir", minutes="55")
    assert 54 * 60 < lea.state()["seconds_left"] <= 55 * 60
    assert (lea.load(), lea.save(work("in time"))) == (200, 200)
    assert paul.state()["seconds_left"] - lea.state()["seconds_left"] in range(1078, 1083)
    exam.press("fermer")
    assert (lea.save(work("late")), lea.load(), lea.state()["phase"]) == (423, 423, "closed")
    assert paul.save(work("extra time")) == 200
    exam.press("ouvrir", minutes="5")
    assert last_cell(lea) == "in time"


def test_the_pupils_side_serves_no_correction_and_no_other_page(teacher):
    entered(teacher, PAUL).save(work("secret of Paul"))
    page = entered(teacher, LEA)
    files = [base64.b64decode(data).decode() for data in page.copy["files"].values()]
    given = json.dumps(
        [page.copy["statement"], page.call("GET", "lesson"), page.state()]
    ) + "".join(files)
    roll = teacher.room.roll
    assert "HIDDEN TESTS" not in given
    assert "secret of Paul" not in given
    assert solutions(TP2)["signature"] not in given
    assert not any(f'"{roll.code(one)}"' in given for one in roll.pupils.values())
    for path in (
        f"{teacher.start}/codes",
        "/classe.json",
        "/s/abc/../../seances/eleves.json",
        "/rapports/suivi.html",
    ):
        assert fetch(f"{page.address}{path}?jeton={teacher.token}")[0] == 404


def test_names_show_only_with_the_code_on_the_board(teacher):
    origin, _, code = teacher.pupils.rpartition("/")
    for typed in ("", "ZZZZ"):
        stranger = Page(f"{origin}/{typed}")
        assert "DUPONT" not in json.dumps(stranger.call("GET", "lesson"))
        claim = {"pupils": [{"id": next(iter(teacher.room.roll.pupils))}], "request": "0" * 16}
        assert stranger.call("POST", "enter", claim)[0] == 403
    assert Page(f"{origin}/{code.lower()}").enter(LEA) == 200
    assert 429 in (fetch(f"{origin}/ZZZZ")[0] for _ in range(50))


def test_a_call_for_help_outlives_a_restart(tmp_path, roster):
    with lesson("tp2", tmp_path / "1G3", roster) as first:
        entered(first, LEA).state(help=True)
    with lesson("tp2", tmp_path / "1G3") as second:
        assert 'id="help"' in second.page()
    assert (second.address, second.room.board_code) == (first.address, first.room.board_code)


def test_connections_past_the_limit_wait_their_turn(teacher, monkeypatch):
    monkeypatch.setattr("autograder.lesson.network._MOST_CONNECTIONS", 3)
    page = entered(teacher, LEA)
    address = "127.0.0.1", int(page.address.rpartition(":")[2])
    with contextlib.ExitStack() as stack:
        browsers = [stack.enter_context(socket.create_connection(address, 30)) for _ in range(20)]
        for browser in browsers:
            browser.sendall(b"GET /api/lesson HTTP/1.1\r\nHost: salle\r\n\r\n")
        # Each is answered, then closed by the server, although the browser would keep it.
        assert all(b"200 OK" in browser.makefile("rb").read() for browser in browsers)
        assert page.save(work("saved")) == 200


def test_the_site_is_compressed_and_cacheable(teacher):
    status, body, headers = fetch(teacher.pupils, headers={"Accept-Encoding": "gzip"})
    assert (status, gzip.decompress(body)) == (200, fetch(teacher.pupils)[1])
    assert "immutable" in headers["Cache-Control"]


def test_bad_or_excessive_input_is_refused_and_loses_nothing(teacher):
    page = entered(teacher, LEA)
    page.save(work("kept"))
    assert page.save(work("x" * 5_000_000)) == 413
    assert page.save({"cells": 3}) == 400
    for body in (b"[", b"[]", b"[" * 100_000, b'{"pupils": [3], "request": "00000000"}', b"\xff"):
        assert fetch(f"{page.address}/api/enter", body, opener=page._opener)[0] == 400
    assert Page(teacher.pupils).enter("INCONNU Jean") == 400
    assert last_cell(page) == "kept"
    assert 429 in (page.call("POST", "state", {})[0] for _ in range(150))
    assert entered(teacher, PAUL).save(work("others go on")) == 200


def test_with_no_list_pupils_type_their_names_which_stay_text(tmp_path):
    with lesson("tp2", tmp_path / "1G3") as teacher:
        page = entered(teacher, "ROUX <img src=x> Zoé")
        page.save(work("<script>alert(1)</script>"))
        page.state(help=True)
        pages = (
            teacher.page() + teacher.page(f"/copies/{page.copy['key']}") + teacher.page("/codes")
        )
        assert "Demandes d’aide" in pages
        assert "&lt;script&gt;" in pages
        assert "<img" not in pages and "<script>" not in pages
        entered(teacher, LEA)
        assert Page(teacher.pupils).enter("lea dupont") == 202
        assert Page(teacher.pupils).enter("Léa") == 400


def test_the_page_says_when_nobody_has_come(teacher):
    assert "Aucun élève ne s’est encore connecté" in teacher.page()
    entered(teacher, LEA)
    assert "Aucun élève" not in teacher.page()


def test_a_second_lesson_or_a_busy_port_gets_a_sentence(teacher, tmp_path):
    with pytest.raises(UserError, match="déjà en cours"), lesson("tp1", tmp_path / "1G3"):
        pass
    with pytest.raises(UserError, match="occupé"):
        listen("127.0.0.1", int(teacher.pupils.rpartition(":")[2].partition("/")[0]))
