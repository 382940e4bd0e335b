"""`generer` leaves its author no trap."""

import pytest

from autograder.authoring.creation import create
from autograder.authoring.generation import generate
from autograder.tp.assignment import Assignment
from autograder.tp.catalogue import find, own_tps
from autograder.tp.errors import UserError
from autograder.tp.freshness import is_ready
from tests.authoring.support import long_way_tp, short_way_tp
from tests.support import notebook_of

pytestmark = pytest.mark.slow
ADULT = """
## Exercice (2 points)
~~~
def majeur(age):
    #| return age > 18
    return age >= 18
assert majeur(30)
# tests cachés
assert not majeur(5)
~~~
"""


def edit(path, before, after):
    text = path.read_text(encoding="utf-8")
    assert before in text
    path.write_text(text.replace(before, after), encoding="utf-8")


def test_the_long_way_still_works_and_a_wrong_correction_is_refused(tmp_path):
    folder = long_way_tp(tmp_path)
    edit(notebook_of(folder), "quantite * prix", "quantite + prix")
    with pytest.raises(UserError, match="n’obtient pas tous ses points"):
        generate(Assignment.written_in(folder))
    assert not (tmp_path / "notebooks").exists()

    edit(notebook_of(folder), "quantite + prix", "quantite * prix")
    edit(notebook_of(folder), "(4 points)", "(5 points)")
    edit(folder / "prof" / "fiche.toml", '"prix_total"', '"ancien"')
    heading, plan = generate(Assignment.written_in(folder)).warnings
    assert "vaut 4 points" in heading
    assert "ancien" in plan
    assert notebook_of(tmp_path / "notebooks" / "mon_tp").is_file()


def test_weak_tests_and_a_winning_stub_are_reported_until_mended(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    folder = short_way_tp(tmp_path, ADULT)
    stub, weak = generate(Assignment.written_in(folder)).warnings
    assert "rapporte déjà 2 points" in stub
    assert "`majeur(18)`" in weak
    assert [is_ready(tp) for tp in own_tps(tmp_path)] == [True]

    more = "assert majeur(18)\nassert not majeur(17)\n~~~\n"
    short_way_tp(tmp_path, ADULT.removesuffix("~~~\n") + more)
    assert [is_ready(tp) for tp in own_tps(tmp_path)] == [False]
    with pytest.raises(UserError, match="dernière modification"):
        find("essai")
    assert generate(Assignment.written_in(folder)).warnings == []
    assert generate(Assignment.written_in(folder), write=False).changed == []
    assert find("essai").name == "essai"


def test_a_statement_of_ours_is_not_a_correction(tmp_path):
    generate(Assignment.written_in(short_way_tp(tmp_path, ADULT)))
    with pytest.raises(UserError, match="sans ses solutions"):
        create(tmp_path, "autre", notebook_of(tmp_path / "notebooks" / "essai"))
