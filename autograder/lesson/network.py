"""Where the lesson listens, and the address to write on the board."""

import errno
import ipaddress
import re
import socket

import psutil
from tornado.netutil import bind_sockets

from autograder.tp.errors import UserError

EVERYWHERE = "0.0.0.0"
# Always the same if it can be: pupils' browsers keep the site, and unsent work, by address.
_USUAL_PORTS = range(8000, 8020)
_VIRTUAL = re.compile(r"docker|br-|veth|virtual|vbox|vmnet|vmware|wsl|tun|tap|vpn|wg", re.I)


def listen(host: str, port: int | None) -> list[socket.socket]:
    for candidate in _USUAL_PORTS if port is None else [port]:
        try:
            return bind_sockets(candidate, host, socket.AF_INET)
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
