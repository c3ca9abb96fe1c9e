"""Requests for commands that must start quickly.

Importing even `http.client` would add half to their time. So a repository's own server, which is on loopback and
states the length of each answer, is asked over a plain socket. Any other server is asked through `api`.
"""

import json
import os
import socket
from collections.abc import Mapping
from typing import Any
from urllib.parse import urlencode, urlsplit

from devloop.client import wire
from devloop.client.settings import ClientSettings

TIMEOUT_SECONDS = 600

Form = Mapping[str, tuple[str | None, bytes | str]]
"""Multipart: name → (filename, content)."""


def call(
    settings: ClientSettings, method: str, *path: str, body: object = None, form: Form | None = None, **query: Any
) -> Any:
    """The answer's JSON."""
    if not settings.repository:
        import asyncio

        return asyncio.run(_call_any_server(settings, method, *path, body=body, form=form, **query))
    media_type, content = _multipart(form) if form else ("application/json", _json(body))
    headers = wire.headers_of(settings) | {"Content-Type": media_type, "Content-Length": str(len(content))}
    target = f"{wire.api_path(path)}?{urlencode(wire.given(**query))}"
    try:
        status, answer_type, answer = _exchange(settings, f"{method} {target}", headers, content)
    except OSError as error:
        raise wire.server_lost(error) from None
    if not 200 <= status < 300:
        raise wire.refusal(status, answer_type, answer)
    return wire.json_of(status, answer)


async def _call_any_server(settings: ClientSettings, method: str, *path: str, **request: Any) -> Any:
    from devloop.client.api import connect

    async with connect(settings) as api:
        return await api.call(method, *path, **request)


def _exchange(settings: ClientSettings, line: str, headers: dict[str, str], content: bytes) -> tuple[int, str, bytes]:
    """The answer's status, media type and body."""
    try:
        connection, host = _connect(settings)
    except ConnectionRefusedError:
        # The server stopped a moment ago. Asking for its address again starts it.
        connection, host = _connect(settings)
    fields = "".join(f"{name}: {value}\r\n" for name, value in headers.items())
    with connection, connection.makefile("rb") as stream:
        connection.sendall(f"{line} HTTP/1.1\r\nHost: {host}\r\nConnection: close\r\n{fields}\r\n".encode() + content)
        head, ended, answer = stream.read().partition(b"\r\n\r\n")
    status_line, *lines = head.decode("latin-1").lower().split("\r\n")
    told = {name: value.strip() for name, _, value in (field.partition(":") for field in lines)}
    if not ended or told.get("content-length") != str(len(answer)):
        raise ConnectionAbortedError
    return int(status_line.split()[1]), told.get("content-type", ""), answer


def _connect(settings: ClientSettings) -> tuple[socket.socket, str]:
    address = urlsplit(settings.address())
    return socket.create_connection((address.hostname, address.port or 80), TIMEOUT_SECONDS), address.netloc


def _json(body: object) -> bytes:
    return b"" if body is None else json.dumps(body, ensure_ascii=False, separators=(",", ":")).encode()


def _multipart(form: Form) -> tuple[str, bytes]:
    boundary, parts = os.urandom(16).hex(), []
    escapes = str.maketrans({'"': "%22", "\r": "%0D", "\n": "%0A", "\\": "%5C"})
    for name, (filename, content) in form.items():
        named = f'; filename="{filename.translate(escapes)}"' if filename else ""
        head = f'--{boundary}\r\nContent-Disposition: form-data; name="{name}"{named}\r\n\r\n'
        parts += [head.encode(), content.encode() if isinstance(content, str) else content, b"\r\n"]
    return f"multipart/form-data; boundary={boundary}", b"".join([*parts, f"--{boundary}--\r\n".encode()])
