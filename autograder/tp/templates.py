"""How every template of the package is read."""

import functools

from jinja2 import (
    ChoiceLoader,
    Environment,
    FileSystemBytecodeCache,
    PackageLoader,
    StrictUndefined,
)
from markupsafe import Markup

from autograder.kit.affichage import en_html
from autograder.tp.text import counted, french_number, listed


@functools.cache
def environment(*packages: str) -> Environment:
    """Reads these packages' `templates/`. The first one may add its own filters."""
    templates = Environment(
        loader=ChoiceLoader([PackageLoader(package) for package in packages]),
        autoescape=lambda name: not str(name).endswith(".md.j2"),
        undefined=StrictUndefined,
        auto_reload=False,
        # Compiling the reports' templates costs as much as writing a class's pages.
        bytecode_cache=FileSystemBytecodeCache(),
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
    )
    templates.filters |= {
        "counted": counted,
        "listed": listed,
        "number": french_number,
        "prose": lambda sentence: Markup(en_html(sentence)),
    }
    return templates
