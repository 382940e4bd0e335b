"""Each diagnosis that any exercise can give has a program that triggers it."""

import pytest

from autograder.kit.enquete import erreurs_connues
from autograder.kit.enquete.enqueteur import avec_enquete
from autograder.kit.enquete.regles import REGLES_DES_INCIDENTS
from autograder.kit.exercices.fonction import Fonction, Programme
from autograder.kit.expliquer import pieges_communs
from autograder.kit.expliquer.cas import Cas, Piege
from tests import support

TOTAL = Fonction(
    "total",
    "",
    2,
    exemples=[Cas("ab", {"a": 1, "b": 3}, attendu=4), Cas("bba", {"a": 2, "b": 5}, attendu=12)],
    patience=0.02,
)
DOUBLE = Programme("double", "", 2, exemples=[Cas("4", attendu="8")])


def observer_of(*cells):
    return avec_enquete(support.observer_of(*cells))


def total(*lines, above=""):
    return above + "\ndef total(mot, prix):\n" + "".join(f"    {line}\n" for line in lines)


SUM = "sum(prix[l] for l in mot)"
PROGRAMS = {
    "nom-mal-orthographie": "def totale(mot, prix): return 1",
    "cellule-non-executee": "",
    "nom-ecrase": "total = 4",
    "nombre-de-parametres": "def total(mot): return len(mot)",
    "trous-restants": total("for l in ...:", "    pass"),
    "boucle-sans-fin": total("i = 0", "while i < len(mot):", "    l = mot[i]"),
    "print-sans-return": total(f"print({SUM})"),
    "return-oublie": total(f"t = {SUM}"),
    "return-dans-boucle": total("t = 0", "for l in mot:", "    t += prix[l]", "    return t"),
    "accumulateur-hors-fonction": total("global t", f"t += {SUM}", "return t", above="t = 0"),
    "parametre-inutilise": total("return len(mot)"),
    "type-du-resultat": total(f"return str({SUM})"),
    "argument-modifie": total(f"t = {SUM}", "prix.clear()", "return t"),
    "increment-cle-absente": total("n = {}", "for l in mot:", "    n[l] += 1"),
    "indice-pour-cle": total("return sum(prix[i] for i in range(len(mot)))"),
    "cle-absente": total("return prix[mot]"),
    "cle-mal-orthographiee": total("return prix['à']"),
    "variable-masque-fonction": total("len = len(mot)", "return len"),
    "items-oublie": total("for l, p in prix:", "    pass"),
    "parentheses-oubliees": total("for l in prix.keys:", "    pass"),
    "parentheses-pour-crochets": total("return prix(mot)"),
    "crochets-pour-parentheses": total("return len[mot]"),
    "element-pour-indice": total("return sum(prix[mot[l]] for l in mot)"),
    "nombre-d-arguments": total("return aide(mot)", above="def aide(mot, prix): return 1"),
    "texte-et-nombre": total("return sum(l for l in mot)"),
    "boucle-sur-entier": total("for i in len(mot):", "    pass"),
    "chaine-immuable": total("mot[0] = 'a'"),
    "append-hors-liste": total("prix.append(mot)"),
    "valeur-none": total("t = None", "return t + 1"),
    "dictionnaire-modifie-en-boucle": total("for l in prix:", "    del prix[l]"),
    "indice-hors-limites": total("return prix[mot[len(mot)]]"),
    "constante-mal-ecrite": total("return true"),
    "nom-inconnu": total("return resultat"),
    "variable-non-initialisee": total("for l in mot:", "    t += prix[l]", "return t"),
    "variable-sans-valeur": total("if not mot:", "    t = 5", "return t[3] ** 7"),
    "memoire-pleine": total("inutile = len(mot)", "raise MemoryError"),
    "programme-arrete": total("import os", "os._exit(0)"),
    "fonction-pour-valeur": total("for l in str:", "    pass"),
    "boucle-quittee-au-premier-tour": total("for l in mot:", "    return prix[l] ** len(mot) % 7"),
    "appels-sans-fin": total("return total(mot, prix)"),
    "return-sans-valeur": total(f"t = {SUM} + 7", "return"),
    "donnee-ecrasee": total("return sum(p[l] * prix[l] for l in mot)", above="for p in [3]: pass"),
    "element-pour-liste": total("t = []", "t += len(mot)"),
    "p-uplet-immuable": total("t = (1, 2)", "t[0] = 3"),
    "types-incompatibles": total("t = 0", "for l in mot:", "    t = t + prix", "return t * 9"),
    "concatenation-impossible": total("return [1] + (2,)"),
    "valeur-sans-elements": total("return prix['a'][0]"),
    "valeur-sans-indices": total("return prix.keys()[0]"),
    "entier-attendu": total("return range([])"),
    "position-non-entiere": total("return mot[len(mot) / 2]"),
    "cle-modifiable": total("return prix[[]]"),
    "arguments-d-une-methode": total("return len(mot, prix)"),
    "methode-inconnue": total("return mot.longueur()"),
    "element-absent": total("return mot.index('z')"),
    "extremum-du-vide": total("return max([])"),
    "conversion-impossible": total("return int(mot)"),
    "depaquetage": total("a, b, c, d = mot"),
    "division-par-zero": total("return 1 / 0"),
    "input-dans-fonction": total("mot = input()", f"return {SUM}"),
}
SCRIPTS = {
    "saisie-en-trop": "def double():\n    print(int(input()) + int(input()))",
    "return-sans-print": "def double():\n    return 2 * int(input())",
    "rien-d-affiche": "def double():\n    n = 3 * int(input())",
    "affichage-en-trop": "def double():\n    print('Le double est', 2 * int(input()))",
}


@pytest.mark.parametrize("code", PROGRAMS)
def test_a_function_gets_its_diagnosis(code):
    verdict = TOTAL.juger(observer_of(PROGRAMS[code]))
    assert verdict.diagnostic == code, verdict.texte
    assert "{" not in verdict.cause + verdict.conseil


@pytest.mark.parametrize("code", SCRIPTS)
def test_a_program_gets_its_diagnosis(code):
    assert DOUBLE.juger(observer_of(SCRIPTS[code])).diagnostic == code


def test_no_diagnosis_goes_untried():
    values = (vars(pieges_communs) | vars(erreurs_connues)).values()
    declared = {value.code for value in values if isinstance(value, Piege)}
    declared |= {rule.piege.code for rule in REGLES_DES_INCIDENTS}
    # The first needs a whole TP: see test_checks. The second is tried below.
    assert declared - {"fonction-appelee-fausse", "nombre-pour-booleen"} == {*PROGRAMS, *SCRIPTS}


def test_zero_for_false_is_told_so():
    empty = Fonction("vide", "", 2, exemples=[Cas("", attendu=True), Cas("a", attendu=False)])
    verdict = empty.juger(observer_of("def vide(mot):\n    return 0 if mot else 1"))
    assert (verdict.diagnostic, verdict.ligne.numero) == ("nombre-pour-booleen", 2)


def test_items_forgotten_after_a_call():
    code = total("for l, p in dict(prix):", "    pass")
    assert TOTAL.juger(observer_of(code)).diagnostic == "items-oublie"


def test_when_unsure_the_failing_case_is_shown_alone():
    verdict = TOTAL.juger(observer_of(total(f"return ({SUM}) ** 2 - 11")))
    assert (verdict.diagnostic, verdict.cause) == (None, "")
    assert [text for _, text in verdict.preuve] == ["total('ab', {'a': 1, 'b': 3})", "4", "5"]


def test_the_line_at_fault_is_named():
    line = TOTAL.juger(observer_of(PROGRAMS["return-dans-boucle"])).ligne
    assert (line.numero, line.texte.strip()) == (6, "return t")


@pytest.mark.parametrize(
    ("code", "caption"),
    [
        (total("return prix[mot]"), "Ligne 3"),
        (
            total("return aide(mot, prix)", above="def aide(mot, prix):\n    return prix[mot]"),
            "Ligne 2, dans une fonction appelée",
        ),
    ],
)
def test_a_line_of_another_function_is_said_to_be_so(code, caption):
    assert f"{caption}\xa0: return prix[mot]" in TOTAL.juger(observer_of(code)).texte


@pytest.mark.parametrize(
    "loop",
    [
        ["while True: pass"],
        ["while True: print(mot)"],
        ["while True:", "    try: mot = mot", "    except: pass"],
        [
            "while 1:",
            "  try:",
            "    while 1:",
            "      try: x = 1",
            "      except: 0",
            "  except: 0",
        ],
    ],
)
def test_an_endless_loop_is_stopped_even_if_it_catches_everything(loop):
    assert TOTAL.juger(observer_of(total(*loop))).etat == "trop_long"
