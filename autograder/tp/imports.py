"""nbgrader takes seconds to import."""

import sys


def lighten_nbgrader() -> None:
    """jsonschema does without this optional checker of IRIs, which is slower than all the rest."""
    sys.modules.setdefault("rfc3987_syntax", None)  # type: ignore[arg-type]
