"""Faults sown in the tables that a solution reads."""

import ast

from autograder.authoring.mutation import mutants

__all__ = ["mutants", "table_mutants"]


def table_mutants(source, tables):
    """The same program, after a line that changes by 1 one entry of a table that it reads."""
    for function in ast.parse(source).body:
        parameters = {a.arg for a in getattr(getattr(function, "args", None), "args", ())}
        read = {node.id for node in ast.walk(function) if isinstance(node, ast.Name)} - parameters
        for name in sorted(read & set(tables)):
            for key in tables[name]:
                for sign in "+-":
                    change = f"{name}[{key!r}] {sign}= 1"
                    yield change, f"{change}\n{source}"
