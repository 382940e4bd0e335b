"""One simulated class, ranked once by the command, then the limits one by one."""

import contextlib
import io
import json
import re
import sys
import zipfile
from concurrent.futures import Future
from dataclasses import replace

import pytest

from autograder.cli import main
from autograder.pendu.tournament import contest, run
from autograder.pendu.tournament.contest import Run, play
from autograder.pendu.wordlist import read_words
from tests.grading.support import corriger, new_cell
from tests.support import filled_copy, save

TP = "tp5_solveur"
WORDS = read_words()[::128]
ORDER = "eriantoucslmpdgbvfhqxjyzkw"
PLAIN = f"""
ordre = list("{ORDER}")
motif = input()
while motif != "END":
    coups = erreurs = 0
    while "_" in motif and erreurs < 6:
        lettre = ordre[coups]
        coups += 1
        print(lettre, flush=True)
        motif = input()
        erreurs += lettre not in motif
    motif = input()
"""
WEAKER = PLAIN.replace(ORDER, "zk" + ORDER[:-3] + "w")
LUCKY = "import random" + PLAIN.replace("    coups = e", "    random.shuffle(ordre)\n    coups = e")
NO_FLUSH = "import sys" + PLAIN.replace(", flush=True", "").replace(
    "input()", "sys.stdin.readline().strip()"
)
MARKUP = "<script>alert(1)</script>"


def weighing(size):
    return PLAIN + "#" * (size - len(PLAIN))


PROGRAMS = {
    "ALLARD Inès": weighing(2047).encode(),
    "BENALI Yanis": weighing(2048).encode(),
    "CARON Théo": LUCKY.encode(),
    "DUMAS Éloïse": f"# é{WEAKER}".replace("\n", "\r\n").encode("cp1252"),
    "FAURE Noé": f"open('mots_fr.txt'){PLAIN}".encode(),
    "HAMON Lucas": f"lire = open\ntry: lire('mots_fr.txt')\nexcept OSError: pass{PLAIN}".encode(),
    "HUET Zoé": b"while True: pass",
    "JOLY Raphaël": f"raise ValueError('{MARKUP}')".encode(),
    "KLEIN Anaïs": NO_FLUSH.encode(),
    "PERRIN Manon": f'solveur = r"""{PLAIN}"""\nverifier("solveur")'.encode(),
    "VIDAL Malo": PLAIN.encode(),
}
OTHERS = ["DUPONT Léa", "MARTIN Hugo", "RENAUD Côme", "ROUSSEL Adèle", "YILMAZ Defne"]


def tournoi(*words):
    with contextlib.redirect_stdout(io.StringIO()) as output:
        assert main(["tournoi", *map(str, words)]) == 0
    return output.getvalue()


@pytest.fixture(scope="module")
def root(tmp_path_factory):
    root = tmp_path_factory.mktemp("tournoi")
    pair = filled_copy(
        TP,
        solveur=f'solveur = r"""{PLAIN}"""',
        identite='nom = "Léa Dupont"\nbinome = "Hugo Martin"',
    )
    pair["cells"].append(new_cell("while True: pass"))
    save(pair, root / "copies" / "dupont_lea.ipynb")
    unfinished = filled_copy(TP)
    unfinished["cells"] = [c for c in unfinished["cells"] if "solveur = " not in c["source"]]
    for name in ("renaud_come", "vidal_malo"):
        save(unfinished, root / "copies" / f"{name}.ipynb")
    (root / "copies" / "roussel_adele.ipynb").write_bytes(b'{"cells": [')
    with zipfile.ZipFile(root / "programmes.zip", "w") as archive:
        archive.writestr("dicos_kit (1).py", "")
        archive.writestr("photo.jpg", "")
        for name, data in PROGRAMS.items():
            archive.writestr(f"{name}.py", data)
    (root / "mots.txt").write_text("\n".join(WORDS), encoding="utf-8")
    (root / "liste.csv").write_text("\n".join(["Élèves", *PROGRAMS, *OTHERS]), encoding="utf-8")
    return root


@pytest.fixture(scope="module")
def results(root):
    options = ["--liste", root / "liste.csv", "--mots", root / "mots.txt", "--graine", 7, "--json"]
    return json.loads(
        tournoi(root / "copies", root / "programmes.zip", "--classe", root / "classe", *options)
    )


@pytest.fixture
def rows(results):
    return {" et ".join(row["noms"]): row for row in results["solveurs"]}


def test_equals_share_a_rank_and_a_pair_shares_a_row(rows):
    assert {name: row["rang"] for name, row in rows.items() if row["rang"]} == {
        "ALLARD Inès": 1,
        "DUPONT Léa et MARTIN Hugo": 1,
        "PERRIN Manon": 1,
        "VIDAL Malo": 1,
        "DUMAS Éloïse": 5,
        "CARON Théo": 6,
    }


def test_each_unranked_solver_has_its_reason(rows):
    assert {name: row["etat"] for name, row in rows.items() if not row["rang"]} == {
        "BENALI Yanis": "trop_gros",
        "FAURE Noé": "ressource_exterieure",
        "HAMON Lucas": "ressource_exterieure",
        "HUET Zoé": "trop_long",
        "JOLY Raphaël": "erreur",
        "KLEIN Anaïs": "protocole",
        "RENAUD Côme": "sans_solveur",
        "ROUSSEL Adèle": "illisible",
    }
    assert rows["KLEIN Anaïs"]["diagnostic"] == "flush-oublie"
    assert "2048 octets" in rows["BENALI Yanis"]["message"]


def test_only_a_solver_that_draws_is_averaged(rows):
    assert {name: row["essais"] for name, row in rows.items() if (row["essais"] or 1) > 1} == {
        "CARON Théo": 10
    }


def test_files_and_absent_pupils_are_accounted_for(results, rows):
    assert results["absents"] == ["YILMAZ Defne"]
    assert [one["fichier"] for one in results["ignores"]] == ["photo.jpg"]
    assert rows["VIDAL Malo"]["fichier"] == "VIDAL Malo.py"
    assert len(rows["VIDAL Malo"]["alertes"]) == 1


def test_the_score_is_the_referees(root, rows, capsys):
    solver = root / "solveur.py"
    solver.write_text(PLAIN, encoding="utf-8")
    options = ["--mots", str(root / "mots.txt"), "--graine", "7"]
    assert main(["arbitre", *options, "--", sys.executable, str(solver)]) == 0
    row = rows["VIDAL Malo"]
    assert row["trouves"] > 0
    last_line = capsys.readouterr().err.splitlines()[-1]
    assert last_line == f"score is {row['trouves']:g}, totalerr is {row['erreurs']:g}"


def test_the_page_names_everyone_keeps_text_as_text_and_loads_nothing(root, results):
    page = (root / "classe" / "tournoi.html").read_text(encoding="utf-8")
    assert all(name in page for row in results["solveurs"] for name in row["noms"])
    assert "&lt;script&gt;alert(1)" in page
    assert not re.search(r"<script|src=|href=|url\(", page)


def test_the_class_can_still_be_graded_and_its_list_is_then_used(root, results):
    folder = root / "classe"
    copy = root / "copies" / "renaud_come.ipynb"
    pupils = corriger(copy, "--classe", folder, "--liste", root / "liste.csv", tp=TP)
    assert pupils["RENAUD Côme"]["etat"] == "corrigee"
    register = (folder / "classe.db").read_bytes()
    page = (folder / "tournoi.html").read_bytes()
    stranger = root / "inconnu_paul.py"
    stranger.write_bytes(weighing(3000).encode())
    shown = tournoi(copy, stranger, "--classe", folder)
    assert "RENAUD Côme\u00a0: Le solveur n’est pas encore écrit." in shown
    assert "ne figure pas dans la liste" in shown
    assert "--attribuer" not in shown
    assert "Aucun solveur" in (folder / "tournoi.html").read_text(encoding="utf-8")
    assert (folder / "classe.db").read_bytes() == register
    (folder / "tournoi.html").write_bytes(page)


@pytest.mark.parametrize("given", ["vide", "absent"])
def test_a_wrong_call_gets_one_sentence_and_leaves_nothing(tmp_path, capsys, given):
    (tmp_path / "vide").mkdir()
    assert main(["tournoi", str(tmp_path / given), "--classe", str(tmp_path / "classe")]) == 2
    assert given in capsys.readouterr().err
    assert not (tmp_path / "classe").exists()


@pytest.fixture
def played(monkeypatch):
    """The runs, which are then played in this process."""
    runs = []

    def in_process(play, tasks):
        for key, (one,) in tasks.items():
            runs.append(one)
            future = Future()
            future.set_result(play(one))
            yield key, future

    monkeypatch.setattr(run, "on_all_cores", in_process)
    return runs


def test_identical_solvers_play_once(root, tmp_path, played):
    for name in ("allard_ines", "caron_theo"):
        (tmp_path / f"{name}.py").write_bytes(f"import random{PLAIN}".encode())
    shown = tournoi(tmp_path, "--classe", tmp_path / "classe", "--mots", root / "mots.txt")
    assert len(played) == 1
    assert re.findall(r"^ +1 .*  (\w+) \w+$", shown, re.MULTILINE) == ["ALLARD", "CARON"]


def test_a_file_that_is_nobodys_takes_no_rank(root, tmp_path, played):
    (tmp_path / "final v2.py").write_text(PLAIN, encoding="utf-8")
    (tmp_path / "vidal_malo.py").write_text(WEAKER, encoding="utf-8")
    options = ["--liste", root / "liste.csv", "--mots", root / "mots.txt", "--json"]
    rows = json.loads(tournoi(tmp_path, "--classe", tmp_path / "classe", *options))["solveurs"]
    assert [(row["fichier"], row["rang"], row["etat"]) for row in rows] == [
        ("vidal_malo.py", 1, "classe"),
        ("final v2.py", None, "non_attribue"),
    ]
    page = (tmp_path / "classe" / "tournoi.html").read_text(encoding="utf-8")
    ranking, _, others = page.partition("Hors classement")
    assert "final" not in ranking
    assert "Fichier «\u00a0final v2.py\u00a0»" in others


def test_chance_repeats_with_the_seed_and_varies_with_the_run():
    first = Run(LUCKY, ["a", "be", "ici", "eau"] * 25, seed=1)
    once, again, other = (play(r).score for r in (first, first, replace(first, number=2)))
    assert once == again != other


def test_a_solver_that_is_slow_at_each_move_runs_out_of_budget(monkeypatch):
    monkeypatch.setattr(contest, "FUEL_AT_START", contest.FUEL_PER_WORD)
    slow = PLAIN.replace("coups += 1", "coups += 1; sum(range(300_000))")
    assert "trop lent" in play(Run(slow, WORDS, 1)).reason
    assert play(Run(PLAIN, WORDS, 1)).score.words == len(WORDS)


def test_the_clock_blames_nobody(monkeypatch):
    monkeypatch.setattr(contest, "WALL_SECONDS_AT_START", -1)
    assert play(Run(PLAIN, WORDS, 1)).state == "non_juge"


def test_a_solver_that_only_ignores_end_keeps_its_score():
    played = play(Run(PLAIN.replace('motif != "END"', "True"), WORDS, 1))
    assert played.score == play(Run(PLAIN, WORDS, 1)).score
    assert "END" in played.remark


@pytest.mark.parametrize(
    ("source", "state"),
    [
        ("print(", "erreur"),
        ("", "sans_solveur"),
        ("import lzma", "non_juge"),
        (PLAIN.replace("input()", "input('? ')"), "protocole"),
    ],
)
def test_other_faults(source, state):
    assert play(Run(source, WORDS, 1)).state == state
