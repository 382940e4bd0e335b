from itertools import combinations

import openpyxl
import pytest

from autograder.intake.class_list import read_class_list
from autograder.tp import limits
from autograder.tp.errors import UserError

NAMES = ["MARTIN Paul", "DE LA TOUR Chloé", "N’DIAYE Maël", "LEFÈVRE Jean-Noël"]
SPLIT = [name.rsplit(" ", 1) for name in NAMES]


def lines(form, head="", foot=""):
    rows = (form.format(s=s, f=f, n=n, t=s.title(), u=f.upper()) for n, (s, f) in enumerate(SPLIT))
    return head + "\r\n".join(rows) + "\r\n" + foot


PRONOTE = lines(
    '"{s} {f}";"0{n}/03/2009";"Féminin";"e{n}@example.org";"Mme ROY, Anne"',
    "Élèves;Né(e) le;Sexe;Adresse E-mail;Nom du responsable\r\n",
)


@pytest.fixture
def read(tmp_path):
    def read(content, encoding="utf-8"):
        path = tmp_path / "liste.csv"
        path.write_bytes(content.encode(encoding) if isinstance(content, str) else content)
        return read_class_list(path)

    return read


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252", "mac_roman"])
def test_pronotes_list_in_any_encoding(read, encoding):
    assert read(PRONOTE, encoding) == NAMES


@pytest.mark.parametrize(
    "text",
    [
        lines("{t},{f}", "Nom,Prénom\n"),
        lines("{n}\t{u}\t{s}", "N°\tPRENOM\tNom de famille\n"),
        lines("{s};{f}\n;", "Élèves;\nListe de la 1G3, année 2026;\n\nNOM ; Prénom\n", "Total;4"),
        lines("{s} {f};F", "sep=;\nNom de l'élève;Sexe\n", "4 élèves"),
        lines('"{t}, {f}"', "Élève\n"),
        lines("{t}, {f}", "Nom, Prénom\n"),
        lines("{s}, {f}", "Élèves\n"),
        lines("{s} {f}"),
        lines("{f} {s}", "Première NSI\n\n"),
        lines("{n}. {s} {f}"),
        lines("{s};{f}", "1G3 - 2026;\n"),
        lines("{n};{f};{s};F;0{n}/03/2009"),
        lines("{s} {f};Féminin;1G3"),
        lines("{s} {f}", "Nom Prénom\n", "\nGroupe 2\nNom Prénom\n"),
        lines("{s};{f};F", "NOM;Prénom;Sexe\n", "Édité le 03/09/2026 par PRONOTE;;"),
        lines("Groupe {n};{s};{f}", "Groupe;Nom;Prénom\n"),
        lines("Mme Roy;{s} {f}", "Professeur;Élèves\n"),
        lines("Groupe {n};{s} {f}"),
    ],
    ids=range(18),
)
def test_a_retyped_list(read, text):
    assert read(text) == NAMES


def test_homonyms_stay_two_pupils(read):
    assert read("Élèves\nMARTIN Léa\nROY Zoé\nMARTIN Lea\n") == [
        "MARTIN Léa (1)",
        "ROY Zoé",
        "MARTIN Lea (2)",
    ]


def test_a_line_repeated_down_to_the_date_of_birth_is_one_pupil(read):
    rows = "Élèves;Né le\nROY Zoé;01/02/2009\nROY Zoé;01/02/2009\n"
    assert read(rows) == ["ROY Zoé"]
    assert read(rows + "ROY Zoé;03/04/2009") == ["ROY Zoé (1)", "ROY Zoé (2)"]


def test_a_pupil_may_bear_the_name_of_a_title(read):
    assert read("Nom;Prénom\nCLASSE;Léa\nTotal;Zoé\nTotal;2\n") == ["CLASSE Léa", "TOTAL Zoé"]


def workbook(tmp_path, **sheets):
    book = openpyxl.Workbook()
    for title, rows in sheets.items():
        sheet = book.create_sheet(title)
        for row in rows:
            sheet.append(row)
    book.save(tmp_path / "liste.xlsx")
    return tmp_path / "liste.xlsx"


def test_a_workbook(tmp_path):
    rows = [["1G3"], [], [None, "Nom", "Prénom"], *([n, *name] for n, name in enumerate(SPLIT))]
    assert read_class_list(workbook(tmp_path, notes=[["Barème", 20]], classe=rows)) == NAMES


def test_a_workbook_of_several_classes_is_ambiguous(tmp_path):
    path = workbook(tmp_path, a=[["Élève"], ["ROY Zoé"]], b=[["Élève"], ["PETIT Paul"]])
    with pytest.raises(UserError, match="plusieurs feuilles"):
        read_class_list(path)


UNUSABLE = {
    "aucun nom": "",
    "aucun nom reconnaissable": "12;13\n14;15\n",
    "plusieurs colonnes": "Roy;Zoé;Lyon\nPetit;Paul;Nice\n",
    "à la place d’un nom": "Nom;Prénom\nROY;Zoé\nzoe@example.org;Zoé\n",
    "guillemet": 'Élèves;Sexe\n"ROY Zoé;F\nPETIT Paul;M\n',
    "format CSV ou xlsx": b"\xd0\xcf\x11\xe0 an old workbook",
    "lignes": "ROY Zoé\n" * (limits.LIST_ROWS + 1),
    "Mo": b"a" * (limits.LIST_BYTES + 1),
}


@pytest.mark.parametrize("cause", UNUSABLE)
def test_an_unusable_list_names_the_cause(read, cause):
    with pytest.raises(UserError, match=cause):
        read(UNUSABLE[cause])


def test_a_missing_list(tmp_path):
    with pytest.raises(UserError, match="introuvable"):
        read_class_list(tmp_path / "liste.csv")


def test_a_dos_list_is_read_right_or_its_encoding_is_named(read):
    rows = ["ALLARD;Inès", "MARTIN;Léa", "FAURE;Chloé", "LEFÈVRE;Côme", "ROUX;Anaïs", "PETIT;Paul"]
    outcomes = set()
    for chosen in combinations(rows, 3):
        text = "\n".join(["Nom;Prénom", *chosen])
        try:
            outcomes.add(read(text, "cp850") == read(text))
        except UserError as error:
            outcomes.add("encodage" in str(error))
    assert outcomes == {True}
