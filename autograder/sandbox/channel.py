"""Requests to one interpreter at a time, whose replies are checked."""

import base64
import json
import pickle
from typing import Any

from autograder.sandbox.guest import wire
from autograder.sandbox.interpreter import Interpreter, Partner, Runtime, Stopped


class Channel:
    """A trap kills the interpreter; the next request starts another."""

    def __init__(self, runtime: Runtime) -> None:
        self._runtime = runtime
        self.interpreter: Interpreter | None = None
        self.out_of_time = False

    def send(self, shape: Any, fuel: int, *request: Any, partner: Partner | None = None) -> Any:
        if self.interpreter is None:
            self.interpreter = self._runtime.start()
        packed = base64.b64encode(pickle.dumps(request, protocol=4)).decode()
        try:
            return _checked(self.interpreter.send(packed, fuel, partner), shape)
        except Stopped as stop:
            self.out_of_time |= stop.reason == "clock"
            self.close()
            raise

    def close(self) -> None:
        if self.interpreter is not None:
            self.interpreter.close()
        self.interpreter = None


def _checked(reply: str, shape: Any) -> Any:
    try:
        value = wire.decode(json.loads(reply))
    except (ValueError, TypeError, LookupError, RecursionError) as error:
        raise Stopped("crash") from error
    if not wire.conforms(value, shape):
        raise Stopped("crash")
    return value
