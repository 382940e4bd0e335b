"""Each page's job, in a real browser."""

import base64
import io
import re
import zipfile

import pytest

from autograder.classroom.reading import load_results
from autograder.desk.visit import class_url
from autograder.tp.cell import Cell, code, markdown
from autograder.tp.notebook import notebook_bytes
from tests.desk.support import PIXEL, WRITTEN, until
from tests.grading.support import TP2
from tests.lesson.classmates import Page, work
from tests.lesson.conftest import small_site, unjudged  # noqa: F401
from tests.support import filled_copy, save

pytestmark = pytest.mark.slow
expect = pytest.importorskip("playwright.sync_api", reason="Playwright is not installed").expect
LEA, PAUL, ZOE = "DUPONT Léa", "PETIT Paul", "ROUX Zoé"


@pytest.fixture
def visit(page, desk, classroom):
    return lambda *parts: page.goto(desk.origin + class_url(classroom, *parts))


def pupils(classroom, tp=TP2):
    return {pupil.name: pupil for pupil in load_results(classroom, tp).pupils}


def result(pupil, name=WRITTEN):
    return next(one for one in pupil.exercises if one.exercise.nom == name)


def press(page, label):
    page.get_by_role("button", name=label).last.click()


def confirm(page):
    page.locator("#question [value=yes]").click()


def told(page, text):
    expect(page.locator(".toast", has_text=text).first).to_be_in_viewport()


def drop(page, *paths):
    files = [(path.name, base64.b64encode(path.read_bytes()).decode()) for path in paths]
    transfer = page.evaluate_handle(
        """(files) => {
          const transfer = new DataTransfer();
          const bytes = (text) => Uint8Array.from(atob(text), (sign) => sign.charCodeAt(0));
          for (const [name, text] of files) transfer.items.add(new File([bytes(text)], name));
          return transfer;
        }""",
        files,
    )
    page.dispatch_event("h1", "drop", {"dataTransfer": transfer})


def downloaded(page, label):
    with page.expect_download() as started:
        press(page, label)
    return started.value.path().read_bytes()


def saved(page):
    expect(page.locator("#saved")).to_contain_text("✓ Enregistré")


def test_a_dropped_zip_is_enough_to_start(page, desk, classroom, tmp_path):
    archive, names = tmp_path / "export.zip", tmp_path / "élèves.csv"
    with zipfile.ZipFile(archive, "w") as packed:
        packed.write(save(filled_copy(TP2), tmp_path / "copie"), "absent_jean.ipynb")
    names.write_text("Élèves\nABSENT Jean\nAUTRE Anne\nTIERS Tom", encoding="utf-8")
    page.goto(desk.origin)
    expect(page.locator("main")).to_contain_text("35 réponses à noter")
    drop(page, archive, names)
    expect(page.get_by_label("TP")).to_have_value(TP2)
    expect(page.get_by_role("combobox", name="Classe")).to_have_value(classroom.root.name)

    press(page, "Corriger")
    expect(page.locator("#question")).to_contain_text("même classe")
    page.keyboard.press("Escape")
    page.get_by_role("combobox", name="Classe").select_option("")
    page.get_by_label("Nom de la classe").fill("a/b")
    press(page, "Corriger")
    told(page, "ne peut pas nommer un dossier")
    page.get_by_label("Nom de la classe").fill("Groupe 2")
    page.keyboard.press("Enter")
    expect(page.locator("tr", has_text="ABSENT Jean")).to_contain_text("19*")
    expect(page.locator("tr", has_text="AUTRE Anne")).to_contain_text("Abs")
    assert pupils(classroom)["ABSENT Jean"].mark is None
    page.go_back()
    expect(page.locator("main")).to_contain_text("déjà été corrigées")


def test_thirty_five_answers_take_forty_keys_and_no_page_load(page, visit, classroom):
    visit("tp", TP2, "noter")
    loads = []
    page.on("load", loads.append)
    expect(page.get_by_text(ZOE)).to_be_hidden()
    expect(page.locator(".answer.current")).to_contain_text("2 réponses identiques")
    expect(page.locator(".answer blockquote", has_text="<img src=x> **gras**")).to_be_visible()
    assert page.locator(".answer img").evaluate("image => image.naturalWidth") == 1
    expect(page.locator(".brief:visible")).to_contain_text("Réponse attendue")

    page.keyboard.press("Enter")
    page.keyboard.type("Justifez.\n")
    keys = ",a01" + "1" * 31
    page.keyboard.type(keys)
    expect(page.locator("#tally")).to_contain_text("Tout est noté")
    page.keyboard.type("0")  # one too many
    page.get_by_label("Commentaire réutilisable").fill("Justifiez.")
    page.keyboard.press("Enter")
    saved(page)
    assert not loads
    marked = {name: result(one) for name, one in pupils(classroom).items() if one.exercises}
    assert {(marked[n].points, marked[n].comment) for n in (LEA, PAUL, ZOE)} == {
        (0.5, "Justifiez.")
    }
    assert sorted(one.points for one in marked.values()) == [0] + [0.5] * 3 + [1] * 32
    assert sum(one.comment == "Justifiez." for one in marked.values()) == 4
    page.locator(".answer").nth(5).press("Delete")
    saved(page)
    page.reload()
    expect(page.locator(".answer").nth(5)).to_be_focused()
    feedback = classroom.feedback(pupils(classroom)[ZOE].student, TP2)
    until(lambda: feedback.is_file() and "Justifiez." in feedback.read_text(encoding="utf-8"))


def test_a_changed_answer_is_to_mark_again(page, visit, classroom, tmp_path):
    visit("tp", TP2, "noter")
    page.locator(".answer", has_text="Réponse 00.").get_by_role("button", name="1").click()
    page.get_by_role("link", name="résultats").first.click()
    expect(page.locator("#attention")).to_contain_text("34 réponses attendent")
    drop(page, save(filled_copy(TP2, **{WRITTEN: "Autre."}), tmp_path / "BABRD Lou.ipynb"))
    expect(page.locator("#attention")).to_contain_text("35 réponses attendent")
    page.locator("#attention").get_by_role("link", name="Noter").first.click()
    page.locator(".answer", has_text="a changé").locator("blockquote").click()
    page.keyboard.press(" ")
    saved(page)
    kept = result(pupils(classroom)["BABRD Lou"])
    assert (kept.points, kept.answer, kept.to_mark) == (1, "Autre.", False)


def test_a_damaged_class_says_so_and_offers_its_backup(page, desk, classroom):
    classroom.store_path.write_bytes(classroom.store_path.read_bytes()[:5000])
    page.goto(desk.origin)
    press(page, "Reprendre la dernière sauvegarde")
    expect(page.locator("main")).to_contain_text("35 réponses à noter")


def test_a_mistake_is_overridden_at_once_and_a_slip_saves_nothing(page, visit, classroom):
    visit("tp", TP2, "noter", "signature")
    mistake = page.locator(".pile").first
    expect(mistake.locator("h2")).to_contain_text(re.compile("print.*2 copies", re.S))
    mistake.locator("h2").get_by_role("button", name="1").click()
    saved(page)
    assert result(pupils(classroom)[ZOE], "signature").points == 1

    mistake.get_by_label("Points").first.fill("3")
    page.keyboard.press("Enter")
    told(page, "notée sur 2")
    page.context.set_offline(True)
    mistake.get_by_label("Points").first.fill("1,5")
    page.keyboard.press("Enter")
    expect(page.locator("#saved")).to_contain_text("Non enregistré")
    page.context.set_offline(False)
    saved(page)
    page.keyboard.press("Delete")
    saved(page)
    now = pupils(classroom)
    assert [result(now[name], "signature").points for name in (ZOE, "MARTIN Hugo")] == [1.5, 0]


def test_a_copy_is_attributed_with_enter_and_its_open_page_follows(page, visit, classroom):
    visit("tp", TP2)
    author = page.locator("#attention").get_by_label("Auteur de la copie")
    author.fill("Inconnu Bob")
    author.press("Enter")
    told(page, "ne figure pas dans la liste")
    expect(author).to_have_value("Inconnu Bob")
    other = page.context.new_page()
    other.goto(page.get_by_role("link", name="Voir la copie").first.evaluate("link => link.href"))
    author.fill("absent jean")
    author.press("Enter")
    expect(page.locator("tr", has_text="ABSENT Jean")).to_contain_text("*")

    other.keyboard.press("1")
    saved(other)
    assert pupils(classroom)["ABSENT Jean"].mark == 20
    page.locator(".toast").get_by_role("button", name="Annuler").dblclick()
    told(page, "Annulé")
    assert pupils(classroom)["ABSENT Jean"].mark is None and pupils(classroom)[ZOE].exercises


def test_a_pupils_page_leads_to_the_copy_and_its_arrangements(page, visit, classroom):
    visit()
    page.get_by_role("link", name=PAUL).click()
    page.get_by_role("link", name="Noter sa copie").click()
    page.get_by_text("Auteurs, version, retrait").click()
    press(page, "Noter chacun à part")
    expect(page.locator("h1")).to_have_text(PAUL)
    expect(page.locator(".answer.current")).to_be_focused()
    page.keyboard.press("1")
    saved(page)
    assert [result(pupils(classroom)[name]).waiting for name in (LEA, PAUL)] == [True, False]

    page.go_back()
    with page.context.expect_page() as feedback:
        page.get_by_role("link", name="Lire son retour").click()
    expect(feedback.value.locator(".grade")).to_have_text("20/20")
    page.get_by_label("Rattrapage").select_option("meilleure")
    until(lambda: pupils(classroom)[PAUL].retake == "meilleure")
    page.get_by_text("Exercices comptés").click()
    page.get_by_label("9.").uncheck()
    press(page, "Compter ces exercices")
    expect(page.locator("summary", has_text="aménagés")).to_be_visible()
    press(page, "Dispenser")
    told(page, "n’a plus de note")
    assert pupils(classroom)[PAUL].exempt


def test_marks_and_feedback_go_out(page, visit):
    visit("tp", TP2, "notes")
    page.context.grant_permissions(["clipboard-read", "clipboard-write"])
    press(page, "Copier la colonne")
    page.get_by_text("Colonne copiée").wait_for()
    column = page.evaluate("navigator.clipboard.readText()").split()
    assert (len(column), column[4]) == (36, "Abs")
    assert ZOE in downloaded(page, "CSV").decode()
    assert b"HIDDEN" not in (worked := downloaded(page, "Page web")) and b"signature" in worked
    names = zipfile.ZipFile(io.BytesIO(downloaded(page, "Télécharger le zip"))).namelist()
    assert len(names) == 35 and not any("titre" in name for name in names)


def test_the_year_weighs_each_tp_and_a_pupil_or_a_class_is_erased(page, visit, classroom, home):
    visit()
    page.get_by_label("Coefficient").fill("2,5")
    page.keyboard.press("Enter")
    told(page, "enregistré")
    assert load_results(classroom, TP2).coefficient == 2.5
    assert downloaded(page, "Excel").startswith(b"PK")

    page.get_by_role("link", name=LEA).first.click()
    press(page, "Effacer cet élève")
    confirm(page)
    told(page, "effacé")
    assert LEA not in pupils(classroom) and pupils(classroom)[PAUL].exercises

    visit("reglages")
    page.get_by_label("Nom de la classe").fill("Renommée")
    page.keyboard.press("Enter")
    expect(page.locator("h1")).to_have_text("Renommée")
    press(page, "Effacer la classe")
    confirm(page)
    told(page, "effacée")
    assert not (home / "Renommée").exists() and not classroom.root.exists()


def test_an_imported_correction_is_adjusted_marked_and_asked_about(page, desk, classroom, tmp_path):
    drawn = {"a.png": {"image/png": PIXEL}}
    cells = [
        markdown("# Maximum\n\n## Exercice 1\nÉcrire `maxi(t)`."),
        code("def maxi(t):\n    return sorted(t)[-1]\n\nprint(maxi([1, 3, 2]))"),
        markdown("## Exercice 2\nÉcrire `double(n)`."),
        code("def double(n):\n    return n + n\n\nprint(double(2))"),
        Cell(
            "markdown",
            "## Exercice 3 (2 points)\nDessinez.\n\n**Réponse :** ![](attachment:a.png)",
            attachments=drawn,
        ),
    ]
    correction = tmp_path / "Mon TP.ipynb"
    correction.write_bytes(notebook_bytes(cells))
    page.goto(f"{desk.origin}/import")
    drop(page, correction)
    press(page, "Importer")
    expect(page.locator(".written", has_text="n + n")).to_have_count(1)
    expect(page.locator(".released", has_text="n + n")).to_have_count(0)
    page.locator("#role-double").get_by_role("button", name="fourni").click()
    expect(page.locator(".released", has_text="n + n")).to_have_count(1)
    assert b"sorted(t)" not in downloaded(page, "Télécharger l’énoncé")

    copy = tmp_path / "ROUX Zoé.py"
    copy.write_text("def maxi(t):\n    m = 0\n    for x in t:\n        m = max(m, x)\n    return m")
    page.goto(desk.origin + class_url(classroom))
    drop(page, copy)
    expect(page.get_by_role("combobox", name="TP")).to_have_value("mon_tp")
    press(page, "Corriger")
    page.get_by_role("link", name="Questions").click()
    expect(page.locator(".question").first).to_contain_text("m = max(m, x)")
    while page.locator(".question").count():
        asked = page.locator(".question").first.get_attribute("id")
        page.locator(f"#{asked}").get_by_role("button", name="Oui").click()
        expect(page.locator(f"#{asked}")).to_have_count(0)
    assert result(pupils(classroom, "mon_tp")[ZOE], "maxi").state == "faux"
    page.get_by_role("link", name="Noter").first.click()
    page.locator(".sidebar a").last.click()
    assert page.locator(".brief img").evaluate("image => image.naturalWidth") == 1


def test_a_test_keeps_its_title_and_can_be_renamed_and_deleted(page, desk, home):
    page.goto(f"{desk.origin}/controle")
    page.get_by_label("Titre").fill("DS n°1")
    page.get_by_label("Versions").fill("1")
    page.get_by_label("Durée").fill("20")
    press(page, "Créer le contrôle")
    expect(page.locator(".released").first).to_contain_text("DS n°1")
    assert "ndeg" not in page.content()
    page.get_by_text("Renommer ou supprimer").click()
    page.get_by_label("Nom du dossier").fill("octobre")
    press(page, "Renommer")
    page.wait_for_url("**/tp/octobre")
    page.get_by_text("Renommer ou supprimer").click()
    press(page, "Supprimer")
    confirm(page)
    told(page, "supprimé")
    assert not any(home.glob("*/octobre"))


@pytest.mark.usefixtures("small_site", "unjudged")
def test_the_lesson_keeps_the_focus_and_puts_requests_first(page, visit, monkeypatch):
    monkeypatch.setattr("autograder.lesson.network.EVERYWHERE", "127.0.0.1")
    monkeypatch.setattr("autograder.lesson.network._own_addresses", lambda: ["127.0.0.1"])
    visit("seance")
    page.get_by_label("TP ou contrôle").select_option(TP2)
    press(page, "Lancer la séance")
    address = f"http://{page.locator('.address b').inner_text()}"
    lea, paul, zoe = (Page(address) for _ in range(3))
    assert (paul.enter(PAUL), zoe.enter(ZOE)) == (200, 200)
    page.locator("#grid").get_by_role("link", name=PAUL).focus()
    expect(page.locator("#grid tbody tr")).to_have_count(2)
    for key in "ArrowDown", "ArrowRight", "ArrowRight":
        page.keyboard.press(key)
    focused = page.locator("#grid tr", has_text=ZOE).locator("td a").nth(1)
    lea.enter(LEA)
    zoe.state(help=True)
    expect(page.locator("#help")).to_contain_text(ZOE)
    expect(page.locator("#grid tbody tr")).to_have_count(3)
    expect(focused).to_be_focused()
    assert page.locator("#grid a[tabindex='0']").count() == 1

    zoe.save(filled_copy(TP2))
    zoe.save(work("tout effacé"))
    page.reload()
    for _ in range(2):
        page.keyboard.press("Tab")
    page.keyboard.press("Enter")
    expect(page.locator("h1")).to_have_text(ZOE)
    expect(page.locator("#saves li").last).to_contain_text("5 ≠")
    page.go_back()
    press(page, "Arrêter")
    confirm(page)
    expect(page.get_by_label("TP ou contrôle")).to_have_value(TP2)


def test_the_tournament_plays_what_is_dropped(page, visit, tmp_path):
    visit("tournoi")
    program = tmp_path / "ROUX Zoé.py"
    program.write_text("print('?')")
    drop(page, program)
    page.get_by_label("Durée").select_option("32")
    press(page, "Lancer le tournoi")
    with page.context.expect_page() as standings:
        page.get_by_role("link", name="Projeter le classement").click()
    expect(standings.value.locator("body")).to_contain_text(ZOE)
