"""An exercise as the cells that a teacher would write, for the compiler."""

import re
from typing import Any

from autograder.authoring.bank.french import typeset
from autograder.authoring.bank.model import Arguments, Case, Exercise
from autograder.authoring.literals import literal
from autograder.tp.cell import Cell, code, markdown
from autograder.tp.markers import starter_lines
from autograder.tp.text import counted

WIDTH = 96
_INDENT = "    "


def exercise_cells(exercise: Exercise, title: str, points: float) -> list[Cell]:
    """The compiler numbers the heading."""
    examples = example_lines(exercise)
    statement = [heading(title, points), typeset(exercise.statement)]
    statement += ["\n".join(["```python", *examples, "```"])] if examples else []
    options = [f"# capacités : {', '.join(exercise.capacities)}"]
    options += [f"# indice : {typeset(hint)}" for hint in exercise.hints]
    if exercise.faulty:
        tested = re.findall(r"def (\w+)", exercise.faulty)[0]
        options += [f"# démasque : {tested}", "# tests cachés", exercise.reference]
        work = [exercise.faulty, "\n".join([_answer(exercise), *options])]
    else:
        options += [] if exercise.half_marks else ["# tout ou rien"]
        options += [f"# exige : {exercise.requires}"] if exercise.requires else []
        hidden = [line for case in exercise.hidden for line in _case_lines(exercise, case)]
        work = [_answer(exercise), "\n".join([*examples, *options, "# tests cachés", *hidden])]
    remark = f"**Pour le professeur.** {typeset(exercise.remark)}"
    return [markdown("\n\n".join(statement)), *map(code, work), markdown(remark)]


def heading(title: str, points: float) -> str:
    title = title[0].lower() + title[1:]
    return typeset(f"### Exercice : {title} ({counted(points, 'point')})")


def example_lines(exercise: Exercise) -> list[str]:
    """Arguments get their parameter's name when they are shared, or too long for one line."""
    lines: list[str] = []
    named: dict[str, Any] = {}
    for rank, case in enumerate(exercise.examples):
        plain = _case_lines(exercise, case)
        if exercise.modifies:
            lines += plain
            continue
        naming = len(plain[0]) > WIDTH or (exercise.shares_data and rank == 0)
        written = []
        for name, value in zip(exercise.parameter_names, case.arguments, strict=True):
            if naming and isinstance(value, list | dict) and named.get(name) != value:
                named[name] = value
                lines.append(_assignment(name, value))
            written.append(name if named.get(name) == value else literal(value))
        lines.append(f"assert {exercise.name}({', '.join(written)}) {equals(case.expected)}")
    return lines


def _case_lines(exercise: Exercise, case: Case) -> list[str]:
    if not exercise.modifies:
        return [f"assert {call(exercise.name, case.arguments)} {equals(case.expected)}"]
    data, others = exercise.parameter_names[0], map(literal, case.arguments[1:])
    return [
        _assignment(data, case.arguments[0]),
        f"{exercise.name}({', '.join([data, *others])})",
        f"assert {data} {equals(case.expected)}",
    ]


def _answer(exercise: Exercise) -> str:
    """The solution, with the starting code in `#|` lines."""
    lines = exercise.starter.removeprefix(exercise.header).split("\n")[1:]
    given = starter_lines("\n".join(line.removeprefix(_INDENT) for line in lines), _INDENT)
    return "\n".join([exercise.header, *given]) + exercise.solution.removeprefix(exercise.header)


def call(name: str, arguments: Arguments) -> str:
    return f"{name}({', '.join(map(literal, arguments))})"


def _assignment(name: str, value: Any) -> str:
    """A table takes a line for each row."""
    line = f"{name} = {literal(value)}"
    if not isinstance(value, list) or len(line) <= WIDTH:
        return line
    return "\n".join([f"{name} = [", *(f"    {literal(row)}," for row in value), "]"])


def equals(value: Any) -> str:
    """The end of an assertion."""
    return "is None" if value is None else f"== {literal(value)}"
