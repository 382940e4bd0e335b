"""An answer that passes in a real kernel gets its points, or at the least is flagged."""

import json
import signal
import subprocess
import sys

import pytest

from autograder.tp.notebook import read_cells
from tests.grading.accidents import RIGHT, STUB, WRONG, both, insert, rewrite, scratch
from tests.grading.support import TP2, automatic_points, mark, marker
from tests.support import ROOT, filled_copy, shared_data, solutions

CASES = {
    "alias": TP2,
    "fix-below-check": "tp1_annuaire",
    "helper-fixed-below": TP2,
    "leading-space": "tp4_pendu",
    "lesson-fn-fixed-tp2": TP2,
    "loop-var": TP2,
    "prompts": TP2,
    "starter-then-append": "tp3_tuiles",
    "utf8-misread": "tp5_solveur",
    "../interact-decorator": TP2,
}
COUNTING = "def signature(mot):\n    return {l: mot.count(l) for l in %s}"
SLOW = """n = 0
for i in range(3_000_000):
    n += i % 2
sig_scrabble = {l: "scrabble".count(l) * n // 1_500_000 for l in "scrabble"}"""


def damaged(damage, only=None):
    notebook = filled_copy(TP2)
    damage(notebook)
    return mark(notebook, only=only)


def lost(marked, tp=TP2):
    verdicts = {name: marked.answers[name].verdict for name in automatic_points(tp)}
    return {name: verdict.etat for name, verdict in verdicts.items() if verdict.etat != "juste"}


@pytest.mark.slow
@pytest.mark.skipif(not hasattr(signal, "setitimer"), reason="interrupting a cell needs a timer")
@pytest.mark.parametrize("first", [0, 125])
def test_no_simulated_beginner_is_marked_below_ipython(first):
    command = [sys.executable, "-m", "tests.grading.real_ipython", str(first), "125"]
    done = subprocess.run(command, cwd=ROOT, capture_output=True, check=True)
    summary = json.loads(done.stdout)
    assert summary["below"] == []
    assert min(summary["right in IPython"], summary["wrong in IPython"]) > 100


@pytest.mark.parametrize("case", CASES)
def test_a_right_copy_gets_every_automatic_point(case):
    path = shared_data("").parent / "cases" / "right-copies" / f"{case}.ipynb"
    marked = marker(CASES[case]).mark(read_cells(path.read_bytes()))
    assert (lost(marked, CASES[case]), marked.flags) == ({}, [])


@pytest.mark.parametrize(
    "code",
    [
        "from tqdm import tqdm\n" + COUNTING % "tqdm(mot)",
        "from tutor import tutor\n" + RIGHT + "\ntutor()",
        "import ipywidgets as w\n@w.interact(mot='abc')\n" + RIGHT,
        "def signature(mot):\n    import tqdm.auto\n    return {l: mot.count(l) for l in mot}",
        "try:\n    from absent import compter as signature\nexcept ImportError:\n    "
        + (COUNTING % "mot").replace("\n", "\n    "),
    ],
)
def test_a_module_that_only_decorates_costs_nothing(code):
    assert lost(damaged(rewrite("signature", code))) == {}


@pytest.mark.parametrize(
    "code",
    [
        "from absent import compter\ndef signature(mot):\n    return compter(mot)",
        "from absent import *\ndef signature(mot):\n    return compter(mot)",
        "from absent import *\n@decorer\n" + RIGHT,
        "def signature(mot):\n    import absent.outils as o\n    return o.compter(mot)",
        "import absent\nf = absent.Compteur()\ndef signature(mot):\n    return dict(f.de(mot))",
        "def signature(mot):\n    open('notes.txt')\n    return {}",
        *(
            f"def signature(mot):\n    return {{l: mot.count(l) for l in open({path!r}).read()}}"
            for path in ("alphabet.txt", r"C:\Users\lea\alphabet.txt", "/home/lea/alphabet.txt")
        ),
        "lettres = open('alphabet.txt').read()\n" + COUNTING % "filter(lettres.count, mot)",
    ],
)
def test_what_the_sandbox_cannot_do_is_left_to_the_teacher(code):
    marked = damaged(rewrite("signature", code))
    assert lost(marked) == {"signature": "a_noter"}
    assert ["signature" in flag.text and "bac à sable" in flag.text for flag in marked.flags] == [
        True
    ]


@pytest.mark.parametrize(
    "code",
    [
        "In [3]: signature = lambda mot: {l: mot.count(l) for l in mot}",
        f"{RIGHT}\n%%time\n{WRONG}",
        f"{RIGHT}\n1 / 0\n{WRONG}",
    ],
)
def test_a_cell_is_read_and_stopped_as_ipython_would(code):
    assert lost(damaged(rewrite("signature", code))) == {}


@pytest.mark.parametrize(
    "code", ["signature = Out[3]", "signature = _3", f"import json\njson.dumps = None\n{RIGHT}"]
)
def test_a_failure_that_a_kernel_might_not_have_had_is_flagged(code):
    marked = damaged(rewrite("signature", code), ["signature"])
    assert ["signature" in flag.text for flag in marked.flags] == [True]


@pytest.mark.parametrize("naming", ["exec('{} = mienne')", "globals()['{}'] = mienne"])
@pytest.mark.parametrize("name", ["sig_scrabble", "signature"])
@pytest.mark.parametrize("in_its_cell", [True, False])
def test_an_answer_named_at_run_time_is_not_taken_for_a_blank(name, naming, in_its_cell):
    notebook = filled_copy(TP2, **{name: naming.format(name) if in_its_cell else "help(len)"})
    if not in_its_cell:
        notebook["cells"].append(
            {"cell_type": "code", "metadata": {}, "source": naming.format(name)}
        )
    own = {
        "cell_type": "code",
        "metadata": {},
        "source": solutions(TP2)[name].replace(name, "mienne"),
    }
    notebook["cells"].insert(0, own)
    assert lost(mark(notebook)) == {}


def test_an_unused_missing_module_does_not_excuse_a_wrong_answer():
    marked = damaged(rewrite("signature", f"import numpy\n{WRONG}"))
    assert (lost(marked), marked.flags) == ({"signature": "faux"}, [])


@pytest.mark.slow
def test_a_long_computation_that_an_answer_needs_is_waited_for():
    marked = damaged(rewrite("sig_scrabble", SLOW), ["sig_scrabble"])
    assert (marked.answers["sig_scrabble"].verdict.etat, marked.flags) == ("juste", [])


def test_a_cut_loop_leaves_what_it_had_built():
    code = "while True:\n    sig_scrabble = {l: 'scrabble'.count(l) for l in 'scrabble'}"
    assert lost(damaged(rewrite("sig_scrabble", code))) == {}


def test_a_wrong_helper_pasted_into_the_next_answer_is_charged_once():
    pasted = rewrite("mot_possible", lambda code: f"{WRONG}\n{code}")
    marked = damaged(both(rewrite("signature", WRONG), pasted))
    assert lost(marked) == {"signature": "faux"}
    assert "ne se paie qu’une fois" in marked.answers["mot_possible"].verdict.constat


def test_a_variable_computed_by_a_wrong_helper_is_charged_once():
    notebook = filled_copy(TP2, score_mot="def score_mot(mot, valeur):\n    return 0")
    insert("sig_scrabble", 0, "un = score_mot('a', valeur)")(notebook)
    code = "sig_scrabble = {l: un * 'scrabble'.count(l) for l in 'scrabble'}"
    rewrite("sig_scrabble", code)(notebook)
    assert lost(mark(notebook)) == {"score_mot": "faux"}


def test_a_wrong_answer_keeps_its_own_verdict_beside_a_trial_with_a_leading_space():
    marked = damaged(both(rewrite("signature", WRONG), scratch(" signature('a')")))
    assert lost(marked) == {"signature": "faux"}
    assert marked.answers["signature"].text == WRONG


def test_a_variable_built_over_several_cells_is_shown_whole():
    more = "sig_scrabble['b'] = 2"
    start = rewrite("sig_scrabble", "sig_scrabble = {}")
    marked = damaged(both(start, insert("sig_scrabble", 1, more)))
    assert marked.answers["sig_scrabble"].text == f"sig_scrabble = {{}}\n\n{more}"


def test_a_stub_left_alone_is_blank_whatever_is_tried_around_it():
    marked = damaged(both(rewrite("signature", STUB), scratch("print(signature('a')['a'])")))
    assert (lost(marked), marked.flags) == ({"signature": "non_traite"}, [])


def test_basthons_named_prompt_is_accepted():
    code = solutions(TP2)["programme_scrabble"].replace("input()", "input(prompt='')")
    assert "prompt" in code
    assert lost(damaged(rewrite("programme_scrabble", code))) == {}


def test_outputs_play_no_part_in_a_mark():
    notebook = filled_copy(TP2)
    notebook["cells"][5]["outputs"] = [{"output_type": "stream", "text": "encore\n" * 7_500_000}]
    assert len(json.dumps(notebook)) > 59_000_000
    assert lost(mark(notebook)) == {}
