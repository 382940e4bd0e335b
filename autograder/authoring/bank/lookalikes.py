"""Wrong programs that loose examples would let through."""

import re
from collections.abc import Iterator

from autograder.authoring.bank.model import Draft

_LAZY = (
    "first",
    "list(first)",
    "next(iter(first))",
    "list(first)[-1]",
    "next(iter(first.items()))",
    "list(first.items())[-1]",
    "{**first, **others[0]}",
    "{**others[0], **first}",
)
# Each applies at one place at a time.
_EDITS = (
    (r" <= ", " < "),
    (r" < ", " <= "),
    (r" >= ", " > "),
    (r" > ", " >= "),
    (r" <=? ", " == "),
    (r" >=? ", " == "),
    (r" <=? ", " > "),
    (r" >=? ", " < "),
    (r" == ", " <= "),
    (r" == ", " >= "),
    (r" [<>] ", " != "),
    (r"= None$", "= 0"),
    (r" and ", " or "),
    (r" or ", " and "),
    (r" / ", " // "),
    (r" [-+] .*[^)\n]$", ""),
    (r"\b(el)?if .*:$", r"\1if True:"),
    (r"\b(el)?if .*:$", r"\1if False:"),
    (r"(?<= )\S+(\[.*\])? = .*$", "pass"),
    (r"(?<= )[01]\b", r"(\g<0> + 1)"),
    (r"(?<= )[01]\b", r"(\g<0> - 1)"),
    (r"\[(0|-1)\]", "[1]"),
    (r"\[(0|-1)\]", "[-2]"),
    (r"\b(?:int|abs)\(", "("),
    (r"\b(?:max|min)\((.*), (.*)\)", r"\1"),
    (r"\b(?:max|min)\((.*), (.*)\)", r"\2"),
    # Part of the data left out.
    *((r"\bfor (.*) in (.*):$", rf"for \1 in list(\2)[{part}]:") for part in ("1:", ":-1", "-1:")),
    # Ties in another order.
    (r"sorted\((\w+),", r"sorted(\1[::-1],"),
    (r"sorted\((\w+),", r"sorted(sorted(\1, key=str),"),
    (r"sorted\((\w+),", r"sorted(sorted(\1, key=str, reverse=True),"),
    (r"sorted\((\w+),.*\)", r"\1"),
)


def lookalikes(draft: Draft) -> Iterator[str]:
    """Some may be right after all."""
    for result in _LAZY:
        yield f"def lazy(first, *others):\n    return {result}"
    body = draft.solution.removeprefix(draft.header)
    for pattern, replacement in _EDITS:
        for found in re.finditer(pattern, body, re.M):
            edited = body[: found.start()] + found.expand(replacement) + body[found.end() :]
            yield draft.header + edited
    # One variable for another, on the left of a comparison or of a sum.
    variables = draft.parameter_names[1:] + re.findall(r"(\w+) in \w+\.(?:items|values)", body)
    for found in re.finditer(r"(?<= )\w+(?= [<>+])", body):
        for variable in variables:
            yield draft.header + body[: found.start()] + variable + body[found.end() :]
