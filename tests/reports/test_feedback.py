import html
import io
import re
import zipfile
from dataclasses import replace
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from autograder.intake.copies import Ignored
from autograder.kit.observer.observation import Ligne
from autograder.reports.feedback import feedback_page, feedback_zip
from autograder.reports.listing import LINES_SHOWN, listing
from autograder.reports.publish import marks_path, report_path
from tests.reports.made import TP, WRITTEN, Page, answer, publish, pupil, results_of, unreadable

CODE = "def signature(mot):\n    for lettre in mot:\n        sig = {}\n    return sig"
WHY = {
    "preuve": (("Appel", "signature('aa')"), ("Attendu", "{'a': 2}"), ("Obtenu", "{}")),
    "diagnostic": "compteur-reinitialise",
    "titre": "Remise à zéro",
    "cause": "`sig` repart de zéro.",
    "conseil": "Sortez cette ligne de la boucle.",
}


def page_of(one):
    return feedback_page(results_of(Path("classe"), one, pupil("AUTRE Zoé")), one)


def faulty_text(source):
    return [Page(line).text for line in re.findall(r"<mark.*?</mark>", source, re.DOTALL)]


def test_a_wrong_answer_comes_with_its_line_cause_case_and_comment():
    wrong = answer("signature", "faux", CODE, line=3, comment="Presque !", **WHY)
    source = page_of(pupil("DUPONT Léa", wrong, partners=("MARTIN Noé",)))
    assert faulty_text(source) == ["sig = {}"]
    text = Page(source).text
    for expected in ("18/20", "sig repart de zéro", "signature('aa')", "Presque !", "MARTIN Noé"):
        assert expected in text
    assert "provisoire" not in text
    assert "AUTRE" not in source


def test_what_is_meant_for_the_teacher_stays_off_the_page():
    source = page_of(pupil("DUPONT Léa", flags=("Signé MARTIN Noé.",), file="durand.ipynb"))
    assert not re.search("MARTIN|durand", source)


def test_the_mark_is_provisional_while_an_answer_waits():
    text = Page(page_of(pupil("DUPONT Léa", answer(WRITTEN, "a_noter", "Mon avis.")))).text
    assert "19/20Note provisoire" in text
    assert "jusqu’à 1 point de plus" in text
    assert "Mon avis." in text


@pytest.mark.parametrize(("hand", "shown"), [(("juste", 2), False), (("faux", 1), True)])
def test_the_cause_goes_once_the_teacher_accepts_the_answer(hand, shown):
    source = page_of(pupil("A B", answer("signature", "erreur", CODE, line=3, hand=hand, **WHY)))
    assert ("repart de zéro" in source, bool(faulty_text(source))) == (shown, shown)


def test_a_right_answer_marked_down_is_not_praised():
    lowered = answer("signature", hand=("faux", 1), constat="26 tests réussis.")
    text = Page(page_of(pupil("A B", lowered))).text
    assert "26 tests" not in text
    assert "a noté cet exercice à la main" in text


def test_a_line_at_fault_in_another_cell_is_quoted():
    wrong = answer("signature", "erreur", CODE, ligne=Ligne("<autre>", 2, "  return aide[0]"))
    assert "autre cellule : return aide[0]" in Page(page_of(pupil("A B", wrong))).text


def test_an_unreadable_copy_shows_no_mark():
    assert "/20" not in Page(page_of(unreadable("A B"))).text


def test_a_huge_answer_is_cut_around_its_fault():
    shown = listing("\n".join(f"x = {n}" for n in range(1, 5001)), 3000)
    assert faulty_text(shown) == ["x = 3000"]
    assert shown.count("data-n") == LINES_SHOWN + 1


@settings(derandomize=True, deadline=None)
@given(st.lists(st.sampled_from([*"\"'#\\\n\t <&é1", '"""', "'''", "if", "x"])).map("".join))
def test_colouring_changes_no_character(code):
    assert html.unescape(re.sub("<[^>]*>", "", listing(code))) == code.rstrip() + "\n"


def test_markup_in_any_text_stays_text(tmp_path):
    tag = '"><img src=x>{{ 7*7 }}'
    why = dict.fromkeys(["constat", "diagnostic", "titre", "cause", "conseil", "a_revoir"], tag)
    answers = (
        answer("signature", "faux", f"x = {tag}", line=1, comment=tag, preuve=((tag, tag),), **why),
        answer(WRITTEN, "a_noter", tag),
    )
    one = pupil(tag, *answers, file=tag, flags=(tag,), repairs=(tag,), partners=(tag,))
    publish(results_of(tmp_path, one, ignored=(Ignored(tag, tag, True),)))
    pages = list(tmp_path.rglob("*.html"))
    assert len(pages) == 6
    for path in pages:
        page = Page(path)
        assert "{{ 7*7 }}" in page.text
        assert not {"img", "link", "script"} & set(page.tags)
        assert "default-src 'none'" in path.read_text(encoding="utf-8")


def test_each_pupil_has_a_file_that_windows_accepts(tmp_path):
    names = ["DUPONT Léa", "../A:B?", "a*b", "AUX.x", "É" * 300]
    publish(results_of(tmp_path, *map(pupil, names)))
    files = {path.name for path in (tmp_path / "rapports" / TP / "retours").iterdir()}
    stems = ["DUPONT Léa", "A B", "a b (2)", "AUX x", "É" * 50]
    assert files == {f"{stem} - {TP}.html" for stem in stems}


def test_stale_pages_go_and_the_teachers_own_files_stay(tmp_path):
    lea, noe = pupil("DUPONT Lea"), pupil("MARTIN Noé")
    publish(results_of(tmp_path, lea, noe))
    folder = tmp_path / "rapports" / TP / "retours"
    (folder / "mot.html").write_text("Bravo", encoding="utf-8")
    lost = replace(unreadable(noe.name), student=noe.student)
    results = results_of(tmp_path, replace(lea, name="DUPONT Léa"), lost)
    publish(results)
    assert {path.name for path in folder.iterdir()} == {"mot.html", f"DUPONT Léa - {TP}.html"}
    assert not results.classroom.feedback(noe.student, TP).exists()


def test_a_table_held_open_by_excel_stops_nothing_else(tmp_path, monkeypatch):
    publish(results_of(tmp_path, pupil("MARTIN Noé")))
    results, unlink = results_of(tmp_path, pupil("DUPONT Léa")), Path.unlink

    def locked(path, missing_ok=False):
        if path == marks_path(results):
            raise PermissionError(13, "Accès refusé")
        unlink(path, missing_ok)

    with monkeypatch.context() as excel:
        excel.setattr(Path, "unlink", locked)
        assert "notes.csv" in publish(results)[0]
    assert "« notes.csv » n’est pas à jour" in Page(report_path(results)).text
    assert results.classroom.feedback(results.pupils[0].student, TP).is_file()
    assert publish(results) == [] and "DUPONT" in marks_path(results).read_text(encoding="utf-8")
    assert "pas à jour" not in Page(report_path(results)).text


def test_a_copy_that_is_nobodys_is_not_handed_back(tmp_path):
    results = results_of(tmp_path, pupil("DUPONT Léa"), pupil("inconnu", matched=False))
    publish(results)
    names = zipfile.ZipFile(io.BytesIO(feedback_zip(results))).namelist()
    folder = tmp_path / "rapports" / TP
    assert names == [path.name for path in folder.glob("retours/*")] == [f"DUPONT Léa - {TP}.html"]
    assert "inconnu" not in Page(folder / "retours-a-imprimer.html").text
