"""The kit as the single file that sits beside each notebook."""

import ast
import functools
import graphlib
import importlib
import types
from pathlib import Path
from typing import Any

KIT_FILE = "dicos_kit.py"
_KIT = Path(__file__).parents[1] / "kit"
_HEADER = '''"""Le kit de Dicos : vérifications, diagnostics, indices, dessins et activités.

Gardez ce fichier à côté du notebook. Il est produit par `dicos generer` : ne le modifiez pas.
Licence MIT, © les contributeurs de Dicos.
"""

from __future__ import annotations
'''


def kit_sources() -> dict[str, str]:
    paths = sorted(path for path in _KIT.glob("*.py") if path.stem != "__init__")
    return {path.stem: path.read_text(encoding="utf-8") for path in paths}


def bundle() -> str:
    """Every module after those it imports, less the imports between them."""
    bodies, needs = {}, {}
    for name, source in kit_sources().items():
        tree = ast.parse(source)
        imports = [node for node in tree.body if isinstance(node, ast.ImportFrom)]
        needs[name] = [str(node.module) for node in imports if node.level]
        dropped = [node for node in imports if node.level or node.module == "__future__"]
        lines = source.split("\n")
        for node in reversed([tree.body[0], *dropped]):
            del lines[node.lineno - 1 : node.end_lineno]
        title = "\n".join(f"# {line}".rstrip() for line in str(ast.get_docstring(tree)).split("\n"))
        bodies[name] = f"\n\n# {'=' * 98}\n{title}\n\n" + "\n".join(lines).strip("\n") + "\n"
    order = graphlib.TopologicalSorter(needs).static_order()
    return _HEADER + "".join(bodies[name] for name in order)


@functools.cache
def installed_kit() -> types.ModuleType:
    """What `import dicos_kit` gives in the grader: the same names, from the package itself."""
    modules = ["exercice", "fonction", "cas", "tp", *sorted(p.stem for p in _KIT.glob("[a-z]*.py"))]

    def find(name: str) -> Any:
        for module in [] if name.startswith("__") else modules:
            namespace = vars(importlib.import_module(f"autograder.kit.{module}"))
            if name in namespace:
                return namespace[name]
        raise AttributeError(name)

    kit = types.ModuleType("dicos_kit")
    vars(kit)["__getattr__"] = find
    return kit
