"""The line is found by repairing it, the cause is read off the run, and nothing is left behind."""

import random
import tracemalloc

import pytest

from autograder.kit.api import Fonction, Scenario
from autograder.kit.enquete import constats, decisions, differences, fautes
from autograder.kit.enquete.enqueteur import avec_enquete
from autograder.kit.expliquer.cas import Cas, Piege
from autograder.kit.observer.ecart import Definition
from autograder.kit.observer.observation import Appel
from autograder.kit.observer.variantes import essayer_variantes
from tests import support

LISTS = ([4, 1, 3], [2, 7, 2, 5], [9, 6, 8, 3, 6], [5, 10], [3, 0, 1, 8, 2, 4])
GOALS = {
    "sum": sum,
    "max": max,
    "mean": lambda t: sum(t) / len(t),
    "big": lambda t: [x for x in t if x > 3],
    "between": lambda t: [x for x in t if 2 < x < 8],
    "sorted": sorted,
    "first_even": lambda t: next(x for x in t if x % 2 == 0),
    "has_six": lambda t: 6 in t,
    "unique": lambda t: list(dict.fromkeys(t)),
    "spread": lambda t: max(t) - min(t),
    "ends": lambda t: [t[-1], *t[1:-1], t[0]],
    "steps": lambda t: [t[i + 1] - t[i] for i in range(len(t) - 1)],
    "pairs": lambda t: [(x, x) for x in t],
    "longest": lambda t: max(map(str, t), key=len),
}


def observer_of(*cells):
    return avec_enquete(support.observer_of(*cells))


def exercise(goal, inputs=LISTS, **options):
    cases = [Cas(t, attendu=GOALS[goal](t)) for t in inputs]
    return Fonction("f", "", 2, exemples=cases, patience=0.01, **options)


def program(body):
    """Lines are separated by `|`, and indented by one space a level; `#` marks the faulty one."""
    lines = ["    " * (1 + len(t) - len(t.lstrip())) + t.lstrip() for t in body.split("|")]
    return "def f(t):\n" + "\n".join(lines) + "\n"


def judge(goal, body, **options):
    return exercise(goal, **options).juger(observer_of(program(body)))


SLIPS = {
    "cas-d-egalite": ("big", "r = []|for x in t:| if x >= 3:#|  r.append(x)|return r"),
    "sens-de-comparaison": ("max", "m = t[0]|for x in t:| if x < m:#|  m = x|return m"),
    "autre-comparaison": ("big", "return [x for x in t if x != 3]#"),
    "condition-contraire": ("unique", "r = []|for x in t:| if x in r:#|  r.append(x)|return r"),
    "condition-composee": ("between", "return [x for x in t if x > 2 or x < 8]#"),
    "condition-en-trop": ("big", "return [x for x in t if x > 3 and x in t[1:2] + t[:1]]#"),
    "comparaison-incomplete": ("has_six", "return [x for x in t if x == 6 or 60] != []#"),
    "mauvaise-operation": ("mean", "return sum(t) // len(t)#"),
    "priorite-des-operations": ("spread", "a = max(t)|b = min(t)|return 2 * a - b - (a - b)#"),
    "ordre-des-valeurs": ("spread", "return min(t) - max(t)#"),
    "terme-en-trop": ("sum", "return sum(t) * len(t)#"),
    "borne-decalee": ("sum", "s = 0|for i in range(len(t) + 1):#| s += t[i]|return s"),
    "mauvaise-position": ("max", "u = sorted(t)|return u[-2]#"),
    "decalage-de-un": ("mean", "n = len(t) - 1#|return sum(t) / n"),
    "mauvaise-constante": ("first_even", "for x in t:| if x % 3 == 0:#|  return x"),
    "valeur-de-depart": ("sum", "s = 1#|for x in t:| s += x|return s"),
    "type-de-depart": ("unique", "d = []#|for x in t:| d[x] = 1|return list(d)"),
    "valeur-renvoyee": ("has_six", "for x in t:| if x == 6:|  return True|return True#"),
    "mauvaise-variable": ("max", "m = 0|for x in t:| if x > m:|  m = x|return x#"),
    "guillemets": ("unique", "r = []|for x in t:| if 'x' not in r:#|  r.append(x)|return r"),
    "element-ou-position": ("sum", "s = 0|for i in range(len(t)):| if t[i]:|  s += i#|return s"),
    "tout-pour-partie": ("longest", "return max(str(x) for x in t if x)#"),
    "partie-pour-tout": ("longest", "return max(map(str, t), key=len)[0]#"),
    "mauvaise-fonction": ("max", "return min(t)#"),
    "parentheses-oubliees": ("sorted", "u = list(t)|u.sort#|return u"),
    "ordre-du-resultat": ("sorted", "return sorted(t, reverse=True)#"),
    "forme-de-la-valeur": ("steps", "r = []|for a, b in zip(t, t[1:]):| r += [[b - a]]#|return r"),
    "element-pour-liste": ("pairs", "r = []|for x in t:| r += (x, x)#|return r"),
    "mauvais-parcours": ("sum", "s = 0|for i in t:#| s += t[i] if t[i] else t[i]|return s"),
    "liste-modifiee-en-boucle": (
        "between",
        "u = t[:]|for x in u:#| if not 2 < x < 8:|  u.remove(x)|return u",
    ),
    "copie-oubliee": ("ends", "u = t#|u[0] = t[-1]|u[-1] = t[0]|return u"),
    "methode-sans-resultat": ("sorted", "u = list(t)|v = u.sort()#|return v"),
    "resultat-perdu": ("sorted", "sorted(t)#|return t"),
    "comparaison-pour-affectation": ("unique", "d = {}|for x in t:| d[x] == 1#|return list(d)"),
    "valeur-ecrasee": ("big", "r = []|for x in t:| if x > 3:|  r = [x]#|return r"),
    "valeur-cumulee": ("max", "m = 0|for x in t:| if x > m:|  m += x#|return m"),
    "echange-manque": ("ends", "u = t[:]|u[0] = u[-1]#|u[-1] = u[0]|return u"),
    "ligne-trop-indentee": ("mean", "s = 0|for x in t:| s += x| s /= len(t)#|return s"),
    "ligne-pas-assez-indentee": ("sum", "s = 0|for x in t:| y = x|s += y#|return s"),
    "ligne-trop-tot": ("sum", "u = []|s = sum(u) // 2#|u = t + t|return s"),
    "ligne-trop-tard": (
        "sum",
        "s = 0|u = []|for x in u:| s += x[0]|u.extend(zip(t))#|return s",
    ),
    "ligne-en-trop": ("sorted", "u = sorted(t)|u.clear()#|return u"),
    "sortie-prematuree": (
        "big",
        "r = []|for x in t:| if x > 3:|  r.append(x)| else:|  return []#|return r",
    ),
    "sortie-oubliee": ("first_even", "for x in t:| if x % 2 == 0:|  r = x#|return r"),
    "mauvais-bloc": ("sum", "s = i = 0|if i < len(t):#| s += t[i]| i += 1|return s"),
    "mise-a-jour-oubliee": ("max", "r = m = 0|for x in t:| if x > m:#|  r = x|return r"),
    "test-oublie": ("unique", "r = []|for x in t:| r.append(x)#|return r"),
    "comparaison-de-types": ("has_six", "return 6 == t#"),
    "test-de-none-oublie": ("max", "m = None|for x in t:| if x > m:#|  m = x|return m"),
    "variable-globale": ("sum", "s = 0|for x in t:| s += x * len(t[:1]) * k#|return s\nk = 2"),
    "mauvaise-valeur": ("spread", "a = min(t)|return max(t) - t.count(9)#"),
    "variable-non-initialisee": ("sum", "for x in t:| s += x#|return s"),
    "else-mal-aligne": (
        "steps",
        "r = []|for i in range(len(t)):| if i == 0:|  pass|else:|"
        " r.append(t[i] - t[i - 1])#|return r",
    ),
    "parametre-remplace": ("sum", "t = [1, 2]#|return sum(t)"),
    "compteur-reinitialise": ("sum", "for x in t:| s = 0#| s += x|return s"),
    # No small edit mends these.
    "boucle-sans-tour": ("steps", "r = []|for i in range(len(r)):#| r.append(7)|return r"),
    "mauvaise-decision": ("between", "r = []|for x in t:| if x % 7 == 4:#|  r.append(x)|return r"),
    "variable-apres-sa-boucle": (
        "max",
        "m = 0|for i in range(len(t)):| if t[i] > m:|  m = t[i]|return t[:].pop(i)#",
    ),
    "ligne-sans-effet": ("steps", "r = []|for x in t:| [x]#|return r"),
    "ligne-apres-return": ("sum", "s = 0|for x in t:| if x:|  return s#|  s += x * 7|return s"),
    "reponse-constante": ("steps", "return t[:0]#"),
    "elements-en-desordre": ("unique", "return sorted({*t})#"),
    "elements-perdus": ("unique", "return [x for x in t if t.count(x) == 1]"),
    "elements-en-trop": ("between", "return [*t]"),
    "elements-repetes": ("unique", "return [*t]"),
}


@pytest.mark.parametrize("code", SLIPS)
def test_a_slip_is_named_and_located(code):
    verdict = judge(*SLIPS[code])
    assert verdict.diagnostic == code, verdict.texte + verdict.retouche
    assert (verdict.ligne is not None and "#" in verdict.ligne.texte) == ("#" in SLIPS[code][1])


def test_no_cause_goes_untried():
    rooms = (fautes, constats, decisions, differences)
    codes = {v.code for room in rooms for v in vars(room).values() if isinstance(v, Piege)}
    assert codes == {*SLIPS, "cas-vide", "rien-d-affiche"}


def test_the_empty_case_is_blamed_only_when_it_is_the_one_that_fails():
    body = "s = t[0]#|for x in t[1:]:| s += x|return s"
    verdict = judge("sum", body, inputs=[*LISTS, []])
    assert (verdict.diagnostic, verdict.ligne.numero) == ("cas-vide", 2)
    assert judge("sum", "return t[99]", inputs=[*LISTS, []]).diagnostic == "indice-hors-limites"


@pytest.mark.parametrize(
    ("start", "line", "words"),
    [
        ("if t == ():| return 0|s = t[0]", 2, "pourtant `t == ()` est faux"),
        ("if t == () or []:| return 0|s = t[0]", 2, "n’est comparée à rien"),
        ("s = t[0]|if len(t) == 0:| return 0", 2, "`len(t) == 0` (ligne 3) n’est pas atteint"),
        ("if t == () or t == []:| pass|s = t[0]", 4, "Prévoyez-le"),
        ("if t[0] < 0 or t == []:| return 0|s = t[0]", 2, "Prévoyez-le"),
        ("if t == []:| return 'vide'|s = t[0]", 3, "Votre test reconnaît ce cas"),
    ],
)
def test_who_thought_of_the_empty_case_is_told_why_it_did_not_serve(start, line, words):
    verdict = judge("sum", f"{start}|for x in t[1:]:| s += x|return s", inputs=[*LISTS, []])
    assert (verdict.ligne.numero, words in verdict.texte) == (line, True), verdict.texte


def test_an_error_on_ordinary_data_comes_before_the_empty_case():
    verdict = judge("sum", "s = t[0]|return s + reste", inputs=[*LISTS, []])
    assert verdict.diagnostic == "nom-inconnu"


@pytest.mark.parametrize(
    ("body", "words"),
    [
        ("i = 1|return t[i - 1] * t[i + 8] ** 2", "`t[i + 8]` demande la position 9"),
        ("for i in t:| print(t[i])", "`i` est un élément, et non une position"),
        ("return t[8] * t[9]", "une position qui n’existe pas"),
        ("i = 0|while i < len(t):| print", "`i < len(t)` reste vraie"),
        ("i = 0|while i >= 0:| i += 1", "semble rester vraie"),
        ("u = [0] * 99|while u:| u += [0]", "semble rester vraie"),
    ],
)
def test_a_cause_quotes_values_only_when_they_are_sure(body, words):
    assert words in judge("steps", body).cause


def test_no_line_is_named_when_two_repairs_are_as_good():
    verdict = judge("sum", "a = -sum(t) * 1|b = a * 1|return b")
    assert (verdict.diagnostic, verdict.ligne) == (None, None)


def test_the_mended_code_is_for_the_teacher_only():
    verdict = judge(*SLIPS["cas-d-egalite"])
    assert verdict.retouche.split("\n") == ["-         if x >= 3:#", "+         if x > 3:#"]
    assert "x > 3" not in verdict.texte
    assert "x &gt; 3" not in verdict.vue("f").html
    assert "<details" in verdict.vue("f").html


def test_a_helper_is_searched_too():
    code = "def grand(x):\n    return x >= 3\ndef f(t):\n    return [x for x in t if grand(x)]"
    verdict = exercise("big").juger(observer_of(code))
    assert (verdict.ligne.numero, verdict.ligne_ailleurs) == (2, True)


@pytest.mark.parametrize(("helper", "body"), [("x >= 3", "x"), ("x > 3", "x + 1")])
def test_the_run_enters_another_cell_only_for_its_fault(helper, body):
    cells = (
        f"def grand(x):\n    return {helper}",
        program(f"return [x for x in t if grand({body})]"),
    )
    verdict = exercise("big").juger(observer_of(*cells))
    assert verdict.ligne_ailleurs == ("def grand" in verdict.pas_a_pas) == (body == "x")


def test_two_slips_are_told_one_at_a_time():
    body = "r = []|for i in range(1, len(t)):| if t[i] >= 3:|  r += [t[i]]|return r"
    verdict = judge("big", body, inputs=[[1, 3], [0, 3, 8], [2, 5, 3], [5, 10], [7, 1, 9], [1, 4]])
    assert verdict.diagnostic in ("borne-decalee", "cas-d-egalite")
    assert "une autre faute" in verdict.conseil


def test_a_bound_that_mends_the_empty_case_by_luck_is_not_blamed():
    body = "for i in range(len(t)):| if t == []:|  return 0| s = sum(t)|return s"
    assert judge("sum", body, inputs=[*LISTS, []]).diagnostic == "cas-vide"


def test_the_smallest_failing_example_is_shown():
    assert judge("max", "return t[0] * t[1]").preuve[0][1] == "f([5, 10])"


def test_without_the_inquiry_only_the_example_is_shown():
    observer = support.observer_of(program(SLIPS["cas-d-egalite"][1]))
    verdict = exercise("big").juger(observer)
    assert (verdict.etat, len(verdict.preuve)) == ("faux", 3)
    assert not (verdict.ligne or verdict.cause or verdict.pas_a_pas or verdict.retouche)


def test_the_return_that_ran_is_the_one_blamed():
    body = "for x in t:| if x > 0:|  return True#| else:|  return False"
    assert "#" in judge("has_six", body).ligne.texte


def test_a_wrong_result_is_never_called_right():
    verdict = judge("sum", "s = t.pop()|return s + t[0]")
    assert "est le bon" not in verdict.constat


def test_a_wrong_type_does_not_hide_an_exception():
    verdict = judge("sum", "if len(t) == 3:| raise OSError|return str(t)")
    assert "OSError" in verdict.constat


def test_a_known_trap_survives_an_exception_elsewhere():
    trap = Piege("dernier", "", "Cause.", "Conseil.", imite=lambda t: t[-1])
    verdict = judge("sum", "return t[2 + len(t) - 3 + 0 * t[2]]", pieges=[trap])
    assert (verdict.diagnostic, verdict.etat) == ("dernier", "faux")


@pytest.mark.parametrize(
    "effect",
    [
        "vus.append(t)",
        "global n; n += 1",
        "random.random()",
        "with open(CHEMIN, 'a') as sortie: sortie.write('x')",
        "with JOURNAL.open('a') as sortie: sortie.write('x')",
        "import os; os.truncate(CHEMIN, os.path.getsize(CHEMIN) + 1)",
    ],
)
def test_searching_leaves_no_more_behind_than_judging(effect, tmp_path):
    def left_by(wrap):
        path = tmp_path / "journal.txt"
        path.write_text("")
        above = f"import pathlib, random\nvus, n, CHEMIN = [], 0, {str(path)!r}\n"
        code = above + "JOURNAL = pathlib.Path(CHEMIN)\n" + program(f"{effect}|return min(t)")
        observer = support.observer_of(code)
        names, function = set(observer.espace), observer.espace["f"]
        random.seed(0)
        assert exercise("max").juger(wrap(observer)).etat == "faux"
        assert (set(observer.espace), observer.espace["f"]) == (names, function)
        return observer.espace["vus"], observer.espace["n"], path.read_text(), random.random()

    assert left_by(lambda observer: observer) == left_by(avec_enquete)


@pytest.mark.parametrize(
    "body",
    [
        "while True: t += t",
        "s = 'ab'|while True:| s = s + s",
        "d = {1: t}|while True: d[1] = d[1] + d[1]",
        "d = {1: t}|while True: d[1].extend(d[1])",
        "n = 3|while True: n *= n",
        "return 10 ** 10 ** 10",
        "return [0] * 10 ** 10",
        "return list(range(10 ** 10))",
        "r = []|while True:| t.append(1)| r.append(t[:])",
    ],
)
def test_a_runaway_variant_is_stopped_before_it_fills_the_memory(body):
    variant = [Definition("<essai>", 1, program(body))]
    tracemalloc.start()
    try:
        calls = [(Appel(([1, 2],)), 4000)]
        (series,) = essayer_variantes(observer_of(""), ["f"], [variant], calls, 10_000)
        peak = tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()
    assert series.executions[0].observation.trop_long
    assert peak < 80 * 2**20


@pytest.mark.parametrize("body", ["t.extend(zip(t))", "t += enumerate(t)"])
def test_a_variant_that_feeds_on_itself_ends(body):
    variant = [Definition("<essai>", 1, program(f"{body}|return len(t)"))]
    (series,) = essayer_variantes(observer_of(""), ["f"], [variant], [(Appel(([1],)), 99)], 999)
    assert series.executions[0].observation.valeur == 2


def test_a_judge_that_trips_on_a_variant_costs_no_point():
    def accept(trial):
        assert trial.obtenu == min(trial.arguments[0])
        return False

    assert judge("max", "return min(t)", accepte=accept).etat == "faux"


def test_a_class_is_searched_through_its_scenario():
    code = "class Pile:\n    def __init__(self):\n        self.t = []\n"
    code += "    def mettre(self, x):\n        self.t.append(x)\n"
    code += "    def prendre(self):\n        return self.t.pop(0)\n"
    steps = ["p = Pile()", "p.mettre(1)", "p.mettre(2)", "assert p.prendre() == 2"]
    verdict = Fonction("Pile", "", 2, exemples=[Scenario(*steps)]).juger(observer_of(code))
    assert (verdict.diagnostic, verdict.ligne.numero) == ("mauvaise-position", 7)


def test_no_expected_value_goes_to_the_pupil():
    class Spy:
        def __getattr__(self, name):
            return getattr(observer, name)

        def employer(self, tool, *arguments):
            sent.append(repr(arguments))
            return observer.employer(tool, *arguments)

    sent, observer = [], observer_of(program("return t[0]"))
    cases = [Cas([], attendu=918273), Cas([1], attendu=918274)]
    Fonction("f", "", 2, exemples=cases).juger(avec_enquete(Spy()))
    assert len(sent) > 3
    assert "91827" not in "".join(sent)


def test_a_misspelt_accumulator_is_not_told_to_be_initialised():
    verdict = judge("sum", "total = 0|for x in t:| totl += x|return total")
    assert verdict.diagnostic == "mauvaise-variable", verdict.texte
