"""How a run tells the log what it has done."""

from collections.abc import Iterable, Sequence
from datetime import UTC, datetime
from functools import partial
from typing import Generic, TypeVar, cast

from devloop.bus.connection import Bus
from devloop.bus.log import Rule
from devloop.contracts import events
from devloop.contracts.base import EngineName
from devloop.contracts.fields import Hash
from devloop.contracts.runs import DesignMode, Failure, Mode, TodoItem, TodoStatus
from devloop.project import decide
from devloop.project.jobs import Job
from devloop.project.state import Project

J = TypeVar("J", bound=Job, covariant=True)


class JobReporter(Generic[J]):
    """Reports are named, and a name takes effect once, so a run that starts again repeats no event."""

    def __init__(self, bus: Bus, project: Project, run: J) -> None:
        self.bus = bus
        self.project = project
        self.run = run
        self.call_id = run.call_id
        self._phase = run.phase

    async def fetch(self, name: Hash) -> bytes:
        return await self.bus.blobs.get(self.project.key, name)

    async def text_of(self, request: events.Request) -> str:
        return await self.bus.blobs.text_of(self.project.key, request)

    async def report(self, name: str, event: events.RunEvent, blobs: Iterable[bytes] = ()) -> None:
        await self._execute(
            name, lambda project: cast("events.Event", decide.report(project, event, self._phase)), blobs
        )

    async def start(self, mode: Mode | DesignMode, engine: EngineName) -> None:
        """It is told again if another engine takes the run over."""
        if not self.run.started or self.run.started.engine != engine:
            started = events.AgentStarted(call_id=self.call_id, agent=self.run.agent, mode=mode, engine=engine)
            await self.report(f"started/{self.run.phase_seq}/{engine}", started)

    async def list_todos(self, items: Sequence[TodoItem]) -> None:
        """Those that the run has listed before keep their status."""
        if not self.run.todos.keys() >= {item.id for item in items}:
            listed = tuple(self.run.todos.get(item.id, item) for item in items)
            todolist = events.AgentTodolist(call_id=self.call_id, agent=self.run.agent, items=listed)
            await self.report(f"todolist/{'+'.join(item.id for item in items)}", todolist)

    async def mark(self, step_id: str, status: TodoStatus, ref: str | None = None) -> None:
        rule = partial(decide.report_step, call_id=self.call_id, step_id=step_id, status=status, ref=ref)
        await self._execute(f"{step_id}/{status}", rule)

    async def end(self, error: Failure | None = None, **told: object) -> None:
        def rule(project: Project) -> events.AgentDone:
            run = decide.current_run(project, self.call_id, self._phase)
            return decide.run_ended(project, run, datetime.now(UTC), error).model_copy(update=told)

        await self._execute("done", rule)

    async def _execute(self, name: str, rule: Rule, blobs: Iterable[bytes] = ()) -> None:
        self.project = await self.bus.log.execute(
            self.run.agent, self.project.key, f"{self.call_id}/{name}", rule, blobs
        )
        self.run = cast("J", self.project.find_job(self.call_id) or self.run)
