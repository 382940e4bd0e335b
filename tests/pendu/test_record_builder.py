"""The builder of compact solvers, on small lists."""

import itertools
import random

import numpy as np
import pytest

from autograder.cli import record as command
from autograder.kit.pendu.concours import Partie
from autograder.pendu.record.builder import build
from autograder.pendu.record.games import Games
from autograder.pendu.record.odds import win_odds
from autograder.pendu.record.patterns import Patterns
from autograder.pendu.record.program import (
    FORBIDDEN_BYTES,
    SYMBOLS,
    TABLE_BYTES,
    Layout,
    pack,
    storable,
)
from autograder.pendu.record.steering import Steering
from autograder.pendu.wordlist import read_words
from autograder.tp.errors import UserError
from tests.pendu.record_play import play

SHORT_WORDS = [word for word in read_words() if len(word) <= 5]
WORDS = random.Random(0).sample(SHORT_WORDS, 120)
FLAT_TABLE = np.full((SYMBOLS, SYMBOLS), 3)


def random_table(seed):
    return np.random.default_rng(seed).integers(0, 8, (SYMBOLS, SYMBOLS))


@pytest.fixture(scope="module")
def built():
    return build(WORDS, size=900, window=10)


def test_the_file_scores_what_the_builder_announces(built, tmp_path):
    (tmp_path / "solver.py").write_bytes(built.source)
    contest = play(tmp_path / "solver.py", WORDS)
    assert (contest.trouves, contest.erreurs) == (built.solved, built.errors)
    assert built.solved >= 110


def test_order_and_repeats_do_not_change_the_file(built):
    assert build(WORDS[::-1] + WORDS[:9], size=900, window=10) == built


def test_the_seeds_alone_win_their_words_and_no_others(tmp_path):
    layout = Layout(2047, 10)
    steering = Steering(Patterns(WORDS), FLAT_TABLE, layout, 8)
    steering.run()
    (tmp_path / "solver.py").write_bytes(layout.source(steering.data))
    assert play(tmp_path / "solver.py", WORDS).trouves > 60
    others = [word for word in SHORT_WORDS if word not in WORDS][:120]
    assert play(tmp_path / "solver.py", others).trouves < 12


@pytest.mark.parametrize(
    ("words", "size", "window"),
    [(["a"], 2047, 8), (["zzz", "x" * 64, "abcdefghijkl"], 701, 9), (WORDS, 1234, 11)],
)
def test_any_table_and_layout_play_as_foreseen(words, size, window, tmp_path):
    layout = Layout(size, window)
    steering = Steering(Patterns(words), storable(random_table(size)), layout, 8)
    steering.run()
    source = layout.source(steering.data)
    assert size - 1 <= len(source) <= size
    (tmp_path / "solver.py").write_bytes(source)
    contest = play(tmp_path / "solver.py", words)
    assert (contest.trouves, contest.erreurs) == (steering.games.wins, steering.games.errors.sum())


@pytest.mark.parametrize("table", [FLAT_TABLE * 0, *map(random_table, range(20))])
def test_a_table_is_made_storable_by_the_least_changes(table):
    def forbidden(table):
        return sum(byte in FORBIDDEN_BYTES for byte in pack(table).to_bytes(TABLE_BYTES))

    assert forbidden(storable(table)) == 0
    assert abs(storable(table) - table).sum() == forbidden(table)


def test_points_are_those_of_the_pairs_around_each_blank():
    patterns, table = Patterns(["banane"]), random_table(0)
    found = patterns.bit[0, ord("n") - ord("a")]
    assert patterns.text(0, found) == "__n_n_"

    def pair(text):
        return table[ord(text[0]) - ord("_"), ord(text[1]) - ord("_")]

    expected = sum(map(pair, ["`e", "e_", "_e", "en", "ne", "en", "ne", "e`"]))
    assert patterns.points(table, found)[ord("e") - ord("a")] == expected


def test_games_follow_the_rules_of_the_kit():
    patterns = Patterns(WORDS)
    games, rule_games = Games(patterns), [Partie(word) for word in patterns.words]
    for letter in "easirntuolcmpdvbfghjqxyzkw":
        games.guess(games.unfinished(), ord(letter) - ord("a"))
        for game in rule_games:
            if not game.finie:
                game.proposer(letter)
    assert games.errors.tolist() == [game.erreurs for game in rule_games]
    assert games.wins == sum(game.gagnee for game in rule_games) > 0
    shown = itertools.starmap(patterns.text, enumerate(games.found))
    assert list(shown) == [game.motif for game in rule_games]


def test_odds_of_blind_play():
    patterns = Patterns(["a", "ab"])
    odds = win_odds(Games(patterns), FLAT_TABLE, 6)
    assert odds[patterns.first[0]] == pytest.approx([(6 - e) / (26 - e) for e in range(7)], 0.01)
    # Both letters must be among the first seven guesses.
    assert odds[patterns.first[1], 0] == pytest.approx(7 * 6 / (26 * 25), 0.03)


def test_too_many_patterns_are_refused():
    with pytest.raises(UserError, match="trop longs"):
        Patterns(["abcdefghijklmnopqrstuvwxyz"])


def test_command_reads_a_list_as_users_save_it(tmp_path, capsys):
    words, solver = tmp_path / "mes mots.txt", tmp_path / "solveur.py"
    words.write_bytes("Été\r\n\r\nŒuf\r\n".encode("utf-8-sig"))
    assert command.main([str(words), str(solver), "--octets", "800", "--fenetre", "8"]) == 0
    assert "800 octets, 2 mots trouvés sur 2" in capsys.readouterr().out
    assert play(solver, ["ete", "oeuf"]).trouves == 2


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["absente.txt", "s.py"], "introuvable"),
        (["mots.txt", "mots.txt"], "écraserait"),
        (["mots.txt", "absent/s.py"], "dossier existant"),
        (["mots.txt", "s.py", "--octets", "500"], "ne tient pas en 500 octets"),
        (["mots.txt", "s.py", "--octets", "99999999"], "--octets"),
        (["mots.txt", "s.py", "--fenetre", "40"], "--fenetre"),
    ],
)
def test_command_names_the_cause_and_writes_nothing(
    arguments, cause, tmp_path, monkeypatch, capsys
):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "mots.txt").write_bytes(b"un\ndeux\n")
    assert command.main(arguments) == 2
    assert cause in capsys.readouterr().err
    assert [path.read_bytes() for path in tmp_path.iterdir()] == [b"un\ndeux\n"]


def test_command_says_how_to_get_numpy(monkeypatch, capsys):
    monkeypatch.setattr(command, "find_spec", lambda name: None)
    assert command.main(["mots.txt", "s.py"]) == 2
    assert "pip install numpy" in capsys.readouterr().err
