"""Real browsers against the real `dicos seance`, over plain HTTP: no service worker."""

import contextlib
import gzip
import json
import re
import subprocess
import sys

import pytest

from autograder.classroom.folder import Classroom
from autograder.classroom.reading import load_results
from tests.browser.lab import free_port
from tests.desk.support import own_settings  # noqa: F401
from tests.distribution.site_firefox import ENTER, SHIFT, firefox, until
from tests.distribution.site_fixtures import browser, chromium_path  # noqa: F401
from tests.distribution.site_visit import (
    PLAIN_HTTP,
    STARTUP_MS,
    TRUSTED,
    SiteNotebook,
    answer,
    computer,
)
from tests.exam.support import copy_of, lay_out, solutions
from tests.lesson.classmates import Teacher
from tests.support import blank_copy

pytestmark = pytest.mark.platform
expect = pytest.importorskip("playwright.sync_api", reason="Playwright is not installed").expect

TP = "tp2_scrabble"
LEA, PAUL, ZOE = "DUPONT Léa", "PETIT Paul", "ROUX Zoé"
RECEIVED = "chez le professeur"


class Lesson:
    def __init__(self, folder, roster):
        self.folder, self.roster, self.port = folder, roster, free_port()
        self.process = None

    def start(self, tp=TP):
        command = [sys.executable, "-m", "autograder", "seance", tp, "--classe", "1G", "--json"]
        command += ["--liste", self.roster, "--hote", TRUSTED, "--port", str(self.port)]
        self.process = subprocess.Popen(command, cwd=self.folder, stdout=subprocess.PIPE)
        self.teacher = Teacher(*json.loads(self.process.stdout.readline()).values())
        self.address = self.teacher.pupils.replace(TRUSTED, PLAIN_HTTP)

    def kill(self):
        if self.process:
            self.process.kill()
            self.process.communicate()
        self.process = None

    def holds(self, text):
        saves = (self.folder / "1G" / "seances").rglob("[!.]*.ipynb*")
        read = {".gz": gzip.decompress, ".ipynb": bytes}
        escaped = json.dumps(text)[1:-1].encode()
        return any(escaped in read[path.suffix](path.read_bytes()) for path in saves)


@pytest.fixture
def lesson(tmp_path):
    roster = tmp_path / "eleves.csv"
    roster.write_text("\n".join(["Élèves", LEA, PAUL, ZOE]), encoding="utf-8")
    lesson = Lesson(tmp_path, roster)
    yield lesson
    lesson.kill()


@pytest.fixture
def sit(browser, lesson):  # noqa: F811
    """`sit()` gives a page on a computer of its own."""
    with contextlib.ExitStack() as room:
        yield lambda **options: room.enter_context(computer(browser, **options)).new_page()


def knock(page, lesson, name, code="", partner=""):
    page.goto(lesson.address)
    page.get_by_label("Votre nom").select_option(label=name)
    if code:
        page.get_by_label("Votre code").fill(code)
    if partner:
        page.get_by_label("Votre binôme").select_option(label=partner)
    answer(page, "Entrer")


def note_code(page):
    code = page.locator("dialog code").first.inner_text()
    answer(page, "C’est noté")
    return code


def test_a_copy_outlives_the_server_and_follows_its_pupil(lesson, sit):
    lesson.start()
    first, second = sit(python=True), sit()
    knock(first, lesson, LEA)
    code = note_code(first)
    knock(second, lesson, PAUL, partner=ZOE)
    note_code(second)
    lea, pair = (SiteNotebook(page, blank_copy(TP)) for page in (first, second))
    assert first.evaluate("navigator.serviceWorker") is None
    expect(pair.cell("identite")).to_contain_text(f'binome = "{ZOE}"')
    pair.press("Demander de l’aide")
    expect(pair.bar).to_contain_text("Professeur appelé")
    assert "Demandes d’aide" in lesson.teacher.page()
    lea.wait_for_python()

    lesson.kill()
    lea.type("score_mot", "import tp2_exercices; print(6 * 7)  # pendant la panne")
    pair.type("score_mot", "# le travail du binôme")
    for notebook in lea, pair:
        expect(notebook.bar).to_contain_text("Hors ligne")
    lea.restart()
    expect(lea.run("score_mot")).to_contain_text("42")
    lesson.start()
    for notebook, text in (lea, "pendant la panne"), (pair, "le travail du binôme"):
        notebook.wait_until_saved(RECEIVED)
        assert lesson.holds(text)

    # Léa's network drops, and she moves to the pair's computer.
    first.context.set_offline(True)
    lea.type("signature", "# jamais envoyé")
    expect(lea.bar).to_contain_text("Hors ligne")
    with second.expect_navigation():
        pair.press("Changer d’élève")
    knock(second, lesson, LEA, "FAUX")
    expect(pair.dialog).to_contain_text("Ce code n’est pas celui de")
    knock(second, lesson, LEA, code.lower())
    moved = SiteNotebook(second, blank_copy(TP))
    assert "pendant la panne" in moved.text and "travail du binôme" not in moved.text
    moved.type("mot_possible", "# sur le second poste")
    until(lambda: lesson.holds("sur le second poste"))
    second.close()

    first.context.set_offline(False)
    with first.expect_navigation():
        answer(first, "Continuer")
    knock(first, lesson, LEA)
    expect(lea.dialog).to_contain_text("doit donner son accord")
    request = re.search(r'name="demandes" value="(\w+)"', lesson.teacher.page())[1]
    assert lesson.teacher.press("accepter", demandes=request)
    note_code(first)
    assert "sur le second poste" in lea.text
    expect(lea.bar).to_contain_text("Versions précédentes")
    assert lesson.holds("jamais envoyé")


def test_a_name_needs_the_boards_code_and_is_freed_without_its_work(lesson, sit):
    lesson.start()
    page = sit()
    origin, _, code = lesson.address.rpartition("/")
    page.goto(origin)
    page.get_by_label("Le code écrit au tableau").fill(code.lower())
    assert LEA not in page.content()
    answer(page, "Continuer")
    page.get_by_label("Votre nom").select_option(label=LEA)
    answer(page, "Entrer")
    note_code(page)
    notebook = SiteNotebook(page, blank_copy(TP))
    notebook.type("identite", f'nom = "{LEA}"\nbinome = "{ZOE}"')
    expect(notebook.bar).to_contain_text("entrez à deux")
    notebook.type("score_mot", "# le travail de Paul")
    until(lambda: lesson.holds("le travail de Paul"))

    pupil = re.search(r'id="row-([^"]+)"', lesson.teacher.page())[1]
    assert lesson.teacher.press("liberer", eleve=pupil)
    with page.expect_navigation():
        answer(page, "Continuer")
    knock(page, lesson, LEA)
    note_code(page)
    assert "le travail de Paul" not in notebook.text


def test_a_test_from_the_bank_is_opened_closed_and_marked(lesson, sit):
    root = lay_out(lesson.folder)
    lesson.start("ds1")
    pages, console = [sit(python=True), sit()], sit()
    for page, name in zip(pages, (LEA, PAUL), strict=True):
        knock(page, lesson, name)
    console.goto(lesson.teacher.address)
    console.get_by_role("button", name="Accepter ces 2 demandes").click()
    for page in pages:
        note_code(page)
        expect(page.locator("dialog")).to_contain_text("Le sujet n’est pas ouvert")
    console.get_by_label("Temps en plus pour").select_option(label=PAUL)
    console.get_by_role("button", name="Accorder").click()
    expect(console.locator("#clock")).to_contain_text("de plus")
    console.get_by_role("button", name="Ouvrir le contrôle").dblclick()
    lea, paul = (
        SiteNotebook(p, copy_of(root, k, "", {})) for p, k in zip(pages, "AB", strict=True)
    )
    expect(lea.bar).to_contain_text(re.compile("Il reste 2[0-5] min"))
    expect(paul.bar).to_contain_text(re.compile("Il reste (2[6-9]|3[0-4]) min"))
    assert "ds1_A" in lea.text and "ds1_B" in paul.text and "ds1_A" not in paul.text

    name, right = next(iter(solutions(root, "A").items()))
    lea.type(name, right)
    expect(console.locator("#grid tr", has_text=LEA).locator("a.right")).to_have_count(1)
    lea.wait_for_python()
    lea.run_all()
    expect(lea.output("bilan(")).to_contain_text("1 exercice réussi")

    lea.type(name, f"{right}\n# à la dernière seconde")
    console.get_by_role("button", name="Fermer maintenant").click()
    answer(console, "Fermer maintenant")
    expect(lea.dialog).to_contain_text(f"Votre copie est enregistrée {RECEIVED}")
    assert lesson.holds("à la dernière seconde")
    expect(paul.bar).to_contain_text(re.compile("Il reste [1-9] min"))
    paul.type(*next(iter(solutions(root, "B").items())))
    until(lambda: console.locator("#grid a.right").count() == 2)

    console.get_by_role("button", name="Terminer et corriger").click()
    answer(console, "Terminer et corriger")
    expect(paul.dialog).to_contain_text(f"Votre copie est enregistrée {RECEIVED}")
    expect(console.locator("main")).to_contain_text("2 copies notées", timeout=STARTUP_MS)
    with console.context.expect_page() as report:
        console.get_by_role("link", name="Rapport").click()
    expect(report.value.locator("#grille")).to_contain_text(PAUL)
    first, second = load_results(Classroom(root / "1G"), "ds1").graded
    assert first.points == second.points > 0


def test_firefox_runs_the_tp_reads_the_keyboard_and_saves(lesson, tmp_path):
    lesson.start()
    with firefox(tmp_path / "profile", lesson.port) as tab:
        tab.goto(lesson.address)
        tab.wait_for("dialog select")
        assert tab.evaluate("isSecureContext || 'serviceWorker' in navigator") is False
        tab.type("DUP")
        tab.evaluate("document.querySelector('dialog footer button').click()")
        tab.wait_for("dialog code")
        tab.evaluate("document.querySelector('dialog footer button').click()")
        tab.wait_for("#dicos-bar", "Python est prêt")
        code = (
            "from tp2_exercices import verifier\n"
            'print(input("Mot ? ").upper(), len(open("lexique_fr.txt").read()) > 9)  # Firefox'
        )
        tab.evaluate(
            f"""(async () => {{
              const notebook = jupyterapp.shell.currentWidget.content;
              notebook.activeCellIndex = notebook.widgets.findIndex(
                ({{ model }}) => model.metadata.nbgrader?.grade_id === "score_mot");
              await notebook.activeCell.ready;
              notebook.activeCell.model.sharedModel.setSource({json.dumps(code)});
              notebook.activeCell.editor.focus();
            }})()"""
        )
        tab.type(ENTER, holding=SHIFT)
        tab.wait_for(".jp-Stdin-input")
        tab.evaluate("document.querySelector('.jp-Stdin-input').focus()")
        tab.type(f"un zébu à bosse{ENTER}")
        tab.wait_for(".jp-OutputArea-output", "UN ZÉBU À BOSSE True")
        tab.wait_for("#dicos-bar", f"Enregistré {RECEIVED}")
    assert lesson.holds("# Firefox")
