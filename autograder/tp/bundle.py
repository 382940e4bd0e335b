"""The kit as the single file that sits beside each notebook."""

import ast
import functools
import graphlib
import types
from importlib.util import resolve_name
from pathlib import Path

KIT_FILE = "dicos_kit.py"
_KIT = Path(__file__).parents[1] / "kit"
_HEADER = '''"""Le kit de Dicos : vérifications, diagnostics, indices, dessins et activités.

Gardez ce fichier à côté du notebook. Il est produit par `dicos generer` : ne le modifiez pas.
Licence MIT, © les contributeurs de Dicos.
"""

from __future__ import annotations
'''


def kit_sources() -> dict[str, str]:
    """Each module's text, by its full name."""
    paths = sorted(path for path in _KIT.rglob("*.py") if path.stem != "__init__")
    return {
        ".".join(path.relative_to(_KIT.parents[1]).with_suffix("").parts): path.read_text("utf-8")
        for path in paths
    }


@functools.cache
def bundle() -> str:
    """Every module after those it imports, less the imports between them."""
    bodies, needs = {}, {}
    for name, source in kit_sources().items():
        tree, room = ast.parse(source), name.rpartition(".")[0]
        imports = [node for node in tree.body if isinstance(node, ast.ImportFrom)]
        needs[name] = [
            resolve_name("." * n.level + str(n.module), room) for n in imports if n.level
        ]
        dropped = [node for node in imports if node.level or node.module == "__future__"]
        lines = source.split("\n")
        for node in reversed([tree.body[0], *dropped]):
            del lines[node.lineno - 1 : node.end_lineno]
        title = "\n".join(f"# {line}".rstrip() for line in str(ast.get_docstring(tree)).split("\n"))
        bodies[name] = f"\n\n# {'=' * 98}\n{title}\n\n" + "\n".join(lines).strip("\n") + "\n"
    order = graphlib.TopologicalSorter(needs).static_order()
    return _HEADER + "".join(bodies[name] for name in order)


def installed_kit() -> types.ModuleType:
    """What `import dicos_kit` gives in the grader."""
    from autograder.kit import api

    return api
