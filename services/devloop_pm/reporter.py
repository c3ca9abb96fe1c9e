"""How a run tells the log what it has done."""

from collections.abc import Iterable
from datetime import UTC, datetime
from functools import partial

from devloop.bus.connection import Bus
from devloop.bus.log import Rule
from devloop.contracts import events
from devloop.contracts.fields import Hash
from devloop.contracts.runs import Failure, TodoStatus
from devloop.project import decide
from devloop.project.state import Project, Run

Report = (
    events.AgentStarted | events.AgentTodolist | events.ModelCalled | events.InterventionNeeded | events.PrdProposed
)


class Reporter:
    """Reports are named, and a name takes effect once, so a run that starts again repeats no event."""

    def __init__(self, bus: Bus, project: Project) -> None:
        self._bus = bus
        self._call_id = project.queue[0].call_id
        self.project = project

    @property
    def run(self) -> Run:
        return self.project.runs[self._call_id]

    async def fetch(self, name: Hash) -> bytes:
        return await self._bus.blobs.get(self.project.key, name)

    async def report(self, name: str, event: Report, blobs: Iterable[bytes] = ()) -> None:
        await self._execute(name, lambda project: decide.report_drafting(project, event), blobs)

    async def step(self, step_id: str, status: TodoStatus, ref: str | None = None) -> None:
        rule = partial(decide.report_step, call_id=self._call_id, step_id=step_id, status=status, ref=ref)
        await self._execute(f"{step_id}/{status}", rule)

    async def end(self, error: Failure | None = None) -> None:
        await self._execute("done", partial(decide.end_run, call_id=self._call_id, now=datetime.now(UTC), error=error))

    async def _execute(self, name: str, rule: Rule, blobs: Iterable[bytes] = ()) -> None:
        self.project = await self._bus.log.execute("pm", self.project.key, f"{self._call_id}/{name}", rule, blobs)
