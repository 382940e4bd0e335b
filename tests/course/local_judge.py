"""Judges one answer as the pupil's own notebook would, after the teacher's earlier answers."""

import ast
import contextlib
import copy
import functools
import io
import sys
import types
from unittest import mock

from autograder.kit.enquete.enqueteur import avec_enquete
from autograder.kit.observer.observateur import ObservateurLocal
from autograder.tp.bundle import installed_kit
from tests.support import assignment, run_cell, solutions


@functools.cache
def _definitions_before(tp, exercise):
    """The statement's definitions up to an exercise; its demonstrations are left out."""
    namespace, statements = {"__name__": "__main__"}, []
    for cell in assignment(tp).statement:
        if cell.exercise == exercise:
            break
        if cell.role == "answer":
            statements.append(solutions(tp)[cell.exercise])
        elif cell.role == "lesson" and cell.kind == "code" and not cell.tags:
            body = [n for n in ast.parse(cell.text).body if not _is_demonstration(n)]
            statements.append("\n".join(ast.unparse(node) for node in body))
    folder = assignment(tp).folder
    with (
        contextlib.chdir(folder),
        contextlib.redirect_stdout(io.StringIO()),
        mock.patch.object(sys, "path", [str(folder), *sys.path]),
        mock.patch.object(sys, "dont_write_bytecode", True),
    ):
        sys.modules["dicos_kit"] = installed_kit()
        for code in statements:
            run_cell(code, namespace)
    return namespace


def _is_demonstration(node):
    return isinstance(node, ast.Expr) and isinstance(getattr(node.value, "func", None), ast.Name)


def judge_locally(tp, exercise, code, hidden=True, explain=True):
    before, namespace = _definitions_before(tp, exercise), {}
    for name, value in before.items():
        if isinstance(value, types.FunctionType) and value.__globals__ is before:
            value = types.FunctionType(value.__code__, namespace, name, value.__defaults__)
        elif isinstance(value, dict | list) and name != "__builtins__":
            value = copy.copy(value) if len(value) > 500 else copy.deepcopy(value)
        namespace[name] = value
    with contextlib.suppress(Exception), contextlib.redirect_stdout(io.StringIO()):
        run_cell(code, namespace)
    cases = assignment(tp).hidden[exercise] if hidden else None
    observer = ObservateurLocal(namespace)
    judge = assignment(tp).tp.exercices[exercise].juger
    return judge(avec_enquete(observer) if explain else observer, cases)
