"""When pupils may work. A TP is open until the teacher ends it; a test has a clock."""

import math
from dataclasses import dataclass, field
from typing import Literal

Phase = Literal["waiting", "open", "closed"]
# A page learns of the end within three seconds, then sends its last save.
GRACE_SECONDS = 10


@dataclass
class Schedule:
    """Times are the wall clock's, so that they hold when the server is started again."""

    timed: bool
    deadline: float | None = None
    # By pupil.
    extra_minutes: dict[str, int] = field(default_factory=dict)
    ended_at: float | None = None

    def end_for(self, pupil: str) -> float:
        extra = 60 * self.extra_minutes.get(pupil, 0)
        own = math.inf if self.deadline is None else self.deadline + extra
        return min(own, self.ended_at or math.inf)

    def phase(self, pupil: str, now: float) -> Phase:
        if self.timed and self.deadline is None:
            return "waiting"
        return "open" if now < self.end_for(pupil) else "closed"

    def takes_saves(self, pupil: str, now: float) -> bool:
        return self.phase(pupil, now - GRACE_SECONDS) == "open"

    def seconds_left(self, pupil: str, now: float) -> int | None:
        return None if self.deadline is None else max(0, round(self.end_for(pupil) - now))

    def open(self, minutes: int, now: float) -> None:
        """Starts the test, or starts it again; asked twice, it does so once."""
        if self.phase("", now) != "open":
            self.deadline, self.ended_at = now + 60 * minutes, None

    def extend(self, minutes: int, now: float) -> None:
        self.deadline = max(now, self.deadline or now) + 60 * minutes

    def close(self, now: float) -> None:
        """Extra time then runs from now."""
        self.deadline = min(now, self.deadline or now)
