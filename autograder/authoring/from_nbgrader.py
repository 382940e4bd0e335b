"""An nbgrader source, of any schema, in the words of the short way."""

import ast
import re
from collections.abc import Sequence
from dataclasses import replace

from autograder.authoring.compiler import Cell
from autograder.authoring.compiler.outline import Outline
from autograder.authoring.compiler.statements import expecting, parse
from autograder.tp import headings
from autograder.tp.text import counted

_REGION = re.compile(r"^.*BEGIN SOLUTION.*\n|\n?^.*END SOLUTION.*$", re.M)
_SCHEME = re.compile(
    r"^[^\n]*BEGIN MARK SCHEME[^\n]*\n(.*?)^[^\n]*END MARK SCHEME[^\n]*$", re.M | re.S
)
_AUTOTEST = re.compile(r"^([ \t]*)#+ *(?:HASHED +)?AUTOTEST +(.*)$", re.M)
_NOSE_IMPORT = re.compile(r"^from nose\.tools import .*\n?", re.M)
_NOSE = {
    "assert_equal": "{0} == {1}",
    "assert_equals": "{0} == {1}",
    "eq_": "{0} == {1}",
    "assert_not_equal": "{0} != {1}",
    "assert_true": "{0}",
    "ok_": "{0}",
    "assert_false": "not {0}",
    "assert_in": "{0} in {1}",
    "assert_not_in": "{0} not in {1}",
    "assert_is": "{0} is {1}",
    "assert_is_none": "{0} is None",
    "assert_is_instance": "isinstance({0}, {1})",
    "assert_almost_equal": "round({0} - {1}, {places}) == 0",
    "assert_list_equal": "{0} == {1}",
    "assert_dict_equal": "{0} == {1}",
}


def points_of(cell: Cell) -> float:
    """The first schema has them as text."""
    try:
        return max(0, float(str(cell.marks.get("points") or 0).replace(",", ".")))
    except ValueError:
        return 0


def converted(cells: Sequence[Cell]) -> list[Cell]:
    """Each keeps its metadata, which still has to give the exercises their points."""
    return [replace(cell, text=_text(cell)) for cell in cells]


def with_points(
    outline: Outline, written: list[Cell], worth: dict[int, float], notes: list[str]
) -> list[Cell]:
    """nbgrader's points, in the heading where it covers one exercise."""
    cells = list(written)
    if not any(worth.values()):
        return cells
    owners = {test.cell: draft for draft in outline.drafts for test in [*draft.calls, *draft.tests]}
    owners |= {draft.cell: draft for draft in outline.drafts}
    for draft in reversed(outline.drafts):
        shares = [p for cell, p in worth.items() if p and owners.get(cell) is draft]
        points, section = sum(shares), draft.section
        if len(shares) > 1:
            notes.append(
                f"Les {len(shares)} cellules de test de `{draft.name}` sont notées "
                f"ensemble, sur {counted(points, 'point')}."
            )
        heading, text = headings.without_points(section.heading), cells[draft.cell].text
        if points and sum(other.section is section for other in outline.drafts) == 1:
            heading += f" ({counted(points, 'point')})"
        elif cells[draft.cell].kind == "code":
            lines = text.split("\n")
            lines.insert(draft.answer[0].lines.start - 1, f"# points : {points:g}")
            cells[draft.cell] = replace(cells[draft.cell], text="\n".join(lines))
        else:
            cells[draft.cell] = replace(
                cells[draft.cell], text=f"{text}\n<!-- points : {points:g} -->"
            )
        cells[section.cell] = replace(
            cells[section.cell],
            text=cells[section.cell].text.replace(section.heading, heading, 1),
        )
    lost = sum(p for cell, p in worth.items() if cell not in owners)
    if lost:
        notes.append(
            f"Des tests valant {counted(lost, 'point')} n’essaient aucune réponse, et sont écartés."
        )
    return cells


def _text(cell: Cell) -> str:
    marks, text = cell.marks, cell.text
    by_hand = marks.get("task") or (marks.get("grade") and marks.get("solution"))
    scheme = "\n".join(_SCHEME.findall(text))
    text = _SCHEME.sub("", text) if scheme else text
    name = re.sub(r"[^\w-]", "_", str(marks.get("grade_id") or ""))
    if cell.kind == "code":
        text = _AUTOTEST.sub(lambda m: "\n".join(m[1] + c.strip() for c in m[2].split(";")), text)
        text = _without_nose(text)
        return f"{text}\n# à la main" + f"\n# nom : {name}" * bool(name) if by_hand else text
    if not (by_hand or marks.get("solution")):
        return text
    question, *answer = _REGION.split(text) if "BEGIN SOLUTION" in text else ("", text)
    if marks.get("task"):
        # In copies of the original, the cell of that name holds the question, not an answer.
        question, answer, name = text, [], name and f"{name}_reponse"
    model = "\n".join([*answer, scheme]).strip()
    return f"{question}\n\n**Réponse :**\n{model}".lstrip() + f"\n<!-- nom : {name} -->" * bool(
        name
    )


def _without_nose(text: str) -> str:
    """`nose` no longer runs on today's Python."""
    text = _NOSE_IMPORT.sub("", text)
    try:
        calls = [node for node in ast.walk(parse(text)) if isinstance(node, ast.Expr)]
    except (SyntaxError, ValueError):
        return text
    lines = text.split("\n")
    for node in sorted(calls, key=lambda node: -node.lineno):
        indent = lines[node.lineno - 1][: node.col_offset]
        if isinstance(node.value, ast.Call) and not indent.strip() and (test := _test(node.value)):
            lines[node.lineno - 1 : node.end_lineno] = [indent + line for line in test.split("\n")]
    return "\n".join(lines)


def _test(call: ast.Call) -> str | None:
    name, parts = ast.unparse(call.func), list(map(ast.unparse, call.args))
    if name == "assert_raises" and len(parts) >= 2:
        arguments = ", ".join([*parts[2:], *map(ast.unparse, call.keywords)])
        return expecting(
            parts[0],
            f"({parts[1]})({arguments})".replace(
                f"({parts[1]})", parts[1], parts[1].isidentifier()
            ),
        )
    form = _NOSE.get(name)
    if form is None or len(parts) <= ("{1}" in form):
        return None
    given = [ast.unparse(k.value) for k in call.keywords if k.arg == "places"] + parts[2:3]
    written = form.format(*(f"({part})" for part in parts), places=given[0] if given else 7)
    return ast.unparse(ast.parse(f"assert {written}"))
