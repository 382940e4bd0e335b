"""`dicos controle`: the plan, the versions, and what is written for pupils."""

import ast
import io
import json
import zipfile
from dataclasses import replace
from itertools import combinations, permutations
from random import Random

import pytest

from autograder.authoring import exams
from autograder.authoring.bank.cases import program
from autograder.authoring.bank.exam.plan import make_plan, read_themes
from autograder.authoring.bank.exam.spreading import exposure, spread, stakes_of
from autograder.authoring.bank.families import FAMILIES
from autograder.cli import main
from autograder.tp.assignment import LETTERS
from autograder.tp.catalogue import find, open_tps
from autograder.tp.errors import UserError
from tests.bank.test_families import share, told
from tests.exam.cheating import draw, earned, lines_of
from tests.exam.support import SEED, lay_out, solutions


@pytest.fixture
def root(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return lay_out(tmp_path)


def files_in(folder):
    return {p.relative_to(folder): p.read_bytes() for p in folder.rglob("*") if p.is_file()}


def test_any_plan_is_out_of_twenty_fits_its_time_and_holds_the_themes_asked_for():
    dice = Random(0)
    for _ in range(300):
        themes = read_themes(dice.sample(list(FAMILIES), dice.choice([0, 0, 1, 2, 3, 6, 13])))
        minutes = dice.randrange(15, 121)
        if sum(FAMILIES[name].minutes[0] for name in themes) > 0.92 * minutes:
            with pytest.raises(UserError, match="au moins"):
                make_plan(themes, minutes, dice)
            continue
        plan = make_plan(themes, minutes, dice)
        assert sum(slot.points for slot in plan.slots) == 20
        assert sum(slot.minutes for slot in plan.slots) < plan.minutes <= minutes
        assert themes or plan.minutes >= minutes - 5
        assert not themes or {slot.family.name for slot in plan.slots} == set(themes)
        assert len({slot.name for slot in plan.slots}) == len(plan.slots) > 1


def test_themes_are_read_as_a_teacher_types_them():
    typed = ["Tables CSV,compter ;", "garder le meilleur", "Enregistrement filtrer"]
    assert read_themes(typed) == ["filtrer", "compter", "meilleur", "enregistrements", "table"]


def test_forty_versions_share_under_half_of_the_points():
    plan = make_plan([], 55, Random(1))
    stakes = [stakes_of(plan.slots, rules) for rules in spread(plan.slots, 40, [], Random(1))]
    assert all(len(one) == len(plan.slots) for one in stakes)
    assert max(exposure(*pair) for pair in combinations(stakes, 2)) < 10


@pytest.mark.slow
@pytest.mark.parametrize("themes", [[], ["sommer", "filtrer", "corriger", "tester"]])
def test_another_papers_answers_earn_under_half_under_any_name(themes):
    first = draw("first", 10, themes)
    papers = first + draw("second", 4, themes, after=first)
    assert all(earned(paper, paper) == 20 for paper in papers)
    assert max(earned(*pair) for pair in permutations(papers, 2)) < 10
    assert max(map(lines_of, first)) - min(map(lines_of, first)) <= 6


def test_pupils_files_hold_no_solution_hidden_case_or_seed(root):
    assert list(find("ds1").versions) == ["A", "B", "C"]
    assert find("ds1") not in open_tps()
    for letter, version in find("ds1").versions.items():
        given = files_in(root / "notebooks" / "ds1" / letter)
        stem = f"ds1_{letter}"
        assert sorted(map(str, given)) == ["dicos_kit.py", f"{stem}.ipynb", f"{stem}_exercices.py"]
        cells = json.loads(given.pop(next(p for p in given if p.suffix == ".ipynb")))["cells"]
        texts = ["".join(cell["source"]) for cell in cells] + [d.decode() for d in given.values()]
        text = "".join("".join(texts).replace("\\n", "").split()).replace("'", '"')

        def shows(code, text=text):
            return "".join(code.split()).replace("'", '"') in text

        assert not shows(str(SEED)) and not shows("**Pour le professeur")
        for name, solution in solutions(root, letter).items():
            # The bug to find may be a matter of indentation alone.
            assert name == "a_corriger" or not shows(solution.partition('"""\n')[2]), solution
            if name != "tester":
                assert shows(repr(version.tp.exercices[name].exemples[0].arguments[0]))
                assert not any(
                    shows(f"Cas({repr(c.arguments)[1:-1]},") for c in version.hidden[name]
                )
        reference = ast.parse(version.graded_cell("tester").text).body[-1].value.keywords[0].value
        assert not shows(ast.literal_eval(reference))
    assert not any(str(SEED).encode() in data for data in files_in(root / "corrections").values())


@pytest.mark.parametrize(
    ("words", "says"),
    [
        ("ds1", "existe déjà"),
        ("DS2", "minuscules"),
        ("ds2 --versions 0", "de 1 à 40"),
        ("ds2 --versions 41", "de 1 à 40"),
        ("ds2 --duree 5", "de 15 à 120"),
        ("ds2 --themes boucles", "inconnu"),
        ("ds2 --themes compter --versions 40", "trop peu"),
    ],
)
def test_a_wrong_call_says_why_and_changes_nothing(root, capsys, words, says):
    before = files_in(root)
    assert main(["controle", *words.split()]) == 2
    assert says in capsys.readouterr().err
    assert files_in(root) == before


@pytest.mark.slow
def test_a_seed_gives_one_test_and_a_stopped_run_leaves_none(root, capsys):
    def stop():
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        exams.create_exam(root, exams.Order("ds2", 2, minutes=15), stop)
    assert not list(root.glob("*/ds2"))
    words = f"ds2 --versions 1 --duree 25 --graine {SEED} --themes sommer,compter corriger tester"
    assert main(["controle", *words.split()]) == 0
    assert solutions(root, "A", "ds2") == solutions(root, "A")
    assert "« ds1 » peut rapporter jusqu’à 20" in " ".join(capsys.readouterr().out.split())


def test_versions_past_z_are_named_as_columns():
    assert (len(set(LETTERS)), LETTERS[25:28], LETTERS[-1]) == (40, ("Z", "AA", "AB"), "AN")


@pytest.mark.slow
def test_an_edited_version_is_generated_again_unless_it_leaves_the_others(root, capsys):
    path = root / "corrections" / "ds1" / "B" / "ds1_B.ipynb"
    text = path.read_text(encoding="utf-8")
    assert main(["generer", "--verifier"]) == 0
    path.write_text(text.replace("individuel", "en silence"), encoding="utf-8")
    assert main(["generer", "--verifier"]) == 1
    assert main(["distribuer", "ds1", "--vers", "sortie"]) == 2
    assert "dicos generer ds1" in capsys.readouterr().err
    assert main(["generer"]) == 0
    assert b"en silence" in (root / "notebooks" / "ds1" / "B" / "ds1_B.ipynb").read_bytes()
    path.write_text(text.replace("return total", "return -1"), encoding="utf-8")
    assert main(["generer"]) == 2
    assert "Version B" in capsys.readouterr().err


def test_each_version_is_handed_out_by_itself(root):
    assert main(["distribuer", "ds1", "--vers", "sortie"]) == 0
    assert main(["distribuer", "ds1", "--vers", "sortie", "--format", "html"]) == 0
    made = {str(name): data for name, data in files_in(root / "sortie").items()}
    assert sorted(made) == [f"ds1_{v}.{kind}" for v in "ABC" for kind in ("html", "zip")]
    names = zipfile.ZipFile(io.BytesIO(made["ds1_B.zip"])).namelist()
    assert names == ["dicos_kit.py", "ds1_B.ipynb", "ds1_B_exercices.py"]
    page = made["ds1_B.html"].decode()
    assert "Version B" in page and "verifier" not in page and "noyau" not in page


@pytest.mark.parametrize("seed", range(4))
def test_versions_are_equally_hard_and_each_has_its_own_bug_to_find(seed):
    papers = draw(f"fair {seed}", 4, ["sommer", "inverser", "corriger", "tester"], 30)
    for exercises in zip(*(paper.exercises for paper in papers), strict=True):
        assert len({exercise.rule.twists for exercise in exercises}) == 1
    causes = []
    for paper in papers:
        for buggy in (one for one in paper.exercises if one.name.startswith("a_corriger")):
            (mended,) = set(buggy.solution.split("\n")) - set(buggy.starter.split("\n"))
            shown = [one.starter + one.faulty for one in paper.exercises if one is not buggy]
            assert "return" in mended or not any(mended in text for text in shown)
            causes.append((buggy.name, buggy.remark.rpartition("`. ")[2]))
    assert len(set(causes)) == len(causes) >= 4


def test_every_bug_of_a_test_shows_on_its_examples_and_earns_nothing():
    family = FAMILIES["corriger"]
    for rank, rule in enumerate({rule.core: rule for rule in family.rules}.values()):
        exercise = told("corriger", rank, 2, replace(rule, slip=2 + rank % 2))
        wrong = program(exercise.starter)
        assert any(wrong(*case.arguments) != case.expected for case in exercise.examples)
        assert share(exercise, exercise.starter) == 0, exercise.starter
