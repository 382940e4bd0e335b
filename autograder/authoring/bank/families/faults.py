"""Another family's function, with a fault: mend it, or write the assertions that expose it."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from random import Random

from autograder.authoring.bank.cases import Program, program
from autograder.authoring.bank.cells import WIDTH, call, equals
from autograder.authoring.bank.family import Family, Pattern
from autograder.authoring.bank.model import GUIDED, WITH_BLANKS, Case, Draft, Exercise, Rule
from autograder.authoring.literals import literal

_FAULTY_LINE = "  # ligne fautive"


@dataclass(frozen=True, eq=False)
class Derived(Family):
    patterns: Sequence[Pattern]

    def _pattern(self, rule: Rule) -> Pattern:
        return next(pattern for pattern in self.patterns if pattern.name == rule.pattern)


def _specification(draft: Draft) -> str:
    return f"{draft.context}\n\nD’après sa spécification, la fonction `{draft.call}` {draft.task}"


class Debugging(Derived):
    """The faulty line is marked, then only a failing call is given, then nothing."""

    def _rules(self) -> Sequence[Rule]:
        return [rule for pattern in self.patterns for rule in pattern.rules]

    def tell(self, seed: str, level: int, rule: Rule, name: str) -> Exercise:
        draft = self._pattern(rule).tell(seed, GUIDED, rule, name)
        slip = Random(f"slip {seed}").choice(draft.slips)
        slip = slip if rule.slip is None else draft.sown(rule.slip)
        faulty = draft.with_slip(slip)
        lines = list(zip(faulty.split("\n"), draft.solution.split("\n"), strict=True))
        order = (
            "Le code fourni contient une erreur, sur une seule ligne. La trouver et la corriger."
        )
        if level == WITH_BLANKS:
            order = "Le code fourni contient une erreur : corriger la ligne signalée."
            faulty = "\n".join(line + _FAULTY_LINE * (line != right) for line, right in lines)
        elif level == GUIDED:
            wrong = program(faulty)
            case = next(c for c in draft.examples if wrong(*c.arguments) != c.expected)
            order += (
                f" On pourra suivre à la main l’appel `{call(draft.name, case.arguments)}`, qui "
                f"{_instead(wrong, case)}."
            )
        mended = next(right.strip() for line, right in lines if line != right)
        hints = (
            "Choisissez un exemple qui échoue, et notez les valeurs des variables à chaque tour.",
            "À quel moment une variable prend-elle une autre valeur que celle que vous attendiez ?",
        )
        return replace(
            draft,
            capacities=self.capacities,
            half_marks=False,
            statement=f"{_specification(draft)}\n\n{order}",
            starter=faulty,
            hints=hints,
            remark=f"Une fois corrigée, la ligne s’écrit `{mended}`. {slip.why}",
        )


# By the axis on which the faulty function departs from the rule.
_WEAK_POINTS = {
    "bound": "une valeur qui tombe exactement sur la limite",
    "tie": "deux entrées à égalité",
    "missing": "un cas où aucune entrée ne convient",
    "empty": "un cas où il n’y a rien à retenir",
}


class Testing(Derived):
    """The faulty function follows a rule one detail away, which ordinary cases do not show."""

    def _rules(self) -> Sequence[Rule]:
        return [rule for p in self.patterns for rule in p.rules if p.near(rule)]

    def tell(self, seed: str, level: int, rule: Rule, name: str) -> Exercise:
        pattern, dice = self._pattern(rule), Random(f"fault {seed}")
        tested = found[1] if (found := re.fullmatch(r"tester_(\D.*)", name)) else f"a_{name}"
        draft = pattern.tell(seed, GUIDED, rule, tested)
        close = [other for other in pattern.near(rule) if len(_departures(rule, other)) == 1]
        other = dice.choice(close)
        weak_point = _WEAK_POINTS[_departures(rule, other)[0]]
        faulty = replace(pattern.draft(seed, other, tested), docstring=draft.docstring).solution
        wrong = program(faulty)
        cases = [*draft.examples, *draft.hidden]
        telling = [case for case in cases if case.expected]
        telling.sort(key=lambda case: len(_assertion(case)) > WIDTH - 4)
        ordinary = next(c for c in telling if wrong(*c.arguments) == c.expected)
        revealing = min(
            (c for c in cases if wrong(*c.arguments) != c.expected),
            key=lambda case: len(repr(case.arguments)),
        )
        typical = next(c for c in telling if c not in (ordinary, revealing))
        added = [typical, revealing]
        dice.shuffle(added)
        own = replace(draft, name=name, parameters="fonction", returns="None")
        own = replace(own, docstring="Met à l’épreuve la version reçue.")
        given = f"{own.header}\n    {_assertion(ordinary)}"
        order = (
            "La version fournie ci-dessous ne respecte pas tout à fait cette spécification. "
            f"Compléter la fonction `{name}(fonction)`, qui reçoit la version à tester. Ses "
            "assertions doivent toutes être vraies pour une version juste, et l’une d’elles au "
            "moins doit échouer sur la version fournie."
        )
        starter = f"{given}\n    ...  # remplacez cette ligne par vos assertions"
        if level == WITH_BLANKS:
            order += " Remplacer chaque `...` par le résultat que prévoit la spécification."
            blanks = [f"    assert {call('fonction', case.arguments)} == ..." for case in added]
            starter = "\n".join([given, *blanks])
        elif level == GUIDED:
            order += f" On pensera à essayer {weak_point}."
        hints = (
            "Relisez la spécification phrase par phrase : quelle ligne du code traduit chacune ?",
            "Le résultat attendu se déduit de la spécification, jamais du code à tester.",
        )
        return replace(
            own,
            capacities=self.capacities,
            half_marks=False,
            statement=f"{_specification(draft)}\n\n{order}",
            body=[_assertion(case) for case in (ordinary, *added)],
            starter=starter,
            examples=(),
            hidden=(),
            hints=hints,
            remark=f"Pour voir le défaut, il faut essayer {weak_point} : "
            f"`{call(draft.name, revealing.arguments)}` {_instead(wrong, revealing)}. Des "
            "tests réussis ne prouvent donc pas qu’une fonction est juste.",
            faulty=faulty,
            reference=draft.solution,
        )


def _instead(wrong: Program, case: Case) -> str:
    return f"renvoie `{literal(wrong(*case.arguments))}` au lieu de `{literal(case.expected)}`"


def _departures(rule: Rule, other: Rule) -> list[str]:
    return [axis for axis, value in rule.options.items() if other.options[axis] != value]


def _assertion(case: Case) -> str:
    return f"assert {call('fonction', case.arguments)} {equals(case.expected)}"
