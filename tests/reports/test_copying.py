"""Facts about copying: what is listed, what is not, and where it shows."""

import random
from dataclasses import replace

import pytest

from autograder.cli.summary import summary
from autograder.reports.copying import copying_facts
from autograder.reports.publish import report_path
from tests.reports import made
from tests.reports import pupils_at_work as at_work
from tests.reports.made import TP, WRITTEN, Page, answer, publish, results_of
from tests.support import TP_NAMES, assignment, filled_copy, save, solutions

PROSE = "Je crois que le temps double quand le lexique double, vu qu’on lit tous les mots."
ESSAY = f"{PROSE} Et on ne peut pas s’arrêter avant la fin, le meilleur est peut-être après."
TWO_BUGS = """def signature(mot):
    zorglub = {}
    for patate in mot:
        if patate in zorglub:
            zorglub[patate] = 1
        else:
            zorglub[patate] = 0
        return zorglub
"""
COMMON_SLIP = TWO_BUGS.replace("zorglub", "sig").replace("patate", "lettre")


def pupil(name, *answers, **fields):
    """Nothing is answered, except the answers given."""
    blanks = [answer(one, "non_traite", "") for one in assignment(TP).tp.exercices]
    return made.pupil(name, *blanks, *answers, **fields)


def erring(name, code=TWO_BUGS, **fields):
    return pupil(name, answer("signature", "faux", code), **fields)


def named(tmp_path, *pupils):
    return [fact.names for fact in copying_facts(results_of(tmp_path, *pupils))]


def report_of(results):
    publish(results)
    return Page(report_path(results))


@pytest.mark.parametrize(
    "copied",
    [
        TWO_BUGS,
        TWO_BUGS.replace(" = ", "=").replace("    ", "\t"),
        TWO_BUGS.replace(":\n", ":  # à moi\n\n"),
        TWO_BUGS.replace("(mot):", '(mot):\n    """Ma\n    fonction."""'),
    ],
)
def test_the_same_bugs_and_odd_names_are_listed_whatever_the_layout(tmp_path, copied):
    assert named(tmp_path, erring("A"), erring("B", copied), erring("C", COMMON_SLIP)) == ["A et B"]


def test_code_that_does_not_parse_is_compared_too(tmp_path):
    broken = TWO_BUGS.replace("else:", "else")
    assert named(tmp_path, erring("A", broken), erring("B", broken)) == ["A et B"]


def test_one_slip_in_the_usual_words_is_no_fact_and_neither_is_a_widespread_one(tmp_path):
    assert named(tmp_path, erring("A", COMMON_SLIP), erring("B", COMMON_SLIP)) == []
    assert named(tmp_path, *map(erring, "ABCDE")) == ["A, B, C, D et E"]
    assert named(tmp_path, *map(erring, "ABCDEF")) == []


def test_who_signed_together_is_not_listed(tmp_path):
    assert named(tmp_path, erring("A", copy=1), erring("B", copy=1)) == []
    assert named(tmp_path, erring("A", copy=1, partners=("B",)), erring("B", copy=2)) == []


@pytest.mark.parametrize(("text", "listed"), [(ESSAY, ["A et B"]), (PROSE, [])])
def test_only_a_long_written_answer_is_a_fact_by_itself(tmp_path, text, listed):
    a, b = (answer(WRITTEN, "a_noter", version) for version in (text, text.upper()))
    assert named(tmp_path, pupil("A", a), pupil("B", b)) == listed


def test_the_correction_is_listed_when_pasted_but_not_when_met(tmp_path):
    prose = answer(WRITTEN, "a_noter", f"Je pense ceci. {solutions(TP)[WRITTEN]}")
    pupils = (
        made.pupil("A"),
        pupil("B", prose),
        pupil("C", answer("signature"), answer("score_mot")),
    )
    facts = copying_facts(results_of(tmp_path, *pupils))
    assert [(fact.kind, fact.names) for fact in facts] == [("corrige", "A"), ("corrige", "B")]


def test_independent_pupils_are_left_alone_and_planted_copies_are_found():
    lessons, false_flags = [assignment(tp) for tp in TP_NAMES if tp != "entrainement"], []
    for seed, lesson in enumerate(lessons):
        draw = random.Random(seed)
        works = at_work.varied_class(lesson, draw)
        false_flags += at_work.flagged(lesson, works)
        pair = at_work.plant(works, draw, 2, odd=True)
        assert any(pair <= ranks for _, ranks in at_work.flagged(lesson, works))
        paster = at_work.paste_correction(lesson, works, draw)
        assert ("corrige", paster) in at_work.flagged(lesson, works)
    assert len(false_flags) < len(lessons)


def test_facts_are_for_the_teacher_alone_and_can_be_dismissed(tmp_path):
    code = TWO_BUGS.replace("= 0", "= '<b>'")
    results = results_of(
        tmp_path, erring("ABEL Zoé", code, copy=1), erring("BLIN Léo", code, copy=2)
    )
    report = report_of(results)
    assert "ABEL Zoé et BLIN Léo. Même code faux à l’exercice 5." in report.text
    assert report.text.count("zorglub[patate] = '<b>'") == 2
    others = [page for page in tmp_path.rglob("*.html") if page != report_path(results)]
    assert {"a-projeter.html", "retours-a-imprimer.html"} < {page.name for page in others}
    assert not any("Même code" in Page(page).text for page in others)
    (alert,) = summary(results)["a_regarder"]
    assert copying_facts(replace(results, dismissed=frozenset([alert["code"]]))) == []


def copy_by(folder, name, prose=PROSE, comment="", bare=False, **fields):
    notebook = filled_copy(TP, identite=f'nom = "{name}"\nbinome = ""', **{WRITTEN: prose})
    notebook["cells"].append({"cell_type": "code", "source": comment})
    if bare:
        notebook["cells"] = [cell | {"metadata": {}} for cell in notebook["cells"]]
    original = save(notebook, folder / f"{name}.ipynb")
    return pupil(name, answer(WRITTEN, "a_noter", prose), original=original, **fields)


@pytest.mark.parametrize(
    ("first", "second", "identical"),
    [
        ({}, {}, True),
        ({}, {"bare": True}, True),
        ({"prose": "", "comment": f"# {PROSE}"}, {"prose": "", "comment": f"# {PROSE}"}, True),
        ({}, {"comment": "# mon essai"}, False),
        ({}, {"prose": PROSE.replace("crois", "pense")}, False),
        ({"prose": "Je ne sais pas."}, {"prose": "Je ne sais pas."}, False),
        ({"partners": ("B",)}, {"partners": ("A",)}, False),
    ],
)
def test_copies_are_identical_only_down_to_their_free_text(tmp_path, first, second, identical):
    pupils = [copy_by(tmp_path, "A", **first), copy_by(tmp_path, "B", **second)]
    assert [f.pupils for f in copying_facts(results_of(tmp_path, *pupils))] == [pupils] * identical


def test_a_pair_is_reported_when_a_third_copy_is_the_same(tmp_path):
    pair = copy_by(tmp_path, "A", partners=("B",))
    pupils = pair, replace(pair, name="B", partners=("A",)), copy_by(tmp_path, "C")
    assert "A, B et C. Copies identiques" in report_of(results_of(tmp_path, *pupils)).text
