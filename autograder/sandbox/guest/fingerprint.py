"""Tells when an answer is the same in two states of a notebook, so that it is judged once."""

import hashlib
import marshal
from types import BuiltinFunctionType, CodeType, FunctionType, ModuleType
from typing import Any

# With these, what a function reaches cannot be read in its code.
_INDIRECT = frozenset(["eval", "exec", "globals", "vars", "__main__", "__globals__"])
# Nor with these, since files change.
_INDIRECT |= {"open", "connect", "read_text", "listdir", "exists"}
# Later versions write shared objects as references, so equal values could differ.
_MARSHAL_VERSION = 2


def names_in(code: CodeType) -> set[str]:
    """Every global that the code may use; attribute names come along, harmlessly."""
    nested = (constant for constant in code.co_consts if isinstance(constant, CodeType))
    # Annotations are evaluated lazily: `mots: list` does not depend on a pupil's `list`.
    return set(code.co_names).union(*(names_in(c) for c in nested if c.co_name != "__annotate__"))


def own_digest(value: object) -> str:
    """The same for a function whatever its cell and its comments."""
    if isinstance(value, FunctionType):
        value = (value.__code__.co_code, value.__code__.co_names)
    return _digest(value)


def whole_digest(namespace: dict[str, Any], name: str) -> tuple[str, bool]:
    """The digest, and whether any variable went into it."""
    reached, parts, data = [name], [], False
    for current in reached:
        value = namespace.get(current, "<undefined>")
        if isinstance(value, FunctionType) and value.__globals__ is namespace:
            if value.__closure__:
                return "", True
            reached += sorted(names_in(value.__code__).difference(reached))
            data = data or bool(value.__defaults__ or value.__kwdefaults__ or vars(value))
            value = (value.__code__, value.__defaults__, value.__kwdefaults__, vars(value))
        elif isinstance(value, ModuleType) or _is_imported(value):
            # A module has its own state: `random`'s, for one.
            value, data = (getattr(value, "__module__", ""), value.__name__), True
        else:
            data = data or current in namespace
        parts.append(value)
    return (_digest((reached, parts)), data) if _INDIRECT.isdisjoint(reached) else ("", True)


def _is_imported(value: object) -> bool:
    if isinstance(value, BuiltinFunctionType):
        return isinstance(value.__self__, ModuleType)
    if isinstance(value, FunctionType):
        return not value.__closure__
    return isinstance(value, type) and value.__module__ != "__main__"


def _digest(value: Any) -> str:
    try:
        return hashlib.blake2b(marshal.dumps(value, _MARSHAL_VERSION), digest_size=16).hexdigest()
    except (ValueError, MemoryError):
        return ""
