"""Runs a whole correction: each call that it makes is an example, whose result it gives."""

import ast
import contextlib
import textwrap
from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass, replace

from autograder.authoring.compiler import names
from autograder.authoring.compiler.outline import Draft, Outline
from autograder.authoring.compiler.probe import is_plain
from autograder.authoring.compiler.recording import Call, Recorder, returns_nothing
from autograder.authoring.compiler.shapes import bare_call, kept_call
from autograder.authoring.compiler.statements import Statement
from autograder.authoring.compiler.workbench import PROBE, Failure, Workbench
from autograder.authoring.literals import literal
from autograder.kit.exercices.tests_libres import Scenario

_MOST_CALLS, _MOST_SHOWN, _MOST_CHECKS = 16, 4, 40
_LONGEST_VALUE = 2000
# About a second for each statement.
_PATIENCE = 2


@dataclass(frozen=True)
class Known:
    """What pupils have: statements of the correction, and more that they may read as examples."""

    given: Collection[Statement]
    shown: Collection[Statement]
    only_given: bool
    attributes: list[str]
    # Each method to write, as they get it.
    starters: Mapping[Draft, str]


class Examples(Recorder):
    def __init__(self, outline: Outline, bench: Workbench, known: Known) -> None:
        super().__init__(outline, bench)
        self._known = known
        self._variables = {s for d in outline.drafts if d.nature == "variable" for s in d.answer}
        self._void = {
            d.defined for d in self._drafts if d.nature == "function" and returns_nothing(d)
        }
        self._by_chance: set[Statement] = set()
        self._watched: dict[str, Draft] = {}
        self._calls: dict[Draft, dict[str, Call]] = defaultdict(dict)
        # By exercise, the statements that show something of it, each as lines of a test.
        self._checks: dict[Draft, dict[Statement, list[str]]] = defaultdict(dict)
        self._indirect: dict[Draft, dict[Statement, list[str]]] = {}
        # `t = charger("a.csv")` with its value written out, for the tests of other exercises.
        self._results: dict[Statement, tuple[Draft, str]] = {}
        self._passed: dict[Draft, int] = defaultdict(int)
        # Why an exercise's calls give no example; the lines of those that pupils may read.
        self.obstacles: dict[Draft, str] = {}
        self.shown: dict[Draft, list[str]] = defaultdict(list)

    def _run_statements(self) -> None:
        for statement in (s for s in self._program.statements if not s.broken):
            owners = self._owners(statement)
            lines = (self._tested if statement.test and owners else self._tried)(statement, owners)
            if not self._is_told(statement, owners) and lines and self._is_sound(statement):
                self._share(statement, lines, owners)
            for draft in (d for d in self._drafts if d.answer[-1] is statement and self._runs(d)):
                self._defined(draft)
        # Tests that mostly fail show a fault in the solution or its data: none is to be trusted.
        for draft in (d for d in self._drafts if self._passed.get(d, 1) > 0):
            self._keep_calls(draft)
            self._keep_scenarios(draft)
        for draft in (d for d in self._drafts if self._passed.get(d, 1) <= 0):
            draft.tests = []

    def _owners(self, statement: Statement) -> list[Draft]:
        """The latest exercise that it tries; for a class, each of its methods that is one."""
        if statement in self._answers or statement.defines:
            return []
        needs = self._program.before(statement, self._variables)
        read = statement.reads.union(*(step.reads for step in self._steps(statement)))
        found = [d for d in self._drafts if d.defined in read and not {*d.answer}.isdisjoint(needs)]
        direct = [d for d in found if d.nature == "variable" and d.defined in statement.reads]
        last = max(direct or found, key=lambda d: self._program.rank[d.answer[-1]], default=None)
        return [d for d in found if last and d.answer == last.answer and d.defined == last.defined]

    def _steps(self, statement: Statement) -> list[Statement]:
        """What prepares it, less the trials that change nothing."""
        needs = self._program.before(statement, self._variables)
        own = (
            s
            for s in needs
            if s not in self._answers and not (s.defines and s in self._known.given)
        )
        return [s for s in own if self._program.touches(s) or not (s.test or self._shows(s))]

    def _shows(self, statement: Statement) -> bool:
        void = any(bare_call(statement.node, name) for name in self._void & statement.reads)
        return isinstance(statement.node, ast.Expr) and not void

    def _tested(self, test: Statement, owners: list[Draft]) -> list[str]:
        self._test(test, owners[0])
        failure, calls = self._recording.failures.get(test), self._recording.tests.get(test)
        for draft in owners if test.lines or not failure else ():
            self._passed[draft] += -1 if failure else 1
        if failure:
            self.obstacles |= dict.fromkeys(owners, failure.problem)
        elif calls:
            owners[0].tests.append(test)
            steps = [step for step in self._steps(test) if step not in self._known.given]
            if not self._is_hidden([*steps, test]):
                return []
            # Its text may give the answer away; without a statement, a few of its calls do not.
            self._recording.unquoted.add(test)
            shown = 0 if test.hidden or self._known.only_given else _MOST_SHOWN // 2
            calls[:] = [replace(call, hidden=rank >= shown) for rank, call in enumerate(calls)]
        return [] if failure or calls else [test.text]

    def _tried(self, statement: Statement, owners: list[Draft]) -> list[str]:
        """Runs it, and gives what it displays, or else what it leaves, as assertions."""
        runs = bool(owners) and all(self._runs(d) and d.nature != "variable" for d in owners)
        displayed = list(_displayed(statement.node)) if runs and self._shows(statement) else []
        self._patience, lines = _PATIENCE, []
        try:
            if not displayed:
                self._run(statement.node, owners[0] if owners else None, [])
            lines = [line for text in displayed for line in self._asserted(text)]
            # Neither a loop's variable nor a deleted name is a result.
            aside = (
                getattr(n, "target", n)
                for n in [statement.node]
                if isinstance(n, ast.For | ast.Delete)
            )
            left = self._program.touches(statement).difference(*map(names.bound, aside))
            facts = [
                line for name in sorted(left) if runs and not lines for line in self._asserted(name)
            ]
            if runs and kept_call(statement.node, owners[0].defined):
                self._keep_result(statement, owners[0])
        except Failure as error:
            self._errors[statement] = error
            first = statement.text.partition("\n")[0][:80]
            asked = (d for d in self._drafts if d in owners or statement in d.answer)
            problem = f"`{first}` {error}{self._bench.note_on_files()}"
            self.obstacles = dict.fromkeys(asked, problem) | self.obstacles
            return []
        return [statement.text, *facts] if facts else lines

    def _keep_result(self, statement: Statement, draft: Draft) -> None:
        for name, value in self._bench.ask("variables", sorted(statement.binds)).items():
            if is_plain(value) and len(literal(value)) < _LONGEST_VALUE:
                self._results[statement] = draft, f"{name} = {literal(value)}"

    def _asserted(self, text: str) -> list[str]:
        given = {s.defines for s in self._known.shown} - {d.defined for d in self._drafts} - {None}
        facts = self._value(f"{PROBE}.facts(({text}), {self._known.attributes!r}, {[*given]!r})")
        if [path for path, _ in facts] == ["{}"]:
            return [f"assert {text} == {literal(value)}" for _, value in facts if value is not None]
        name = text if text.isidentifier() else "resultat"
        checks = [f"assert {path.format(name)} == {literal(value)}" for path, value in facts]
        return [f"{name} = {text}"] * (name != text and bool(checks)) + checks

    def _is_told(self, statement: Statement, owners: list[Draft]) -> bool:
        """Keeps the calls that it has just made; says whether they tell all that it shows."""
        (calls, by_chance), told = self._bench.ask("news"), False
        self._by_chance |= {statement} if by_chance else set()
        for name, fields in calls:
            draft, call = self._watched[name], Call.seen(fields)
            if call.by_chance:
                self.obstacles[draft] = "son résultat dépend du hasard"
            elif call.tellable and not call.rereads and not (statement.test and draft in owners):
                hidden = name not in statement.reads or self._is_hidden([statement])
                self._calls[draft].setdefault(literal(call.arguments), replace(call, hidden=hidden))
                told |= draft in owners and name in statement.reads
        return told

    def _is_sound(self, statement: Statement) -> bool:
        """Whether what it showed would be the same again."""
        steps = [*self._steps(statement), statement]
        unsolved = self._unsolved and self._unsolved.intersection(self._program.needed_by(steps))
        # What a stand-in answers is not what the real library would.
        imports = (s for s in steps if s.imports and self._absent & names.imported(s.node))
        if any(statement.reads & s.binds for s in imports):
            return False
        steady = statement.test or (self._by_chance.isdisjoint(steps) and not unsolved)
        return steady and self._errors.keys().isdisjoint(steps)

    def _defined(self, draft: Draft) -> None:
        if draft.nature == "function" and not self._program.keeps_state(draft.defined):
            self._watched[draft.defined] = draft
            self._bench.attempt(f"{PROBE}.watch({draft.defined!r})")
        elif draft.nature == "variable" and self._has_one_value(draft):
            with contextlib.suppress(Failure):
                self._checks[draft][draft.answer[-1]] = self._asserted(draft.defined)

    def _has_one_value(self, draft: Draft) -> bool:
        """Not if pupils choose its data or its wording, nor if tests say otherwise."""
        if any(s.test and draft.defined in s.reads for s in self._program.statements):
            return False
        values = [s.node.value for s in draft.answer if isinstance(s.node, ast.Assign)]
        chosen = any(not names.read(value) and len(ast.unparse(value)) > 2 for value in values)
        needs = [s for s in self._program.needed_by(draft.answer) if not s.defines]
        unseen = any(s not in self._answers and s not in self._known.given for s in needs)
        if chosen or unseen or self._by_chance & {*needs} or not any(s.reads for s in needs):
            self.obstacles.setdefault(draft, "d’autres valeurs que la vôtre peuvent être justes")
        return draft not in self.obstacles

    def _share(self, statement: Statement, lines: list[str], owners: list[Draft]) -> None:
        """A check is for the methods that it calls and that, left as given, would fail it."""
        for draft in (draft for draft in owners if len(self._checks[draft]) < _MOST_CHECKS):
            method = draft.target.partition(".")[2]
            if method and self._runs(draft) and not self._needs(draft, statement, lines):
                continue
            if not method or f".{method}(" in statement.text:
                self._checks[draft][statement] = lines
            elif self._runs(draft):
                self._indirect.setdefault(draft, {statement: lines})

    def _needs(self, draft: Draft, statement: Statement, lines: list[str]) -> bool:
        scenario = Scenario(*(step.text for step in self._steps(statement)), *lines)
        method, start = draft.target.partition(".")[2], textwrap.dedent(self._known.starters[draft])
        self._bench.attempt(f"{PROBE}.swap({draft.defined}, {method!r}, {start!r})")
        seen = self._bench.observe(draft.defined, scenario.appel, _PATIENCE)
        self._bench.attempt(f"{PROBE}.swap_back()")
        self._bench.ask("news")
        return scenario.etape_manquee(seen) is not None

    def _keep_calls(self, draft: Draft) -> None:
        calls = sorted(self._calls[draft].values(), key=lambda call: call.hidden)[:_MOST_CALLS]
        if any(c.result is not None or c.printed or c.after != c.arguments for c in calls):
            self._recording.others[draft] = [
                replace(call, hidden=call.hidden or bool(draft.tests) or rank >= _MOST_SHOWN)
                for rank, call in enumerate(calls)
            ]

    def _keep_scenarios(self, draft: Draft) -> None:
        checks = {s: lines for s, lines in self._checks[draft].items() if lines}
        checks = checks or self._indirect.get(draft, {})
        scripts = {s: [s] if s in self._answers else [*self._steps(s), s] for s in checks}
        hidden = {check: self._is_hidden(steps) for check, steps in scripts.items()}
        values = {s: [text] for s, (owner, text) in self._results.items() if owner is not draft}
        for check, steps in scripts.items():
            if any(check in scripts[c][:-1] and hidden[c] == hidden[check] for c in scripts):
                continue
            lines = [line for s in steps for line in checks.get(s) or values.get(s) or [s.text]]
            self._recording.scripts.setdefault(draft, []).append((lines, hidden[check]))
            given = (s for s in steps if s in self._known.given and s.binds)
            data = [s for s in given if s.binds == self._program.touches(s)]
            read = (s for s in steps if s in checks or not (s.test or s in data))
            self.shown[draft] += [
                "\n".join(line for s in read for line in checks.get(s) or [s.text])
            ] * (not hidden[check])

    def _is_hidden(self, steps: list[Statement]) -> bool:
        return any(s.hidden or s in self._answers or s not in self._known.shown for s in steps)


def _displayed(node: ast.stmt) -> Iterator[str]:
    """The values that a bare expression or a `print` shows."""
    parts = [node.value] if isinstance(node, ast.Expr) else []
    for part in parts:
        if isinstance(part, ast.Call) and ast.unparse(part.func) in ("print", "str", "display"):
            parts += part.args
        elif isinstance(part, ast.JoinedStr):
            parts += [one.value for one in part.values if isinstance(one, ast.FormattedValue)]
        elif isinstance(part, ast.Call | ast.Attribute | ast.Name | ast.Subscript):
            yield ast.unparse(part)
