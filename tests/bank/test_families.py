"""Seeded draws from every family, judged by the kit as a pupil's answer would be."""

import functools
import os
import random
import re

import pytest

from autograder.authoring.bank.cases import program
from autograder.authoring.bank.cells import example_lines, exercise_cells
from autograder.authoring.bank.families import FAMILIES, PATTERNS
from autograder.authoring.bank.french import Noun, typeset
from autograder.authoring.bank.model import LEVELS
from autograder.authoring.compiler import compile_notebook
from autograder.kit.exercices.assertions import Assertions
from autograder.kit.exercices.fonction import Fonction
from autograder.kit.expliquer.cas import Cas
from autograder.tp.assignment import Assignment
from autograder.tp.markers import solution_of
from autograder.tp.programme import CAPACITIES
from autograder.tp.storage import write_bytes
from tests.course.mutation import mutants
from tests.support import observer_of

# More for a longer search: DICOS_BANK_DRAWS=500 pytest tests/bank/test_families.py
DRAWS = int(os.environ.get("DICOS_BANK_DRAWS", 12))
every_family = pytest.mark.parametrize("family", FAMILIES)


def told(family, seed, level, rule=None):
    rule = rule or FAMILIES[family].rules[-1]
    return FAMILIES[family].tell(f"{family} {seed}", level, rule, "calculer")


@functools.cache
def drawn(family):
    """Each rule in turn, as far as the draws go, at each level in turn."""
    rules = list(FAMILIES[family].rules)
    random.Random(family).shuffle(rules)
    return [told(family, seed, LEVELS[seed % 3], rules[seed % len(rules)]) for seed in range(DRAWS)]


def share(exercise, code):
    """Of the points, with the function renamed if need be."""
    code = re.sub(r"def \w+", f"def {exercise.name}", code, count=1)
    if exercise.faulty:
        judge = Assertions(exercise.name, "", 1, defectueuse=exercise.faulty)
        hidden = judge.preparer(reference=exercise.reference)
    else:
        shown, hidden = (
            [Cas(*case.arguments, attendu=case.expected) for case in cases]
            for cases in (exercise.examples, exercise.hidden)
        )
        modifies = 0 if exercise.modifies else None
        judge = Fonction(
            exercise.name, "", 1, exemples=shown, modifie=modifies, partiel=exercise.half_marks
        )
    return judge.juger(observer_of(code), hidden).points


def texts(exercise):
    return map(typeset, [exercise.statement, exercise.remark, *exercise.hints])


@every_family
def test_the_solution_earns_everything_and_the_stub_nothing(family):
    for exercise in drawn(family):
        assert share(exercise, exercise.solution) == 1, exercise.solution
        assert share(exercise, exercise.starter or exercise.header) == 0, exercise.starter
        exec("\n".join([exercise.solution, *example_lines(exercise)]), {})


@pytest.mark.parametrize("name", PATTERNS)
def test_the_examples_settle_every_rule(name):
    pattern = PATTERNS[name]
    for seed, exercise in enumerate(drawn(name)):
        fitting = []
        for rule in pattern.rules:
            solution = program(pattern.draft(f"{name} {seed}", rule).solution, exercise.modifies)
            if all(solution(*case.arguments) == case.expected for case in exercise.examples):
                fitting.append(rule)
        assert fitting == [exercise.rule], example_lines(exercise)


@pytest.mark.parametrize("name", PATTERNS)
@pytest.mark.filterwarnings("ignore::SyntaxWarning")
def test_a_slip_that_the_hidden_cases_catch_shows_in_an_example(name):
    for exercise in drawn(name)[: DRAWS // 3]:
        for change, code in mutants(exercise.solution):
            mutant = program(code, exercise.modifies)
            passes = [
                all(mutant(*case.arguments) == case.expected for case in cases)
                for cases in (exercise.examples, exercise.hidden)
            ]
            assert passes != [True, False], (change, example_lines(exercise))


@every_family
def test_another_core_earns_nothing_and_other_details_half_at_most(family):
    dice = random.Random(family)
    assert len({rule.core for rule in FAMILIES[family].rules}) >= 8
    for exercise in drawn(family):
        for other in dice.sample(drawn(family), 5):
            if other.rule.core != exercise.rule.core:
                assert share(exercise, other.solution) == 0, (exercise.solution, other.solution)
            elif other.rule != exercise.rule and not exercise.faulty:
                assert share(exercise, other.solution) <= 0.5, (exercise.solution, other.solution)


@every_family
def test_a_seed_gives_one_exercise(family):
    assert told(family, "secret", 2) == told(family, "secret", 2) != told(family, "other", 2)


@every_family
def test_each_level_gives_less_help(family):
    blanks, guided, alone = (told(family, 7, level) for level in LEVELS)
    assert blanks.starter not in (guided.starter, alone.starter)
    assert guided.statement.startswith(alone.statement) and guided.statement != alone.statement
    assert sorted(set(FAMILIES[family].minutes)) == list(FAMILIES[family].minutes)


@every_family
def test_hidden_cases_are_many_and_unseen(family):
    for exercise in drawn(family):
        arguments = [repr(case.arguments) for case in (*exercise.examples, *exercise.hidden)]
        assert len(set(arguments)) == len(arguments)
        assert exercise.faulty or len(exercise.hidden) >= 12


@every_family
def test_the_french_elides_contracts_and_is_typeset(family):
    slips = re.compile(
        r"\b(le|la|de|que|ne|ce|sa|du) [aeéèiouâ]|\bsi ils?\b|\b(de|à) les?\b|\b(\w+) \3\b"
        r"|[\w»] [:;?!]|'|  |\.\.|[{}⟦]",
        re.I,
    )
    for exercise in drawn(family):
        for text in texts(exercise):
            prose = re.sub(r"```.*?```|`[^`]*`", "0X", text, flags=re.S)
            assert not slips.search(prose), text


def test_a_noun_agrees():
    forms = [
        f"{n.le}, {n.du}, {n.un}, {n.ce}, {n.son}, {n.de}"
        for n in (Noun("joueur"), Noun("élève"), Noun("ville", True), Noun("équipe", True))
    ]
    assert forms == [
        "le joueur, du joueur, un joueur, ce joueur, son joueur, de joueurs",
        "l’élève, de l’élève, un élève, cet élève, son élève, d’élèves",
        "la ville, de la ville, une ville, cette ville, sa ville, de villes",
        "l’équipe, de l’équipe, une équipe, cette équipe, son équipe, d’équipes",
    ]


@every_family
def test_an_exercise_compiles_like_a_teachers(family, tmp_path):
    exercise = drawn(family)[0]
    compiled = compile_notebook("essai", exercise_cells(exercise, "Essai", 3))
    assert compiled.warnings == []
    for name, data in compiled.files.items():
        write_bytes(tmp_path / "essai" / name, data)
    assignment = Assignment(tmp_path / "essai", tmp_path)
    [declared] = assignment.tp.exercices.values()
    assert (declared.nom, declared.indices) == (exercise.name, list(map(typeset, exercise.hints)))
    assert set(declared.capacites) <= set(CAPACITIES)
    cell = assignment.answer_cell(exercise.name)
    assert (cell.released_text, solution_of(cell.text)) == (exercise.starter, exercise.solution)
    for code, points in (exercise.solution, 3), (exercise.starter, 0):
        observer = observer_of(code)
        assert declared.juger(observer, assignment.hidden[exercise.name]).points == points


def test_the_faulty_function_is_of_no_use_as_an_oracle():
    for exercise in drawn("tester"):
        pasted = re.sub(r"def \w+", "def copie", exercise.faulty, count=1)
        cases = re.findall(r"assert fonction(\(.*\)) (?:==|is) ", exercise.solution)
        differs = " or ".join(f"fonction{case} != copie{case}" for case in cases)
        assert share(exercise, f"{exercise.header}\n    assert {differs}\n{pasted}") == 0
        # A case found by hand still counts, however loosely its result is stated.
        wrong, right = program(exercise.faulty), program(exercise.reference)
        found = next(c for c in cases if eval(f"f{c} != g{c}", {"f": wrong, "g": right}))
        by_hand = f"assert fonction{found} != {eval(f'f{found}', {'f': wrong})!r}"
        assert share(exercise, f"{exercise.header}\n    {by_hand}") == 1
