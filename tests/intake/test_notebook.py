import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from autograder.intake.name_cell import typed_names
from autograder.intake.recognition import Fingerprint, Recognition, recognise
from autograder.tp import limits
from autograder.tp.cell import Cell, identified
from autograder.tp.notebook import Unreadable, as_notebook, read_cells
from tests.intake.made import OTHER, SCRABBLE, TILES, TP, answered, name_cell, saved, work


def holding(*cells):
    return json.dumps({"cells": cells}).encode()


@pytest.mark.parametrize(
    "encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "cp1252"]
)
def test_notepad_may_save_a_notebook_again(encoding):
    text = saved(SCRABBLE).decode().replace("\n", "\r\n")
    assert read_cells(text.encode(encoding)) == SCRABBLE


def test_any_output_leaves_the_text_readable():
    noise = "".join(map(chr, range(0x80, 0x3000))) * 3 + "█▓░🎉" * 5000
    cell = {"cell_type": "code", "source": "é = 'œ'", "outputs": [{"text": noise}]}
    data = json.dumps({"cells": [cell]}, ensure_ascii=False).encode()
    assert read_cells(data) == (Cell("code", "é = 'œ'"),)


@pytest.mark.parametrize(
    ("cell", "expected"),
    [
        ({"cell_type": "code", "source": ["a\r\n", "b"], "id": "x"}, Cell("code", "a\nb")),
        ({"cell_type": "code", "source": None, "metadata": None}, Cell("code", "")),
        ({"source": "a", "outputs": [{"output_type": "error"}]}, Cell("code", "a")),
        ({"cell_type": "raw", "source": "a\0\ud83db"}, Cell("raw", "ab")),
        ({"source": "", "metadata": {"nbgrader": {"grade_id": 3}, "tags": "a"}}, Cell("code", "")),
        (
            {"metadata": {"trusted": True, "nbgrader": {"grade_id": "f"}, "tags": ["t", "t", 1]}},
            identified("code", "", "f", ("t",)),
        ),
    ],
)
def test_only_sources_and_identities_matter(cell, expected):
    assert read_cells(holding(cell, None)) == (expected,)


def test_nbformat_3():
    cells = [{"cell_type": "heading", "source": ["TP"]}, {"cell_type": "code", "input": ["x"]}]
    data = json.dumps({"worksheets": [{"cells": cells}], "nbformat": 3}).encode()
    assert read_cells(data) == (Cell("markdown", "TP"), Cell("code", "x"))


UNREADABLE = {
    "vide": b"\xef\xbb\xbf\r\n",
    "PDF": b"%PDF-1.7",
    "HTML": b"<!DOCTYPE html><html>",
    "archive": b"PK\x03\x04",
    "programme Python": b"def signature(mot):\n    return {}",
    "abîmé à la ligne 2": b'{"cells": [\n{"source": "a "b" c"}], "metadata": {}}',
    "pas un notebook Jupyter": b'{"a": 1}',
    "niveaux": b'{"cells": [], "x": ' + b"[" * 100 + b"]" * 100 + b"}",
    "imbrication": b"[" * 500_000,
    "cellules": holding(*[{}] * (limits.CELLS + 1)),
}


@pytest.mark.parametrize("reason", UNREADABLE)
def test_an_unreadable_file_has_its_own_reason(reason):
    with pytest.raises(Unreadable, match=reason):
        read_cells(UNREADABLE[reason])


def test_a_file_cut_anywhere_is_called_truncated():
    data = saved(SCRABBLE[:3])
    cuts = [cut for cut in range(1, len(data)) if cut % 7 == 0 or data[cut - 1] > 127]
    for cut in cuts:
        with pytest.raises(Unreadable, match="tronqué"):
            read_cells(data[:cut])


def test_the_rewritten_notebook_is_valid():
    import nbformat

    cells = (*SCRABBLE, Cell("raw", "é", tags=("prof",)))
    nbformat.validate(as_notebook(cells))
    assert read_cells(saved(cells)) == cells


KEYS = st.sampled_from(["cell_type", "source", "metadata", "nbgrader", "grade_id", "tags"])
JUNK = st.recursive(
    st.none() | st.integers() | st.text("a,é\r\n\0\ud800") | st.just("markdown"),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(KEYS, inner),
    max_leaves=8,
)


@settings(max_examples=40, derandomize=True, database=None, deadline=None)
@given(st.lists(st.dictionaries(KEYS, JUNK), max_size=3))
def test_whatever_is_read_can_be_written_and_read_again(junk):
    cells = read_cells(holding(*junk))
    assert len(cells) == len(junk) and read_cells(saved(cells)) == cells


def bare(cells):
    return [Cell(cell.kind, cell.text) for cell in cells]


def answers_only(cells):
    return [cell for cell in bare(answered(cells)) if cell.text.endswith("return 1")]


def reworded(cells):
    return [identified(cell.kind, "Autre texte.", cell.grade_id) for cell in cells]


@pytest.mark.parametrize("change", [answered, bare, answers_only, reworded])
def test_each_tp_is_recognised_from_what_is_left_of_it(change):
    assert recognise(change(SCRABBLE), TP, [OTHER, TP]) == Recognition("tp2_scrabble", True)
    assert recognise(change(TILES), TP, [OTHER, TP]) == Recognition("tp3_tuiles", True)


def test_a_notebook_that_holds_two_tp_belongs_to_both():
    assert recognise(SCRABBLE + TILES, TP, [OTHER]).tp == TP.name
    assert recognise(SCRABBLE + TILES, OTHER, [TP]).tp == OTHER.name


def test_a_name_cell_or_one_common_function_proves_little():
    foreign = [name_cell(), identified("code", "def tri(t): ...\ndef fusion(a, b): ...", "tri")]
    assert recognise(foreign, TP, [OTHER]).tp is None
    foreign.append(Cell("code", "def signature(): ..."))
    assert recognise(foreign, TP, [OTHER]) == Recognition(TP.name, False)


def test_an_unknown_tp_with_the_same_instructions_is_not_taken_for_ours():
    shared = [Cell("markdown", f"Consigne commune à tous les TP, numéro {n}.") for n in range(2)]
    tp = Fingerprint.of("tp2", [*shared, *SCRABBLE])
    foreign = [Cell("markdown", f"Un tout autre exercice, le numéro {n}.") for n in range(9)]
    assert recognise([name_cell(), *shared, *foreign], tp, []).tp is None


@pytest.mark.parametrize(
    ("source", "authors", "partners"),
    [
        (name_cell().text, [], []),
        (name_cell("N'Diaye Maël", "aucun").text, ["N'Diaye Maël"], []),
        ("nom = DUPONT Léa # par exemple\nbinome = Paul Martin", ["DUPONT Léa"], ["Paul Martin"]),
        ("nom = \"\"Léa Roy\nbinôme='Paul d'Arc'", ["Léa Roy"], ["Paul d'Arc"]),
        ("Nom = « Roy, Léa »\nbinome = None", ["Roy Léa"], []),
        ('nom = "Roy Léa, Petit Paul"', ["Roy Léa", "Petit Paul"], []),
        ('nom = "Roy Léa & Petit Paul"\nbinome = "je suis seule"', ["Roy Léa", "Petit Paul"], []),
        ('nom = "Roy"\nprenom = "Léa"', ["Roy Léa"], []),
        ('nom = "ROY - Léa"', ["ROY Léa"], []),
        ('nom = "ROY Léa 1G3"\nbinome = "pas de binôme"', ["ROY Léa"], []),
        ('nom = input("Votre nom ?")\nbinome = "/"', [], []),
    ],
)
@pytest.mark.parametrize("grade_id", ["identite", None])
def test_the_name_cell_as_pupils_fill_it(source, authors, partners, grade_id):
    assert typed_names([identified("code", source, grade_id)]) == (tuple(authors), tuple(partners))


def test_a_variable_called_nom_is_not_a_signature():
    lesson = Cell("code", 'nom = "Ada Lovelace"\nprint(annuaire[nom])')
    assert typed_names([lesson, *read_cells(work())]) == ((), ())
