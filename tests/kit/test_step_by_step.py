"""The recorder's counts are true and bounded, and the view says what ran."""

import ast
import json
import random
import re
from collections import Counter

import pytest
from bs4 import BeautifulSoup

from autograder.kit.expliquer.pas_a_pas import pas_a_pas, volet_pas_a_pas, vue_pas_a_pas
from autograder.kit.observer.observation import Appel
from autograder.kit.observer.trace import tracer
from autograder.sandbox.guest import wire
from tests.support import observer_of, shared_data

COUNT = """
def compter(mot):
    sig = {}
    for lettre in mot:
        if lettre in sig:
            sig[lettre] += 1
        else:
            sig[lettre] = 1
    return sig
"""
SEARCH = """
def premier(mots):
    for mot in mots:
        if len(compter(mot)) > 1:
            return mot
        else:
            return ""
"""


def trace_of(code, name, *arguments):
    return observer_of(COUNT, code).employer(tracer, name, Appel(arguments))


def test_a_loop_left_on_its_first_turn_names_the_return_that_ran():
    trace = trace_of(SEARCH, "premier", ["aa", "ab"])
    assert [loop.vraie for loop in trace.passages if loop.entrees] == [1, 2]
    assert trace.retour.texte.strip() == 'return ""'
    assert [p.ligne.texte.strip() for p in trace.passages if not p.fois] == ["return mot"]
    assert trace.complete
    assert wire.decode(json.loads(json.dumps(wire.encode(trace)))) == trace


def test_a_function_that_ends_without_return_has_no_returning_line():
    trace = trace_of(SEARCH, "premier", [])
    assert trace.retour is None
    assert "aucun tour" in vue_pas_a_pas(trace).texte
    assert "sans `return`" in vue_pas_a_pas(trace).texte


def test_the_dict_is_shown_as_it_grows():
    steps = trace_of("", "compter", "aba").pas
    states = [c.entrees for step in steps for c in step.changes if c.nom == "sig"]
    assert [[(e.cle, e.valeur, e.etat) for e in state] for state in states] == [
        [],
        [("'a'", "1", "nouvelle")],
        [("'a'", "1", ""), ("'b'", "1", "nouvelle")],
        [("'a'", "2", "modifiee"), ("'b'", "1", "")],
    ]


def test_a_long_run_keeps_its_start_its_end_and_exact_counts():
    trace = trace_of("", "compter", "abc" * 500)
    assert [loop.vraie for loop in trace.passages if loop.entrees] == [1500]
    assert len(trace.pas) < 100
    lines = vue_pas_a_pas(trace).texte.splitlines()
    assert len(lines) < 50
    assert "renvoie `{'a': 500, 'b': 500, 'c': 500}`" in lines[-2]


@pytest.mark.parametrize(
    "body",
    [
        "while True: pass",
        "while True:\n        x = x + x",
        "while True:\n        try:\n            x[0] += 1\n        except:\n            pass",
        "for _ in x:\n        x.append(x)",
    ],
)
def test_a_run_that_never_ends_is_stopped_and_stays_small(body):
    trace = trace_of(f"def f(x):\n    {body}", "f", [1])
    assert trace.observation.trop_long
    assert not trace.complete
    assert len(volet_pas_a_pas(trace)) < 60_000


def test_a_pupils_text_stays_text():
    code = "def f(d):\n    d['<i>'] = '<script>'  # <script>\n    print(d)\n    return d['<img>']"
    page = BeautifulSoup(volet_pas_a_pas(trace_of(code, "f", {})), "html.parser")
    assert not page.find_all(["script", "img"])
    assert "'<i>' → '<script>'" in page.text
    assert "KeyError: '<img>'" in page.text


def test_pas_a_pas_leaves_the_arguments_alone_and_explains_a_wrong_call(capsys, monkeypatch):
    monkeypatch.setattr("autograder.kit.expliquer.pas_a_pas.afficher", print)
    names = observer_of("def f(d):\n    d[input()] = 1\n    print(len(d))").espace
    directory = {"a": 0}
    pas_a_pas(names["f"], directory, saisies=["b"])
    assert directory == {"a": 0}
    shown = capsys.readouterr().out
    assert "d = {'a': 0, 'b': 1}" in shown
    assert "affiche '2'" in shown
    pas_a_pas({"a": 1})
    assert "sans guillemets ni parenthèses" in capsys.readouterr().out


class Counting(ast.NodeTransformer):
    """The outside judge: the program counts its own statements and turns."""

    def visit(self, node):
        self.generic_visit(node)
        if isinstance(node, ast.For | ast.While | ast.If):
            node.body[:0] = ast.parse(f"counts['in', {node.lineno}] += 1").body
        if isinstance(node, ast.Assign | ast.Return | ast.If | ast.For | ast.While):
            return [*ast.parse(f"counts['at', {node.lineno}] += 1").body, node]
        return node


@pytest.mark.filterwarnings("ignore::SyntaxWarning")
def test_counts_agree_with_real_programs_that_count_for_themselves():
    compared = 0
    for assignment in ("search", "sort_age"):
        data = json.loads(shared_data(f"refactory/{assignment}.json").read_bytes())
        arguments = ast.literal_eval(data["examples"][assignment][1]["arguments"])
        for code in random.Random(0).sample(sorted(data["wrong"].values()), 120):
            trace = observer_of(code).employer(tracer, assignment, Appel(arguments))
            statements = [n.lineno for n in ast.walk(ast.parse(code)) if isinstance(n, ast.stmt)]
            if not trace.complete or len(statements) > len(set(statements)):
                continue
            judge = observer_of("")
            counts = judge.espace["counts"] = Counter()
            exec(ast.unparse(Counting().visit(ast.parse(code))), judge.espace)
            judge.appeler(assignment, [Appel(arguments)])
            loops = {loop.ligne.numero: loop for loop in trace.passages if loop.entrees}
            for line, loop in loops.items():
                assert (loop.entrees, loop.vraie) == (counts["at", line], counts["in", line]), code
            for passage in trace.passages:
                line = passage.ligne.numero
                assert line in loops or counts.get(("at", line), passage.fois) == passage.fois, code
                if re.fullmatch(r"\s*(el)?if .*:", passage.ligne.texte):
                    assert passage.vraie == counts["in", line], code
            compared += 1
    assert compared > 180
