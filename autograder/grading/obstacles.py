"""What stops a program in the sandbox, and would not have stopped it on its author's computer."""

import re
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence

from autograder.grading.attempts import CopyCode
from autograder.grading.doubts import on_answer
from autograder.kit.observer.observation import Incident
from autograder.sandbox.guest.facts import Facts
from autograder.sandbox.replay import Place, Replay
from autograder.tp.doubts import Doubt

# The numbers depend on the order in which the pupil ran the cells.
_NUMBERED_RESULT = re.compile(r"name '(?:Out|_\d+)'")


class Obstacles:
    def __init__(self, code: CopyCode, facts: Mapping[Place, Facts], replay: Replay) -> None:
        self._code = code
        self._facts = facts
        self._replay = replay

    def runaways_behind(self, name: str, endless: Collection[str]) -> list[Place]:
        """The cut statements that the answer may depend on, unless they call an endless answer."""
        return [
            place
            for place in sorted(self._replay.runaways & self._facts.keys())
            if self._code.reached_from(endless).isdisjoint(self._facts[place].reads)
            if self._code.defined[name] in self._affected_by([self._facts[place]])
        ]

    def behind(self, name: str, incidents: Sequence[Incident]) -> Doubt | None:
        """Why the sandbox may have failed a right answer, whose calls met these incidents."""
        for module in sorted(self._replay.missing):
            importing = [facts for facts in self._facts.values() if module in facts.imports]
            # A function that imports the module has its dotted name among those that it reads.
            names = {n for f in self._facts.values() for n in f.reads if n.split(".")[0] == module}
            reached = self._code.reached_from(names.union(*(facts.binds for facts in importing)))
            if self._code.defined[name] in reached:
                return on_answer("missing-module", name, module=module)
        for place, seen in self._replay.failures.items():
            why = seen.incident and self._why(name, seen.incident, in_a_cell=True)
            facts = [self._facts[place]] if place in self._facts else []
            if why and self._code.defined[name] in self._affected_by(facts):
                return why
        return next(filter(None, (self._why(name, one) for one in incidents)), None)

    def _why(self, name: str, incident: Incident, in_a_cell: bool = False) -> Doubt | None:
        if missing := re.match(r"No module named '(\w+)", incident.detail):
            return on_answer("missing-module", name, module=missing[1])
        if incident.nature == "NameError" and (module := next(self._missing_stars(), None)):
            return on_answer("missing-module", name, module=module)
        if incident.nature == "NameError" and _NUMBERED_RESULT.match(incident.detail):
            return on_answer("numbered-result", name)
        # The file may be on the pupil's computer, and which error comes depends on the host.
        if incident.nature in ("PermissionError", "FileNotFoundError"):
            return on_answer("missing-file", name)
        if incident.nature == "MemoryError" and in_a_cell:
            return on_answer("memory", name)
        return None

    def _missing_stars(self) -> Iterator[str]:
        starred = (m for facts in self._facts.values() if "*" in facts.binds for m in facts.imports)
        return (module for module in starred if module in self._replay.missing)

    def _affected_by(self, statements: Iterable[Facts]) -> set[str]:
        """What these statements set or change, themselves or through the functions they call."""
        changed: set[str] = set()
        for facts in statements:
            called = [f for f in self._facts.values() if set(f.binds) & set(facts.reads)]
            handled = {name for f in called if f.nature == "def" for name in f.reads}
            changed |= {*facts.binds, *self._code.variables & {*facts.touches, *handled}}
        return self._code.reached_from(changed)
