"""What the teacher should know, and can do about it, as data that each front end words."""

import json
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Literal, Self

from autograder.tp.storage import digest

Action = Literal[
    "attribute",  # `copy` to the pupils in `value`; with none, the teacher names them
    "add_partner",  # `copy` to the pupil in `value`, and one more whom the teacher names
    "choose",  # `copy` counts
    "set_version",  # of `copy`
    "mark",  # by hand
    "grade",  # with what the class holds
    "regrade",  # with today's TP and engine, although marks may move
    "unconfine",  # grade with a real kernel
    "refresh",  # write the class's derived files again
    "give_list",
    "restore",  # the class's last backup
    "confirm",  # the same request again
    "generate",  # the statement of `tp`
    "change",  # the request's field named in `value`, as the command line names it
]


@dataclass(frozen=True)
class Remedy:
    """`purpose` can follow « Pour », or stand on a button: `attribuer la copie`."""

    action: Action
    purpose: str
    tp: str = ""
    copy: str = ""
    value: str = ""


@dataclass(frozen=True)
class Doubt:
    """`kind` and `facts` say which doubt it is; `wording` is a sentence with `{fact}` holes.

    The wording is kept with it, so that a later release can show a kind that it no longer raises.
    """

    kind: str
    wording: str = field(compare=False)
    facts: Mapping[str, str] = field(default_factory=dict, hash=False)
    remedy: Remedy | None = None

    @classmethod
    def of(cls, kind: str, wording: str, /, **facts: object) -> Self:
        return cls(kind, wording, {name: str(fact) for name, fact in facts.items()})

    @classmethod
    def worded(cls, kind: str, text: str, remedy: Remedy | None = None) -> Self:
        """For a sentence made elsewhere, which has no holes."""
        return cls(kind, text.replace("{", "{{").replace("}", "}}"), remedy=remedy)

    def mended_by(self, action: Action, purpose: str, **details: str) -> Self:
        return replace(self, remedy=Remedy(action, purpose, **details))

    @property
    def text(self) -> str:
        return self.wording.format_map(self.facts)

    def key(self, *about: object) -> str:
        """Names this doubt about this pupil or copy, however it is worded."""
        return digest(json.dumps([self.kind, self.facts, about], sort_keys=True).encode())[:5]

    def __str__(self) -> str:
        return self.text
