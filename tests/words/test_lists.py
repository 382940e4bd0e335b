"""The shipped lists: their shape, and what a class must never see in them."""

import re
from pathlib import Path

import pytest

from autograder.tp.words import FOLDER
from scripts.build_word_lists import build_english, reduce_word, screened

SCOWL = Path("/usr/share/dict/scowl")

# Written apart from the screening files, with inflected forms and words that the sources lack.
BAD_FRENCH = """
    baisee baisent baisera batarde bicots bite bites bordels bougnoule branlait branleur chiais
    chie chiee chiottes conne connes cons couilles crouille culs encule enculee encules enfoire
    fiotte foutait foutue garces gogol gouines merdes merdique nazis negre negres negresse niakoue
    nique niquee pd pede pedes pedophile pissait pornos pouffiasse putes salauds salopes sexes
    sodomiser tafiole tapettes tarlouze teub travelos viola violee viols youpine youtre zizis
"""
BAD_ENGLISH = """
    anal arse ass asshole bastard bitch bollocks boob bugger chink cock crap cum cunt dick dyke fag
    faggot fuck jerk moron negro nigger orgasm penis piss porn prick prostitute pussy queer rape
    rapist retard sex sexual shit slut tit twat vagina wank whore
"""


def words(name):
    return (FOLDER / name).read_text(encoding="utf-8").split()


@pytest.mark.parametrize(
    ("name", "lengths", "fewest", "most"),
    [
        ("mots_fr.txt", "3,", 4096, 4096),
        ("mots_en.txt", "3,", 4096, 4096),
        ("lexique_fr.txt", "2,7", 20_000, 30_000),
    ],
)
def test_a_list_is_one_plain_word_a_line_sorted_without_duplicates(name, lengths, fewest, most):
    text = (FOLDER / name).read_bytes().decode("ascii")
    *lines, after_last_line = text.split("\n")
    assert after_last_line == ""
    assert [line for line in lines if not re.fullmatch(f"[a-z]{{{lengths}}}", line)] == []
    assert lines == sorted(set(lines))
    assert fewest <= len(lines) <= most


@pytest.mark.parametrize("name", ["mots_fr.txt", "lexique_fr.txt"])
def test_french_lists_hold_no_offensive_word(name):
    offensive = set(map(reduce_word, screened("fr_offensive"))) - screened("fr_innocent")
    assert offensive.intersection(words(name)) == set()
    assert set(BAD_FRENCH.split()).intersection(words(name)) == set()


def test_english_list_holds_no_offensive_word():
    assert screened("en_offensive").intersection(words("mots_en.txt")) == set()
    assert set(BAD_ENGLISH.split()).intersection(words("mots_en.txt")) == set()


@pytest.mark.parametrize("language", ["fr", "en"])
def test_hangman_draws_no_word_set_aside(language):
    set_aside = screened(f"{language}_not_for_hangman")
    assert set_aside.intersection(words(f"mots_{language}.txt")) == set()


def test_lexicon_holds_no_abbreviation_or_fragment():
    unplayable = {"cm", "etc", "hui", "jusqu", "km", "mlle", "mme", "qu", "svp", "zzz"}
    assert unplayable.intersection(words("lexique_fr.txt")) == set()


def test_screening_spares_everyday_words():
    everyday = {"ananas", "bande", "camera", "chevaux", "coeur", "fous", "violons", "zazou"}
    assert everyday - set(words("lexique_fr.txt")) == set()
    assert {"faux", "oeuf", "ordinateur", "violent", "vrai"} - set(words("mots_fr.txt")) == set()


def test_a_hangman_word_that_fits_on_a_rack_is_playable():
    short = {word for word in words("mots_fr.txt") if len(word) <= 7}
    assert short - set(words("lexique_fr.txt")) == set()


def test_credit_file_carries_what_both_licences_require():
    sources = (FOLDER / "SOURCES.txt").read_text(encoding="utf-8")
    licence = (FOLDER / "LICENSE-SCOWL.txt").read_text(encoding="utf-8")
    notice = re.search("  Copyright 2000.*?implied warranty.", licence, re.DOTALL)
    assert notice.group() in sources
    assert "Boris New" in sources
    assert "https://creativecommons.org/licenses/by-sa/4.0/" in sources


@pytest.mark.skipif(not SCOWL.is_dir(), reason="needs Debian's scowl package")
def test_english_list_is_what_the_script_builds():
    assert build_english(SCOWL) == words("mots_en.txt")
