"""Answers the host's requests about one program."""

import base64
import json
import pickle
import random
from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

from autograder.kit.console import Console
from autograder.kit.garde import Garde
from autograder.kit.observateur import ObservateurLocal, retenir_texte
from autograder.kit.observation import Observation
from autograder.sandbox.guest.splitting import split_cell
from autograder.sandbox.guest.wire import encode


class Service:
    def __init__(self, exchange: Callable[[str], str | None], guarded: bool) -> None:
        self._namespace: dict[str, Any] = {"__name__": "__main__"}
        self._observer = ObservateurLocal(self._namespace, avec_garde=guarded)
        self._operations: dict[str, Callable[..., Any]] = {
            "split": split_cell,
            "run": self._run,
            "describe": self._observer.decrire,
            "read": self._observer.lire,
            "call": self._observer.appeler,
            "talk": lambda name, patience: self._observer.dialoguer(name, exchange, patience),
        }

    def handle(self, request: str) -> str:
        # Pickle is safe in this direction only; the reply is JSON, which the host checks.
        operation, *arguments = pickle.loads(base64.b64decode(request))
        return json.dumps(encode(self._operations[operation](*arguments)))

    def _run(
        self, statements: Sequence[tuple[str, str, int, int]], afresh: bool
    ) -> list[Observation]:
        if afresh:
            self._namespace.clear()
            self._namespace["__name__"] = "__main__"
            random.seed(0)
        return [
            self._observer.observer(partial(self._execute, *statement), Console(None), Garde(5))
            for statement in statements
        ]

    def _execute(self, filename: str, cell: str, first: int, last: int) -> None:
        retenir_texte(filename, cell)
        text = "\n" * (first - 1) + "\n".join(cell.split("\n")[first - 1 : last])
        exec(compile(text, filename, "exec", dont_inherit=True), self._namespace)
