"""Sizes past which input is refused. docs/corriger.md states the same figures."""

MEGABYTE = 1_000_000

# Each of these four applies to one given archive or folder, nested archives included.
ARCHIVE_BYTES = 2_000 * MEGABYTE
UNPACKED_BYTES = 2_000 * MEGABYTE
ENTRIES = 20_000
ZIP_NESTING = 5

# A printing loop left for a minute makes 60 MB of outputs, which play no part in a mark.
NOTEBOOK_BYTES = 250 * MEGABYTE
JSON_NESTING = 100
CELLS = 2_000

LIST_BYTES = 10 * MEGABYTE
LIST_ROWS = 5_000


def in_megabytes(size: int) -> str:
    return f"{size // MEGABYTE}\u00a0Mo"
