"""What the marking page needs beyond nbgrader's API."""

from typing import Any

from jupyter_server.base.handlers import JupyterHandler
from tornado import ioloop, web

from autograder.classroom.changes import MarkApart
from autograder.classroom.folder import Classroom
from autograder.reports.jobs import amend
from autograder.tp.errors import UserError


class _Quiet:
    def stage(self, label: str, total: int | None = None) -> None: ...

    def advance(self) -> None: ...

    def warn(self, sentence: str) -> None: ...


class _Handler(JupyterHandler):
    def initialize(self, classroom: Classroom) -> None:
        self._classroom = classroom


class _Seat(_Handler):
    """Which copy counts for a pupil now: it may have changed under a page left open."""

    @web.authenticated
    def get(self, tp: str, student: str) -> None:
        with self._classroom.locked():
            record = self._classroom.read_register().records.get(tp)
        seat = record.seats.get(student) if record else None
        self.write({"copy": seat.copy if seat else None})


class _Pair(_Handler):
    """Gives a pair's two pupils their own marks, or a common one again."""

    @web.authenticated
    async def post(self, tp: str, copy: str, action: str) -> None:
        change = MarkApart(int(copy), apart=action == "separer")
        try:
            await ioloop.IOLoop.current().run_in_executor(
                None, amend, self._classroom, tp, [change], _Quiet()
            )
        except UserError as error:
            self.set_status(409)
            self.write({"message": str(error)})


def routes(classroom: Classroom) -> list[Any]:
    return [
        (r"/dicos/copie/([^/]+)/([^/]+)", _Seat, {"classroom": classroom}),
        (r"/dicos/binome/([^/]+)/(\d+)/(separer|reunir)", _Pair, {"classroom": classroom}),
    ]
