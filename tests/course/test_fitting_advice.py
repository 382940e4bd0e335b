"""Slips that pupils make in the shipped TP, and that a near diagnosis would misdescribe."""

import pytest

from tests.course.local_judge import judge_locally
from tests.support import solutions

TP1, TP2 = "tp1_annuaire", "tp2_scrabble"
PRINT = "print(meilleur_mot(dico, lettres, valeur))"
# The exercise, a piece of its solution, what replaces it, the diagnosis, a piece of its line.
SLIPS = [
    (TP1, "ajouter_contact", "] = numero", "] == numero", "comparaison-pour-affectation", "=="),
    (TP2, "score_mot", "total = total +", "total +", "resultat-perdu", "total +"),
    (TP2, "score_mot", "valeur[lettre]", "valeur", "types-incompatibles", "total + valeur"),
    (TP2, "score_mot", "total = 0", 'total = ""', "type-de-depart", 'total = ""'),
    (TP2, "signature", "sig = {}", "sig = []", "type-de-depart", "sig = []"),
    (TP2, "mot_possible", "return False", "return 0", "nombre-pour-booleen", "return 0"),
    (TP2, "mot_possible", ".items()", "", "items-oublie", "signature(mot)"),
    (TP2, "mots_jouables", ".append(mot)", " += mot", "element-pour-liste", "+= mot"),
    (
        TP2,
        "meilleur_mot",
        "    return meilleur",
        '        else:\n            return ""\n    return meilleur',
        "sortie-prematuree",
        'return ""',
    ),
    (
        TP2,
        "anagrammes",
        "signature(autre) == sig_mot",
        "list(autre).sort() == list(mot).sort()",
        "methode-sans-resultat",
        ".sort()",
    ),
    (TP2, "programme_scrabble", PRINT, PRINT[6:-1], "rien-d-affiche", "meilleur_mot("),
    (
        TP2,
        "programme_scrabble",
        "def ",
        "for valeur in [1]: pass\ndef ",
        "donnee-ecrasee",
        "valeur[",
    ),
]


def verdict_on(tp, name, right, wrong):
    assert right in solutions(tp)[name]
    return judge_locally(tp, name, solutions(tp)[name].replace(right, wrong), hidden=False)


@pytest.mark.parametrize("slip", SLIPS, ids=lambda slip: f"{slip[1]}-{slip[4]}")
def test_the_slip_is_named_on_its_line(slip):
    verdict = verdict_on(*slip[:4])
    assert (verdict.diagnostic, slip[5] in verdict.ligne.texte) == (slip[4], True), verdict.texte


def test_the_empty_word_does_not_hide_the_exception_of_the_others():
    assert "TypeError" in verdict_on(TP2, "score_mot", "total = 0", 'total = ""').constat
