"""A notebook's variables, and its statements run as a kernel would run them."""

import builtins
import io
import random
import sys
from collections.abc import Callable, Collection, Mapping, Sequence
from functools import partial
from types import FunctionType, ModuleType
from typing import Any

from autograder.kit.observer.console import Console
from autograder.kit.observer.garde import Garde, TropLong
from autograder.kit.observer.observateur import ObservateurLocal, decrire_incident, retenir_texte
from autograder.kit.observer.observation import Observation
from autograder.sandbox.guest.facts import Fingerprint, Outcome, Statement
from autograder.sandbox.guest.fingerprint import own_digest, whole_digest
from autograder.sandbox.guest.modules import Modules, StandIn
from autograder.sandbox.guest.packing import unpack

# A runaway statement runs for this share of a call's lines, as if its author had interrupted it.
_BEFORE_INTERRUPTION = 0.002


class _Discard(io.TextIOBase):
    def write(self, text: str) -> int:
        return len(text)


class _Shell:
    """Magics reach the guest as calls to `get_ipython()`, and do nothing."""

    def __getattr__(self, name: str) -> Callable[..., None]:
        return _do_nothing


def _do_nothing(*arguments: object, **options: object) -> None:
    return None


class Notebook:
    def __init__(self, guarded: bool) -> None:
        self._namespace: dict[str, Any] = {}
        self._texts: dict[str, str] = {}
        self._modules = Modules(self._namespace)
        self._guarded = guarded
        self._failed = False
        self.observer = ObservateurLocal(self._namespace, avec_garde=guarded)

    def restart(self, compiled: Mapping[str, str]) -> None:
        self._namespace.clear()
        # The grader's repairs are statements that call `__dicos__`.
        self._namespace.update(__name__="__main__", get_ipython=_Shell, __dicos__=self)
        self._texts.clear()
        self._modules.reset()
        self._modules.compiled = compiled or self._modules.compiled
        self._failed = False
        vars(builtins).update(_="", __="", ___="")
        random.seed(0)

    def run(self, statements: Sequence[Statement], runaway: Collection[int]) -> Outcome:
        """`runaway` gives the positions of the statements to interrupt."""
        failures = []
        with Console(None):
            # What a cell prints plays no part in a mark, however long it is.
            sys.stdout = sys.stderr = _Discard()
            for position, statement in enumerate(statements):
                if not (statement.chained and self._failed):
                    failure = self._failure(statement, position in runaway)
                    self._failed = failure is not None
                    failures += [(position, failure)] if failure else []
        return Outcome(tuple(failures), tuple(sorted(self._modules.missing)))

    def fingerprint(self, name: str) -> Fingerprint:
        value = self._namespace.get(name, ...)
        whole, reaches_data = whole_digest(self._namespace, name)
        return Fingerprint(
            whole,
            own_digest(value),
            value.__code__.co_filename if isinstance(value, FunctionType) else "",
            tuple(sorted(self._modules.missing)),
            reaches_data,
        )

    def stand_in_for_missing_modules(self) -> None:
        self._modules.standing_in = True

    def free_builtins(self) -> None:
        """Undoes `len = 3`, but not a function of the pupil's named `max`."""
        for name in self._namespace.keys() & vars(builtins).keys():
            value = self._namespace[name]
            if not (name.startswith("_") or callable(value) or isinstance(value, ModuleType)):
                del self._namespace[name]

    def _failure(self, statement: Statement, runaway: bool) -> Observation | None:
        try:
            if runaway or self._guarded:
                guard = Garde(_BEFORE_INTERRUPTION if runaway else 5)
                guard.surveiller(partial(self._execute, statement))
            else:
                self._execute(statement)
        except TropLong:
            return Observation(trop_long=True)
        except BaseException as error:
            return Observation(incident=decrire_incident(error, self._namespace))
        return None

    def _execute(self, statement: Statement) -> None:
        if self._texts.get(statement.filename) != statement.cell:
            self._texts[statement.filename] = statement.cell
            retenir_texte(statement.filename, statement.cell)
        if statement.code:
            code = unpack(statement.code, statement.filename)
        else:
            text = "\n" * (statement.first - 1) + statement.text
            code = compile(text, statement.filename, "exec", dont_inherit=True)
        muted = {statement.muted: _do_nothing} if statement.muted else None
        value = eval(code, self._namespace, muted)
        if value is not None and not isinstance(value, StandIn):
            results = vars(builtins)
            results.update(_=value, __=results["_"], ___=results["__"])
