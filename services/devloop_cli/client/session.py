"""One command's requests, and what it prints."""

from collections.abc import AsyncIterator, Sequence
from contextlib import asynccontextmanager
from dataclasses import dataclass
from typing import Any

from devloop.client.api import ROOT, Api, connect
from devloop.client.projects import NAME_IT, only_project
from devloop.client.scope import Scope
from devloop.client.settings import ClientSettings
from devloop.client.wire import given
from devloop_cli.client.options import Server
from devloop_cli.guide.output import print_step_after, result_of, step_query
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

    @property
    def scope(self) -> Scope:
        return Scope(self.api, self.pid)

    def signature(self, origin: str = "user", relayed: bool = False) -> dict[str, Any]:
        """For a decision. With no terminal, in a repository that `init` set up, an agent is passing it on."""
        relayed = relayed or (self.settings.repository is not None and not output.can_ask())
        return {"origin": origin, "relayed": True} if relayed else {"origin": origin}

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
        if self.settings.repository:
            return await self.tell_next((await self.call(method, *path, **request))["call_id"])
        from devloop_cli.client.runs import run  # Only a run needs the contracts and a live display.

        return await run(self, method, *path, **request)

    async def next_step(self, **query: Any) -> Any:
        return await self.get("next", **step_query(self.server.flags, **query))

    async def tell_next(self, call_id: str) -> int:
        """Prints what a run did and what comes next. Gives the exit code."""
        step = await self.next_step(run=call_id)
        return print_step_after(step, result_of(await self.get("runs", call_id)) if self.server.as_json else None)

    async def tell_with_next(self, record: dict[str, Any], text: str) -> None:
        """For a command that started no run."""
        step = await self.next_step(recap=False)
        self.tell({**record, "next": step}, f"{text}\n\n{step['text']}")

    async def note_edited_files(self) -> None:
        """After a command that may have redrawn a file which the person had edited."""
        for text in (await self.get("folder"))["notes"]:
            output.note(text)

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
    settings = server.settings()
    async with connect(settings) as api:
        session = Session(api, settings, server, ())
        if project:
            pid = settings.project or await only_project(api, NAME_IT)
            session = session.within(pid)
        yield session
