"""Runs the teacher's solutions and tests, and notes each call that a test makes."""

import ast
import contextlib
import copy
import inspect
import random
import re
import shutil
import sys
import tempfile
import threading
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field, replace
from functools import partial
from pathlib import Path
from typing import Any

from autograder.authoring.compiler import names
from autograder.authoring.compiler.directives import Directive
from autograder.authoring.compiler.literals import is_plain
from autograder.authoring.compiler.outline import Draft, Outline
from autograder.authoring.compiler.shapes import (
    RESULT,
    bare_call,
    compared_value,
    is_straight,
    kept_call,
    substituted,
)
from autograder.authoring.compiler.statements import Statement, has_asserts
from autograder.kit.exercices.fonction import TIRAGES_PAR_DEFAUT, texte_affiche
from autograder.kit.observer.console import Console
from autograder.kit.observer.garde import Garde
from autograder.kit.observer.observateur import ObservateurLocal
from autograder.kit.observer.observation import Observation
from autograder.tp.cell import NotebookError

_PATIENCE = 5
_DRAWING = ("randint", "randrange", "choice", "choices", "sample", "uniform")
_EVALUATED = ("tirage", "saisie", "accepte")
# The working folder, `sys.path` and the standard streams belong to the whole process.
_RUNNING = threading.RLock()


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


@dataclass
class Recording:
    # A test is absent if it cannot be told as calls on plain data.
    tests: dict[Statement, list[Call]] = field(default_factory=dict)
    # From bare calls, draws and keyboard input.
    others: dict[Draft, list[Call]] = field(default_factory=dict)
    failures: dict[Statement, NotebookError] = field(default_factory=dict)
    namespace: dict[str, Any] = field(default_factory=lambda: {"__name__": "__main__"})


class _Untellable(Exception):
    pass


def record(outline: Outline, folder: Path | None) -> Recording:
    """Only what the tests need is run, in a copy of `folder`: no drawing, no `input()`."""
    with _RUNNING, _copy_of(folder) as scratch, _inside(scratch):
        state = random.getstate()
        random.seed(0)
        try:
            return _Recorder(outline).run()
        finally:
            random.setstate(state)


@contextlib.contextmanager
def _copy_of(folder: Path | None) -> Iterator[Path | None]:
    """A file that a solution writes would otherwise be handed to pupils."""
    if folder is None:
        yield None
        return
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as scratch:
        unread = shutil.ignore_patterns(".*", "__pycache__", "*.ipynb")
        yield shutil.copytree(folder, Path(scratch, "tp"), ignore=unread)


@contextlib.contextmanager
def _inside(folder: Path | None) -> Iterator[None]:
    if folder is None:
        yield
        return
    folder, loaded = folder.resolve(), set(sys.modules)
    caching, sys.dont_write_bytecode = sys.dont_write_bytecode, True
    sys.path.insert(0, str(folder))
    sys.path_importer_cache.pop(str(folder), None)
    try:
        with contextlib.chdir(folder):
            yield
    finally:
        sys.path.remove(str(folder))
        sys.dont_write_bytecode = caching
        for name in set(sys.modules) - loaded:
            if Path(getattr(sys.modules[name], "__file__", None) or "/").is_relative_to(folder):
                del sys.modules[name]


class _Recorder:
    def __init__(self, outline: Outline) -> None:
        self._program = outline.program
        self._drafts = [
            d
            for d in outline.drafts
            if d.answer and not d.options("à la main") + d.options("démasque")
        ]
        self._unsolved = {s for d in outline.drafts if not d.solved for s in d.answer}
        self._answers = {s for d in outline.drafts for s in d.answer}
        self._recording = Recording()
        self._namespace = self._recording.namespace
        self._observer = ObservateurLocal(self._namespace)
        self._guard = Garde(_PATIENCE)
        self._errors: dict[Statement, str] = {}
        self._hiding = [d for d in outline.directives if d.key == "tests cachés"]
        # Of the test being run: whether calls tell it whole; its variables that an answer gave.
        self._told = False
        self._tainted: set[str] = set()
        # Of the last call: the very objects, where `Call` holds copies.
        self._passed: tuple[Any, ...] = ()
        self._result: Any = None
        self._shown: tuple[Any, ...] | None = None
        # The call that the last statements made, and the variables that hold what came of it.
        self._last: tuple[Draft, Call, dict[str, int | None]] | None = None

    def run(self) -> Recording:
        owners = {test: draft for draft in self._drafts for test in draft.tests}
        callers = {
            call: draft
            for draft in self._drafts
            for call in draft.calls
            if draft.solved and (call.hidden or not draft.tests or _returns_nothing(draft))
        }
        roots = [*owners, *callers, *(s for draft in self._drafts for s in draft.answer)]
        expressions = [d for draft in self._drafts for d in draft.directives if d.key in _EVALUATED]
        extra = set[str]().union(*(names.read(expression_of(d)) for d in expressions))
        for statement in self._program.needed_by(roots, extra):
            if statement in owners:
                self._test(statement, owners[statement])
            elif not statement.broken:
                self._step(statement, callers.get(statement))
        for draft in self._drafts:
            for directive in [*draft.options("saisie"), *draft.options("tirage")]:
                self._generate(draft, directive)
        return self._recording

    def _guarded(self, action: Callable[[], Any], patience: float = _PATIENCE) -> str | None:
        """What went wrong, if anything."""
        self._guard = Garde(patience)
        seen = self._observer.observer(action, Console(None), self._guard)
        if seen.trop_long:
            return "ne se termine pas, ou dure trop longtemps"
        if seen.incident is None:
            return None
        if seen.incident.nature == "SaisieInattendue":
            return "attend une saisie au clavier"
        if seen.incident.nature == "AssertionError":
            return "échoue" + (f" ({seen.incident.detail})" if seen.incident.detail else "")
        return f"s’arrête sur l’erreur {seen.incident.nature} ({seen.incident.detail})"

    def _step(self, statement: Statement, caller: Draft | None) -> None:
        calls: list[Call] = []
        draft = next((d for d in self._drafts if kept_call(statement.node, d.name)), caller)
        # A bare call that pupils could not wait for is a demonstration.
        patience = 1 if caller and not caller.options("patience") else _PATIENCE
        error = self._guarded(partial(self._run, statement.node, draft, calls), patience)
        if error is not None:
            self._errors[statement] = error
        elif caller and calls and _tellable(calls[0]) and not self._on_unsolved(statement, caller):
            others = self._recording.others.setdefault(caller, [])
            others.append(replace(calls[0], hidden=statement.hidden))

    def _test(self, test: Statement, draft: Draft) -> None:
        calls: list[Call] = []
        self._told = draft.nature == "function" and not self._program.keeps_state(draft.name)
        self._told &= not self._on_unsolved(test, draft)
        self._tainted = {
            name
            for earlier in self._program.before(test)
            if not earlier.defines and self._answers & set(self._program.before(earlier))
            for name in earlier.binds
        }
        error = self._guarded(partial(self._run, test.node, draft, calls))
        asserted = [replace(call, hidden=test.hidden) for call in calls if call.asserted]
        if error is None and self._told and asserted and all(map(_tellable, asserted)):
            self._recording.tests[test] = asserted
        if error is not None and not self._unsolved & set(self._program.needed_by([test])):
            needs = [s for s in self._program.needed_by([test]) if s in self._errors]
            text = test.text.partition("\n")[0][:80]
            problem = f"avec la solution de `{draft.name}`, le test `{text}` {error}"
            unknown = re.search(r"NameError \(name '(\w+)", error)
            missing = {unknown[1], *["*"] * (unknown[1] in test.reads)} if unknown else set()
            if needs := [s for s in needs if s.binds & missing or ("*" not in s.binds and unknown)]:
                first = needs[0].text.partition("\n")[0][:80]
                problem = f"le test `{text}` a besoin de `{first}`, qui {self._errors[needs[0]]}"
            self._recording.failures[test] = test.refused(problem)

    def _on_unsolved(self, statement: Statement, draft: Draft) -> bool:
        """Whether its values come from code that the teacher has left for pupils to write."""
        if draft.solved:
            return bool(self._unsolved & set(self._program.needed_by([statement])))
        earlier = [s for s in self._program.before(statement) if s not in draft.answer]
        return bool(self._unsolved & set(self._program.needed_by(earlier)))

    def _run(self, node: ast.stmt, draft: Draft | None, calls: list[Call]) -> None:
        """Executes the statement as Python would, but steps through loops and assertions."""
        if isinstance(node, ast.Assert) and draft is not None:
            self._assert(node, draft, calls)
            return
        self._last = None
        call = draft and (kept_call(node, draft.name) or bare_call(node, draft.name))
        if isinstance(node, ast.For) and has_asserts(node) and is_straight(node):
            for value in self._value(node.iter):
                self._namespace["_valeur"] = value
                self._execute(ast.Assign([node.target], ast.Name("_valeur", ast.Load())))
                for part in node.body:
                    self._run(part, draft, calls)
        elif call and draft and draft.solved and draft.nature == "function":
            calls.append(self._call(call, draft))
            held: dict[str, int | None] = {
                part.id: rank for rank, part in enumerate(call.args) if isinstance(part, ast.Name)
            }
            if isinstance(node, ast.Assign):
                target = ast.unparse(node.targets[0])
                self._namespace[target], held[target] = self._result, None
            self._last = draft, calls[-1], held
        else:
            if has_asserts(node) or (draft and draft.name in names.read(node)):
                self._told = False
            self._execute(node)

    def _assert(self, node: ast.Assert, draft: Draft, calls: list[Call]) -> None:
        try:
            call, condition = self._subject(node.test, draft)
        except _Untellable:
            self._told = False
            self._execute(node)
            return
        value = compared_value(condition)
        free = names.read(condition) - {RESULT}
        variables = {name: self._namespace[name] for name in sorted(free & self._namespace.keys())}
        if free & (self._tainted | {s.defines for s in self._answers}):
            self._told = False
        if not draft.solved:
            self._told &= value is not None
            result = self._value(value) if value and self._told else None
            calls.append(replace(call, result=copy.deepcopy(result), asserted=True))
            return
        outcome = self._result if call.subject is None else self._passed[call.subject]
        if not self._value(condition, **{RESULT: outcome}):
            raise AssertionError(f"la solution donne {outcome!r:.100}")
        truth = ast.unparse(condition) in (RESULT, f"not {RESULT}") and type(outcome) is bool
        if value is None and not truth:
            by_identity = any(isinstance(n, ast.Is | ast.IsNot) for n in ast.walk(condition))
            variables.pop("math", None)
            if (
                not is_plain(variables)
                or (by_identity and variables)
                or call.after != call.arguments
            ):
                self._told = False
                variables = {}
            call = replace(
                call, condition=ast.unparse(condition), variables=copy.deepcopy(variables)
            )
        calls.append(replace(call, asserted=True))

    def _subject(self, test: ast.expr, draft: Draft) -> tuple[Call, ast.expr]:
        """The one call that the test is about, and the test with `resultat` in its place."""
        uses = [n for n in ast.walk(test) if isinstance(n, ast.Name) and n.id == draft.name]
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
        given = self._value(ast.Tuple(node.args, ast.Load()))
        if node.keywords:
            keys = [None if k.arg is None else ast.Constant(k.arg) for k in node.keywords]
            named = self._value(ast.Dict([*keys], [k.value for k in node.keywords]))
            bound = inspect.signature(self._namespace[draft.name]).bind(*given, **named)
            given = bound.args
            if bound.kwargs:
                self._told = False
                return replace(self._invoke(draft, given, **bound.kwargs), arguments=(...,))
        return self._invoke(draft, given)

    def _invoke(self, draft: Draft, given: tuple[Any, ...], /, **named: Any) -> Call:
        before = self._copy(given, exact=True) or ((...,) if given else ())
        chance = random.getstate()
        if not draft.solved:
            return Call(before, None, before)
        with Console(None) as console:
            self._passed, self._result = given, self._namespace[draft.name](*given, **named)
        (result,) = self._copy((self._result,)) or (...,)
        after = self._copy(given) or ((...,) if given else ())
        printed = texte_affiche(Observation(affiche=console.affiche))
        return Call(before, result, after, printed, by_chance=random.getstate() != chance)

    def _copy(self, values: tuple[Any, ...], exact: bool = False) -> tuple[Any, ...] | None:
        """Our own work is not counted against the teacher's code."""
        copied: tuple[Any, ...] | None = self._guard.souffler(
            lambda: copy.deepcopy(values) if is_plain(values, exact) else None
        )
        return copied

    def _generate(self, draft: Draft, directive: Directive) -> None:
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
        chance = random.Random(f"{draft.name} {directive.value}")
        calls = self._recording.others.setdefault(draft, [])

        def generate() -> None:
            random.seed(chance.random())
            tools = {n: getattr(chance, n) for n in _DRAWING if n not in self._namespace}
            scope = tools | {"random": self._namespace.get("random", random), "hasard": chance}
            value = self._value(expression_of(directive), **scope)
            function = self._namespace[draft.name]
            if draft.options("saisie"):
                lines = tuple(map(str, value if isinstance(value, tuple | list) else [value]))
                typed = iter(lines)
                with (
                    Console(lambda _: next(typed, None)) as console,
                    contextlib.suppress(SystemExit),
                ):
                    function()
                printed = texte_affiche(Observation(affiche=console.affiche))
                calls.append(Call(lines, None, lines, printed, hidden))
                return
            single = len(inspect.signature(function).parameters) == 1
            listed = isinstance(expression_of(directive), ast.Tuple) and len(value) == 1
            given = value if isinstance(value, tuple) and (listed or not single) else (value,)
            self._shown = given
            calls.append(replace(self._invoke(draft, copy.deepcopy(given)), hidden=True))

        for _ in range(TIRAGES_PAR_DEFAUT // len(draft.options("tirage")) if drawn else 1):
            self._shown = None
            if error := self._guarded(generate):
                case = f", avec les arguments {self._shown!r:.100}," if self._shown else ""
                raise directive.refused(f"« {directive.key} »{case} {error}")
            if not _tellable(calls[-1]):
                raise directive.refused(
                    "les arguments et le résultat d’un tirage doivent être de simples données"
                )

    def _value(self, node: ast.expr, **more: Any) -> Any:
        tree = ast.fix_missing_locations(ast.Expression(node))
        scope = self._namespace | more if more else self._namespace
        return eval(compile(tree, "<notebook>", "eval", dont_inherit=True), scope)

    def _execute(self, node: ast.stmt) -> None:
        tree = ast.fix_missing_locations(ast.Module([node], []))
        exec(compile(tree, "<notebook>", "exec", dont_inherit=True, optimize=0), self._namespace)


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


def _returns_nothing(draft: Draft) -> bool:
    return not any(isinstance(n, ast.Return) and n.value for n in ast.walk(draft.answer[0].node))


def _tellable(call: Call) -> bool:
    return is_plain(call.arguments) and is_plain((call.result, call.after), exact=False)
