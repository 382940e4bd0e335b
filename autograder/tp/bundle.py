"""The kit as the single file beside a notebook, holding only what that TP imports."""

import ast
import functools
import graphlib
import re
import types
from collections.abc import Iterable
from dataclasses import dataclass
from importlib.util import resolve_name
from pathlib import Path

KIT_FILE = "dicos_kit.py"
_KIT = Path(__file__).parents[1] / "kit"
_API = "autograder.kit.api"
_EXPLAINER = "autograder.kit.enquete.enqueteur"
_NO_EXPLAINER = "\n# Les explications attendent la correction.\navec_enquete = None\n"
_HEADER = '''"""Le kit de Dicos : ce dont ce TP se sert pour vérifier, expliquer et dessiner.

Gardez ce fichier à côté du notebook. Il est produit par `dicos generer` : ne le modifiez pas.
Licence MIT, © les contributeurs de Dicos.
"""

from __future__ import annotations
'''
# Cells need not be valid Python, so imports are read from their text.
_IMPORTED = re.compile(r"\bfrom\s+dicos_kit\s+import\s+(\([^)]*\)|(?:\\\n|[^\n])*)")
_WHOLE_KIT = re.compile(r"\bimport\s[\w ,.]*\bdicos_kit\b|\bdicos_kit\s+import\s+\*")


@dataclass(frozen=True)
class _Module:
    body: str
    # The module that each name imported from the kit comes from.
    imports: dict[str, str]


def kit_sources() -> dict[str, str]:
    """Each module's text, by its full name."""
    paths = sorted(path for path in _KIT.rglob("*.py") if path.stem != "__init__")
    return {
        ".".join(path.relative_to(_KIT.parents[1]).with_suffix("").parts): path.read_text("utf-8")
        for path in paths
    }


def bundle(texts: Iterable[str] = ("import dicos_kit",), explainer: bool = True) -> str:
    """The modules behind what `texts` import from the kit, each after those that it needs."""
    modules, code = _modules(), "\n".join(texts)
    names = {name for found in _IMPORTED.findall(code) for name in re.findall(r"\w+", found)}
    offered, whole = modules[_API].imports, _WHOLE_KIT.search(code)
    wanted = [module for name, module in offered.items() if name in names or whole]
    needs: dict[str, list[str]] = {}
    for name in wanted:
        if name not in needs:
            needs[name] = [
                m for m in modules[name].imports.values() if explainer or m != _EXPLAINER
            ]
            wanted += needs[name]
    order = graphlib.TopologicalSorter(needs).static_order()
    return _HEADER + ("" if explainer else _NO_EXPLAINER) + "".join(modules[n].body for n in order)


@functools.cache
def _modules() -> dict[str, _Module]:
    return {name: _module(name, source) for name, source in kit_sources().items()}


def _module(name: str, source: str) -> _Module:
    tree, room = ast.parse(source), name.rpartition(".")[0]
    imports = [node for node in tree.body if isinstance(node, ast.ImportFrom)]
    origins = {
        alias.name: resolve_name("." * node.level + str(node.module), room)
        for node in imports
        for alias in node.names
        if node.level
    }
    dropped = [node for node in imports if node.level or node.module == "__future__"]
    lines = source.split("\n")
    for node in reversed([tree.body[0], *dropped]):
        del lines[node.lineno - 1 : node.end_lineno]
    title = "\n".join(f"# {line}".rstrip() for line in str(ast.get_docstring(tree)).split("\n"))
    return _Module(f"\n\n# {'=' * 98}\n{title}\n\n" + "\n".join(lines).strip("\n") + "\n", origins)


def without_advice(declarations: bytes) -> bytes:
    """A test's declarations as pupils get them: no hints, and no description of mistakes."""
    tree = ast.parse(declarations)
    for call in (node for node in ast.walk(tree) if isinstance(node, ast.Call)):
        call.keywords = [k for k in call.keywords if k.arg not in ("indices", "pieges")]
    # A mistake, then the helpers that only it used.
    while unused := [node for node in tree.body if _is_unused_advice(node, tree)]:
        tree.body = [node for node in tree.body if node not in unused]
    return f"{ast.unparse(tree)}\n".encode()


def _is_unused_advice(node: ast.stmt, tree: ast.Module) -> bool:
    if isinstance(node, ast.FunctionDef) and node.name.startswith("_"):
        name = node.name
    elif isinstance(node, ast.Assign) and ast.unparse(node.value).startswith("Piege("):
        name = ast.unparse(node.targets[0])
    else:
        return False
    loads = (n for n in ast.walk(tree) if isinstance(n, ast.Name) and isinstance(n.ctx, ast.Load))
    return all(read.id != name for read in loads)


def installed_kit() -> types.ModuleType:
    """What `import dicos_kit` gives in the grader."""
    from autograder.kit import api

    return api
