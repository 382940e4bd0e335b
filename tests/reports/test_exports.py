import csv
import io

import openpyxl
import pytest

from autograder.classroom.folder import Classroom
from autograder.reports.destination import check_destination
from autograder.reports.exports import export
from autograder.tp.errors import UserError
from tests.reports.made import WRITTEN, absent, answer, plain, pupil, results_of, unreadable

HEADER = (
    'Identifiant,"Nom complet",Statut,Note,"Note maximale","Dernière modification (note)",'
    '"Feedback par commentaires"'
)
FORMULA = "=1+1"


@pytest.fixture
def results(tmp_path):
    half = answer("mot_possible", "faux", points=1.5, comment='a < b ; "oui"\n<b>non</b>\x07')
    return results_of(
        tmp_path,
        pupil("ZIANI Sofia", half),
        absent("ALLARD Inès"),
        unreadable("RENAUD Côme"),
        pupil("DE LA TOUR Léa", answer(WRITTEN, "a_noter")),
        pupil(FORMULA, matched=False, file="inconnu.ipynb"),
        listed=4,
    )


def table(exported, separator):
    return list(csv.reader(io.StringIO(exported.data.decode("utf-8-sig")), delimiter=separator))


def warned(exported):
    return plain(" ".join(map(str, exported.warnings)))


def worksheet(folder, *names, maximum="10,00", note="", feedback=""):
    rows = [
        f'Participant{number},"{name}",Remis,"{note}","{maximum}",-,"{feedback}"'
        for number, name in enumerate(names, 101)
    ]
    path = folder / "feuille.csv"
    path.write_bytes("\n".join([HEADER, *rows, ""]).encode("utf-8-sig"))
    return path


def moodle_marks(results, path):
    return [row[3] for row in table(export(results, "moodle", path), ",")[1:]]


def test_csv_is_what_french_excel_expects(results):
    exported = export(results, "csv")
    assert exported.data.startswith("\ufeffÉlève;Note sur 20;État;".encode())
    rows = table(exported, ";")
    assert [row[:4] for row in rows[1:]] == [
        ["ZIANI Sofia", "18,5", "corrigée", "18,5"],
        ["ALLARD Inès", "Abs", "pas de copie", ""],
        ["RENAUD Côme", "N.Not", "copie illisible", ""],
        ["DE LA TOUR Léa", "19", "note provisoire", "19"],
        [f"'{FORMULA}", "20", "corrigée, à attribuer", "20"],
    ]
    assert plain(rows[1][-1]) == 'Exercice 6 : a < b ; "oui" <b>non</b>'
    assert rows[4][rows[0].index(f"9. {WRITTEN} (sur 1)")] == ""
    for doubt in ("1 note est provisoire", "inconnu.ipynb", "sans note : RENAUD Côme"):
        assert doubt in warned(exported)


def test_xlsx_holds_numbers_and_no_formula(results):
    sheet = openpyxl.load_workbook(io.BytesIO(export(results, "xlsx").data)).active
    assert [cell.value for cell in sheet["B"]] == ["Note sur 20", 18.5, "Abs", "N.Not", 19, 20]
    assert (sheet["A6"].value, sheet["A6"].data_type) == (FORMULA, "s")


def test_pronote_has_one_line_for_each_name_of_the_list(results):
    assert export(results, "pronote").data == b"18,5\r\nAbs\r\nN.Not\r\n19\r\n"


def test_pronote_warns_when_the_order_or_a_pupil_is_missing(tmp_path):
    pupils = pupil("ALLARD Inès"), pupil("ZIANI Sofia")
    unlisted = export(results_of(tmp_path, *pupils, listed=0), "pronote")
    assert table(unlisted, ";") == [["ALLARD Inès", "20"], ["ZIANI Sofia", "20"]]
    assert unlisted.warnings[0].remedy.action == "give_list"
    assert "ZIANI Sofia" in warned(export(results_of(tmp_path, *pupils, listed=1), "pronote"))
    assert export(results_of(tmp_path, *pupils), "pronote").warnings == []


def test_moodle_is_filled_in_and_scaled(results, tmp_path):
    names = "Lea de la Tour", "Inès Allard", "Sofia Ziani", "Côme Renaud", "=Nouveau Venu"
    exported = export(results, "moodle", worksheet(tmp_path, *names))
    header, *rows = table(exported, ",")
    assert header == next(csv.reader([HEADER]))
    assert [row[3] for row in rows] == ["9.50", "", "9.25", "", ""]
    assert rows[1] == ["Participant102", "Inès Allard", "Remis", "", "10,00", "-", ""]
    assert "provisoire" in rows[0][6]
    assert "&lt;b&gt;non&lt;/b&gt;" in rows[2][6]
    assert rows[4][1] == "'=Nouveau Venu"
    assert "Nouveau Venu" in warned(exported)


def test_moodle_gets_nothing_above_its_maximum(tmp_path):
    results = results_of(tmp_path, pupil("ZIANI Sofia", answer("signature", points=4)))
    assert moodle_marks(results, worksheet(tmp_path, "Sofia Ziani", maximum="100.00")) == ["100.00"]
    assert "1 note dépasse 20" in warned(export(results, "csv"))


@pytest.mark.parametrize(
    "names",
    [["Sofia"], ["Sofiane Ziani"], ["Sofia Ziani-Petit"], ["Sofia Ziani", "Sofia Ziani"]],
    ids=" ".join,
)
def test_moodle_never_guesses_a_name(results, tmp_path, names):
    path = worksheet(tmp_path, "Léa de la Tour", *names)
    assert moodle_marks(results, path) == ["9.50"] + [""] * len(names)
    assert "ZIANI Sofia (18,5 sur 20)" in warned(export(results, "moodle", path))


def test_moodles_numbers_tell_homonyms_apart(tmp_path):
    def lea(rank, number, *answers):
        file = f"Léa Martin_{number}_assignsubmission_file/tp.ipynb"
        return pupil(f"MARTIN Léa ({rank})", *answers, file=file)

    results = results_of(tmp_path, lea(1, 102), lea(2, 101, answer("signature", "faux")))
    assert moodle_marks(results, worksheet(tmp_path, *["Léa Martin"] * 3)) == ["9.00", "10.00", ""]


def test_what_was_typed_in_moodle_is_kept_or_reported(results, tmp_path):
    path = worksheet(tmp_path, "Sofia Ziani", "Inès Allard", note="7,00", feedback="Vu.")
    exported = export(results, "moodle", path)
    assert [row[3::3] for row in table(exported, ",")[1:]] == [["9.25", "Vu."], ["7,00", "Vu."]]
    assert "remplacée pour : ZIANI Sofia (7,00)" in warned(exported)
    assert "conservé pour : ZIANI Sofia" in warned(exported)


def test_a_second_export_withdraws_the_word_provisional(results, tmp_path):
    path = worksheet(tmp_path, "Léa de la Tour")
    path.write_bytes(export(results, "moodle", path).data)
    row = table(export(results_of(tmp_path, pupil("DE LA TOUR Léa")), "moodle", path), ",")[1]
    assert row[3] == "10.00"
    assert row[6] and "provisoire" not in row[6]


@pytest.mark.parametrize(
    ("separator", "encoding", "above"),
    [(";", "cp1252", ""), ("\t", "utf-16", ""), (";", "utf-8", "Devoir 2\r\n\r\n")],
)
def test_a_worksheet_saved_again_gives_the_same_file(results, tmp_path, separator, encoding, above):
    path = worksheet(tmp_path, "Léa de la Tour", "Sofia Ziani")
    expected = export(results, "moodle", path).data
    stream = io.StringIO()
    rows = csv.reader(path.read_text(encoding="utf-8-sig").splitlines())
    csv.writer(stream, delimiter=separator).writerows([*rows, [""] * 7])
    path.write_bytes((above + stream.getvalue()).encode(encoding))
    assert export(results, "moodle", path).data == expected


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "Identifiant"),
        ("Élèves;Sexe\nZIANI Sofia;F", "Identifiant"),
        ("PK\x03\x04", "classeur"),
        (HEADER, "aucun participant"),
        ("Identifiant,Nom complet,Note,Barème\nParticipant1,Sofia Ziani,,A", "en points"),
        (f"{HEADER}\nParticipant1,Sofia Ziani,Remis,,20,00,-,Vu.", "abîmée"),
        (f"{HEADER}\nParticipant1,Sofia Ziani,Remis,,20,00,-,", "abîmée"),
        (f'{HEADER}\nParticipant1,Sofia Ziani,Remis,,20,-,"Vu\nParticipant2,A B,,,20,-,', "abîmée"),
        (f"{HEADER}\nParticipant1,Paul Autre,Remis,,20,-,", "cette classe"),
    ],
)
def test_an_unusable_worksheet_is_refused_with_the_cause(results, tmp_path, text, cause):
    path = tmp_path / "feuille.csv"
    path.write_text(text, encoding="utf-8")
    with pytest.raises(UserError, match=cause):
        export(results, "moodle", path)


@pytest.mark.parametrize(
    "name", [".", "classe.json", "feuille.csv", "liste.csv", "liste.xlsx", "source/tp/notes.csv"]
)
def test_an_export_replaces_nothing_precious(tmp_path, name):
    (tmp_path / "classe.json").write_text("{}", encoding="utf-8")
    names = ["Élèves", "ZIANI Sofia", "ALLARD Inès"]
    (tmp_path / "liste.csv").write_text("\n".join(names), encoding="utf-8")
    book = openpyxl.Workbook()
    for one in names:
        book.active.append([one])
    book.save(tmp_path / "liste.xlsx")
    with pytest.raises(UserError) as refusal:
        check_destination(tmp_path / name, Classroom(tmp_path), worksheet(tmp_path, "A B"))
    assert refusal.value.remedy.value == "vers"


@pytest.mark.parametrize("listed", [0, None])
def test_pronotes_column_is_replaced_by_the_next(tmp_path, listed):
    results = results_of(tmp_path, absent("A Noé"), absent("B Léa"), pupil("C Zoé"), listed=listed)
    (tmp_path / "notes.txt").write_bytes(export(results, "pronote").data)
    assert check_destination(tmp_path / "notes.txt", Classroom(tmp_path / "1G3"), None) is None
