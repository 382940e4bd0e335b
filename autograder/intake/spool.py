"""Where the given files' bytes wait: a class's notebooks can weigh gigabytes."""

import io
import tempfile
import weakref
from collections.abc import Callable

from autograder.tp.limits import MEGABYTE

_IN_MEMORY = 16 * MEGABYTE


class Spool:
    """It lasts as long as any of the readers that it gave."""

    def __init__(self) -> None:
        self._file = tempfile.SpooledTemporaryFile(_IN_MEMORY)  # noqa: SIM115
        weakref.finalize(self, self._file.close)

    def keep(self, data: bytes) -> Callable[[], bytes]:
        start, size = self._file.seek(0, io.SEEK_END), len(data)
        self._file.write(data)

        def read() -> bytes:
            self._file.seek(start)
            return self._file.read(size)

        return read
