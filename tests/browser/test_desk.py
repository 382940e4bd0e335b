"""`dicos lab --prof`, from an empty folder to marks in a spreadsheet."""

import random
import zipfile

import openpyxl
import pytest

from tests.browser.lab import running_lab
from tests.formgrader.support import as_bytes, copy_of, outside_requests
from tests.grading.support import TP2

expect = pytest.importorskip("playwright.sync_api", reason="Playwright is not installed").expect

WORKSHEET = 'Identifiant,Nom complet,Note,Note maximale\nParticipant1,Léa Dupont,,"10,00"\n'


@pytest.fixture
def desk(chromium_path, tmp_path):
    with running_lab(tmp_path, "lab", "--prof") as server:
        yield server
    assert "Warning" not in server.log.read_text(encoding="utf-8")


@pytest.fixture
def files(tmp_path):
    folder = tmp_path / "Téléchargements"
    folder.mkdir()
    with zipfile.ZipFile(folder / "export.zip", "w") as archive:
        archive.writestr("dupont_lea.ipynb", as_bytes(copy_of("Léa")))
        archive.writestr("<b>sans nom.ipynb", as_bytes(copy_of("personne")))
        # Past the 10 MB at which a websocket closes by default.
        archive.writestr("photo.jpg", random.Random(0).randbytes(12_000_000))
    names = "Élèves\nDUPONT Léa\nMARTIN Zoé\nPETIT Noé\n"
    (folder / "liste.csv").write_text(names, encoding="cp1252")
    (folder / "feuille.csv").write_text(WORKSHEET, encoding="utf-8")
    return folder


def choose(page, label, path):
    with page.expect_file_chooser() as chooser:
        page.get_by_role("button", name=label).click()
    chooser.value.set_files(path)
    expect(page.get_by_text(path.name, exact=True)).to_be_visible()


def drop(page, *paths):
    data = {"items": [], "files": list(map(str, paths)), "dragOperationsMask": 1}
    session = page.context.new_cdp_session(page)
    for kind in ("dragEnter", "dragOver", "drop"):
        session.send("Input.dispatchDragEvent", {"type": kind, "x": 50, "y": 50, "data": data})
    for path in paths:
        expect(page.get_by_text(path.name, exact=True)).to_be_visible()


def follow(page, label):
    with page.context.expect_page() as opened:
        page.get_by_role("link", name=label).click()
    return opened.value


def download(page, label, folder):
    with page.expect_download() as started:
        page.get_by_role("button", name=label).click()
    started.value.save_as(folder / started.value.suggested_filename)
    return folder / started.value.suggested_filename


@pytest.mark.slow
def test_the_whole_evening(page, desk, files):
    outside = outside_requests(page)
    page.goto(desk.address)
    grade = page.locator(".box").get_by_role("button", name="Corriger")
    grade.click()
    expect(page.get_by_role("alert")).to_contain_text("Donnez un nom à la classe")

    page.get_by_role("textbox", name="Nom", exact=True).fill("1re NSI é")
    page.get_by_label("TP", exact=True).select_option(index=1)
    page.get_by_text("Exercices à noter").click()
    expect(page.get_by_text("le coût du solveur").first).to_be_visible()
    page.get_by_role("checkbox").first.uncheck()
    expect(page.get_by_text("note ramenée à 20")).to_be_visible()
    drop(page, files / "liste.csv", files / "export.zip")
    grade.click()
    expect(page.get_by_text("2 copies corrigées")).to_be_visible()
    expect(page.get_by_text("<b>sans nom.ipynb").first).to_be_visible()
    assert "--" not in page.locator(".desk").inner_text()

    name = page.get_by_placeholder("NOM Prénom")
    name.fill("Inconnu")
    page.get_by_role("button", name="Attribuer").click()
    expect(page.get_by_role("alert")).to_contain_text("ne figure pas dans la liste")
    name.fill("zoe martin")
    page.get_by_role("button", name="Attribuer").click()
    expect(name).to_have_count(0)

    projection = follow(page, "Projeter les erreurs")
    assert projection.url.endswith("a-projeter.html")
    assert "DUPONT" not in projection.content()
    expect(follow(page, "Suivi de la classe").get_by_text("MARTIN Zoé").first).to_be_visible()
    report = follow(page, "Ouvrir le rapport")
    report.locator("#grille").get_by_role("link", name="MARTIN Zoé").click()
    expect(report.get_by_text("La réponse de personne.")).to_be_visible()
    assert page.request.get(desk.url("classes/1re NSI é/gradebook.db")).status == 404

    marking = follow(page, "Noter 2 réponses à la main")
    marking.locator(".question").get_by_role("button", name="Tous les points").click()
    marking.locator("#next").click()
    expect(marking.locator("#last")).to_be_visible()
    marking.locator(".question").get_by_role("button", name="Tous les points").click()
    expect(page.get_by_label("Colonne de notes")).to_have_value("20\n20\nAbs\n")

    page.get_by_label("Format").select_option(index=3)
    choose(page, "Choisir la feuille", files / "feuille.csv")
    assert ',10.00,"10,00"' in download(page, "Télécharger les notes", files).read_text("utf-8")
    page.get_by_label("Format").select_option(index=1)
    expect(page.get_by_role("button", name="Choisir la feuille")).to_be_hidden()
    sheet = openpyxl.load_workbook(download(page, "Télécharger les notes", files)).active
    assert any("MARTIN Zoé" in row and 20 in row for row in sheet.values)
    with zipfile.ZipFile(download(page, "Télécharger les retours", files)) as archive:
        assert archive.namelist() == [f"{n} - {TP2}.html" for n in ("DUPONT Léa", "MARTIN Zoé")]

    page.get_by_role("button", name="Élèves et copies").click()
    page.get_by_role("button", name="MARTIN Zoé").click()
    page.get_by_role("button", name="Retirer cette copie").dblclick()
    expect(page.locator(".banner")).to_contain_text("MARTIN Zoé avait 20")

    page.context.route("**/api/kernels/*", lambda route: route.abort())
    expect(page.get_by_role("alertdialog")).to_contain_text("Le bureau est arrêté")
    assert outside == []
