"""Just enough HTTP/1.1. A web framework would not let a test break a connection in mid-response."""

import asyncio
import json

from tests.support.standin.script import Json


class Connection:
    def __init__(self, reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        self._reader, self._writer = reader, writer

    async def request(self) -> tuple[str, dict[str, str], Json]:
        """The path, the headers in lower case, and the body."""
        first, *lines = (await self._reader.readuntil(b"\r\n\r\n")).decode().strip().split("\r\n")
        headers = {name.lower(): value.strip() for name, _, value in (line.partition(":") for line in lines)}
        body = await self._reader.readexactly(int(headers.get("content-length", 0)))
        return first.split()[1].partition("?")[0], headers, json.loads(body or "{}")

    def reply(self, status: int, body: Json, retry_after: float | str | None = None) -> None:
        content = json.dumps(body)
        wait = "" if retry_after is None else f"retry-after: {retry_after}\r\n"
        head = f"HTTP/1.1 {status} \r\ncontent-type: application/json\r\ncontent-length: {len(content)}\r\n{wait}"
        self._write(f"{head}\r\n{content}")

    def start_stream(self) -> None:
        self._write("HTTP/1.1 200 OK\r\ncontent-type: text/event-stream\r\ntransfer-encoding: chunked\r\n\r\n")

    def send(self, events: str) -> None:
        self._write(f"{len(events.encode()):x}\r\n{events}\r\n")

    def end_stream(self) -> None:
        self._write("0\r\n\r\n")

    def check_open(self) -> None:
        if self._reader.at_eof() or self._writer.is_closing():
            raise ConnectionResetError("The caller has gone.")

    def _write(self, text: str) -> None:
        self.check_open()
        self._writer.write(text.encode())
