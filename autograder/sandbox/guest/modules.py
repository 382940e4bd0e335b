"""What a notebook gets when it imports: the TP's files, ready compiled, and stand-ins."""

import builtins
import sys
from collections.abc import Iterator, Mapping
from importlib.machinery import ModuleSpec, SourceFileLoader
from importlib.util import spec_from_file_location
from pathlib import Path
from types import CodeType
from typing import Any

from autograder.sandbox.guest.facts import COURSE_MODULE
from autograder.sandbox.guest.packing import pack, unpack

_real_import = builtins.__import__


class StandIn:
    """Anything from a missing module. It does nothing, and hands back what it would wrap."""

    __all__ = ()

    def __getattr__(self, name: str) -> "StandIn":
        if name.startswith("__"):
            raise AttributeError(name)
        return self

    def __call__(self, *arguments: Any, **options: Any) -> Any:
        return arguments[0] if arguments else self

    def __setitem__(self, key: object, value: object) -> None:
        return None

    def __mro_entries__(self, bases: object) -> tuple[type, ...]:
        return ()

    def __iter__(self) -> Iterator[Any]:
        return iter(())

    def __enter__(self) -> "StandIn":
        return self

    def __exit__(self, *exception: object) -> None:
        return None


class _OwnModule:
    """A copy's modules all run among the notebook's variables, where each finds the others."""

    __all__ = ()

    def __init__(self, namespace: dict[str, Any]) -> None:
        self.__dict__ = namespace


def compile_course() -> list[tuple[str, str]]:
    """Compiling the kit takes longer than marking a copy, so it is done once for a class."""
    paths = [path for path in Path.cwd().glob("*.py") if COURSE_MODULE.fullmatch(path.stem)]
    return [(p.stem, pack(compile(p.read_bytes(), p, "exec", dont_inherit=True))) for p in paths]


class _CompiledLoader(SourceFileLoader):
    packed = ""

    def get_code(self, fullname: str) -> CodeType:
        return unpack(self.packed, self.path)


class Modules:
    def __init__(self, namespace: dict[str, Any]) -> None:
        self._own = _OwnModule(namespace)
        # By name. A module of the copy itself has no code.
        self.compiled: Mapping[str, str] = {}
        self.missing: set[str] = set()
        self.standing_in = False
        self._preloaded = set(sys.modules)
        sys.meta_path.insert(0, self)
        vars(builtins)["__import__"] = self._import

    def reset(self) -> None:
        """The copy may have changed the data of the TP's modules; the kit holds none."""
        self.standing_in = False
        sys.path_importer_cache.clear()
        for name in sys.modules.keys() - self._preloaded - {"dicos_kit"}:
            if Path(f"{name}.py").is_file():
                del sys.modules[name]

    def find_spec(self, name: str, path: object, target: object = None) -> ModuleSpec | None:
        if name not in self.compiled:
            return None
        loader = _CompiledLoader(name, str(Path.cwd() / f"{name}.py"))
        loader.packed = self.compiled[name]
        return spec_from_file_location(name, loader.path, loader=loader)

    def _import(self, name: str, globals: Any = None, *arguments: Any, **options: Any) -> Any:
        if self.compiled.get(name) == "":
            return self._own
        try:
            return _real_import(name, globals, *arguments, **options)
        except ModuleNotFoundError:
            importer = globals.get("__name__", "") if isinstance(globals, dict) else ""
            supplied = Path(f"{importer}.py").is_file() and not COURSE_MODULE.fullmatch(importer)
            if importer != "__main__" and not supplied:
                raise
            self.missing.add(name.partition(".")[0])
            if not self.standing_in:
                raise
            return StandIn()
