"""A loopback server before a forge, real or stood in for. It notes each call, and can spoil one."""

import json
import re
from contextlib import suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from threading import Thread
from typing import NamedTuple


class Call(NamedTuple):
    method: str
    target: str
    headers: dict
    body: bytes

    def __str__(self):
        return f"{self.method} {self.target}"


class Reply(NamedTuple):
    status: int
    body: object = b""
    headers: dict | None = None


class Front:
    def __init__(self, answer):
        self.answer, self.calls, self.statuses, self._troubles = answer, [], [], []

    def trouble(self, pattern, *outcomes):
        """The next calls that match get these: a Reply, or a function of the call whose None drops the connection."""
        self._troubles += [(pattern, outcome) for outcome in outcomes]

    def made(self, pattern):
        return [call for call in self.calls if re.search(pattern, str(call))]

    def lose_reply(self, call):
        self.answer(call)

    def _reply(self, call):
        self.calls.append(call)
        for trouble in self._troubles:
            if re.search(trouble[0], str(call)):
                self._troubles.remove(trouble)
                return trouble[1] if isinstance(trouble[1], Reply) else trouble[1](call)
        return self.answer(call)

    def __enter__(self):
        front = self

        class Handler(BaseHTTPRequestHandler):
            def serve(self):
                headers = {name.lower(): value for name, value in self.headers.items()}
                body = self.rfile.read(int(headers.get("content-length", 0)))
                if reply := front._reply(Call(self.command, self.path, headers, body)):
                    front.statuses.append(reply.status)
                    content = reply.body if isinstance(reply.body, bytes) else json.dumps(reply.body).encode()
                    self.send_response(reply.status)
                    for name, value in {"Content-Length": len(content), **(reply.headers or {})}.items():
                        self.send_header(name, str(value))
                    with suppress(ConnectionError):
                        self.end_headers()
                        self.wfile.write(content)

            do_GET = do_POST = do_PUT = serve  # noqa: N815

            def log_message(self, *_):
                pass

        self._server = ThreadingHTTPServer(("127.0.0.1", 0), Handler)
        self.url = f"http://127.0.0.1:{self._server.server_port}"
        Thread(target=self._server.serve_forever, args=[0.01], daemon=True).start()
        return self

    def __exit__(self, *_):
        self._server.shutdown()
        self._server.server_close()
