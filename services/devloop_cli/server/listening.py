"""The gateway's socket. Its address decides whether tokens are needed."""

import os
import socket
from collections.abc import Iterator
from contextlib import contextmanager
from ipaddress import ip_address
from typing import NamedTuple

from devloop.project.errors import Invalid, Unavailable


class Address(NamedTuple):
    """As the operator asked for it."""

    host: str
    port: int
    require_tokens: bool


class Listener(NamedTuple):
    socket: socket.socket
    require_tokens: bool

    @property
    def url(self) -> str:
        """For use on this machine."""
        host, port = self.socket.getsockname()[:2]
        host = {"0.0.0.0": "127.0.0.1", "::": "::1"}.get(host, host)
        return f"http://[{host}]:{port}" if ":" in host else f"http://{host}:{port}"


@contextmanager
def listen(address: Address) -> Iterator[Listener]:
    with _bound(address.host.strip("[]"), address.port) as bound:
        yield Listener(bound, address.require_tokens or not ip_address(bound.getsockname()[0]).is_loopback)


def _bound(host: str, port: int) -> socket.socket:
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    try:
        where = socket.getaddrinfo(host, port, family, socket.SOCK_STREAM)[0][4]
    except (socket.gaierror, UnicodeError):
        raise Invalid(f"{host!r} is not an address.", remedy="Give --host one such as 127.0.0.1 or 0.0.0.0.") from None
    try:
        both = host == "::" and socket.has_dualstack_ipv6()
        return socket.create_server(where, family=family, backlog=2048, dualstack_ipv6=both)
    except OSError as error:
        cause = f"Port {port} cannot be used on {host}: {os.strerror(error.errno or 0)}."
        raise Unavailable(cause, remedy="Choose another with --port or --host.") from None
