"""The two committed solvers, as files and as players."""

import ast
import json
import random
import subprocess
import sys

import pytest

from autograder.kit.pendu.concours import taille_admise
from autograder.pendu.record.program import FORBIDDEN_BYTES
from autograder.pendu.wordlist import DEFAULT_LIST, read_words
from tests.pendu.record_play import play
from tests.support import ROOT, shared_data

FOLDER = ROOT / "corrections" / "tp5_solveur" / "prof"
RECORDS = json.loads((FOLDER / "records.json").read_bytes())
both_languages = pytest.mark.parametrize("language", ["en", "fr"])


def solver(language):
    return FOLDER / f"record_{language}.py"


def own_words(language):
    path = shared_data("hangman-contest-4096.txt") if language == "en" else DEFAULT_LIST
    return read_words(path)


@both_languages
def test_is_small_enough_and_of_the_published_size(language):
    source = solver(language).read_bytes()
    assert taille_admise(source)
    assert len(source) == RECORDS[language]["octets"]


@both_languages
def test_data_holds_no_byte_that_a_system_would_mangle(language):
    data_line = solver(language).read_bytes().split(b"\n")[3]
    data = data_line[data_line.index(b"'") + 1 : data_line.rindex(b"'")]
    assert len(data) > 1500
    assert not set(data) & set(FORBIDDEN_BYTES)


@both_languages
def test_uses_nothing_but_random_and_plain_builtins(language):
    nodes = list(ast.walk(ast.parse(solver(language).read_bytes(), feature_version=(3, 8))))
    imports = [node for node in nodes if isinstance(node, ast.Import | ast.ImportFrom)]
    assert [ast.unparse(node) for node in imports] == ["from random import *"]
    called = {ast.unparse(node.func) for node in nodes if isinstance(node, ast.Call)}
    builtins = {"chr", "input", "int", "len", "map", "max", "ord", "print", "range", "sum", "zip"}
    assert called <= builtins | {"random", "seed"}


@both_languages
def test_stops_silently_on_end(language):
    command = [sys.executable, "-W", "error", solver(language)]
    done = subprocess.run(command, input=b"END\n", capture_output=True, timeout=60)
    assert (done.returncode, done.stdout, done.stderr) == (0, b"", b"")


@both_languages
def test_solves_most_of_a_fixed_sample(language):
    sample = random.Random(0).sample(own_words(language), 200)
    assert play(solver(language), sample).trouves >= 165


def test_plays_odd_words_to_the_end_in_any_order():
    words = ["a", "zz", "q" * 64, "abcdefghijklmnopqrstuvwxyz", "maison", "maison"]
    first, second = (play(solver("fr"), words, seed) for seed in (1, 2))
    assert first.mots != second.mots
    assert (first.joues, first.trouves, first.erreurs) == (6, second.trouves, second.erreurs)


@pytest.mark.platform
@both_languages
def test_whole_list_gives_the_published_score(language):
    contest = play(solver(language), own_words(language), seed=2048)
    assert contest.joues == 4096
    assert contest.trouves >= 2048
    published = RECORDS[language]
    assert (contest.trouves, contest.erreurs) == (published["resolus"], published["erreurs"])
