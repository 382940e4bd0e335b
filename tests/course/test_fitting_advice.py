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


POSSIBLE = "def mot_possible(mot, sig_lettres):\n{}\n    return True"
SCORE = "def score_mot(mot, valeur):\n    total = 0\n    for lettre in mot:\n{}\n    return total"
# The exercise, the pupil's code with `#` on its faulty line, and the diagnosis.
MISLEADING = [
    (
        "signature",
        "def signature(mot):\n    sig = {}\n    for l in mot:\n        if l in sig:\n"
        "            sig[l] += 1\n    else:\n        sig[l] = 1#\n    return sig",
        "else-mal-aligne",
    ),
    (
        "score_mot",
        SCORE.format("        points = valeur[lettre]\n    total = total + points#"),
        "ligne-pas-assez-indentee",
    ),
    (
        "score_mot",
        SCORE.format("        if lettre == valeur:#\n            total += valeur[lettre]"),
        "comparaison-de-types",
    ),
    (
        "mot_possible",
        POSSIBLE.format(
            "    for l in mot:\n        if l not in sig_lettres or valeur[l] > sig_lettres[l]:#\n"
            "            return False"
        ),
        "variable-globale",
    ),
    (
        "mot_possible",
        POSSIBLE.format(
            "    for l, n in signature(mot).items():\n"
            "        if l not in sig_lettres and n > sig_lettres[l]:#\n            return False"
        ),
        "condition-composee",
    ),
    (
        "mot_possible",
        "nombre = 1\n"
        + POSSIBLE.format(
            "    for l in signature(mot):\n"
            "        if l not in sig_lettres or nombre > sig_lettres[l]:#\n            return False"
        ),
        "variable-globale",
    ),
    (
        "meilleur_mot",
        solutions(TP2)["meilleur_mot"].replace(
            "score_mot(mot, valeur)", "score_mot(lettres, valeur)#"
        ),
        "mauvaise-variable",
    ),
    (
        "meilleur_mot",
        'def meilleur_mot(dico, lettres, valeur):\n    meilleur, record = "", None\n'
        "    for mot in mots_jouables(dico, lettres):\n        t = score_mot(mot, valeur)\n"
        "        if t > record:#\n            meilleur, record = mot, t\n    return meilleur",
        "test-de-none-oublie",
    ),
    (
        "mots_jouables",
        solutions(TP2)["mots_jouables"].replace(".append(mot)", ".insert(0, mot)#"),
        "ordre-du-resultat",
    ),
]


@pytest.mark.parametrize("hidden", [False, True])
@pytest.mark.parametrize(("name", "code", "diagnosis"), MISLEADING, ids=lambda v: v[:16])
def test_a_slip_that_looks_like_another_mistake_gets_its_own_cause(name, code, diagnosis, hidden):
    verdict = judge_locally(TP2, name, code, hidden)
    assert verdict.diagnostic == diagnosis, verdict.texte + verdict.retouche
    assert "#" in verdict.ligne.texte


@pytest.mark.parametrize(
    "code",
    [
        "n = 0\ndef signature(mot):\n    global n\n    sig = {}\n    for l in mot:\n"
        "        n += 1\n        sig[l] = n\n    return sig",
        "def signature(mot):\n    sig = {}\n    n = 0\n    for l in mot:\n"
        "        n += 1\n        sig[l] = n\n    return sig",
        "def signature(mot):\n    sig = {}\n    n = 0\n    for l in mot:\n        if l in sig:\n"
        "            n += 1\n        else:\n            n = 1\n        sig[l] = n\n    return sig",
    ],
)
def test_nobody_is_told_to_move_a_counter_that_all_letters_share(code):
    verdict = judge_locally(TP2, "signature", code, hidden=False)
    assert verdict.ligne is None or verdict.ligne.texte.strip() != "n = 0", verdict.texte
    assert verdict.diagnostic != "accumulateur-hors-fonction"
