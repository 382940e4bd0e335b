"""A table that a teacher downloaded, and perhaps saved again from a spreadsheet."""

import contextlib
import csv
import io
from collections.abc import Iterator
from pathlib import Path

from autograder.tp import limits
from autograder.tp.errors import UserError

Row = list[str]
SEPARATORS = ";\t|,"
# How a workbook or a PDF starts.
NOT_TEXT = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0", b"%PDF")
TOO_BIG = f"dépasse la limite de {limits.in_megabytes(limits.LIST_BYTES)}"
TOO_LONG = f"dépasse la limite de {limits.LIST_ROWS} lignes"


class Unusable(Exception):
    """What is wrong with the table, as the end of a French sentence."""


@contextlib.contextmanager
def opened(path: Path, noun: str, advice: str) -> Iterator[bytes]:
    """Its bytes. What makes it unusable meanwhile is told to the teacher."""
    try:
        if path.stat().st_size > limits.LIST_BYTES:
            raise Unusable(TOO_BIG)
        yield path.read_bytes()
    except OSError as error:
        raise UserError.from_system(error) from None
    except (Unusable, csv.Error) as error:
        cause = error if isinstance(error, Unusable) else f"est abîmée : {advice}"
        raise UserError(f"La {noun} « {path.name} » {cause}.") from None


def csv_rows(text: str, separator: str, strict: bool = False) -> Iterator[Row]:
    stream = io.StringIO(text, newline=None)
    return csv.reader(stream, delimiter=separator, skipinitialspace=True, strict=strict)
