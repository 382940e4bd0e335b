"""Runs the teacher's solutions and tests, and notes each call that a test makes."""

import ast
import re
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field, replace
from functools import partial
from typing import Any

from autograder.authoring.compiler import names
from autograder.authoring.compiler.directives import Directive
from autograder.authoring.compiler.outline import Draft, Outline
from autograder.authoring.compiler.probe import is_plain
from autograder.authoring.compiler.shapes import (
    RESULT,
    bare_call,
    compared_value,
    is_straight,
    kept_call,
    substituted,
)
from autograder.authoring.compiler.statements import Statement, has_asserts
from autograder.authoring.compiler.workbench import PROBE, Failure, Workbench
from autograder.kit.exercices.fonction import TIRAGES_PAR_DEFAUT, texte_affiche
from autograder.kit.observer.observation import Appel, Observation
from autograder.tp.cell import NotebookError
from autograder.tp.doubts import Remedy
from autograder.tp.text import listed

_EVALUATED = ("tirage", "saisie", "accepte")
# A longer loop of assertions is run whole, as a scenario.
_MOST_TURNS = 1000


@dataclass(frozen=True)
class Call:
    """What the solution did. A test checks its result or, if `subject`, that argument.

    With no `condition`, it asks for equality. `asserted` is false for a bare call or a draw.
    """

    arguments: tuple[Any, ...]
    result: Any
    after: tuple[Any, ...]
    printed: str = ""
    hidden: bool = False
    asserted: bool = False
    subject: int | None = None
    condition: str | None = None
    variables: dict[str, Any] = field(default_factory=dict)
    by_chance: bool = False
    # It reads a file that an earlier statement wrote.
    rereads: bool = False

    @classmethod
    def seen(cls, fields: dict[str, Any]) -> "Call":
        return replace(cls(**fields), printed=texte_affiche(Observation(affiche=fields["printed"])))

    @property
    def tellable(self) -> bool:
        return is_plain(self.arguments) and is_plain((self.result, self.after))


@dataclass
class Recording:
    # A test is absent if it cannot be told as calls on plain data.
    tests: dict[Statement, list[Call]] = field(default_factory=dict)
    # From bare calls, draws and keyboard input.
    others: dict[Draft, list[Call]] = field(default_factory=dict)
    # Scenarios that no test of the teacher's spells out, each with whether it is hidden.
    scripts: dict[Draft, list[tuple[list[str], bool]]] = field(default_factory=dict)
    # Tests whose calls are shown to pupils, and not their text.
    unquoted: set[Statement] = field(default_factory=set)
    failures: dict[Statement, NotebookError] = field(default_factory=dict)
    # The notebook's variables, once it has run.
    values: dict[str, Any] = field(default_factory=dict)
    # The modules that an answer needs and that the sandbox lacks.
    lacking: dict[Draft, list[str]] = field(default_factory=dict)


class _Untellable(Exception):
    pass


class Recorder:
    """Only what the tests need is run: no drawing, no `input()`."""

    def __init__(self, outline: Outline, bench: Workbench) -> None:
        self._program, self._bench = outline.program, bench
        self._drafts = [
            d
            for d in outline.drafts
            if d.answer and not d.options("à la main") + d.options("démasque")
        ]
        self._answers = {s for d in outline.drafts for s in d.answer}
        self._recording = Recording()
        self._absent = bench.lacking(_modules(self._program.statements))
        # The methods of a class that draws may well compute.
        for draft in (d for d in self._drafts if self._absent and d.nature != "class"):
            if lacking := self._lacking(draft.answer):
                self._recording.lacking[draft] = lacking
        self._unsolved = {s for d in outline.drafts if not self._runs(d) for s in d.answer}
        self._errors: dict[Statement, Failure] = {}
        self._hiding = [d for d in outline.directives if d.key == "tests cachés"]
        self._patience = 5.0
        # Of the test being run: whether calls tell it whole; its variables that an answer gave.
        self._told = False
        self._tainted: set[str] = set()
        # The call that the last statements made, and the variables that hold what came of it.
        self._last: tuple[Draft, Call, dict[str, int | None]] | None = None

    def run(self) -> Recording:
        self._run_statements()
        for draft in self._drafts:
            for directive in [*draft.options("saisie"), *draft.options("tirage")]:
                self._generate(draft, directive)
        bound = sorted({name for statement in self._program.statements for name in statement.binds})
        for name in bound:
            self._recording.values |= self._bench.ask("variables", [name])
        return self._recording

    def _run_statements(self) -> None:
        owners = {test: draft for draft in self._drafts for test in draft.tests}
        callers = {
            call: draft
            for draft in self._drafts
            for call in draft.calls
            if self._runs(draft) and (call.hidden or not draft.tests or returns_nothing(draft))
        }
        roots = [*owners, *callers, *(s for draft in self._drafts for s in draft.answer)]
        expressions = [d for draft in self._drafts for d in draft.directives if d.key in _EVALUATED]
        extra = set[str]().union(*(names.read(expression_of(d)) for d in expressions))
        for statement in self._program.needed_by(roots, extra):
            if statement in owners:
                self._test(statement, owners[statement])
            elif not statement.broken:
                self._step(statement, callers.get(statement))

    def _runs(self, draft: Draft) -> bool:
        return draft.solved and draft not in self._recording.lacking

    def _lacking(self, statements: list[Statement]) -> list[str]:
        needs = self._program.needed_by(statements) if self._absent else []
        return sorted(self._absent & _modules(needs))

    def _failure(self, action: Callable[[], Any], patience: float = 5) -> Failure | None:
        self._patience = patience
        try:
            action()
        except Failure as failure:
            return failure
        return None

    def _value(self, text: str) -> Any:
        return self._bench.run(text, self._patience)

    def _step(self, statement: Statement, caller: Draft | None) -> None:
        calls: list[Call] = []
        draft = next((d for d in self._drafts if kept_call(statement.node, d.defined)), caller)
        # A bare call that pupils could not wait for is a demonstration.
        patience = 1 if caller and not caller.options("patience") else 5
        if error := self._failure(partial(self._run, statement.node, draft, calls), patience):
            self._errors[statement] = error
        elif caller and calls and calls[0].tellable and not self._on_unsolved(statement, caller):
            others = self._recording.others.setdefault(caller, [])
            others.append(replace(calls[0], hidden=statement.hidden))

    def _test(self, test: Statement, draft: Draft) -> None:
        calls: list[Call] = []
        self._told = draft.nature == "function" and not self._program.keeps_state(draft.defined)
        self._told &= not self._on_unsolved(test, draft)
        self._tainted = {
            name
            for earlier in self._program.before(test)
            if not earlier.defines and self._answers & set(self._program.before(earlier))
            for name in earlier.binds
        }
        error = self._failure(partial(self._run, test.node, draft, calls))
        asserted = [replace(call, hidden=test.hidden) for call in calls if call.asserted]
        if error is None and self._told and asserted and all(call.tellable for call in asserted):
            self._recording.tests[test] = asserted
        needs = self._program.needed_by([test]) if error else []
        if error and not self._unsolved.intersection(needs) and not self._lacking([test]):
            text = test.text.partition("\n")[0][:80]
            problem = f"avec la solution de `{draft.name}`, le test `{text}` {error}"
            failed = [s for s in needs if s in self._errors and error.nature == "NameError"]
            if failed:
                first = failed[0].text.partition("\n")[0][:80]
                problem = f"le test `{text}` a besoin de `{first}`, qui {self._errors[failed[0]]}"
            self._recording.failures[test] = test.refused(problem + self._bench.note_on_files())

    def _on_unsolved(self, statement: Statement, draft: Draft) -> bool:
        """Whether its values come from code that pupils must write, or that cannot run here."""
        if not self._unsolved and not self._absent:
            return False
        earlier = [s for s in self._program.before(statement) if s not in draft.answer]
        roots = [statement] if self._runs(draft) else earlier
        return bool(self._unsolved & set(self._program.needed_by(roots)) or self._lacking(roots))

    def _run(self, node: ast.stmt, draft: Draft | None, calls: list[Call]) -> None:
        """Executes the statement as Python would, but steps through loops and assertions."""
        if isinstance(node, ast.Assert) and draft is not None:
            self._assert(node, draft, calls)
            return
        self._last = None
        call = draft and (kept_call(node, draft.defined) or bare_call(node, draft.defined))
        if isinstance(node, ast.For) and has_asserts(node) and is_straight(node):
            loop, turns = self._value(f"{PROBE}.loop(({ast.unparse(node.iter)}), {_MOST_TURNS})")
            if turns > _MOST_TURNS:
                self._told = False
                self._value(ast.unparse(node))
                return
            for turn in range(turns):
                self._value(f"{ast.unparse(node.target)} = {PROBE}.loops[{loop}][{turn}]")
                for part in node.body:
                    self._run(part, draft, calls)
        elif call and draft and self._runs(draft) and draft.nature == "function":
            calls.append(self._call(call, draft))
            held: dict[str, int | None] = {
                part.id: rank for rank, part in enumerate(call.args) if isinstance(part, ast.Name)
            }
            if isinstance(node, ast.Assign):
                target = ast.unparse(node.targets[0])
                held[target] = self._value(f"{target} = {PROBE}.result")
            self._last = draft, calls[-1], held
        else:
            if has_asserts(node) or (draft and draft.defined in names.read(node)):
                self._told = False
            self._value(f"{ast.unparse(node)}\npass")

    def _assert(self, node: ast.Assert, draft: Draft, calls: list[Call]) -> None:
        try:
            call, condition = self._subject(node.test, draft)
        except _Untellable:
            self._told = False
            self._value(ast.unparse(node))
            return
        value, text = compared_value(condition), ast.unparse(condition)
        free = names.read(condition) - {RESULT}
        if free & (self._tainted | {s.defines for s in self._answers}):
            self._told = False
        if not self._runs(draft):
            self._told &= value is not None
            result = value and self._told and self._value(f"{PROBE}.copy({ast.unparse(value)})")
            calls.append(replace(call, result=result, asserted=True))
            return
        boolean = self._bench.ask("holds", text, call.subject)
        if value is None and not (text in (RESULT, f"not {RESULT}") and boolean):
            by_identity = any(isinstance(n, ast.Is | ast.IsNot) for n in ast.walk(condition))
            variables = self._bench.ask("variables", sorted(free - {"math"}))
            changed = call.after != call.arguments
            if not is_plain(variables) or (by_identity and variables) or changed:
                self._told, variables = False, {}
            call = replace(call, condition=text, variables=variables)
        calls.append(replace(call, asserted=True))

    def _subject(self, test: ast.expr, draft: Draft) -> tuple[Call, ast.expr]:
        """The one call that the test is about, and the test with `resultat` in its place."""
        uses = [n for n in ast.walk(test) if isinstance(n, ast.Name) and n.id == draft.defined]
        found = [n for n in names.in_scope(test) if isinstance(n, ast.Call) and n.func in uses]
        if not self._told:
            raise _Untellable
        if len(uses) == len(found) == 1 and RESULT not in names.read(test):
            self._last = None
            return self._call(found[0], draft), substituted(test, found)
        if uses or self._last is None or self._last[0] is not draft:
            raise _Untellable
        _, call, held = self._last
        read = {
            name: rank
            for name, rank in held.items()
            if name in names.read(test) and (rank is None or call.after != call.arguments)
        }
        if len(read) != 1 or RESULT in names.read(test) - read.keys():
            raise _Untellable
        ((name, rank),) = read.items()
        named = [n for n in ast.walk(test) if isinstance(n, ast.Name) and n.id == name]
        loaded = [n for n in named if isinstance(n.ctx, ast.Load)]
        return replace(call, subject=rank), substituted(test, loaded)

    def _call(self, node: ast.Call, draft: Draft) -> Call:
        function = ast.Name(draft.defined if self._runs(draft) else "None")
        probed = ast.Call(ast.Name(f"{PROBE}.call"), [function, *node.args], node.keywords)
        return Call.seen(self._value(ast.unparse(probed)))

    def _generate(self, draft: Draft, directive: Directive) -> None:
        if lacking := self._recording.lacking.get(draft):
            refusal = directive.refused(f"le bac à sable n’a pas {listed(lacking, 'ni')}")
            refusal.remedy = Remedy("change", "exécuter le corrigé sans lui", value="noyau jupyter")
            raise refusal
        if draft.nature != "function" or not draft.solved:
            raise directive.refused(f"« {directive.key} » demande une fonction, avec sa solution")
        drawn = directive.key == "tirage"
        if not drawn and _parameters_needed(draft):
            raise directive.refused(
                "« saisie » demande un programme, ou une fonction sans paramètre"
            )
        hidden = drawn or any(
            d.cell == directive.cell and d.line < directive.line for d in self._hiding
        )
        calls = self._recording.others.setdefault(draft, [])
        for _ in range(TIRAGES_PAR_DEFAUT // len(draft.options("tirage")) if drawn else 1):
            try:
                calls.append(replace(self._drawn(draft, directive), hidden=hidden))
            except Failure as error:
                shown = error.nature and self._bench.run(f"{PROBE}.passed")
                case = f", avec les arguments {shown!r:.100}," if shown else ""
                raise directive.refused(f"« {directive.key} »{case} {error}") from None
            if not calls[-1].tellable:
                raise directive.refused(
                    "les arguments et le résultat d’un tirage doivent être de simples données"
                )

    def _drawn(self, draft: Draft, directive: Directive) -> Call:
        expression, seed = expression_of(directive), f"{draft.name} {directive.value}"
        draw = f"{PROBE}.draw({seed!r}, {ast.unparse(expression)!r})"
        if not draft.options("saisie"):
            call = (
                f"{PROBE}.call_with({draft.defined}, {draw}, {isinstance(expression, ast.Tuple)})"
            )
            return Call.seen(self._bench.run(call))
        value = self._bench.run(draw)
        lines = tuple(map(str, value if isinstance(value, tuple | list) else [value]))
        seen = self._bench.checked(draft.defined, Appel(saisies=lines))
        return Call(lines, None, lines, texte_affiche(seen))


def _modules(statements: Iterable[Statement]) -> set[str]:
    return {module for statement in statements for module in names.imported(statement.node)}


def expression_of(directive: Directive) -> ast.expr:
    if directive.key == "saisie" and not re.match(r"[\"'(\[]|.*,\s*[\"']|$", directive.value):
        # What is typed needs no quotes: `Ada, 007`.
        typed = [ast.Constant(line.strip()) for line in directive.value.split(",")]
        return ast.Tuple([*typed], ast.Load())
    try:
        return ast.parse(directive.value.replace("\xa0", " ") or "()", mode="eval").body
    except SyntaxError:
        raise directive.refused(f"« {directive.key} » attend une expression Python") from None


def _parameters_needed(draft: Draft) -> bool:
    node = draft.answer[0].node
    return isinstance(node, ast.FunctionDef) and len(node.args.args) > len(node.args.defaults)


def returns_nothing(draft: Draft) -> bool:
    return not any(isinstance(n, ast.Return) and n.value for n in ast.walk(draft.answer[0].node))
