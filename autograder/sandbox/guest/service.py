"""Answers the host's requests about one program."""

import base64
import json
import pickle
from collections.abc import Callable
from typing import Any

from autograder.sandbox.guest.modules import compile_course
from autograder.sandbox.guest.notebook import Notebook
from autograder.sandbox.guest.splitting import split_cell
from autograder.sandbox.guest.wire import encode


class Service:
    def __init__(self, exchange: Callable[[str], str | None], guarded: bool) -> None:
        notebook = Notebook(guarded)
        observer = notebook.observer
        self._operations: dict[str, Callable[..., Any]] = {
            "split": lambda texts: [split_cell(text) for text in texts],
            "compile": compile_course,
            "restart": notebook.restart,
            "run": notebook.run,
            "fingerprint": notebook.fingerprint,
            "describe": observer.decrire,
            "read": observer.lire,
            "call": observer.appeler,
            "use": observer.employer,
            "talk": lambda name, patience: observer.dialoguer(name, exchange, patience),
        }

    def handle(self, request: str) -> str:
        # Pickle is safe in this direction only; the reply is JSON, which the host checks.
        operation, *arguments = pickle.loads(base64.b64decode(request))
        return json.dumps(encode(self._operations[operation](*arguments)))
