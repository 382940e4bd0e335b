import string
from collections import Counter
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from autograder.kit.pendu.concours import (
    REPETITIONS_LIMITE,
    Concours,
    FauteDuSolveur,
    Partie,
    cle_de_classement,
    ligne_de_score,
    octets_du_solveur,
    taille_admise,
)

CONTEST_LIST = Path(__file__).parents[3] / "shared" / "data" / "hangman-contest-4096.txt"


@pytest.fixture(scope="module")
def contest_words():
    if not CONTEST_LIST.exists():
        pytest.skip("the contest's word list is not in ../shared/data")
    return CONTEST_LIST.read_text(encoding="ascii").split()


def by_frequency(words):
    counts = Counter(letter for word in words for letter in set(word))
    return sorted(string.ascii_lowercase, key=lambda letter: -counts[letter])


def play(words, order_for_length):
    contest = Concours(words, 0)
    lines = contest.ouvrir()
    while not contest.termine:
        for letter in order_for_length(len(lines[-1])):
            if len(lines := contest.repondre(letter)) == 2:
                break
    return contest


def test_one_order_gets_the_reference_score(contest_words):
    order = by_frequency(contest_words)
    contest = play(contest_words, lambda _: order)
    assert (contest.joues, contest.trouves, contest.erreurs) == (4096, 581, 23355)


def test_one_order_per_length_gets_the_reference_score(contest_words):
    orders = {n: by_frequency(w for w in contest_words if len(w) == n) for n in range(18)}
    contest = play(contest_words, orders.get)
    assert (contest.trouves, contest.erreurs) == (624, 23198)


@settings(derandomize=True, max_examples=100, deadline=None, database=None)
@given(
    st.text("abc", min_size=1, max_size=6),
    st.lists(st.sampled_from(["a", "b", "c", "z", "", "ab", "A", "_"]), max_size=20),
)
def test_a_game_follows_the_rules_as_they_are_written(word, answers):
    game = Partie(word)
    for turn, answer in enumerate(answers, start=1):
        assert game.proposer(answer) == (answer in list(word))
        given_so_far = answers[:turn]
        pattern = "".join(letter if letter in given_so_far else "_" for letter in word)
        errors = sum(guess not in list(word) for guess in given_so_far)
        assert (game.motif, game.erreurs, game.gagnee) == (pattern, errors, pattern == word)
        assert game.finie == (pattern == word or errors == 6)
        if game.finie:
            with pytest.raises(ValueError, match="finie"):
                game.proposer("a")
            break


def test_a_wrong_letter_costs_each_time_but_is_listed_once():
    game = Partie("chat")
    for answer in ["z", "e", "z", "ch"]:
        game.proposer(answer)
    assert (game.erreurs, game.ratees) == (4, "ze")


def test_the_last_pattern_of_a_game_comes_before_the_next_word():
    contest = Concours(["ara", "ara"], transcrire=True)
    assert contest.ouvrir() == ["___"]
    assert contest.repondre(" a\r\n") == ["a_a"]
    assert contest.repondre("r") == ["ara", "___"]
    assert [contest.repondre("z") for _ in range(6)] == [["___"]] * 5 + [["___", "END"]]
    assert (contest.termine, contest.trouves, contest.erreurs) == (True, 1, 6)
    assert contest.transcription[:3] == [("arbitre", "___"), ("solveur", "a"), ("arbitre", "a_a")]
    assert contest.transcription[-1] == ("arbitre", "END")


def test_a_right_letter_repeated_is_free_up_to_the_bound():
    contest = Concours(["chat"])
    for _ in range(REPETITIONS_LIMITE):
        assert contest.repondre("a") == ["__a_"]
    assert contest.partie.erreurs == 0
    with pytest.raises(FauteDuSolveur, match="répète sans fin la lettre « a »"):
        contest.repondre("a")


def test_the_seed_fixes_the_order_on_every_python():
    words = list("abcdefgh")
    assert "".join(Concours(words, 1).mots) == "dgbfhaec"
    assert Concours(words, 2).mots != Concours(words, 1).mots
    assert words == list("abcdefgh")


def test_results_by_length():
    contest = play(["zozo", "bac", "cafe", "ca"], lambda _: string.ascii_lowercase)
    rows = [(n, row.joues, row.trouves, row.erreurs) for n, row in contest.par_longueur.items()]
    assert rows == [(2, 1, 1, 1), (3, 1, 1, 0), (4, 2, 1, 8)]


@pytest.mark.parametrize("words", [[], [""], ["a_b"]])
def test_unplayable_words_are_refused(words):
    with pytest.raises(ValueError, match="au moins"):
        Concours(words)


def test_words_solved_come_before_errors_in_the_ranking():
    scores = [(5, 1), (6, 30), (6, 20)]
    assert sorted(scores, key=lambda s: cle_de_classement(*s)) == [(6, 20), (6, 30), (5, 1)]


def test_the_size_limit_is_strict_and_in_bytes():
    assert taille_admise(b"x" * 2047)
    assert not taille_admise(b"x" * 2048)
    assert octets_du_solveur("é\n") == 3


def test_the_score_line():
    assert ligne_de_score(581.0, 23355) == "score is 581, totalerr is 23355"
    assert ligne_de_score(1 / 3, 1234567.5) == "score is 0.33, totalerr is 1234567.5"
