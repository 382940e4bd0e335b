"""From an exercise and what its tests did to the kit's declaration and the hidden block."""

import ast
import builtins
import keyword
import re
from collections.abc import Collection, Iterator
from dataclasses import dataclass, field, replace
from typing import Any

from autograder.authoring.compiler import names
from autograder.authoring.compiler.directives import Directive, plain
from autograder.authoring.compiler.outline import Draft, Outline
from autograder.authoring.compiler.probe import is_plain
from autograder.authoring.compiler.recording import Call, Recording, expression_of
from autograder.authoring.compiler.shapes import RESULT
from autograder.authoring.compiler.statements import Statement, is_tester
from autograder.authoring.literals import literal
from autograder.kit.exercices.contraintes import RECURSIVITE
from autograder.kit.exercices.tests_libres import Propriete
from autograder.kit.observer.inventaire import TOURNURES_CONNUES
from autograder.tp.cell import NotebookError

DATA = "DONNEES"
_LONGEST_UNNAMED = 60
# Of one looping test; the sandbox is asked for all of an exercise's cases at once.
_MOST_CALLS = 60
_MOST_TEXT = 2_000_000
_SPELLINGS = {plain(word): word for word in TOURNURES_CONNUES} | {
    plain(spelling): word
    for word, spellings in {
        RECURSIVITE: "récursivité|récursif|récursive|récursion|fonction récursive",
        "tranche": "slice|slicing",
        "for": "boucle for",
        "while": "boucle while",
    }.items()
    for spelling in spellings.split("|")
}


@dataclass
class Declaration:
    """Arguments are Python text. `kind` is a class of the kit."""

    kind: str
    options: dict[str, str] = field(default_factory=dict)
    examples: list[str] = field(default_factory=list)
    hidden: list[str] = field(default_factory=list)
    hidden_options: dict[str, str] = field(default_factory=dict)
    # What the statement shows and says.
    shown: list[str] = field(default_factory=list)
    forbidden: list[str] = field(default_factory=list)
    required: list[str] = field(default_factory=list)


class Declaring:
    """Large values are called by their names in the statement, or in what is `given` of it."""

    def __init__(
        self, outline: Outline, recording: Recording, given: Collection[Statement] | None = None
    ) -> None:
        self._outline, self._program, self._recording = outline, outline.program, recording
        self._answers = [s for draft in outline.drafts for s in draft.answer]
        bound = {n for s in (self._program.statements if given is None else given) for n in s.binds}
        bound -= {n for s in self._program.statements if s.hidden or s.test for n in s.binds}
        bound -= {n for s in self._answers for n in s.binds}
        values = {n: recording.values[n] for n in sorted(bound & recording.values.keys())}
        texts = {literal(value): name for name, value in values.items() if is_plain(value)}
        self._named = {text: name for text, name in texts.items() if len(text) > _LONGEST_UNNAMED}
        # The large values that examples use, by name.
        self.data: dict[str, str] = {}

    def declare(self, draft: Draft) -> Declaration:
        if draft.nature == "choice":
            declaration = _choice(draft)
        elif draft.nature in ("written", "declared"):
            declaration = Declaration("Redaction")
        elif draft.options("à la main") or (draft in self._recording.lacking and not draft.tests):
            declaration = Declaration("CodeRelu")
        elif draft.options("démasque"):
            declaration = self._assertions(draft.options("démasque")[-1])
        else:
            declaration = self._tested(draft)
        capacities = [word for d in draft.options("capacités") for word in d.words()]
        hints = [directive.value for directive in draft.options("indice")]
        lists = {"indices": hints, "capacites": capacities}
        declaration.options |= {key: repr(value) for key, value in lists.items() if value}
        return declaration

    def _assertions(self, directive: Directive) -> Declaration:
        versions = {
            s.hidden: s.text for s in self._program.statements if s.defines == directive.value
        }
        if len(versions) < 2:
            raise directive.refused(
                f"il faut deux versions de `{directive.value}` : la fausse, que lisent les élèves, "
                "et une juste, sous la ligne `# tests cachés`"
            )
        faulty, right = {"defectueuse": repr(versions[False])}, {"reference": repr(versions[True])}
        return Declaration("Assertions", faulty, hidden_options=right)

    def _tested(self, draft: Draft) -> Declaration:
        told = {t: self._recording.tests[t] for t in draft.tests if t in self._recording.tests}
        others = self._recording.others.get(draft, [])
        calls = [*(call for found in told.values() for call in found), *others]
        declaration, subject = self._kind(draft, calls)
        printing = declaration.kind in ("Procedure", "Programme")
        scripted = [
            test
            for test in draft.tests
            if test not in told
            or (not printing and any(call.subject != subject for call in told[test]))
        ]
        kept = [call for test, found in told.items() for call in _spread(found)]
        kept = [c for c in kept if printing or c.subject == subject or subject is not None]
        # A bare call is only a trial where assertions say what is wanted.
        examples = not draft.tests or printing
        kept += [call for call in others if call.hidden or examples]
        timed = {"time", "perf_counter", "datetime"} & draft.answer[0].reads
        if not draft.options("accepte") and any(
            not call.asserted and (call.by_chance or timed) for call in kept
        ):
            raise draft.answer[0].refused(
                f"le résultat de `{draft.name}` change d’un appel à l’autre : dites ce qu’il doit "
                "vérifier, par une assertion ou par une ligne `# accepte : …`"
            )
        cases: dict[str, bool] = {}
        for call in sorted(kept, key=lambda call: call.hidden):
            cases.setdefault(self._case(draft, call, subject, printing), call.hidden)
        for steps, hidden in [*self._scenarios(scripted), *self._recording.scripts.get(draft, ())]:
            cases.setdefault(f"Scenario({', '.join(map(repr, steps))})", hidden)
            declaration.options["lit_tout_le_notebook"] = "True"
        if not cases:
            raise draft.answer[0].refused(
                f"il manque une assertion sur `{draft.name}`, car ses appels échouent ou ne "
                "portent pas sur de simples données"
            )
        if sum(map(len, cases)) > _MOST_TEXT:
            raise NotebookError(
                f"les tests de `{draft.name}` dépassent 2 Mo de données", draft.cell
            )
        declaration.examples = [case for case, hidden in cases.items() if not hidden]
        declaration.hidden = [case for case, hidden in cases.items() if hidden]
        declaration.shown = self._shown(
            draft, [c for c in others if examples], declaration, subject
        )
        self._add_options(draft, declaration)
        return declaration

    def _kind(self, draft: Draft, calls: list[Call]) -> tuple[Declaration, int | None]:
        """And the argument that stands for the result, if one does."""
        if draft.nature != "function":
            return Declaration("Objet"), None
        if draft.options("saisie"):
            if not any(call.printed for call in calls):
                raise draft.options("saisie")[0].refused("ce programme n’affiche rien")
            return Declaration("Programme"), None
        changed = {
            rank
            for call in calls
            for rank, (before, after) in enumerate(zip(call.arguments, call.after, strict=True))
            if before != after
        }
        solved = draft.solved and draft not in self._recording.lacking
        silent = solved and bool(calls) and all(call.result is None for call in calls)
        subject = min(changed) if silent and len(changed) == 1 else None
        free = bool(changed) or not solved
        parameters = _parameters(draft)
        for directive in draft.options("modifie"):
            if directive.value in parameters and draft.solved:
                subject, free = parameters.index(directive.value), len(changed) > 1
            elif plain(directive.value) in ("permi", "oui", "autorise"):
                free = True
            elif plain(directive.value) in ("non", "interdit"):
                free = False
            else:
                raise directive.refused("« modifie » attend `permis`, ou le nom d’un paramètre")
        printing = silent and not changed and any(call.printed for call in calls)
        options = (
            {"peut_modifier": "True"} if free and (subject is None or changed - {subject}) else {}
        )
        options |= {} if subject is None else {"modifie": str(subject)}
        return Declaration("Procedure" if printing else "Fonction", options), subject

    def _case(self, draft: Draft, call: Call, subject: int | None, printing: bool) -> str:
        expected = (
            call.printed if printing else call.result if subject is None else call.after[subject]
        )
        if printing or call.subject != subject:
            call = replace(call, condition=None)
        for directive in draft.options("accepte")[-1:]:
            call = self._accepting(draft, call, expected, directive)
        parts = [self._value(argument, call) for argument in call.arguments]
        parts.append(f"attendu={literal(expected)}")
        if call.condition is None:
            return f"Cas({', '.join(parts)})"
        variables = (f"{name!r}: {self._value(v, call)}" for name, v in call.variables.items())
        parts += [f"condition={call.condition!r}", f"variables={{{', '.join(variables)}}}"]
        return f"Propriete({', '.join(parts)})"

    def _accepting(self, draft: Draft, call: Call, expected: Any, directive: Directive) -> Call:
        condition = expression_of(directive)
        known = self._recording.values | dict(zip(_parameters(draft), call.arguments, strict=False))
        free = sorted(names.read(condition) - {RESULT, "attendu", "math"})
        if RESULT not in names.read(condition):
            raise directive.refused("« accepte » attend une condition sur `resultat`")
        for name in free:
            if not is_plain(known[name]) if name in known else not hasattr(builtins, name):
                raise directive.refused(
                    f"« accepte » ne peut pas se servir de `{name}`, mais seulement de `resultat`, "
                    "d’`attendu`, des paramètres, de données et des fonctions de Python"
                )
        variables = {name: known[name] for name in free if name in known}
        text = ast.unparse(condition)
        if not Propriete(attendu=expected, condition=text, variables=variables).verifiee_par(
            expected
        ):
            raise directive.refused(
                f"« accepte » refuse {expected!r:.80}, le résultat de la solution pour les "
                f"arguments {call.arguments!r:.80}"
            )
        return replace(call, condition=text, variables=variables)

    def _value(self, value: Any, call: Call) -> str:
        text = literal(value)
        name = self._named.get(text)
        if name is None or (call.hidden and name not in self.data):
            return text
        self.data[name] = text
        return f"{DATA}[{name!r}]"

    def steps(self, test: Statement) -> list[Statement]:
        """The test, after what prepares it; the notebook's own definitions are the pupil's."""
        stop = [s for d in self._outline.drafts if d.nature == "variable" for s in d.answer]
        needs = [s for s in self._program.before(test, stop) if s not in self._answers]
        own = [s for s in needs if not s.defines or self._outline.belongs_to_tests(s)]
        for helper in [s for s in own if s.defines and not is_tester(s.node)]:
            own += [s for s in self.steps(helper) if s not in own]
        return sorted({*own, test}, key=self._program.rank.__getitem__)

    def _scenarios(self, tests: list[Statement]) -> Iterator[tuple[list[str], bool]]:
        scripts = {test: self.steps(test) for test in tests}
        for test, steps in scripts.items():
            longer = (s for t, s in scripts.items() if t is not test and t.hidden == test.hidden)
            if not any(test in other for other in longer):
                shown = [step for step in steps if test.hidden or not step.hidden]
                yield [step.text for step in shown], test.hidden

    def _shown(
        self, draft: Draft, calls: list[Call], declaration: Declaration, subject: int | None
    ) -> list[str]:
        unquoted = [test for test in draft.tests if test in self._recording.unquoted]
        calls = [*calls, *(call for test in unquoted for call in self._recording.tests[test])]
        visible = [t for t in draft.tests if not t.hidden and t.lines and t not in unquoted]
        steps = {step for test in visible for step in self.steps(test) if not step.hidden}
        homes = {test.cell for test in visible}
        own = [s for s in steps if s.cell in homes and s.lines and not s.imports]
        lines = [step.text for step in sorted(own, key=self._program.rank.__getitem__)]
        said = {ast.unparse(step.node) for step in own}
        for call in (call for call in calls if not call.hidden):
            written = f"{draft.defined}({', '.join(map(self._display, call.arguments))})"
            printed = "".join(f"\n# {line}".rstrip() for line in call.printed.split("\n"))
            if declaration.kind == "Programme":
                typed = ", puis ".join(call.arguments) or "rien"
                lines.append(f"# Si l’on tape {typed}, {draft.name}() affiche :{printed}")
            elif declaration.kind == "Procedure":
                lines.append(f"{written}  # affiche :{printed}")
            elif subject is not None:
                lines.append(
                    f"{written}  # l’argument devient {self._display(call.after[subject])}"
                )
            elif call.result != call.result:
                lines.append(f"{written}  # renvoie nan")
            elif (line := f"assert {written} == {self._display(call.result)}") not in said:
                lines.append(line)
        return lines

    def _display(self, value: Any) -> str:
        text = literal(value)
        return self._named.get(text, text)

    def _add_options(self, draft: Draft, declaration: Declaration) -> None:
        defined = {statement.defines for statement in self._program.statements}
        constraints = [*draft.options("interdit"), *draft.options("exige")]
        if draft.nature == "variable":
            # One that is set for the whole TP leaves variables alone.
            for own in (directive for directive in constraints if directive.cell in draft.section):
                raise own.refused(
                    f"« {own.key} » ne se contrôle que dans une fonction ou une classe"
                )
            constraints = []
        declaration.forbidden, declaration.required = (
            [
                _construct(word, d, defined)
                for d in constraints
                if d.key == key
                for word in d.words()
            ]
            for key in ("interdit", "exige")
        )
        options = {
            "interdits": declaration.forbidden and repr(declaration.forbidden),
            "exiges": declaration.required and repr(declaration.required),
            "accepte": draft.options("ordre libre") and "a_l_ordre_pres",
            "partiel": draft.options("tout ou rien") and "False",
            "patience": [f"{d.number():g}" for d in draft.options("patience")][-1:],
            "donnees": any(DATA in case for case in declaration.examples) and DATA,
        }
        for key, value in options.items():
            if value:
                declaration.options[key] = value[0] if isinstance(value, list) else str(value)


def _spread(calls: list[Call]) -> list[Call]:
    return (
        calls if len(calls) <= _MOST_CALLS else calls[:: len(calls) // _MOST_CALLS + 1] + calls[-1:]
    )


def _parameters(draft: Draft) -> list[str]:
    node = draft.answer[0].node
    return [a.arg for a in node.args.args] if isinstance(node, ast.FunctionDef) else []


def _construct(word: str, directive: Directive, defined: set[str | None]) -> str:
    """As the kit names it: `max`, `.sort`, `while`."""
    if plain(word) in _SPELLINGS:
        return _SPELLINGS[plain(word)]
    owner, dot, name = word.rpartition(".")
    if not name.isidentifier() or keyword.iskeyword(name) or not re.fullmatch(r"\w*", owner):
        known = ", ".join(sorted(TOURNURES_CONNUES | {RECURSIVITE}))
        raise directive.refused(
            f"« {word} » n’est ni un nom, ni une `.methode`, ni l’un de : {known}"
        )
    method = any(hasattr(kind, name) for kind in (list, dict, str, set))
    if dot or (method and not hasattr(builtins, name) and name not in defined):
        return f".{name}" if method or not owner else name
    return name


def _choice(draft: Draft) -> Declaration:
    assert draft.choices is not None
    key = {"bonnes": repr(draft.choices.right), "explications": repr(draft.choices.explanations)}
    options = {"propositions": str(draft.choices.count)}
    visible = draft.options("réponse visible")
    return Declaration("Choix", options | key if visible else options, hidden_options=key)
