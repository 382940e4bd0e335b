"""nbgrader's regions in a cell, and what pupils see in their place."""

import re

CODE_STUB = "pass  # remplacez cette ligne par votre code"
TEXT_STUB = "*Double-cliquez ici pour écrire votre réponse.*"
# The same in a script, where nobody double-clicks.
SCRIPT_STUB = "Écrivez ici votre réponse."
TEACHER_TAG = "prof"
# On a teacher's cell: it also belongs in the correction that pupils get afterwards.
EXPLANATION_TAG = "explication"
BEGIN, END = "### BEGIN SOLUTION", "### END SOLUTION"

_SOLUTION = re.compile(
    r"^([ \t]*)[^\n]*BEGIN SOLUTION[^\n]*\n(.*?)^[^\n]*END SOLUTION[^\n]*$", re.M | re.S
)
_HIDDEN = re.compile(r"\n?^[^\n]*BEGIN HIDDEN TESTS.*?END HIDDEN TESTS[^\n]*$", re.M | re.S)
_SCHEME = re.compile(r"\n?^[^\n]*BEGIN MARK SCHEME.*?END MARK SCHEME[^\n]*$", re.M | re.S)
# Inside a solution, lines that start with `#|` are the starting code given to pupils.
_STARTER = re.compile(r"^([ \t]*)#\|(?: (.*))?$", re.M)


def starter_lines(text: str, indent: str = "") -> list[str]:
    return [f"{indent}#| {line}".rstrip() for line in text.split("\n")] if text else []


def is_starter(line: str) -> bool:
    return bool(_STARTER.match(line))


def solution_region(starter: str, solution: str) -> str:
    return "\n".join([BEGIN, *starter_lines(starter), *filter(None, [solution]), END])


_COMMANDS = re.compile(r"^\s*from (\w+_exercices) import (.+)$", re.M)
_OWN_IMPORT = re.compile(r"\Afrom \w+_exercices import (?:\w+ as )?(\w+)\n(?=\1\()")


def with_own_import(source: str, import_cell: str) -> str:
    """A check, hint or summary that outlives a restart, and a variable of the same name."""
    for module, names in _COMMANDS.findall(import_cell):
        for imported in names.split(", "):
            if source.startswith(f"{imported.split()[-1]}("):
                return f"from {module} import {imported}\n{source}"
    return source


def without_own_import(source: str) -> str:
    return _OWN_IMPORT.sub("", source)


def stub_of(source: str, kind: str) -> str:
    """An answer cell as released."""
    stub = CODE_STUB if kind == "code" else TEXT_STUB

    def starter(region: re.Match[str]) -> str:
        lines = [(indent + text).rstrip() for indent, text in _STARTER.findall(region[2])]
        return "\n".join(lines) or region[1] + stub

    text, regions = _SOLUTION.subn(starter, source)
    return text if regions else stub


def solution_of(source: str) -> str:
    """An answer cell as a perfect pupil would leave it."""
    solved = _SOLUTION.sub(lambda region: region[2].rstrip("\n"), source)
    return "\n".join(line for line in solved.split("\n") if not is_starter(line))


def without_hidden_tests(source: str) -> str:
    return _HIDDEN.sub("", source)


def without_mark_scheme(source: str) -> str:
    return _SCHEME.sub("", source)
