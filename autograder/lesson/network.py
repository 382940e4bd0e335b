"""Where and how the lesson listens, and the address to write on the board."""

import errno
import ipaddress
import re
import socket
from collections.abc import Callable
from typing import Any

import psutil
from tornado.httpserver import HTTPServer
from tornado.iostream import IOStream
from tornado.netutil import add_accept_handler, bind_sockets

from autograder.lesson.refusal import SAVE_BYTES
from autograder.tp.errors import UserError

EVERYWHERE = "0.0.0.0"
# Always the same if it can be: pupils' browsers keep the site, and unsent work, by address.
_USUAL_PORTS = range(8000, 8020)
_VIRTUAL = re.compile(r"docker|br-|veth|virtual|vbox|vmnet|vmware|wsl|tun|tap|vpn|wg", re.I)
# macOS gives a process 256 descriptors, and saving a copy needs some.
_MOST_CONNECTIONS = 128


class Gate(HTTPServer):
    """Keeps no idle connection, and leaves those past a limit in the system's queue."""

    def serve(self, listening: socket.socket) -> Callable[[], None]:
        """Gives the way to stop."""
        self._listening = listening
        self.conn_params.no_keep_alive = True
        self.conn_params.header_timeout, self.conn_params.body_timeout = 2, 60
        # A little over the limit is read, so that the pupil can be told why it is refused.
        self.conn_params.max_body_size = 2 * SAVE_BYTES
        self._pause: Callable[[], None] | None = None
        self._admit(True)
        return self._shut

    def on_close(self, server_conn: Any) -> None:
        super().on_close(server_conn)
        self._admit(self._listening.fileno() >= 0)

    def _accept(self, connection: socket.socket, address: Any) -> None:
        self.handle_stream(IOStream(connection), address)
        self._admit(len(self._connections) < _MOST_CONNECTIONS)

    def _admit(self, wanted: bool) -> None:
        if wanted and not self._pause:
            self._pause = add_accept_handler(self._listening, self._accept)
        elif self._pause and not wanted:
            self._pause()
            self._pause = None

    def _shut(self) -> None:
        self._admit(False)
        self._listening.close()


def listen(host: str, port: int | None) -> list[socket.socket]:
    for candidate in _USUAL_PORTS if port is None else [port]:
        try:
            return bind_sockets(candidate, host, socket.AF_INET, backlog=1024)
        except OSError as error:
            if error.errno not in (errno.EADDRINUSE, errno.EACCES):
                raise UserError(f"« {host} » n’est pas une adresse de cet ordinateur.") from error
    raise UserError(
        f"Le port {port or _USUAL_PORTS[0]} est occupé ou réservé : prenez-en un autre."
    )


def addresses(host: str, port: int) -> list[str]:
    """The likeliest first."""
    hosts = _own_addresses() if host == EVERYWHERE else [host]
    return [f"http://{one}{'' if port == 80 else f':{port}'}" for one in hosts]


def _own_addresses() -> list[str]:
    up = {name for name, state in psutil.net_if_stats().items() if state.isup}
    found = [
        (bool(_VIRTUAL.search(name)), ipaddress.ip_address(one.address))
        for name, held in psutil.net_if_addrs().items()
        for one in held
        if name in up and one.family == socket.AF_INET
    ]
    found.sort(key=lambda pair: (pair[0], pair[1].is_link_local, not pair[1].is_private))
    return [str(address) for _, address in found if not address.is_loopback] or ["127.0.0.1"]
