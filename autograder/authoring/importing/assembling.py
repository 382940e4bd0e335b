"""An imported correction, compiled: its statement with our checks, its exercises, its table."""

import ast
import itertools
import re
from collections.abc import Collection, Iterator
from pathlib import Path

from autograder.authoring.compiler import Compiled, declarations, names, title_of
from autograder.authoring.compiler.declaring import Declaration, Declaring
from autograder.authoring.compiler.directives import Directive
from autograder.authoring.compiler.frame import Entry, Frame
from autograder.authoring.compiler.statements import Program, Statement
from autograder.authoring.compiler.workbench import workbench
from autograder.authoring.importing.drafting import ImportedOutline
from autograder.authoring.importing.examples import Examples, Known
from autograder.authoring.importing.layout import Layout
from autograder.authoring.importing.pieces import shape_of
from autograder.authoring.importing.plan import Item
from autograder.authoring.roles import THE_LESSON, Row, comment
from autograder.authoring.trial import Trial
from autograder.tp.cell import NotebookError, code
from autograder.tp.notebook import notebook_bytes
from autograder.tp.text import listed

_MOST_WARNINGS = 5
_UNSTEADY = "sa solution ne donne pas toujours les mêmes résultats"
_HARMLESS = ("print", "len", "str", "list", "abs", "round", "type", "isinstance", "range")


class Import:
    """`compiled` is to be called again whenever `revise` has changed something."""

    def __init__(self, name: str, outline: ImportedOutline, folder: Path, unconfined: bool) -> None:
        self._name, self._outline, plan = name, outline, outline.plan
        statements = outline.program.statements
        texts = [code(slot.text) for slot in plan.slots if slot.text and slot.piece.kind != "prose"]
        visible = Program([*texts, *(piece.cell for piece in outline.examples)], [], True)
        shapes = {shape_of(statement.node) for statement in visible.statements}
        given = {s for s in statements if not s.broken and shape_of(s.node) in shapes}
        # The grader supplies what the lesson's emptied definitions were.
        self._supplied = given | {*outline.statements_of([i.pieces[0] for i in plan.emptied()])}
        self._answers = {s for draft in outline.drafts for s in draft.answer}
        defined = {item.defined for item in plan.items}
        words = "\n".join(slot.text or "" for slot in plan.slots)
        known = Known(
            self._supplied,
            given | {s for s in statements if not plan.given and _is_an_example(s, defined)},
            plan.given,
            sorted(set(re.findall(r"(?:self\.|`)(\w+)(?![\w(])", words))),
            {draft: item.starter for item, draft in outline.draft_of.items()},
        )
        with workbench(folder, unconfined) as bench:
            self._examples = Examples(outline, bench, known)
            self._recording = self._examples.run()
        self._declaring = Declaring(outline, self._recording, () if plan.given else given)
        self._declarations = {item: self._declared(item) for item in outline.draft_of}

    def _declared(self, item: Item) -> Declaration:
        draft, recording = self._outline.draft_of[item], self._recording
        lacking = listed(recording.lacking.get(draft, []), "ni")
        tried = (
            draft.tests
            or recording.others.get(draft)
            or (recording.scripts.get(draft) and not lacking)
        )
        if item.role == "graded" and draft.answer and not tried and not draft.options("démasque"):
            why = self._examples.obstacles.get(draft, "aucun appel ne montre ce qu’elle fait")
            why = f"le bac à sable n’a pas {lacking}" if lacking else why
            return self._by_hand(item, why if item.solved else "il n’y a ni solution ni test")
        try:
            declaration = self._declaring.declare(draft)
        except NotebookError as error:
            return self._by_hand(item, error.problem)
        if declaration.kind not in ("Redaction", "Choix", "Assertions"):
            declaration.options |= {"cible": repr(item.target), "importe": "True"}
            # A few examples are no ground for half marks.
            declaration.options |= {} if draft.options("tirage") else {"partiel": "False"}
        scenarios = dict.fromkeys(self._examples.shown[draft] * (item.role == "graded"))
        declaration.shown += filter(None, scenarios)
        declaration.shown = [] if self._outline.plan.given else declaration.shown
        return declaration

    def _by_hand(self, item: Item, reason: str) -> Declaration:
        item.role, item.reason, draft = "by_hand", reason, self._outline.draft_of[item]
        draft.directives.append(Directive("à la main", "", draft.cell, 0))
        return self._declared(item)

    def revise(self, trial: Trial) -> bool:
        """Whether anything had to change for the correction to pass, and the statement to fail."""
        items = {item.name: item for item in self._declarations if item.role == "graded"}
        _, failures = trial.correction([name for name, item in items.items() if not item.solved])
        doubted = dict.fromkeys(trial.starters(), "le code de départ réussit déjà ses exemples")
        for name in failures:
            declaration = self._declarations[items[name]]
            cases = [*declaration.examples, *declaration.hidden]
            kept = list(itertools.compress(cases, trial.cases_passed(name)))
            declaration.examples = [case for case in declaration.examples if case in kept]
            declaration.hidden = [case for case in declaration.hidden if case in kept]
            if kept in ([], cases):
                doubted[name] = _UNSTEADY
        # The teacher's own file, whose trials may leave their mark, must be a right copy too.
        own = {} if failures else trial.marker.mark(self._outline.written, items, False).answers
        wrong = (name for name, one in own.items() if one.verdict.etat in ("faux", "erreur"))
        doubted |= {name: _UNSTEADY for name in wrong if items[name].solved}
        for name in doubted.keys() & items.keys():
            self._declarations[items[name]] = self._by_hand(items[name], doubted[name])
        return bool(failures or doubted.keys() & items.keys())

    def compiled(self) -> Compiled:
        outline, module = self._outline, f"{self._name}_exercices"
        points, numbers, entries = outline.points(), outline.numbers(), {}
        for item, draft in outline.draft_of.items():
            title = title_of(
                draft, [other for other in outline.drafts if other.section is draft.section]
            )
            title = title if item.target else draft.section.title or "Question"
            number = numbers[draft] if points[draft] else None
            entries[item] = Entry(draft, self._declarations[item], title, number, points[draft])
        bound = {name for s in outline.program.statements if not s.imports for name in s.binds}
        frame, exercises = Frame(outline, module, bound), list(entries.values())
        cells = list(Layout(outline.plan, entries, frame, self._helpers).cells())
        titled = (
            cells[0].kind == "markdown"
            and cells[0].text.startswith("# ")
            and not outline.section_of(0)
        )
        cells[titled:titled] = frame.opening(exercises)
        files = {
            f"{self._name}.ipynb": notebook_bytes(
                [*cells, *frame.closing(), *frame.listed_files()]
            ),
            f"{module}.py": declarations(
                self._name, outline, exercises, self._declaring.data
            ).encode(),
        }
        rows = [_row(item, entries.get(item)) for item in outline.plan.items]
        return Compiled(files, exercises, list(self._warnings()), rows)

    def _helpers(self, item: Item) -> list[str]:
        program, answer = self._outline.program, self._outline.statements_of(item.pieces)
        # A function may use what is defined below it.
        needs = program.needed_by(answer, {name for s in answer if s.defines for name in s.reads})
        ours = (s for s in needs if not (s in self._supplied or s in self._answers or s in answer))
        asked = {draft.defined for draft in self._outline.drafts}
        trials = (s for s in needs if s.test or (item.defined in s.reads and not s.defines))
        ours = (s for s in set(ours) - set(trials) if asked.isdisjoint(program.touches(s)))
        return [s.text for s in sorted(ours, key=program.rank.__getitem__)]

    def _warnings(self) -> Iterator[str]:
        failures = list(self._recording.failures.values())
        yield from (f"Un test est écarté : {one.problem}." for one in failures[:_MOST_WARNINGS])
        if failures[_MOST_WARNINGS:]:
            yield f"En tout, {len(failures)} tests sont écartés."
        if emptied := self._outline.plan.emptied():
            yield (
                "Ces définitions du cours sont données aux élèves sans leur code : "
                f"{listed([f'`{item.name}`' for item in emptied])}. Si aucune ne donne une "
                f"réponse, ajoutez au corrigé la ligne `{comment(THE_LESSON, 'given')}`."
            )


def _is_an_example(statement: Statement, defined: Collection[str]) -> bool:
    """A step that only tries answers on data, as opposed to code that might give one away."""
    parts = list(ast.walk(statement.node))
    called = {
        part.func.id
        for part in parts
        if isinstance(part, ast.Call) and isinstance(part.func, ast.Name)
    }
    steps = (part for part in parts if isinstance(part, ast.BinOp) and names.read(part))
    computes = any(isinstance(part, (*names.SCOPES, ast.While, ast.If)) for part in parts) or any(
        steps
    )
    return not computes and all(name in defined or name in _HARMLESS for name in called)


def _row(item: Item, entry: Entry | None) -> Row:
    points, number = (entry.points, entry.number) if entry else (0, None)
    cell = max(item.pieces[0].origin, 0)
    about = item.reason, cell, item.text, item.lasting_name, item.asked
    return Row(item.name, item.kind, item.role, points, number, *about)
