"""Simulated classes for the facts about copying: independent pupils, then copies planted in them.

A pupil's work is `{exercise: (text, wrong)}`. Nothing is run: answers keep their corpus's label.
"""

import ast
import functools
import re
from pathlib import Path

from autograder.authoring.mutation import mutants
from autograder.authoring.simulation import simulated_answers
from autograder.authoring.typical_answers import RIGHT, typical_answers
from autograder.classroom.folder import Classroom
from autograder.classroom.results import ClassResults, ExerciseResult, PupilResult
from autograder.kit.expliquer.verdict import Verdict
from autograder.reports.copying import copying_facts
from autograder.tp.markers import solution_of

SIZE = 35
PLAIN = """res resultat r d dic liste l tab i j k x n a b c nb cpt compteur somme s elt element e
val v cle temp tmp maxi rep reponse final nouveau courant actuel best count result item"""
ODD = """truc bidule machin patate zorglub banane toto pikachu schmilblick bazar chose ninja
fromton biscotte gloubi wesh"""

_corpus = functools.cache(typical_answers)


def typical_class(assignment, draw):
    """The pupils of `dicos demo`: a dozen wrong programs per exercise, taken word for word."""
    corpus = _corpus(assignment.folder)
    wrong = {(a.exercise, a.code) for a in corpus if a.cause != RIGHT}
    works = (simulated_answers(list(assignment.statement), corpus, draw) for _ in range(SIZE))
    return [{n: (text, (n, text) in wrong) for n, text in work.items()} for work in works]


def varied_class(assignment, draw):
    """The same, but half the mistakes are one slip in the correction, and names vary."""
    works = typical_class(assignment, draw)
    for work in works:
        habit = draw.random()
        for name, (text, wrong) in work.items():
            slips = _slips(solution_of(assignment.answer_cell(name).text))
            if wrong and slips and draw.random() < 0.5:
                text = draw.choice(slips)
            work[name] = renamed(text, PLAIN, draw, habit), wrong
    return works


@functools.cache
def _slips(solution):
    return [code for _, code in mutants(solution, slips=True)] if _variables(solution) else []


@functools.cache
def _variables(code):
    try:
        functions = [node for node in ast.parse(code).body if isinstance(node, ast.FunctionDef)]
    except SyntaxError:
        return []
    nodes = [node for function in functions for node in ast.walk(function)]
    stored = {n.id for n in nodes if isinstance(n, ast.Name) and isinstance(n.ctx, ast.Store)}
    return sorted(stored - {n.arg for n in nodes if isinstance(n, ast.arg)})


def renamed(code, pool, draw, share=1):
    free = [name for name in pool.split() if name not in re.findall(r"\w+", code)]
    new = dict(zip(_variables(code), draw.sample(free, len(free)), strict=False))
    new = {old: name for old, name in new.items() if draw.random() < share}
    return re.sub(r"""(?<![\w."'])\w+""", lambda word: new.get(word[0], word[0]), code)


def _wrong_functions(work):
    return [name for name, (text, wrong) in work.items() if wrong and _variables(text)]


def plant(works, draw, count=None, odd=False, disguised=False):
    """One pupil takes `count` wrong functions of another, or all their code. Returns both ranks."""
    sources = [i for i, work in enumerate(works) if len(_wrong_functions(work)) >= (count or 2)]
    if not sources:
        return None
    source = draw.choice(sources)
    taker = draw.choice([i for i in range(len(works)) if i != source])
    taken = draw.sample(_wrong_functions(works[source]), count) if count else list(works[source])
    for name in taken:
        text, wrong = works[source][name]
        if odd:
            text = renamed(text, ODD, draw)
            works[source][name] = text, wrong
        works[taker][name] = renamed(text, PLAIN, draw) if disguised else text, wrong
    return {source, taker}


def paste_correction(assignment, works, draw, left_out=0, prose=False):
    rank = draw.randrange(len(works))
    cells = [cell for cell in assignment.cells if cell.role in ("answer", "written" * prose)]
    for cell in draw.sample(cells, len(cells) - left_out):
        works[rank][cell.exercise] = solution_of(cell.text), False
    return {rank}


def results_from(assignment, works, folder=Path()):
    def result(name, text, wrong):
        state = "non_traite" if not text else "faux" if wrong else "juste"
        exercise, number = assignment.tp.exercices[name], assignment.tp.numero(name)
        verdict = Verdict(state, 0, "")
        return ExerciseResult(exercise, number, verdict, text)

    pupils = tuple(
        PupilResult(
            f"Élève {rank}",
            "corrigee",
            exercises=tuple(result(n, *work.get(n, ("", False))) for n in assignment.tp.exercices),
            copy=rank,
        )
        for rank, work in enumerate(works)
    )
    exercises = tuple(assignment.tp.exercices.values())
    return ClassResults(Classroom(folder), assignment, exercises, pupils, (), ())


def flagged(assignment, works):
    """Each fact's kind, and the ranks of the pupils that it names."""
    facts = copying_facts(results_from(assignment, works))
    return [(fact.kind, {pupil.copy for pupil in fact.pupils}) for fact in facts]
