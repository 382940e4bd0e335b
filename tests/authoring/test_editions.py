"""A TP is edited after pupils have it, or was made by an earlier release."""

import random
import shutil
import subprocess
from pathlib import Path

import pytest

from autograder.authoring.compiler import compile_notebook
from autograder.authoring.generation import generate
from autograder.cli import main
from autograder.tp.assignment import Assignment
from autograder.tp.catalogue import find
from autograder.tp.cell import markdown
from autograder.tp.notebook import read_cells
from tests.authoring.kinds import cells_of
from tests.authoring.support import short_way_tp

WORDS = ["clé", "liste", "boucle", "valeur", "coût", "tri", "table", "indice", "somme", "texte"]
BODIES = ("- [x] oui\n- [ ] non", "**Réponse :** oui", "~~~\nprint(input())\n# saisie : 1\n~~~")


def edition(questions, earlier=()):
    text = "\n~~~\n~~~\n".join(
        f"## Exercice : {title}\n{words} ?\n\n{body}" for title, words, body in questions
    )
    cells = [cell for cell in cells_of(text) if cell.text.strip()]
    compiled = compile_notebook("essai", cells, earlier=earlier)
    return [entry.draft.name for entry in compiled.entries], read_cells(
        compiled.files["essai.ipynb"], True
    )


@pytest.mark.parametrize("seed", range(6))
def test_a_question_keeps_its_name_through_any_edit_of_its_text(seed):
    dice = random.Random(seed)

    def question(body):
        return (
            dice.choice(WORDS),
            " ".join(f"{dice.choice(WORDS)}{dice.random():.4f}" for _ in range(8)),
            body,
        )

    questions = [question(dice.choice(BODIES)) for _ in range(5)]
    names, first = edition(questions)
    reworded = [question(one[2]) if dice.random() < 0.6 else one for one in questions]
    assert edition(reworded, first)[0] == names

    order = dice.sample(range(5), 4)
    retitled = [(dice.choice(WORDS), *questions[rank][1:]) for rank in order]
    kept, second = edition(retitled, first)
    assert kept == [names[rank] for rank in order]
    added, *others = edition([(retitled[0][0], *question(retitled[0][2])[1:]), *retitled], second)[
        0
    ]
    assert others == kept and added not in kept


def test_a_question_that_gains_an_answer_does_not_take_the_next_one_s_name():
    def names(first_answer, earlier=()):
        first = "1. Pourquoi cette bibliothèque a-t-elle autant de salles ?" + first_answer
        texts = "## Exercice", first, "2. Où est le minimum ?\n\n**Réponse :** à gauche"
        compiled = compile_notebook("essai", list(map(markdown, texts)), earlier=earlier)
        statement = read_cells(compiled.files["essai.ipynb"], True)
        return [entry.draft.name for entry in compiled.entries], statement

    (second,), statement = names("")
    assert names("\n\n**Réponse :** par symétrie", statement)[0][1] == second


TOTAL = """
## Exercice
Écrire `lire`.
~~~
def lire():
    return open("t" + ".txt").read()
n = lire()
assert n
~~~
## Exercice
Calculer `total`.
~~~
total = len(n)
# tests cachés
assert total > 0
~~~
"""


@pytest.mark.slow
def test_edited_data_are_not_handed_out_stale_and_git_ignores_a_test(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    folder = short_way_tp(tmp_path, f"Un contrôle.\n~~~\n# mode contrôle\n~~~{TOTAL}")
    (folder / "t.txt").write_text("un")
    subprocess.run(["git", "init", "-q"], check=True)
    assert generate(Assignment.written_in(folder)).given == ["t.txt"]
    assert list(find("essai").tp.exercices) == ["lire", "total"]
    (folder / "t.txt").write_text("deux")
    assert main(["distribuer", "essai", "--vers", "out", "--format", "py"]) == 2
    assert (
        main(["generer"]) == main(["distribuer", "essai", "--vers", "out", "--format", "py"]) == 0
    )
    assert Path("out/essai/t.txt").read_text() == "deux"
    offered = subprocess.check_output(["git", "status", "--porcelain", "-uall"], text=True)
    assert "essai" not in offered


@pytest.mark.slow
def test_a_tp_adapted_by_the_second_release_still_opens(tmp_path, monkeypatch):
    """It had its own renamed declarations, where a constant stood for the points."""
    monkeypatch.chdir(tmp_path)
    shutil.unpack_archive(Path(__file__).parent / "adapted_by_release_2.zip", tmp_path)
    scale = {name: one.points for name, one in find("court").tp.exercices.items()}
    assert main(["generer", "court"]) == 0
    shutil.rmtree(tmp_path / "corrections" / "court" / ".dicos")
    assert main(["generer", "court"]) == main(["distribuer", "court", "--vers", "out"]) == 0
    assert {name: one.points for name, one in find("court").tp.exercices.items()} == scale
