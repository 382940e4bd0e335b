"""A notebook's top-level statements: which are tests, and what each one needs."""

import ast
import builtins
import contextlib
import doctest
import inspect
import itertools
import re
import textwrap
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

from autograder.authoring.compiler import names
from autograder.authoring.compiler.directives import HIDDEN_END, Directive
from autograder.authoring.compiler.shapes import as_meant, expecting, unittest_steps
from autograder.tp.cell import Cell, NotebookError

_MAGIC = re.compile(r"^([ \t]*)(?:(?:%%?|!)[A-Za-z].*|[\w.]+\?\??[ \t]*)$", re.M)
_BUILTINS = frozenset(vars(builtins))
_TESTER = re.compile("test|verif|check|control", re.I)
_RAISES = re.compile(r"(?:pytest\.|self\.assert)?[Rr]aises\((\w+)")
_DEFINED = re.compile(r"^(def|class)[ \t]+(\w+)", re.M)


@dataclass(frozen=True, eq=False)
class Statement:
    """`lines` are those of the cell that it comes from; an example in a docstring has none."""

    cell: int
    lines: range
    node: ast.stmt
    text: str
    hidden: bool = False
    test: bool = False
    # Python cannot read its cell: only its name is known.
    broken: bool = False
    # The first line of the example in a docstring that it comes from.
    example: str = ""

    @cached_property
    def binds(self) -> set[str]:
        return names.bound(self.node)

    @cached_property
    def reads(self) -> set[str]:
        return names.read(self.node)

    @property
    def defines(self) -> str | None:
        return self.node.name if isinstance(self.node, names.DEFINITIONS) else None

    @property
    def imports(self) -> bool:
        return isinstance(self.node, names.IMPORTS)

    def refused(self, problem: str) -> NotebookError:
        return NotebookError(problem, self.cell, self.lines)


def without_magics(text: str) -> str:
    return _MAGIC.sub(r"\1pass", text)


def parse(text: str) -> ast.Module:
    return ast.parse(without_magics(text))


def _text_of(node: ast.stmt, source: str) -> str:
    """As the teacher wrote it, unless that would not read the same out of its place."""
    written = None
    if hasattr(node, "lineno"):
        # `get_source_segment` reads all that it is given, one character at a time.
        own = re.split(r"\r\n?|\n", source)[node.lineno - 1 : node.end_lineno]
        written = ast.get_source_segment(
            "\n" * (node.lineno - 1) + "\n".join(own), node, padded=True
        )
    text = textwrap.dedent(written or "")
    with contextlib.suppress(SyntaxError):
        if [ast.dump(part) for part in ast.parse(text).body] == [ast.dump(node)]:
            return text
    return ast.unparse(node)


def has_asserts(node: ast.AST) -> bool:
    return any(
        isinstance(part, ast.Assert)
        or (isinstance(part, ast.Raise) and "AssertionError" in names.read(part))
        for part in names.in_scope(node)
    )


def has_blanks(node: ast.AST) -> bool:
    return any(
        (isinstance(part, ast.Constant) and part.value is ...)
        or (isinstance(part, ast.Name) and part.id.startswith("___"))
        for part in ast.walk(node)
    )


def is_tester(node: ast.AST) -> bool:
    """`def test_somme():`, as opposed to a function that checks its preconditions."""
    if not isinstance(node, ast.FunctionDef) or not _TESTER.search(node.name):
        return False
    returns = [part.value for part in ast.walk(node) if isinstance(part, ast.Return)]
    computes = any(value and not isinstance(value, ast.Constant) for value in returns)
    called = {ast.unparse(part.func) for part in ast.walk(node) if isinstance(part, ast.Call)}
    # `verifier_note(n)`, which only looks at its argument, is what pupils must write.
    tries = not node.args.args or bool(called - _BUILTINS)
    return any(map(has_asserts, node.body)) and tries and not computes and len(returns) < 2


def is_trial(node: ast.AST) -> bool:
    """Also a `def test():` that only prints, and a class of unittest."""
    if isinstance(node, ast.ClassDef):
        return any(ast.unparse(base).endswith("TestCase") for base in node.bases)
    named = isinstance(node, ast.FunctionDef) and re.match(
        r"_*(tests?|tester)(?![a-z])|main$", node.name
    )
    returns = any(isinstance(part, ast.Return) and part.value for part in ast.walk(node))
    return is_tester(node) or (bool(named) and not returns and not node.args.args)  # type: ignore[attr-defined]


class Program:
    """With `every_call`, what `__main__` and trials do is unfolded even if it asserts nothing."""

    def __init__(
        self, cells: Sequence[Cell], directives: Sequence[Directive], every_call: bool = False
    ) -> None:
        self._every_call = every_call
        self.statements: list[Statement] = []
        self.syntax_errors: dict[int, SyntaxError] = {}
        self._testers: dict[str, bool] = {}
        for index, cell in enumerate(cells):
            checks = cell.marks.get("grade")
            if cell.kind == "code" and not cell.private and not checks:
                marks = [d for d in directives if d.cell == index]
                self.statements += self._read(index, cell, marks)
        self.rank = {statement: rank for rank, statement in enumerate(self.statements)}
        self._effects: dict[str, set[str]] = {}
        # The functions that may change what they are given.
        self._mutators = {"shuffle", "heapify", "heappush", "heappop", "next"}
        self._changes = {statement: self._changed_by(statement) for statement in self.statements}
        self._touches = {s: s.binds | self._changes[s] for s in self.statements}
        self._nearby = {s: self._touches[s] | self._handled_by(s) for s in self.statements}
        self._link_objects()

    def _read(self, index: int, cell: Cell, marks: list[Directive]) -> Iterator[Statement]:
        try:
            tree = parse(cell.text)
        except (SyntaxError, ValueError) as error:
            self.syntax_errors[index] = error if isinstance(error, SyntaxError) else SyntaxError()
            for found in _DEFINED.finditer(cell.text):
                header = ast.parse(f"{found[1]} _():pass").body[0]
                vars(header)["name"] = found[2]
                lines = range(1, cell.text.count("\n") + 2)
                yield Statement(index, lines, header, "", broken=True)
            for docstring in re.findall(r'"""(.*?)"""', cell.text, re.S):
                yield from examples_in(inspect.cleandoc(docstring), index)
            return
        examples: list[Statement] = []
        for node in tree.body:
            first = min(part.lineno for part in [node, *getattr(node, "decorator_list", ())])
            lines = range(first, (node.end_lineno or first) + 1)
            switches = [
                d for d in marks if d.line < first and d.key in ("tests cachés", HIDDEN_END)
            ]
            hidden = bool(switches) and switches[-1].key != HIDDEN_END
            asked = isinstance(node, ast.FunctionDef) and any(d.key == "démasque" for d in marks)
            for part, test in [(node, False)] if asked else self._unfolded(node):
                yield Statement(index, lines, part, _text_of(part, cell.text), hidden, test)
            for inner in ast.walk(node):
                if isinstance(inner, names.DEFINITIONS):
                    printer = inner.name if _only_prints(inner) else None
                    examples += examples_in(ast.get_docstring(inner) or "", index, printer)
        yield from examples

    def _unfolded(self, node: ast.stmt) -> Iterator[tuple[ast.stmt, bool]]:
        """The body of a `def test():` stands in its place; each comes with whether it tests."""
        main = isinstance(node, ast.If) and "__name__" in names.read(node.test)
        if (
            isinstance(node, ast.If)
            and main
            and (self._every_call or has_asserts(node) or self._calls_tester(node))
        ):
            for part in node.body:
                yield from self._unfolded(part)
        elif isinstance(node, ast.ClassDef) and is_trial(node):
            for part in unittest_steps(node):
                yield from self._unfolded(part)
        elif isinstance(node, ast.FunctionDef) and (is_trial if self._every_call else is_tester)(
            node
        ):
            self._testers[node.name] = bool(node.args.args)
            body = [part for part in node.body if not isinstance(part, ast.Return)]
            for part in [node] if node.args.args else map(as_meant, body):
                yield part, has_asserts(part)
        elif isinstance(node, ast.With) and (raises := _RAISES.match(ast.unparse(node.items[0]))):
            test = expecting(raises[1], "\n".join(map(ast.unparse, node.body)))
            yield ast.copy_location(ast.parse(test).body[0], node), True
        elif called := self._calls_tester(node):
            yield (node, True) if any(self._testers[n] for n in called) else (ast.Pass(), False)
        else:
            # `assert f(...) == ...` is for pupils to fill in.
            node = as_meant(node)
            dialogue = "input" in names.read(node)
            yield node, has_asserts(node) and not has_blanks(node) and not dialogue

    def _calls_tester(self, node: ast.stmt) -> set[str]:
        return set() if isinstance(node, names.DEFINITIONS) else names.read(node) & {*self._testers}

    def _changed_by(self, statement: Statement) -> set[str]:
        called = statement.reads & self._effects.keys()
        changes = names.changed(statement.node).union(*(self._effects[name] for name in called))
        changes -= self._modules | self._effects.keys()
        if statement.defines:
            self._effects[statement.defines] = changes
            body: list[ast.stmt] = getattr(statement.node, "body", [])
            inside = set[str]().union(*map(names.changed, body))
            parameters = {
                part.arg for part in ast.walk(statement.node) if isinstance(part, ast.arg)
            }
            if (inside | _passed(statement.node, self._mutators)) & parameters:
                self._mutators.add(statement.defines)
            return set()
        return (changes | _passed(statement.node, self._mutators)) - self._effects.keys()

    def _handled_by(self, statement: Statement) -> set[str]:
        """A test may be about what a call of its cell did, or did not do, to these variables."""
        if statement.defines or not statement.reads & self._effects.keys():
            return set()
        capture = isinstance(statement.node, ast.With)
        handled = statement.reads if capture else _passed(statement.node, self._effects)
        return handled - self._effects.keys() - self._modules - _BUILTINS

    def _link_objects(self) -> None:
        """After `a.suivre(b)`, what the cell does to `b` may show in `a`; so may a new instance."""
        classes = {s.defines for s in self.statements if isinstance(s.node, ast.ClassDef)}
        counting = {name for name in classes if name and name in self._effects.get(name, ())}
        for _, group in itertools.groupby(self.statements, lambda s: (s.cell, bool(s.lines))):
            linked: dict[str, set[str]] = {}
            for statement in (s for s in group if not s.defines):
                made = statement.binds if statement.reads & (classes | linked.keys()) else set()
                changed = self._changes[statement] & linked.keys()
                met = statement.reads & linked.keys() if made or changed else set()
                together = made.union(*(linked[name] for name in met))
                linked |= dict.fromkeys(together, together)
                self._nearby[statement] |= statement.reads & counting
                self._nearby[statement] |= together if changed else set()

    @cached_property
    def _modules(self) -> set[str]:
        return {name for one in self.statements if one.imports for name in one.binds}

    def keeps_state(self, function: str) -> bool:
        return bool(self._effects.get(function))

    def touches(self, statement: Statement) -> set[str]:
        return self._touches[statement]

    def before(self, statement: Statement, stop: Collection[Statement] = ()) -> list[Statement]:
        """What gives its values to the names that `statement` reads, definitions included.

        What a definition of the notebook reads is not followed, nor are the statements of `stop`.
        """
        wanted, found = statement.reads | self._changes[statement], []
        for earlier in reversed(self.statements[: self.rank[statement]]):
            if wanted <= _BUILTINS and not wanted & self._known:
                break
            # An example in a docstring has variables of its own.
            touched = (self._nearby if earlier.cell == statement.cell else self._touches)[earlier]
            # `del f`, to see that the answer then fails, is about no name that the test reads.
            deleting = isinstance(earlier.node, ast.Delete) and earlier.cell == statement.cell
            if (touched & wanted or deleting) and (earlier.lines or not statement.lines):
                found.append(earlier)
                if not isinstance(earlier.node, ast.For | ast.While | ast.If | ast.Try):
                    wanted = wanted - earlier.binds
                if earlier not in stop and (not earlier.defines or is_tester(earlier.node)):
                    wanted = wanted | earlier.reads
                if earlier in stop:
                    wanted = wanted - self._changes[earlier]
            elif "*" in earlier.binds and wanted - _BUILTINS - self._known:
                found.append(earlier)
        return found[::-1]

    @cached_property
    def _known(self) -> set[str]:
        return {name for statement in self.statements for name in statement.binds}

    def needed_by(self, roots: Iterable[Statement], extra: Iterable[str] = ()) -> list[Statement]:
        """All that must run for these statements to run, themselves included, in order."""
        kept, wanted = set(roots), set(extra)
        for root in list(kept):
            kept.update(self.before(root))
        last = max(map(self.rank.__getitem__, kept), default=0)
        while True:
            wanted.update(name for one in kept if one.defines for name in one.reads)
            star = {"*"} if (wanted - _BUILTINS - self._known) else set()
            reach = self.statements if set(extra) else self.statements[: last + 1]
            more = {s for s in reach if self.touches(s) & (wanted | star) and not s.test} - kept
            if not more:
                return sorted(kept, key=self.rank.__getitem__)
            kept.update(more, *map(self.before, more))


def _passed(node: ast.AST, functions: Collection[str]) -> set[str]:
    """The variables that it hands to one of these functions."""
    return {
        argument.id
        for call in ast.walk(node)
        if isinstance(call, ast.Call) and ast.unparse(call.func).rpartition(".")[2] in functions
        for argument in call.args
        if isinstance(argument, ast.Name)
    }


def _only_prints(node: ast.AST) -> bool:
    returns = any(isinstance(part, ast.Return) and part.value for part in ast.walk(node))
    return isinstance(node, ast.FunctionDef) and "print" in names.read(node) and not returns


def examples_in(docstring: str, cell: int, printer: str | None = None) -> Iterator[Statement]:
    try:
        examples = doctest.DocTestParser().get_examples(docstring)
    except ValueError:
        return
    for example in examples:
        for part in () if example.options.get(doctest.SKIP) else _as_statements(example, printer):
            line, text = example.source.partition("\n")[0], ast.unparse(part)
            yield Statement(cell, range(0), part, text, test=has_asserts(part), example=line)


def _as_statements(example: doctest.Example, printer: str | None) -> list[ast.stmt]:
    try:
        body = ast.parse(example.source).body
    except SyntaxError:
        return []
    source = example.source.strip()
    if example.exc_msg and (error := re.match(r"\w+", example.exc_msg)):
        return ast.parse(expecting(error[0], source)).body
    wanted = example.want.split("\n\n")[0].strip()
    if printer and source.startswith(f"{printer}("):
        return body
    if wanted and (shown := re.fullmatch(r"print\((\w+|[A-Z]\w*\([^()]*\))\)", source)):
        # An object is known by how it prints.
        return ast.parse(f"assert str({shown[1]}).strip() == {wanted!r}").body
    try:
        expected = ast.literal_eval(wanted)
        call = ast.parse(source, mode="eval").body
    except (SyntaxError, ValueError, TypeError):
        # What it prints: the solution tells.
        return body
    if isinstance(call, ast.Call) and ast.unparse(call.func) == "print" and len(call.args) == 1:
        call = call.args[0]
    return [
        ast.Assert(ast.Compare(call, [ast.Eq()], [ast.parse(repr(expected), mode="eval").body]))
    ]
