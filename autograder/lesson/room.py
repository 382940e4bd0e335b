"""One lesson: who works with whom, on which copy. All but the signs of life survives a restart."""

import datetime
import hashlib
import secrets
import time
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import asdict, dataclass, field
from typing import Any

from autograder.classroom.lessons import team_key
from autograder.grading.answers import Answer
from autograder.lesson.pairing import merged
from autograder.lesson.refusal import Refusal, elsewhere, not_open
from autograder.lesson.roll import Pupil, Roll, new_code
from autograder.lesson.saves import Save, Saves
from autograder.lesson.schedule import Schedule
from autograder.tp.assignment import Assignment
from autograder.tp.errors import UserError
from autograder.tp.storage import read_json, write_json

FORMAT = 1
_SECONDS_TO_OFFLINE = 12
_MOST_TOKENS = 2000
_STORED = ("collected", "help_since", "restarts")
_PAIRED = (
    "Vos deux copies sont réunies. Là où vous aviez répondu tous les deux, la seconde réponse "
    "suit la première, en texte."
)


@dataclass
class Standing:
    """One exercise of one copy, as last judged."""

    answer: Answer
    changed_at: float
    wrong_since: float | None


@dataclass(eq=False)
class Team:
    """A pupil or a pair, with one copy."""

    pupils: list[Pupil]
    version: str
    saves: Saves
    # The digest of the copy last handed to the grader.
    collected: str = ""
    help_since: float | None = None
    # How many times its copy was set aside: a browser must then forget its own.
    restarts: int = 0
    seen_at: float = 0
    cell: str = ""
    standings: dict[str, Standing] = field(default_factory=dict)
    # For its pupils to read when their copy next opens.
    news: str = ""

    @property
    def key(self) -> str:
        return _key(self.pupils)

    @property
    def names(self) -> list[str]:
        return [pupil.name for pupil in self.pupils]

    @property
    def online(self) -> bool:
        return time.time() - self.seen_at < _SECONDS_TO_OFFLINE

    def points(self, name: str) -> float:
        return self.standings[name].answer.verdict.points if name in self.standings else 0


class Room:
    def __init__(self, roll: Roll, tp: Assignment) -> None:
        self.roll, self.tp, self.versions = roll, tp, tp.versions
        self._path = roll.classroom.lessons / tp.name / "seance.json"
        stored = read_json(self._path) if self._path.is_file() else {}
        self.id: str = stored.get("id") or secrets.token_hex(8)
        # The same all day, since a lesson that is started again keeps its address on the board.
        self._day = datetime.date.today().isoformat()
        today = stored.get("day") == self._day
        self.board_code: str = stored["board_code"] if today else new_code(4)
        # What that code is exchanged for: too long to guess, so its use needs no limit.
        self.board_pass: str = stored["board_pass"] if today else secrets.token_hex(16)
        self.schedule = Schedule(**stored.get("schedule", {}) | {"timed": tp.is_test})
        # Next week's lesson on the same TP starts open; a test stays as the teacher left it.
        self.schedule.ended_at = self.schedule.ended_at if tp.is_test else None
        self.teams: dict[str, Team] = {}
        for one in stored.get("teams", ()):
            if one["version"] not in tp.versions:
                raise UserError(
                    f"Ce sujet n’a plus les mêmes versions qu’à la dernière séance : donnez-lui un "
                    f"autre nom, ou déplacez le dossier « {self._path.parent} »."
                )
            team = self._team([roll.ever[pupil] for pupil in one["pupils"]], one["version"])
            vars(team).update({key: one[key] for key in _STORED if key in one})
            team.help_since = team.help_since if today else None
        # By pupil, the team last joined. By token's digest, its team and whether it still holds.
        self._current: dict[str, str] = stored.get("current", {})
        self._tokens: dict[str, list[Any]] = stored.get("tokens", {})
        self.on_save: Callable[[Team], None] = lambda team: None
        self.save()

    @property
    def active(self) -> list[Team]:
        """The teams whose copy counts for someone, in the order of the class list."""
        keys = (self._current.get(pupil) for pupil in (*self.roll.pupils, *self._current))
        return [self.teams[key] for key in dict.fromkeys(keys) if key]

    def team_of(self, pupil: Pupil) -> Team | None:
        return self.teams.get(self._current.get(pupil.id, ""))

    def authors(self, team: Team) -> list[Pupil]:
        """Less any who has gone on with another copy."""
        return [pupil for pupil in team.pupils if self.team_of(pupil) is team]

    def enter(self, pupils: Sequence[Pupil]) -> str:
        """Seats pupils whom the roll has admitted, and gives their token."""
        team = self._seat(pupils)
        token = secrets.token_urlsafe(24)
        self._tokens[_digest(token)] = [team.key, True]
        self._tokens = dict(sorted(self._tokens.items(), key=lambda t: t[1][1])[-_MOST_TOKENS:])
        team.seen_at = time.time()
        self.save()
        return token

    def hand_over(self, former: Pupil, present: Pupil) -> None:
        """What was written under a name that turned out to be another pupil's goes to that one."""
        if team := self.team_of(former):
            pupils = (present if one == former else one for one in self.authors(team))
            self._seat(list(dict.fromkeys(pupils)), team)
            self._end_tokens([former])
            del self._current[former.id]
        for team in self.teams.values():
            if former in team.pupils and not self.authors(team):
                team.saves.set_aside()
        self.save()

    def bearer(self, token: str) -> tuple[Team | None, bool]:
        """The token's team, and whether the token still holds."""
        key, holds = self._tokens.get(_digest(token), ("", False))
        return self.teams.get(key), holds

    def leave(self, team: Team) -> None:
        self._end_tokens(team.pupils)
        team.seen_at, team.help_since = time.time() - _SECONDS_TO_OFFLINE, None
        self.save()

    def release(self, pupil: Pupil) -> None:
        """Someone took this name by mistake. What they wrote is kept, and no longer counts."""
        self.roll.release(pupil)
        self._end_tokens([pupil])
        team = self.team_of(pupil)
        self._current.pop(pupil.id, None)
        if team and not self.authors(team):
            team.saves.set_aside()
            team.restarts, team.help_since = team.restarts + 1, None
        self.save()

    def store(self, team: Team, save: Save, after: Sequence[str], holds: bool) -> None:
        """A save that cannot count is kept for the teacher all the same."""
        latest = team.saves.latest
        if not holds:
            refusal = elsewhere()
        elif not self.schedule.takes_saves(team.pupils[0].id, save.time):
            refusal = not_open()
        elif latest and latest.revision not in (*after, save.revision):
            refusal = Refusal(409, "conflict", "Votre professeur a une autre version de la copie.")
        else:
            team.saves.put(save)
            self.on_save(team)
            return
        if latest is None or latest.cells != save.cells:
            team.saves.keep(save, "refusee")
        raise refusal

    def restore(self, team: Team, save: Save) -> None:
        """Under a new revision, which makes the pupil's page load it."""
        team.saves.put(Save.of(save.notebook), keep_former=True)
        self.on_save(team)

    def save(self) -> None:
        teams = [
            {"pupils": [pupil.id for pupil in team.pupils], "version": team.version}
            | {key: getattr(team, key) for key in _STORED}
            for team in self.teams.values()
        ]
        stored = {"format": FORMAT, "id": self.id, "schedule": asdict(self.schedule)}
        stored |= {"day": self._day, "board_code": self.board_code, "board_pass": self.board_pass}
        people = {"teams": teams, "current": self._current, "tokens": self._tokens}
        write_json(self._path, stored | people)

    def _seat(self, pupils: Sequence[Pupil], *also: Team) -> Team:
        """They go on from all that they had written; each copy also joins their earlier saves."""
        former = dict.fromkeys(one for one in (*map(self.team_of, pupils), *also) if one)
        work = [(one, one.saves.latest) for one in former if one.saves.latest]
        team = self.teams.get(_key(pupils)) or self._team(pupils, self._version_for(pupils[0]))
        if work and [one for one, _ in work] != [team]:
            (first, whole), *others = work
            for other, save in others:
                team.saves.keep(save, "ancienne")
                better = [
                    name for name in other.standings if other.points(name) > first.points(name)
                ]
                if other.version == first.version:
                    team.saves.keep(whole, "ancienne")
                    whole = merged(self.versions[first.version], whole, save, better)
                    team.news = _PAIRED
            team.version = first.version
            self.restore(team, whole)
        self._end_tokens(pupils)
        self._current |= {pupil.id: team.key for pupil in pupils}
        return team

    def _team(self, pupils: Sequence[Pupil], version: str) -> Team:
        saves = Saves(self._path.parent / _key(pupils))
        team = self.teams[_key(pupils)] = Team(list(pupils), version, saves)
        return team

    def _version_for(self, pupil: Pupil) -> str:
        """The one least handed out, starting from the pupil's place in the list."""
        letters, given = list(self.versions), Counter(t.version for t in self.teams.values())
        place = [*self.roll.pupils, pupil.id].index(pupil.id) % len(letters)
        return min(letters[place:] + letters[:place], key=lambda letter: given[letter])

    def _end_tokens(self, pupils: Sequence[Pupil]) -> None:
        for entry in self._tokens.values():
            if any(pupil in self.teams[entry[0]].pupils for pupil in pupils):
                entry[1] = False


def _key(pupils: Sequence[Pupil]) -> str:
    return team_key(pupil.id for pupil in pupils)


def _digest(token: str) -> str:
    return hashlib.sha256(token.encode(errors="replace")).hexdigest()
