"""`dicos formgrader`, from the first answer to mark to the exported marks."""

import time

import pytest

from autograder.classroom.database import read_marks, submission_ids
from autograder.classroom.folder import Classroom
from autograder.cli import main
from autograder.reports.freshness import withdraw
from tests.browser.lab import running_lab
from tests.formgrader.support import MARKUP, WRITTEN, copy_of, outside_requests, prying_copy
from tests.grading.support import TP2, corriger
from tests.support import assignment, save

expect = pytest.importorskip("playwright.sync_api", reason="Playwright is not installed").expect
pytestmark = pytest.mark.slow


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
    question = page.locator(".question", has=page.locator(f"#{WRITTEN}"))
    for last in (False, True):
        expect(page.locator("#last" if last else "#next")).to_be_visible()
        expect(page.locator(".question .score").first).to_be_focused()
        expect(question.locator("aside")).to_contain_text("Pour le professeur")
        if "Zoé" in page.locator("nav b").text_content():
            expect(question.locator(".panel-body")).to_have_text(MARKUP)
            assert page.locator("main").text_content().count(MARKUP) == 4
            assert page.locator("main :is(script, img[src=x])").count() == 0
            # The sandbox stopped this copy's first function, which waits for a mark too.
            page.keyboard.type("0")
            question.get_by_role("button", name="La moitié").click()
            expect(question.locator(".score")).to_have_value("0,5")
        else:
            page.keyboard.type("0,5")
            question.get_by_label("Commentaire").fill("Pourquoi <linéaire> ?")
        page.keyboard.press("Control+Enter")
    # Playwright holds routed requests while the test sleeps.
    expect(page.get_by_role("status")).to_have_text("Enregistré")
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
    assert "Brouillon de l’espion" in read(classroom.autograded("martin-zoe", TP2))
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


def stored(classroom, student="dupont-lea"):
    marks, comments = read_marks(classroom, TP2)
    return marks[student][WRITTEN].manual, comments[student][WRITTEN]


def open_copy(page, formgrader, classroom, student="dupont-lea"):
    submission = submission_ids(classroom, TP2)[student]
    page.goto(formgrader.url(f"formgrader/submissions/{submission}/"))
    expect(page.locator(f"#{WRITTEN}")).to_be_enabled()
    return page.locator(f"#{WRITTEN}"), page.get_by_role("status")


def test_the_points_field_saves_what_was_meant_or_nothing(page, formgrader, classroom):
    score, status = open_copy(page, formgrader, classroom)
    for typed, points in [("1/2", 0.5), (" ,25", 0.25), ("1/1", 1), ("0.75", 0.75)]:
        score.fill("")
        score.press_sequentially(typed)
        score.hover()
        page.mouse.wheel(0, 100)
        score.press("ArrowDown")
        score.press("Tab")
        expect(status).to_have_text("Enregistré")
        assert stored(classroom)[0] == points
    for typed in ["12", "-1", "1e0", "0,5,", "1/0", "bien"]:
        score.fill(typed)
        score.press("Tab")
        expect(status).to_contain_text("Tapez un nombre de 0 à 1")
    page.get_by_text("Toutes les copies").click()
    expect(score).to_be_focused()
    assert stored(classroom)[0] == 0.75


def test_a_comment_being_typed_survives_a_reload(page, formgrader, classroom):
    _, status = open_copy(page, formgrader, classroom)
    comment = page.locator(f"#{WRITTEN}-comment")
    held = []
    page.route("**/api/comment/*", lambda route: held.append(route))
    comment.fill("Une phrase inachev")
    expect(status).to_have_text("Saisie en cours…")
    page.reload()
    expect(comment).to_have_value("Une phrase inachev")
    page.unroute("**/api/comment/*")
    comment.press_sequentially("!")
    expect(status).to_have_text("Enregistré")
    assert stored(classroom)[1] == comment.input_value()


def test_an_open_page_follows_the_marks_and_never_prints_stale(page, formgrader, classroom):
    score, status = open_copy(page, formgrader, classroom)
    score.fill("1")
    score.press("Tab")
    expect(status).to_have_text("Enregistré")
    path = classroom.feedback("dupont-lea", TP2)
    wait_until(lambda: "<b>20</b>" in read(path))
    feedback = page.context.new_page()
    feedback.goto(path.as_uri())
    feedback.emulate_media(media="print")
    expect(feedback.locator(".grade")).to_be_visible()
    with classroom.locked():
        withdraw(classroom, TP2)
        expect(feedback.locator(".grade")).to_be_hidden()
    score.fill("0")
    score.press("Tab")
    expect(feedback.locator(".grade")).to_have_text("19/20")
    expect(feedback.locator(".grade")).to_be_visible()

    handed_out = classroom.root.parent / "ent.html"
    handed_out.write_text(feedback.content(), encoding="utf-8")
    feedback.goto(handed_out.as_uri())
    expect(feedback.locator(".grade")).to_be_visible()


def test_a_pair_comes_up_once_until_it_is_told_apart(page, formgrader, classroom):
    pair = copy_of("Tom et Inès")
    name_cell = next(c for c in pair["cells"] if "binome =" in "".join(c["source"]))
    name_cell["source"] = 'nom = "BLANC Tom"\nbinome = "MOREAU Inès"'
    corriger(save(pair, classroom.root.parent / "BLANC Tom.ipynb"), "--classe", classroom.root)
    score, status = open_copy(page, formgrader, classroom, "moreau-ines")
    expect(page.locator(".bar")).to_contain_text(" sur 3")
    score.fill("1")
    page.get_by_role("button", name="Noter chaque élève séparément").click()
    page.get_by_role("link", name="Noter BLANC Tom").click()
    expect(page.get_by_role("link", name="Noter MOREAU Inès")).to_be_visible()
    expect(page.locator(".bar")).to_contain_text(" sur 4")
    expect(score).to_have_value("1")
    page.locator(".question").get_by_role("button", name="Zéro").click()
    expect(status).to_have_text("Enregistré")
    assert [stored(classroom, one)[0] for one in ("moreau-ines", "blanc-tom")] == [1, 0]


def test_a_page_left_open_does_not_mark_the_copy_that_replaced_it(page, formgrader, classroom):
    score, status = open_copy(page, formgrader, classroom)
    late = save(copy_of("Léa, revue"), classroom.root.parent / "DUPONT Léa.ipynb")
    corriger(late, "--classe", classroom.root)
    before = stored(classroom)
    score.fill("0,1")
    score.press("Tab")
    expect(status).to_contain_text("une autre copie")
    assert stored(classroom) == before
