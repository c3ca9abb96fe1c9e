"""Clients on bare sockets, which can stall where no HTTP library would."""

import json
import select
import socket
from contextlib import suppress
from http.client import HTTPResponse

from tests.support.devloop import PATIENCE


class Raw:
    """A connection to the project's server. Its small window makes the server feel at once that it does not read."""

    def __init__(self, project):
        self.project, self.socket = project, socket.socket()
        self.socket.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, 4096)
        self.socket.settimeout(PATIENCE)
        self.socket.connect(("127.0.0.1", project.server.http.base_url.port))

    def head(self, method, path, **headers):
        """`path` is in the project, unless it starts with /api."""
        path = path if path.startswith("/api") else f"/api/devloop/projects/{self.project.pid}{path}"
        given = {"host": "localhost", **self.project.headers, **{k.replace("_", "-"): v for k, v in headers.items()}}
        return "\r\n".join([f"{method} {path} HTTP/1.1", *(f"{k}: {v}" for k, v in given.items()), "", ""]).encode()

    def ask(self, method, path, body=b"", **headers):
        return self.send(self.head(method, path, **({"content_length": len(body)} if body else {}) | headers) + body)

    def send(self, data):
        with suppress(ConnectionError):
            self.socket.sendall(data)
        return self

    def answer(self):
        """Reads the status and the headers, and leaves the rest."""
        response = HTTPResponse(self.socket)
        response.begin()
        return response

    def problem(self):
        response = self.answer()
        return response.status, json.loads(response.read())["detail"]

    def has_answer(self):
        poll = select.poll()
        poll.register(self.socket, select.POLLIN)
        return bool(poll.poll(0))

    def is_dropped(self):
        """Without reading: a closed connection answers a blank line, which HTTP lets pass, with a reset."""
        try:
            self.socket.send(b"\r\n")
        except ConnectionError:
            return True
        return False

    def close(self):
        self.socket.close()
