"""Archives written the way Capytale's and Moodle's source write them. Neither service was used."""

import random
import re
import unicodedata

import pytest

from tests.intake.made import ROSTER, flags, gather, owners, work, written

CLASS = [
    ("Zoé", "LECŒUR"),
    ("Elif", "Yıldız"),
    ("Michał", "Nowak"),
    ("Lætitia", "Roux"),
    ("N'Deye", "D'Arc"),
    ("Søren", "Ødegård"),
    ("Marie Anne", "de la Tour"),
    ("Đức", "Nguyễn"),
    ("Jörg", "Weiß"),
    ("Paul", "Petit"),
]
NAMES = [f"{surname.upper()} {first}" for first, surname in CLASS]


def capytale_export(pupils, failed=(), nameless=()):
    """`zipAssigments`: a file's name is taken before its content is fetched, which may fail."""
    files, used, lines = {}, [], ["Archive créée le 12/01/2027 10:00:00", ""]
    for index, (first, surname) in enumerate(pupils):
        start = f"{index + 1}/{len(pupils)}"
        if index in nameless:
            lines.append(f"{start} … (erreur)")
            continue
        slug = unicodedata.normalize("NFKD", f"{surname}_{first}").lower()
        slug = re.sub(r"[^\w-]", "", slug.replace(" ", "-"), flags=re.ASCII)
        rank = f"({used.count(slug)})" if slug in used else ""
        used.append(slug)
        state = ["rendu", "en cours", "corrigé (14/20)"][index % 3]
        lines.append(f"{start} {first} {surname} (1G3) : {state}" + " (erreur)" * (index in failed))
        if index not in failed:
            files[f"{slug}{rank}.ipynb"] = work(answer=f"return {index}")
    return files | {"rapport.txt": "\r\n".join(lines).encode()}


def moodle_archive(submissions, folders=True):
    """`downloader::get_student_prefix`, then `load_submissionplugin_filelist`."""
    return {
        f"{prefix}_assignsubmission_file{'/' if folders else '_'}tp2_scrabble.ipynb": notebook
        for prefix, notebook in submissions.items()
    }


@pytest.fixture
def take(tmp_path):
    return lambda files, name="export.zip", **options: gather(
        written(tmp_path / name, files), **options
    )


def sole_copies(intake):
    return {copy.pupil: copy for copy in intake.copies}


@pytest.mark.parametrize("seed", range(6))
@pytest.mark.parametrize("roster", [NAMES, []], ids=["listed", "unlisted"])
def test_each_capytale_pupil_gets_their_copy_or_is_told_lost(take, seed, roster):
    generator = random.Random(seed)
    pupils = generator.sample(CLASS, len(CLASS))
    # With neither a file nor capitals, nothing says where a long first name ends.
    failed = [n for n in generator.sample(range(10), seed % 3) if " " not in pupils[n][0]]
    intake = take(capytale_export(pupils, failed), roster=roster)
    copies = sole_copies(intake)
    assert sorted(copies) == sorted(NAMES) and not intake.without_copy
    for index, (first, surname) in enumerate(pupils):
        copy = copies[f"{surname.upper()} {first}"]
        assert copy.matched and not copy.flags
        if index in failed:
            assert "(erreur)" in copy.unreadable
        else:
            assert copy.hand_in.read() == work(answer=f"return {index}")


def test_the_class_list_is_enough_to_read_a_slug(take):
    files = capytale_export(CLASS[:1] + CLASS[2:8])
    del files["rapport.txt"]
    expected = dict(zip(NAMES[:1] + NAMES[2:8], files, strict=True))
    assert owners(take(files, roster=NAMES)) == expected
    assert owners(take(files, "copies", roster=NAMES)) == expected


def test_names_that_leave_the_same_slug_follow_the_report(take):
    pupils = [("明", "李"), ("Michał", "Nowak"), ("Олена", "Коваль"), ("Micha", "Nowak")]
    assert owners(take(capytale_export(pupils))) == {
        "李 明": "_.ipynb",
        "КОВАЛЬ Олена": "_(1).ipynb",
        "NOWAK Michał": "nowak_micha.ipynb",
        "NOWAK Micha": "nowak_micha(1).ipynb",
    }
    copies = sole_copies(take(capytale_export(pupils, failed=[1])))
    assert copies["NOWAK Michał"].unreadable and copies["NOWAK Micha"].cells


def test_a_lost_copy_added_by_hand_ends_the_warning(take):
    files = capytale_export(CLASS[-2:], failed=[1]) | {"petit_paul.ipynb": work()}
    assert [(copy.unreadable, copy.flags) for copy in take(files).copies] == [(None, ())] * 2


def test_a_lost_copy_with_no_name_is_still_reported(take):
    (lost,) = [
        one for one in take(capytale_export(CLASS, nameless=[2])).ignored if one.needs_teacher
    ]
    assert "3/10 … (erreur)" in lost.reason


@pytest.mark.parametrize("folders", [True, False])
@pytest.mark.parametrize("roster", [ROSTER, []], ids=["listed", "unlisted"])
@pytest.mark.parametrize(
    "groups",
    [
        ("Groupe A_41", "Binôme 2_42"),
        ("Les Pythons_41", "Super Codeurs_42"),
        ("Dupont-Petit_41", "Paul et Jean_42"),
        ("Dupont Petit_41", "Groupe par défaut"),
        ("1G3 - îlot 4_41", "Groupe B-Participant_7"),
    ],
)
def test_a_moodle_group_is_its_signers(take, groups, roster, folders):
    pairs = [("DUPONT Léa", "PETIT Paul"), ("MARTIN Paul", "GARCIA Jean")]
    files = moodle_archive({g: work(*pair) for g, pair in zip(groups, pairs, strict=True)}, folders)
    intake = take(files, roster=roster)
    assert owners(intake) == {
        n: file for file, pair in zip(files, pairs, strict=True) for n in pair
    }
    assert [copy.flags for copy in intake.copies] == [()] * 4 and not intake.without_copy


@pytest.mark.parametrize("roster", [ROSTER, []], ids=["listed", "unlisted"])
def test_a_group_that_did_not_all_sign_is_flagged(take, roster):
    groups = {
        "Groupe A_1": work("DUPONT Léa"),
        "Groupe B_2": work(),
        "Les As_3": work("PETIT Paul"),
    }
    intake = take(moodle_archive(groups), roster=roster)
    assert set(owners(intake)) == {"DUPONT Léa", "PETIT Paul"} and len(intake.copies) == 3
    assert all(("un seul élève" in flags(copy)) == copy.matched for copy in intake.copies)


@pytest.mark.parametrize("folders", [True, False])
@pytest.mark.parametrize("roster", [ROSTER, []], ids=["listed", "unlisted"])
def test_signatures_decide_when_marking_is_anonymous(take, roster, folders):
    signers = {101: "DUPONT Léa", 102: "PETIT Paul", 103: ""}
    files = moodle_archive({f"Participant_{n}": work(who) for n, who in signers.items()}, folders)
    intake = take(files, roster=roster)
    assert owners(intake) == dict(zip(["DUPONT Léa", "PETIT Paul"], files, strict=False))
    assert sorted(bool(copy.flags) for copy in intake.copies) == [False, False, True]
    assert not intake.without_copy


def test_a_pupils_account_still_outranks_a_borrowed_signature(take):
    accounts = {
        "Zoé Roy_1": work("DUPONT Léa", "PETIT Paul"),
        "Léa Dupont_2": work("DUPONT Léa", "PETIT Paul"),
        "Jean Garcia_3": work("GARCIA Jean"),
    }
    zoe = sole_copies(take(moodle_archive(accounts)))["Zoé Roy"]
    assert "mais le notebook est signé" in flags(zoe)
