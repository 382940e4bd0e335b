"""`dicos formgrader`, from the first answer to mark to the exported marks."""

import time

import pytest

from autograder.cli import main
from autograder.grading.classroom import Classroom
from tests.browser.lab import running_lab
from tests.formgrader.support import MARKUP, WRITTEN, copy_of, outside_requests, prying_copy
from tests.grading.support import TP2, corriger
from tests.support import assignment, save

expect = pytest.importorskip("playwright.sync_api", reason="Playwright is not installed").expect


@pytest.fixture(scope="module")
def classroom(chromium_path, tmp_path_factory):
    folder = tmp_path_factory.mktemp("formgrader")
    save(copy_of("Léa"), folder / "copies" / "DUPONT Léa.ipynb")
    save(prying_copy(folder / "trace"), folder / "copies" / "MARTIN Zoé.ipynb")
    corriger(folder / "copies", "--classe", folder / "1re NSI é")
    return Classroom(folder / "1re NSI é")


@pytest.fixture(scope="module")
def formgrader(classroom):
    with running_lab(classroom.root.parent, "formgrader", "--classe", classroom.root) as server:
        yield server
    assert "Traceback" not in server.log.read_text(encoding="utf-8")


def wait_until(condition):
    deadline = time.monotonic() + 60
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.1)


def read(path):
    return path.read_text(encoding="utf-8")


def test_marks_and_comments_reach_feedback_report_and_export(page, formgrader, classroom, tmp_path):
    outside, errors = outside_requests(page), []
    page.on("pageerror", errors.append)
    report = classroom.reports(TP2) / "rapport.html"
    assert "à noter à la main</h3>" in read(report)
    page.goto(formgrader.address)
    question = page.locator(".question")
    for last in (False, True):
        expect(page.locator("#last" if last else "#next")).to_be_visible()
        expect(question.locator(".score")).to_be_focused()
        expect(question.locator("aside")).to_contain_text("Pour le professeur")
        if "Zoé" in page.locator("nav b").text_content():
            expect(question.locator(".panel-body")).to_have_text(MARKUP)
            assert page.locator("main").text_content().count(MARKUP) == 4
            assert page.locator("main :is(script, img[src=x])").count() == 0
            question.get_by_role("button", name="La moitié").click()
            expect(question.locator(".score")).to_have_value("0.5")
        else:
            page.keyboard.type("0,5")
            question.get_by_label("Commentaire").fill("Pourquoi <linéaire> ?")
        page.keyboard.press("Control+Enter")
    feedback = classroom.feedback("dupont-lea", TP2)
    wait_until(lambda: "Pourquoi &lt;linéaire&gt;" in read(feedback) and "19,5" in read(feedback))
    wait_until(lambda: "à noter à la main</h3>" not in read(report) and "19,5" in read(report))
    assert "provisoire" not in read(feedback)
    words = ["exporter", TP2, "--classe", classroom.root, "--format", "pronote", "--vers"]
    assert main(list(map(str, [*words, tmp_path / "notes.txt"]))) == 0
    assert read(tmp_path / "notes.txt").split()[0] == "19,5"
    assert outside == errors == []


def test_a_mark_that_was_not_saved_keeps_the_teacher_on_the_page(page, formgrader):
    page.goto(formgrader.address)
    page.route("**/api/grade/*", lambda route: route.abort())
    page.locator(f"#{WRITTEN}").fill("0.25")
    page.get_by_text("Toutes les copies").click()
    expect(page.get_by_role("status")).to_contain_text("Non enregistré")
    assert "/submissions/" in page.url


def test_both_buttons_go_through_dicos(page, formgrader, classroom):
    outside = outside_requests(page)
    feedback = classroom.feedback("martin-zoe", TP2)
    page.goto(formgrader.url(f"formgrader/manage_submissions/{TP2}"))
    row = page.locator("tr", has_text="martin-zoe")

    def press(button):
        row.locator(f".{button} a").click()
        expect(page.locator(".modal:visible .modal-title")).to_have_text("Success")
        page.reload()

    classroom.autograded("martin-zoe", TP2).write_text("{}", encoding="utf-8")
    press("autograde")
    assert "PermissionError" in read(classroom.autograded("martin-zoe", TP2))
    assert not (classroom.root.parent / "trace").exists()

    feedback.write_text("périmé", encoding="utf-8")
    press("generate-feedback")
    handout = classroom.reports(TP2) / "retours" / f"MARTIN Zoé - {TP2}.html"
    assert read(feedback) == read(handout)
    test = assignment(TP2).graded_cell("signature")
    hidden = {line.strip() for line in test.text.splitlines() if line not in test.released_text}
    page.set_content(read(feedback))
    shown = page.locator("body").text_content()
    assert "MARTIN Zoé" in shown
    assert hidden
    assert not [line for line in hidden if len(line) > 15 and line in shown]
    assert outside == []
