"""What a model of Moodle holds once our worksheet is uploaded."""

from datetime import datetime

import pytest

from autograder.reports.exports import export
from autograder.tp.errors import UserError
from tests.reports.made import absent, answer, plain, pupil, results_of
from tests.reports.moodle_site import Site, User

HALF = answer("mot_possible", "faux", points=2)


def round_trip(site, results, folder):
    exported = export(results, "moodle", site.download(folder / "feuille.csv"))
    site.upload(exported.data)
    return plain(" ".join(map(str, exported.warnings)))


def handed_in(prefix):
    return f"{prefix}_assignsubmission_file/tp.ipynb"


@pytest.mark.parametrize("decimals", [0, 1, 2])
@pytest.mark.parametrize("language", ["fr", "en"])
def test_marks_arrive_whatever_the_language_and_replace_earlier_ones(tmp_path, language, decimals):
    results = results_of(
        tmp_path, pupil("ROY Léa", HALF), pupil("PETIT Paul", HALF), absent("A Bo")
    )
    for month in range(1, 13):
        when = datetime(2027, month, 2 * month, 2 * month - 1, 5, 59)
        users = {1: User("Léa Roy"), 2: User("Paul Petit", 6, when), 3: User("Bo A", 4, when)}
        site = Site(users, language, maximum=10, decimals=decimals)
        assert "remplacée pour : PETIT Paul" in round_trip(site, results, tmp_path)
        assert site.grades == [9.5, 9.5, 4]


def test_a_mark_changed_in_moodle_after_the_download_stays_protected(tmp_path):
    site = Site({1: User("Léa Roy", 12, datetime(2027, 1, 11, 10))})
    exported = export(
        results_of(tmp_path, pupil("ROY Léa")), "moodle", site.download(tmp_path / "f")
    )
    site.users[1] = User("Léa Roy", 13, datetime(2027, 1, 11, 10, 2))
    site.upload(exported.data)
    assert site.grades == [13]
    assert "modifiées plus récemment" in " ".join(map(str, exported.warnings))


def test_a_locked_mark_is_not_said_to_be_replaced(tmp_path):
    site = Site({1: User("Léa Roy", 12, datetime(2027, 1, 11), locked=True)})
    said = round_trip(site, results_of(tmp_path, pupil("ROY Léa")), tmp_path)
    assert "verrouillé" in said and "ROY Léa (20 sur 20)" in said and "remplacée" not in said


def test_an_anonymous_worksheet_is_filled_by_number(tmp_path):
    results = results_of(
        tmp_path,
        pupil("ROY Léa", HALF, file=handed_in("Participant_12")),
        pupil("PETIT Paul", file=handed_in("Participant_1")),
        pupil("BLANC Tom", file=handed_in("Participant_1")),
        pupil("MOREAU Inès", file=handed_in("Groupe A_2")),
    )
    site = Site({number: User("") for number in (1, 2, 12)}, anonymous=True)
    said = round_trip(site, results, tmp_path)
    assert site.grades == [20, None, 19]
    assert "Moodle : PETIT Paul (20 sur 20) et BLANC Tom" in said
    assert "feuille : MOREAU Inès" in said and "reconnue : Participant2." in said
    with pytest.raises(UserError, match="révélez les identités"):
        round_trip(Site({2: User("")}, anonymous=True), results, tmp_path)


def test_a_teacher_who_may_see_the_names_gets_them_in_brackets(tmp_path):
    site = Site({7: User("Participant 7 (Léa Roy)")})
    assert round_trip(site, results_of(tmp_path, pupil("ROY Léa")), tmp_path) == ""
    assert site.grades == [20]


def test_a_zero_arrives(tmp_path):
    results = results_of(tmp_path, pupil("ROY Léa", exercises=(answer("signature", "faux"),)))
    site = Site({1: User("Léa Roy", 12, datetime(2027, 1, 11, 10))})
    assert "qu’il affiche 0, pour : ROY Léa" in round_trip(site, results, tmp_path)
    assert "remplacée" not in round_trip(site, results, tmp_path)
    assert round(site.grades[0], 2) == 0
