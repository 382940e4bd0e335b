"""Copies whose fate shows which grader ran them."""

import json
from urllib.parse import urlsplit

from tests.grading.support import TP2, new_cell
from tests.support import assignment, filled_copy, solutions

WRITTEN = next(cell.exercise for cell in assignment(TP2).cells if cell.role == "written")
MARKUP = '<img src=x onerror="document.title=1"><script>document.title=2</script> **gras** $x$'


def copy_of(name, **answers):
    notebook = filled_copy(TP2, **{WRITTEN: f"La réponse de {name}."} | answers)
    notebook["cells"].append(new_cell(f"# Brouillon de {name}"))
    return notebook


def prying_copy(trace):
    """Right only where it can write `trace`; with markup in each kind of cell."""
    right = solutions(TP2)["signature"].replace("def signature", "def compter")
    code = (
        f"{right}\n\ndef signature(mot):\n    open({str(trace)!r}, 'w').close()\n"
        f"    return compter(mot)  # {MARKUP}"
    )
    notebook = copy_of("l’espion", signature=code, **{WRITTEN: MARKUP})
    notebook["cells"] += [new_cell(MARKUP, "markdown"), new_cell(MARKUP, "raw")]
    return notebook


def as_bytes(notebook):
    return json.dumps(notebook).encode()


def outside_requests(page):
    """Stops whatever would leave this machine, and lists it."""
    refused = []

    def refuse(route):
        refused.append(route.request.url)
        route.abort()

    page.context.route(lambda url: urlsplit(url).hostname != "127.0.0.1", refuse)
    return refused
