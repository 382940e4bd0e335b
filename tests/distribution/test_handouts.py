import functools
import os
import re
import shutil
import subprocess
import sys
import zipfile

import pytest
from bs4 import BeautifulSoup

from autograder.authoring.exams import Order, create_exam
from autograder.cli import main
from autograder.distribution import markup
from autograder.distribution.handouts import handouts
from autograder.distribution.pages import page_of
from autograder.distribution.pdf import pdf_of
from autograder.distribution.spoilers import allowances
from autograder.tp import markers
from autograder.tp.assignment import Assignment
from autograder.tp.catalogue import COURSE, tps_in
from autograder.tp.cell import Cell

TPS = list(tps_in(COURSE).values())


@pytest.fixture
def own_tp(tmp_path, monkeypatch):
    """A copy of the shortest TP, which hides the shipped one."""
    for parent in ("corrections", "notebooks"):
        shutil.copytree(COURSE / parent / "evaluation", tmp_path / parent / "evaluation")
    monkeypatch.chdir(tmp_path)
    return Assignment.written_in(tmp_path / "corrections" / "evaluation")


def hand_out(destination, *options):
    return main(["distribuer", "evaluation", "--vers", str(destination), *options])


def squeezed(text):
    return "".join(text.split())


@functools.cache
def pages_of(tp):
    return [page_of(tp, ending) for ending in ("", "_CORRIGE", "_FICHE_PROF")]


@functools.cache
def shown(page):
    """The words of a page and of its pictures."""
    soup = BeautifulSoup(page, "html.parser").main
    return squeezed(soup.get_text() + "".join(image["alt"] for image in soup("img")))


def test_a_zip_is_the_flat_released_folder_and_nothing_left_in_it(own_tp, tmp_path):
    released = own_tp.released
    expected = {path.name: path.read_bytes() for path in released.iterdir() if path.is_file()}
    shutil.copy(own_tp.notebook, released / "mon essai.ipynb")
    (released / "solveur.py").write_text("print('e')", encoding="utf-8")
    assert hand_out("à donner") == 0
    (written,) = (tmp_path / "à donner").iterdir()
    with zipfile.ZipFile(written) as archive:
        assert {name: archive.read(name) for name in archive.namelist()} == expected


def test_zips_do_not_depend_on_dates(own_tp, tmp_path):
    hand_out("a", "--corrige")
    for path in own_tp.released.iterdir():
        os.utime(path, (1e9, 1e9))
    hand_out("b", "--corrige")
    for name in ("evaluation.zip", "evaluation_CORRIGE.zip"):
        assert (tmp_path / "a" / name).read_bytes() == (tmp_path / "b" / name).read_bytes()


def test_the_zipped_correction_is_readable_and_comes_with_its_sheet(own_tp, tmp_path):
    hand_out("out", "--corrige")
    with zipfile.ZipFile(tmp_path / "out" / "evaluation_CORRIGE.zip") as archive:
        assert {"prof/fiche.md", "dicos_kit.py"} <= set(archive.namelist())
        notebook = archive.read("evaluation_CORRIGE.ipynb").decode()
    assert "Pour le professeur" in notebook
    assert not any(noise in notebook for noise in ("#|", "BEGIN SOLUTION", "HIDDEN"))


def test_earlier_corrections_are_named_and_kept(own_tp, tmp_path, capsys):
    hand_out("out", "--corrige")
    capsys.readouterr()
    assert hand_out("out") == 0
    warning = capsys.readouterr().out.partition("Attention")[2]
    assert "evaluation_CORRIGE.zip" in warning
    assert (tmp_path / "out" / "evaluation_CORRIGE.zip").is_file()


def test_a_teachers_own_file_is_never_replaced(own_tp, tmp_path, capsys):
    own = tmp_path / "out" / "evaluation_CORRIGE.zip"
    own.parent.mkdir()
    own.write_bytes(b"mine")
    assert hand_out("out", "--corrige") == 2
    assert "ne vient pas de Dicos" in capsys.readouterr().err
    assert [path.read_bytes() for path in own.parent.iterdir()] == [b"mine"]


@pytest.mark.parametrize("inside", ["notebooks/evaluation", "corrections/evaluation/pdf"])
def test_handouts_stay_out_of_the_course(own_tp, inside, capsys):
    assert hand_out(inside, "--corrige") == 2
    assert "réservé" in capsys.readouterr().err


@pytest.mark.parametrize("kind", ["zip", "html", "pdf"])
def test_a_statement_that_was_worked_in_is_refused(own_tp, tmp_path, kind, capsys):
    path = own_tp.released_notebook
    text = path.read_text(encoding="utf-8")
    path.write_text(text.replace(markers.CODE_STUB, "return 27", 1), encoding="utf-8")
    assert hand_out("out", "--format", kind) == 2
    assert "dicos generer evaluation" in capsys.readouterr().err
    assert not (tmp_path / "out").exists()


@pytest.mark.parametrize("tp", TPS, ids=lambda tp: tp.name)
def test_answers_are_in_the_correction_and_not_in_the_statement(tp):
    statement, correction, sheet = pages_of(tp)
    cells = tp.cells
    on_statement, on_correction = shown(statement), shown(correction)
    for cell in cells:
        if cell.role in ("answer", "written", "teacher"):
            text = markers.solution_of(cell.text)
            html = markup.code(text) if cell.kind == "code" else markup.prose(text, tp.folder, {})
            secret = shown(f"<main>{html}</main>").removeprefix("Pourleprofesseur")
            assert secret in on_correction
            assert secret not in on_statement
    for noise in ("#|", "BEGINSOLUTION", "HIDDENTESTS", 'verifier("', 'indice("', "_exercices"):
        assert noise not in on_statement + on_correction
    answers = [cell for cell in cells if cell.role in ("answer", "written")]
    # A choice takes a line, not a box.
    choices = [cell for cell in answers if '= "?"' in cell.released_text]
    assert statement.count('class="answer blank"') == len(answers) - len(choices)
    assert "Barème" in sheet


@pytest.mark.parametrize(
    ("name", "kept", "withheld"),
    [
        ("tp1_annuaire", "KeyError: 'Zoé'", "Alice a pour numéro"),
        ("tp2_scrabble", "Z (10) E (1)", "valeur = {'a': 1"),
        ("tp3_tuiles", "Z (0, joker)", "Dans le sac : A×9"),
        ("tp4_pendu", "Motif : f a c e", "{'p': 3"),
    ],
)
def test_a_statement_keeps_its_pictures_but_not_what_is_to_be_found(name, kept, withheld):
    statement, correction, _ = pages_of(tps_in(COURSE)[name])
    assert squeezed(kept) in shown(statement)
    assert squeezed(withheld) not in shown(statement)
    assert squeezed(withheld) in shown(correction)


@pytest.mark.parametrize(
    ("name", "explanation"),
    [
        ("tp1_annuaire", "Une clé ne figure qu’une fois."),
        ("tp1_annuaire", "ne regarde que les clés, jamais les valeurs"),
        ("tp2_scrabble", "La dernière ligne vous surprend ?"),
        ("tp3_tuiles", "ne copie rien : elle donne un second nom"),
    ],
)
def test_what_answers_a_prediction_waits_until_the_end_of_the_paper(name, explanation):
    statement, _, _ = pages_of(tps_in(COURSE)[name])
    body, _, end = shown(statement).partition(squeezed("Après vos prévisions"))
    assert squeezed(explanation) not in body
    assert squeezed(explanation) in end


@pytest.mark.parametrize("tp", TPS, ids=lambda tp: tp.name)
def test_paper_says_nothing_of_keys_and_buttons(tp):
    statement = shown(pages_of(tp)[0])
    assert [
        w for w in ("Ctrl+", "Maj+", "declavier", "bouton", 'proposer("') if w in statement
    ] == []


def cell_of(text):
    kind, _, text = text.partition(":")
    tags, marks = ("prof",) * (kind == "prof"), {"solution": kind == "answer"}
    return Cell("markdown" if kind == "text" else "code", text, tags, marks)


@pytest.mark.parametrize(
    ("cells", "expected"),
    [
        (["answer:x = 1", "code:print(2)"], "everything"),
        (["answer:x = 1", "code:print(x)"], "nothing"),
        (["answer:def f(): pass", "code:y = f()", "code:dessiner_barres(y)"], "nothing"),
        (["answer:def f(): pass", "code:def g(): return f()", "code:g()"], "nothing"),
        (["code:d = {}", "answer:d['a'] = 1", "code:d"], "nothing"),
        (["code:d = []", "prof:d.append(1)", "code:d"], "nothing"),
        (["answer:x = 1", "code:%time print(x)"], "nothing"),
        (["text:**Prévoir.**", "code:x = 1", "code:x"], "prediction"),
        (["text:Prévoir", "code:1", "text:Exécuter", "code:2"], "everything"),
        (["code:voir()"], "pictures"),
        (["text:Prévoir", "code:voir()", "text:Encore", "code:voir(2)"], "nothing"),
    ],
)
def test_what_an_output_may_show(cells, expected):
    imports = "code:from activites import voir, dessiner_barres"
    assert allowances([*map(cell_of, [imports, *cells])], {"activites"})[-1] == expected


def test_prose_embeds_local_pictures_and_asks_for_no_other(tmp_path):
    (tmp_path / "un schéma.svg").write_text("<svg/>", encoding="utf-8")
    text = "![a](<un schéma.svg>) ![b](attachment:b.png) ![loin](https://example.org/c.png)"
    html = markup.prose(text + "<script>1</script>", tmp_path, {"b.png": {"image/png": "AAAA"}})
    soup = BeautifulSoup(html, "html.parser")
    assert [image["src"][:14] for image in soup("img")] == ["data:image/svg", "data:image/png"]
    assert "loin" in soup.get_text()
    assert not soup("script")


def test_pdfs_are_written_apart_and_can_be_made_again(own_tp, tmp_path):
    assert hand_out("out", "--format", "PDF", "--corrige") == 0
    first = {path.name: path.read_bytes() for path in (tmp_path / "out").iterdir()}
    ends = "", "_CORRIGE", "_CORRIGE_ELEVES", "_FICHE_PROF"
    assert set(first) == {f"evaluation{end}.pdf" for end in ends}
    assert hand_out("out", "--format", "pdf") == 0
    assert (tmp_path / "out" / "evaluation.pdf").read_bytes() == first["evaluation.pdf"]


@pytest.mark.slow
def test_a_test_of_55_minutes_prints_on_four_pages(tmp_path):
    create_exam(tmp_path, Order("ds", versions=2, minutes=55, seed=1))
    printed = handouts(Assignment.written_in(tmp_path / "corrections" / "ds"), "pdf", False)
    for letter in "AB":
        assert 0 < len(re.findall(rb"/Type\s*/Page\b", printed[f"ds_{letter}.pdf"])) <= 4


def test_scripts_run_to_their_end_and_only_the_correction_passes(own_tp, tmp_path):
    assert hand_out("out", "--format", "py", "--corrige") == 0
    said = {}
    for end in ("", "_CORRIGE_ELEVES"):
        folder = tmp_path / "out" / f"evaluation{end}"
        assert "Pour le professeur" not in (folder / "evaluation.py").read_text(encoding="utf-8")
        command = [sys.executable, "-X", "utf8", "evaluation.py"]
        said[end] = subprocess.check_output(command, cwd=folder, encoding="utf-8")
    assert said[""].count("✔") == 0 < said["_CORRIGE_ELEVES"].count("✔")


@pytest.mark.skipif(not shutil.which("pdftotext"), reason="reading a PDF needs pdftotext")
def test_a_pdf_prints_text_as_text_and_the_words_of_its_pictures(tmp_path):
    from autograder.kit.activites.schemas import dessiner_dictionnaire

    tricky = '#panic("x") $a_b$ @ref // _a_ = ]'
    body = f"<p>{tricky}</p>{dessiner_dictionnaire({'Léa': 12}).html}"
    (tmp_path / "a.pdf").write_bytes(pdf_of(f"<title>T</title><main>{body}</main>"))
    text = subprocess.check_output(["pdftotext", tmp_path / "a.pdf", "-"], encoding="utf-8")
    assert tricky in text
    assert "Léa" in text
