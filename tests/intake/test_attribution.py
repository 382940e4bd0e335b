import random
import re
import unicodedata
from dataclasses import replace

import pytest

from autograder.intake.names import name_key
from autograder.intake.recognition import Fingerprint
from autograder.intake.settling import resolve_name
from autograder.tp.cell import Cell
from autograder.tp.errors import UserError
from tests.intake.made import (
    ROSTER,
    SCRABBLE,
    UNTOUCHED,
    flags,
    gather,
    owners,
    saved,
    work,
    written,
)

HOMONYMS = ["MARTIN Léa (1)", "MARTIN Léa (2)", "DUPONT Léa"]
OTHER_WORK = work(answer="return 2")


@pytest.fixture
def take(tmp_path):
    return lambda files, name="copies.zip", **options: gather(
        written(tmp_path / name, files), **options
    )


def report(*names):
    return "\n".join(f"{n}/9 {name} (1G3) : rendu" for n, name in enumerate(names, 1)).encode()


def test_a_name_has_one_key_however_it_is_written():
    spellings = ["DUPONT Léa", "dupont_lea", "Léa Dupont", "Le\u0301a\u00a0DUPONT", "lea-dupont"]
    assert len(set(map(name_key, spellings))) == 1
    assert len(set(map(name_key, ["MARTIN Léa", *HOMONYMS, "MARTIN Léo"]))) == 5


@pytest.mark.parametrize(
    ("file", "pupil"),
    [
        ("dupont_lea.ipynb", "DUPONT Léa"),
        (unicodedata.normalize("NFD", "Léa DUPONT.IPYNB"), "DUPONT Léa"),
        ("TP2-Scrabble_LeaDupont_1G3_final (2).ipynb", "DUPONT Léa"),
        ("Copie de dupontlea.ipynb.json", "DUPONT Léa"),
        ("dupont.lea.ipynb.txt", "DUPONT Léa"),
        ("dupont_lea", "DUPONT Léa"),
        ("dupont_lea_cafouillage.ipynb", "DUPONT Léa"),
        ("de-la-tour_chloe.ipynb", "DE LA TOUR Chloé"),
        ("Chloé Delatour.ipynb", "DE LA TOUR Chloé"),
        ("tour_chloe.ipynb", "DE LA TOUR Chloé"),
        ("ndiaye_mael.ipynb", "N’DIAYE Maël"),
        ("n'diaye_mael.ipynb", "N’DIAYE Maël"),
        ("anne-sophie lefevre roux.ipynb", "LEFÈVRE-ROUX Anne Sophie"),
        ("1G3/MARTIN Paul/tp/tp2_scrabble.ipynb", "MARTIN Paul"),
        ("PETIT/paul.ipynb", "PETIT Paul"),
        ("Paul Martin_12_assignsubmission_file/Untitled3.ipynb", "MARTIN Paul"),
        ("Paul Martin_12_assignsubmission_file_/dupont_lea.ipynb", "MARTIN Paul"),
        ("Groupe A-Paul Martin_12_assignsubmission_file_tp2.ipynb", "MARTIN Paul"),
    ],
)
def test_a_listed_pupil_is_found_without_a_doubt(take, file, pupil):
    (copy,) = take({file: work()}, roster=ROSTER).copies
    assert (copy.pupil, copy.matched, copy.flags) == (pupil, True, ())
    assert copy.file == unicodedata.normalize("NFC", file)


@pytest.mark.parametrize(
    ("file", "pupil"),
    [
        ("dupont.ipynb", "DUPONT Léa"),
        ("ldupont_tp2.ipynb", "DUPONT Léa"),
        ("paul_m.ipynb", "MARTIN Paul"),
        ("lefevre_anne.ipynb", "LEFÈVRE-ROUX Anne Sophie"),
        ("garcia_jean-pierre.ipynb", "GARCIA Jean"),
    ],
)
def test_a_name_that_fits_one_pupil_only_is_matched_and_flagged(take, file, pupil):
    (copy,) = take({file: work()}, roster=ROSTER).copies
    assert copy.pupil == pupil
    assert f'--attribuer "{file}={pupil}"' in flags(copy)


def test_a_likeness_does_not_displace_the_pupils_own_file(take):
    files = {"garcia_jean.ipynb": work(done=1), "garcia_jean-pierre.ipynb": work()}
    intake = take(files, roster=ROSTER)
    assert owners(intake) == {"GARCIA Jean": "garcia_jean.ipynb"}
    assert len(intake.copies) == 2


@pytest.mark.parametrize(
    ("file", "said"),
    [
        ("paul.ipynb", "MARTIN Paul ou PETIT Paul"),
        ("dupond_lea.ipynb", "peut-être celle de DUPONT Léa"),
        ("dupont_leo.ipynb", "peut-être celle de DUPONT Léa"),
        ("durand_zoe.ipynb", "« DURAND Zoe » ne figure pas"),
        ("dupont_paul.ipynb", "ne figure pas"),
        ("Untitled3.ipynb", "à qui est cette copie"),
        ("DUPONT Léa/martin_paul.ipynb", "MARTIN Paul ou DUPONT Léa"),
    ],
)
def test_a_doubtful_name_is_not_guessed_and_the_advice_settles_it(take, file, said):
    (copy,) = take({file: work()}, roster=ROSTER).copies
    assert not copy.matched and copy.cells and said in flags(copy)
    assert name_key(copy.pupil) not in map(name_key, ROSTER)
    label = re.search(r'--attribuer "(.*)=', flags(copy))[1]
    settled = {label: resolve_name("paul petit", ROSTER)}
    (copy,) = take({file: work()}, roster=ROSTER, settled=settled).copies
    assert (copy.pupil, copy.matched, copy.flags) == ("PETIT Paul", True, ())


@pytest.mark.parametrize("roster", [ROSTER, []])
@pytest.mark.parametrize("file", ["tp2_scrabble.ipynb", "Untitled3.ipynb", "copie (2).ipynb"])
def test_the_name_cell_speaks_when_the_file_name_does_not(take, file, roster):
    (copy,) = take({file: work("Léa DUPONT")}, roster=roster).copies
    assert (copy.pupil, copy.matched, copy.flags) == ("DUPONT Léa", True, ())


def test_the_name_cell_lifts_an_ambiguity(take):
    (copy,) = take({"paul.ipynb": work("Petit")}, roster=ROSTER).copies
    assert (copy.pupil, copy.flags) == ("PETIT Paul", ())


@pytest.mark.parametrize("roster", [ROSTER, []])
def test_a_name_cell_that_contradicts_the_file_is_flagged(take, roster):
    (copy,) = take({"martin_paul.ipynb": work("DUPONT Léa")}, roster=roster).copies
    assert copy.pupil == "MARTIN Paul" and "signé « DUPONT Léa »" in flags(copy)


@pytest.mark.parametrize("typed", ["Léa", "dupond lea", "L. Dupont"])
def test_a_short_or_misspelt_signature_contradicts_nothing(take, typed):
    (copy,) = take({"dupont_lea.ipynb": work(typed)}, roster=ROSTER).copies
    assert (copy.pupil, copy.flags) == ("DUPONT Léa", ())


def test_without_a_list_names_come_from_files_and_folders(take):
    files = {
        "dupont_lea.ipynb": work("DUPONT Léa"),
        "TP2 Paul MARTIN final.ipynb": work(),
        "groupe A/PETIT Zoé/mon super fichier.ipynb": work(),
        "Rangée du fond/garcia_jean.ipynb": work(),
        "Rangée du fond/garcia_jean-pierre.ipynb": work(),
        "hugo1.ipynb": work(),
        "hugo2.ipynb": work(),
    }
    pupils = ["DUPONT Léa", "MARTIN Paul", "PETIT Zoé", "GARCIA Jean", "GARCIA Jean-Pierre"]
    assert owners(take(files)) == dict(zip([*pupils, "Hugo 1", "Hugo 2"], files, strict=True))


def test_a_late_file_finds_its_known_pupil_or_says_whom_it_resembles(take):
    files = {"Lea Dupont rattrapage.ipynb": work(), "martin.ipynb": work(), "roy_zoe.ipynb": work()}
    intake = take(files, known=["DUPONT Léa", "MARTIN Paul"])
    assert set(owners(intake)) == {"DUPONT Léa", "ROY Zoe"}
    assert ["MARTIN Paul" in flags(copy) for copy in intake.copies if not copy.matched] == [True]


def test_a_pupils_own_zip_names_the_pupil(take):
    for roster in (ROSTER, []):
        assert set(owners(take({"tp2.ipynb": work()}, "DUPONT Léa.zip", roster=roster))) == {
            "DUPONT Léa"
        }


def test_nameless_copies_stay_apart_and_the_handouts_are_not_copies(take):
    correction = work(answer="### BEGIN SOLUTION")
    files = {"a/Untitled.ipynb": work(), "Untitled.ipynb": OTHER_WORK}
    intake = take(files | {"tp2_scrabble.ipynb": saved(SCRABBLE), "corrigé.ipynb": correction})
    assert {copy.file for copy in intake.copies} == set(files)
    assert len({name_key(copy.pupil) for copy in intake.copies}) == 2
    assert [one.needs_teacher for one in intake.ignored] == [False, False]


def test_a_capytale_export(take):
    files = {
        "de-la-tour_marie-zoe.ipynb": work(),
        "dupont_lea.ipynb": UNTOUCHED,
        "rapport.txt": report("Marie Zoé de la Tour", "Léa Dupont", "Maël N’Diaye"),
        "dicos_kit.py": b"def verifier(): ...",
        "mots.txt": b"zazou",
    }
    intake = take(files, "export.zip")
    assert [copy.pupil for copy in intake.copies] == ["DE LA TOUR Marie Zoé", "DUPONT Léa"]
    assert ["vierge" in flags(copy) for copy in intake.copies] == [False, True]
    assert intake.without_copy == ("N’DIAYE Maël",)
    assert [one.needs_teacher for one in intake.ignored] == [False] * 3


TWINS = {"martin_lea.ipynb": work(), "martin_lea(1).ipynb": OTHER_WORK}


@pytest.mark.parametrize(
    "files",
    [
        TWINS | {"rapport.txt": report("Léa Martin", "Léa Martin")},
        TWINS,
        {f"Léa Martin_{n}_assignsubmission_file/tp.ipynb": work() for n in (7, 8)},
    ],
)
def test_homonyms_are_never_merged_nor_guessed(take, files):
    alone = take(files)
    assert len(owners(alone)) == 2 and all("homonymes" in flags(one) for one in alone.copies)
    assert owners(take(files, known=list(owners(alone)))) == owners(alone)

    listed = take(files, roster=HOMONYMS)
    assert not owners(listed)
    assert len({name_key(name) for name in [*HOMONYMS, *(c.pupil for c in listed.copies)]}) == 5

    settled = {copy.file: name for copy, name in zip(listed.copies, HOMONYMS, strict=False)}
    assert owners(take(files, roster=HOMONYMS, settled=settled)) == {
        name: file for file, name in settled.items()
    }


@pytest.mark.parametrize(
    ("files", "roster"),
    [
        (TWINS | {"rapport.txt": report("Léa Martin")}, []),
        (TWINS, ["MARTIN Léa"]),
        ({"martin_lea.ipynb": work(), "martin_lea (1).ipynb": OTHER_WORK}, []),
    ],
)
def test_a_second_download_is_the_same_pupil(take, files, roster):
    (copy,) = take(files, roster=roster).copies
    assert copy.hand_in.read() == OTHER_WORK and "Plusieurs fichiers" in flags(copy)
    assert [(one.label, one.read()) for one in copy.spares] == [("martin_lea.ipynb", work())]


def test_capytale_tells_a_surname_from_a_first_name(take):
    files = {"martin_thomas.ipynb": work(), "thomas_martin.ipynb": work()}
    roster = ["MARTIN Thomas (1)", "THOMAS Martin (2)"]
    assert owners(take(files, "export.zip", roster=roster)) == dict(zip(roster, files, strict=True))
    assert len(owners(take(files, "export.zip"))) == 2


def test_a_moodle_pupil_who_handed_in_no_notebook(take):
    intake = take({"Léa Dupont_3_assignsubmission_file/tp.pdf": b"%PDF"}, roster=ROSTER)
    assert intake.without_copy == ("DUPONT Léa",) and intake.ignored[0].needs_teacher


def test_of_two_files_the_most_advanced_counts_unless_the_teacher_chooses(take):
    files = {
        "dupont_lea.ipynb": work(),
        "dupont_lea (1).ipynb": work(done=2),
        "DUPONT Léa/x.ipynb": b"{",
    }
    (copy,) = take(files).copies
    assert copy.file == "dupont_lea.ipynb" and len(copy.spares) == 2
    assert '"dupont_lea (1).ipynb=DUPONT L' in flags(copy)
    (copy,) = take(files, settled={"dupont_lea (1).ipynb": "DUPONT Léa"}).copies
    assert (copy.file, copy.flags) == ("dupont_lea (1).ipynb", ())


def test_an_identical_or_blank_second_file_is_only_noted(take):
    files = {
        "dupont_lea.ipynb": work(),
        "Léa Dupont.ipynb": work(),
        "dupont_lea (3).ipynb": UNTOUCHED,
    }
    (copy,) = take(files).copies
    assert copy.hand_in.read() == work() and copy.notes and not copy.flags


@pytest.mark.parametrize("roster", [ROSTER, []])
@pytest.mark.parametrize(
    ("file", "data"),
    [
        ("dupont_lea.ipynb", work("DUPONT Léa", "Paul MARTIN")),
        ("dupont_lea.ipynb", work("", "MARTIN Paul")),
        ("dupont_lea.ipynb", work("MARTIN Paul", "DUPONT Léa")),
        ("tp2.ipynb", work("DUPONT Léa et MARTIN Paul")),
        ("dupont_lea_martin_paul.ipynb", work("DUPONT Léa / MARTIN Paul")),
    ],
    ids=range(5),
)
def test_a_pairs_copy_marks_both(take, file, data, roster):
    lea, paul = take({file: data}, roster=roster).copies
    assert (name_key(lea.pupil), paul.pupil) == ("dupont lea", "MARTIN Paul")
    assert (lea.partners, paul.partners) == ((paul.pupil,), (lea.pupil,))
    assert lea.hand_in.read() == paul.hand_in.read() == data and not lea.flags and not paul.flags


@pytest.mark.parametrize("file", ["Léa Dupont & Paul Martin.ipynb", "dupont_et_martin.ipynb"])
def test_a_file_name_may_name_a_pair(take, file):
    assert owners(take({file: work()}, roster=ROSTER)) == {"DUPONT Léa": file, "MARTIN Paul": file}


def test_a_partner_keeps_their_own_copy_unless_it_is_blank(take):
    lea = {"dupont_lea.ipynb": work("DUPONT Léa", "MARTIN Paul")}
    _, paul = take(lea | {"martin_paul.ipynb": work(done=1)}, roster=ROSTER).copies
    assert (paul.file, paul.flags, paul.spares) == ("martin_paul.ipynb", (), ())
    _, paul = take(lea | {"martin_paul.ipynb": UNTOUCHED}, roster=ROSTER).copies
    assert paul.file == "dupont_lea.ipynb" and "vierge" in flags(paul)


@pytest.mark.parametrize("added", ["1", "sig_scrabble = {}"])
def test_a_partner_who_barely_opened_their_own_copy_has_the_pairs(take, added):
    files = {
        "dupont_lea.ipynb": work("", "MARTIN Paul"),
        "martin_paul.ipynb": saved([*SCRABBLE, Cell("code", added)]),
    }
    _, paul = take(files, roster=ROSTER).copies
    assert paul.file == "dupont_lea.ipynb"
    assert "la copie du binôme qui compte" in flags(paul)


def test_a_blank_copy_of_an_earlier_edition_is_still_blank():
    statement = Fingerprint.of("", SCRABBLE)
    reworded = [c if c.grade_id else replace(c, text=f"{c.text}\n# avant") for c in SCRABBLE]
    assert statement.is_untouched(reworded)
    name = min(statement.functions)
    for answer in f"def {name}(x): return 1", f"{name} = len":
        assert not statement.is_untouched([*reworded, Cell("code", answer)])


def test_an_answer_meant_for_an_earlier_file_of_that_name_is_flagged(take):
    settled = {"Untitled.ipynb": "Mael Ndiaye"}
    (copy,) = take({"Untitled.ipynb": work("DUPONT Léa")}, roster=ROSTER, settled=settled).copies
    assert copy.pupil == "N’DIAYE Maël" and "signé « DUPONT Léa »" in flags(copy)


def test_a_doubtful_partner_is_left_to_the_teacher(take):
    files = {"dupont_lea.ipynb": work("DUPONT Léa", "Paul")}
    (lea,) = take(files, roster=ROSTER).copies
    assert "MARTIN Paul ou PETIT Paul" in flags(lea)
    settled = {"dupont_lea.ipynb": resolve_name("dupont et petit", ROSTER)}
    copies = take(files, roster=ROSTER, settled=settled).copies
    assert [(one.pupil, one.flags) for one in copies] == [("DUPONT Léa", ()), ("PETIT Paul", ())]


def test_without_a_list_a_first_name_is_not_taken_for_a_known_pupil(take):
    files = {"dupont_lea.ipynb": work("", "Paul"), "tp2.ipynb": work("Paul")}
    assert set(owners(take(files, known=["MARTIN Paul"]))) == {"DUPONT Lea"}


def test_the_suggested_command_holds_nothing_that_a_shell_would_run(take):
    files = {'"$(date)`!.ipynb': work()}
    (copy,) = take(files, roster=ROSTER).copies
    assert '--attribuer "__(date)__.ipynb=NOM Prénom"' in flags(copy)
    assert owners(take(files, settled={copy.file: "ROY Zoé"})) == {"ROY Zoé": copy.file}


def test_the_teacher_may_refuse_a_partner(take):
    settled = {"tp.ipynb": resolve_name("Léa Dupont (seule)", ROSTER)}
    intake = take({"tp.ipynb": work("DUPONT Léa", "PETIT Paul")}, roster=ROSTER, settled=settled)
    assert owners(intake) == {"DUPONT Léa": "tp.ipynb"}


@pytest.mark.parametrize(
    ("file", "name", "partner", "owner"),
    [
        ("dupont_lea.ipynb", "DUPONT Léa", "PETIT Paul", "DUPONT Léa"),
        ("dupont_lea.ipynb", "PETIT Paul et DUPONT Léa", "", "DUPONT Léa"),
        ("DUPONT Léa PETIT Paul.ipynb", "PETIT Paul", "", "PETIT Paul"),
        ("DUPONT Léa PETIT Paul.ipynb", "", "", None),
    ],
)
def test_a_test_has_no_partner(take, file, name, partner, owner):
    [copy] = take({file: work(name, partner)}, roster=ROSTER, solo=True).copies
    assert (copy.pupil if copy.matched else None, copy.partners) == (owner, ())
    assert ("sans binôme" if owner else "DUPONT Léa ou PETIT Paul") in flags(copy)


def test_a_typed_name_is_spelt_as_in_the_list():
    assert resolve_name("martin lea (2)", HOMONYMS).names == ("MARTIN Léa (2)",)
    assert resolve_name(" Zoé  ROY", []).names == ("ROY Zoé",)


@pytest.mark.parametrize(
    ("typed", "said"),
    [
        ("MARTIN Léa", r"\(1\) ou MARTIN"),
        ("Dupond Léa", "dire DUPONT Léa"),
        ("ROY Zoé", "ne figure pas"),
        ("NOM Prénom", "écrivez le nom"),
        ("", "écrivez le nom"),
    ],
)
def test_a_typed_name_that_settles_nothing_is_refused(typed, said):
    with pytest.raises(UserError, match=said):
        resolve_name(typed, HOMONYMS)


@pytest.mark.parametrize("roster", [ROSTER, HOMONYMS, []])
def test_in_any_muddle_every_file_is_accounted_for(take, roster):
    generator = random.Random(4)
    folders = ["", "", "DUPONT Léa/", "tp/", "Paul Martin_3_assignsubmission_file/"]
    stems = ["dupont_lea", "martin_lea", "martin_lea(1)", "paul", "tp2", "_", "roy_zoe", "李"]
    typed = ["", "", "DUPONT Léa", "Paul", "Léa Martin", "Zoé Roy et Paul Petit", "?"]
    for _ in range(25):
        files = {
            f"{generator.choice(folders)}{generator.choice(stems)}.ipynb": generator.choice(
                [UNTOUCHED, b"{", *[work(*generator.choices(typed, k=2), answer=f"{n}")] * 4]
            )
            for n in range(7)
        }
        intake = take(files, generator.choice(["export.zip", "a.zip"]), roster=roster)
        listed = {one.file for one in intake.copies + intake.ignored}
        listed |= {one.label for copy in intake.copies for one in copy.spares}
        assert listed == set(files)
        assert len({name_key(copy.pupil) for copy in intake.copies}) == len(intake.copies)
        assert all(copy.matched or "--attribuer" in flags(copy) for copy in intake.copies)
        assert not roster or set(owners(intake)) <= set(roster)
