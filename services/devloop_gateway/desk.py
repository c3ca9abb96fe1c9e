"""Where people's commands enter the log. It knows no HTTP, so `devloop draft` uses it too."""

from collections.abc import Callable
from contextlib import aclosing, suppress
from functools import partial
from secrets import token_hex

import nats.errors

from devloop.bus.blobs import digest
from devloop.bus.connection import Bus
from devloop.contracts.commands import Call, CreateProject, SendDocument, SendFeedback
from devloop.contracts.events import RequirementReceived
from devloop.contracts.fields import ProjectKey
from devloop.contracts.queries import Mirrored, SyncMirror
from devloop.contracts.runs import PMOutput, RunView
from devloop.project import decide
from devloop.project.errors import Refused, Unavailable
from devloop.project.state import Project
from devloop.project.views import run_view
from devloop_gateway.live import LiveEvents

EXCERPT_CHARACTERS = 160


class Desk:
    def __init__(self, bus: Bus, live: LiveEvents) -> None:
        self.bus = bus
        self.live = live

    @classmethod
    async def open(cls, bus: Bus) -> "Desk":
        return cls(bus, await LiveEvents(bus).start())

    async def project(self, key: ProjectKey) -> Project:
        return (await self.bus.log.load(key)).existing()

    async def create(self, cid: str, command: CreateProject) -> Project:
        rule = partial(decide.create_project, command=command)
        return await self.bus.log.execute("gateway", ProjectKey(cid, command.pid), f"create/{token_hex(8)}", rule)

    async def ensure(self, cid: str, command: CreateProject) -> None:
        with suppress(Refused):
            await self.create(cid, command)

    async def submit(self, key: ProjectKey, command: SendFeedback | SendDocument) -> None:
        filename = command.filename if isinstance(command, SendDocument) else None
        await self._receive(key, command, command.text, filename=filename)

    async def answer(self, key: ProjectKey, intervention_id: str, command: SendFeedback) -> None:
        """The run that asked goes on as a new one, which has the first text and the answer."""
        project = await self.project(key)
        earlier = project.runs.get(command.call_id)
        if earlier and earlier.request.answers == intervention_id:
            return
        asked = decide.waiting_run(project, intervention_id).request
        text = f"{(await self.bus.blobs.get(key, asked.text_hash)).decode()}\n\n{command.text}"
        await self._receive(key, command, text, filename=asked.filename, answers=intervention_id)

    async def result(self, key: ProjectKey, call_id: str, watch: Callable[[RunView], None] | None = None) -> PMOutput:
        """Waits until the run has ended or stopped for a person, and the project's folder shows it."""
        project = await self.project(key)
        async with aclosing(self.live.follow(key, project.seq, quiet=2)) as events:
            while True:
                view = run_view(project, project.run(call_id))
                if watch:
                    watch(view)
                if view.result:
                    break
                if await anext(events, False) is False:
                    raise Unavailable("The server is stopping.", remedy=f"Run {call_id} goes on when it is back.")
                project = await self.project(key)
        with suppress(nats.errors.Error, Unavailable):
            if (await self.bus.ask(SyncMirror(project=key), Mirrored)).current:
                return view.result
        return view.result.model_copy(update={"partial": True})

    async def _receive(
        self, key: ProjectKey, call: Call, text: str, *, filename: str | None, answers: str | None = None
    ) -> None:
        request = RequirementReceived(
            call_id=call.call_id,
            text_hash=digest(content := text.encode()),
            excerpt=" ".join(text[:EXCERPT_CHARACTERS].split()),
            origin=call.origin,
            iso_ts=call.iso_ts,
            filename=filename,
            answers=answers,
        )
        rule = partial(decide.receive_requirement, request=request)
        project = await self.bus.log.execute("gateway", key, f"{call.call_id}/received", rule, [content])
        if project.runs[call.call_id].request.text_hash != request.text_hash:
            raise Refused(
                f"The call_id {call.call_id} was used for another text, so this one was not stored.",
                remedy="Give each text a call_id of its own, or leave it out.",
            )
