"""Over slips sown in programs of many styles: the line is the slip's, and the advice helps."""

import functools
from itertools import islice
from unittest import mock

import pytest

from autograder.kit.enquete import enquete
from benchmarks.explanations import course, seeded_faults

pytestmark = pytest.mark.filterwarnings("ignore::SyntaxWarning")


@functools.cache
def sown():
    """Each slip, what it was told, and the program once the advice is followed."""
    mended, write = {}, enquete._ecrire

    def keep(repair):
        text = repair.retouches[0].texte
        after = text.retouchee(repair.retouches).texte
        mended[write(repair)] = text.definition.texte, after, repair
        return write(repair)

    with mock.patch.object(enquete, "_ecrire", keep):
        slips = islice(seeded_faults(course(tuning=True), seed=22), 120)
        return [(slip, told, mended.get(told.verdict.retouche)) for slip, told in slips]


def test_the_blamed_line_is_the_slips():
    quiet = [(s, told.verdict.ligne) for s, told, _ in sown() if told.verdict.etat == "faux"]
    right = sum(line is not None and line.numero in slip.faulty_lines for slip, line in quiet)
    wrong = sum(line is not None for _, line in quiet) - right
    assert len(quiet) >= 40 and right >= 0.8 * len(quiet) and wrong <= 0.1 * len(quiet)


def test_following_the_advice_mends_the_program_or_says_that_more_is_left():
    advised = [(slip, told, *mend) for slip, told, mend in sown() if mend]
    assert len(advised) >= 60
    for slip, told, before, after, repair in advised:
        code = f"{slip.code.rstrip()}\n".replace(before, after)
        verdict = told.program.judge(code, explain=False)
        if repair.complete and before in f"{slip.code.rstrip()}\n":
            assert verdict.etat == "juste" or "Le résultat est le bon" in verdict.constat, code
        elif not repair.complete:
            assert "une autre faute" in told.verdict.conseil
            assert verdict.preuve != told.verdict.preuve[: len(verdict.preuve)], code
