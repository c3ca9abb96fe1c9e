"""Requests with the standard library alone, for commands that would spend most of their time importing httpx."""

import json
import os
from collections.abc import Mapping
from http.client import HTTPException
from typing import Any
from urllib import request
from urllib.parse import urlencode

from devloop.client import wire
from devloop.client.settings import ClientSettings

TIMEOUT_SECONDS = 600

Form = Mapping[str, tuple[str | None, bytes | str]]
"""Multipart: name → (filename, content)."""


class BlockingApi:
    def __init__(self, settings: ClientSettings) -> None:
        self._settings, self._headers = settings, wire.headers_of(settings)
        # It has no handler for redirects, which would take the token elsewhere.
        self._opener = request.OpenerDirector()
        self._opener.add_handler(request.HTTPHandler())
        if wire.is_remote(settings.url):
            self._opener.add_handler(request.ProxyHandler())
        if wire.is_remote(settings.url) or settings.url.lower().startswith("https"):
            self._opener.add_handler(request.HTTPSHandler())

    def call(self, method: str, *path: str, body: object = None, form: Form | None = None, **query: Any) -> Any:
        """The answer's JSON."""
        target = f"{wire.api_path(path)}?{urlencode(wire.given(**query))}"
        media_type, content = _multipart(form) if form else ("application/json", _json(body))
        try:
            try:
                return self._send(method, target, media_type, content)
            except OSError as error:
                # A repository's server stopped a moment ago. Nothing was sent, so to send it again is safe.
                if self._settings.repository and isinstance(getattr(error, "reason", None), ConnectionRefusedError):
                    return self._send(method, target, media_type, content)
                raise
        except (OSError, HTTPException) as error:
            cause = reason if isinstance(reason := getattr(error, "reason", None), OSError) else error
            local = self._settings.repository
            raise (wire.server_lost(cause) if local else wire.unreached(self._settings.url, cause)) from None

    def _send(self, method: str, target: str, media_type: str, content: bytes | None) -> Any:
        headers = self._headers | {"Content-Type": media_type}
        asked = request.Request(self._settings.address() + target, content, headers, method=method)
        with self._opener.open(asked, timeout=TIMEOUT_SECONDS) as response:
            answer = response.read()
        if not 200 <= response.status < 300:
            raise wire.refusal(response.status, response.headers.get("content-type", ""), answer)
        return wire.json_of(response.status, answer)


def _json(body: object) -> bytes | None:
    return None if body is None else json.dumps(body, ensure_ascii=False, separators=(",", ":")).encode()


def _multipart(form: Form) -> tuple[str, bytes]:
    boundary, parts = os.urandom(16).hex(), []
    escapes = str.maketrans({'"': "%22", "\r": "%0D", "\n": "%0A", "\\": "%5C"})
    for name, (filename, content) in form.items():
        named = f'; filename="{filename.translate(escapes)}"' if filename else ""
        head = f'--{boundary}\r\nContent-Disposition: form-data; name="{name}"{named}\r\n\r\n'
        parts += [head.encode(), content.encode() if isinstance(content, str) else content, b"\r\n"]
    return f"multipart/form-data; boundary={boundary}", b"".join([*parts, f"--{boundary}--\r\n".encode()])
