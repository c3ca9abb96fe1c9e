"""One command's requests, and what it prints."""

from collections.abc import AsyncIterator, Sequence
from contextlib import asynccontextmanager
from dataclasses import dataclass
from typing import Any

from devloop.client.api import ROOT, Api, connect, given
from devloop.client.projects import only_project
from devloop.client.settings import ClientSettings
from devloop_cli.client.options import Server
from devloop_cli.terminal import output
from devloop_cli.terminal.output import Fields


@dataclass(frozen=True)
class Session:
    api: Api
    settings: ClientSettings
    server: Server
    under: tuple[str, ...]

    @property
    def pid(self) -> str:
        return self.under[-1]

    @property
    def address(self) -> str:
        return "/".join([self.settings.address() + ROOT, *self.under])

    def within(self, pid: str) -> "Session":
        return Session(self.api, self.settings, self.server, ("projects", pid))

    async def call(self, method: str, *path: str, **options: Any) -> Any:
        return await self.api.call(method, *self.under, *path, **options)

    async def get(self, *path: str, **query: Any) -> Any:
        return await self.call("GET", *path, **query)

    async def post(self, *path: str, **body: Any) -> Any:
        return await self.call("POST", *path, body=given(**body))

    async def content(self, *path: str, **query: Any) -> bytes:
        return (await self.api.send("GET", *self.under, *path, **query)).content

    async def items(self, *path: str, **query: Any) -> list[Any]:
        return await self.api.items(*self.under, *path, **query)

    async def run(self, method: str, *path: str, **request: Any) -> int:
        """Starts a run and shows it. Gives the exit code."""
        from devloop_cli.client.runs import run  # Only a run needs the contracts and a live display.

        return await run(self, method, *path, **request)

    def table(self, rows: Sequence[Any], columns: Fields, empty: str) -> None:
        if self.server.as_json:
            output.print_json(rows)
        elif rows:
            output.print_table(rows, columns)
        else:
            output.note(empty)

    def record(self, record: Any, fields: Fields) -> None:
        if self.server.as_json:
            output.print_json(record)
        else:
            output.print_record(record, fields)

    def tell(self, record: Any, text: str) -> None:
        if self.server.as_json:
            output.print_json(record)
        else:
            output.print_text(text)


@asynccontextmanager
async def open_session(server: Server, project: bool) -> AsyncIterator[Session]:
    settings = ClientSettings.given(url=server.url, company=server.company, project=server.project)
    async with connect(settings) as api:
        session = Session(api, settings, server, ())
        if project:
            pid = settings.project or await only_project(api, "Name one with --project or DEVLOOP_PROJECT.")
            session = session.within(pid)
        yield session
