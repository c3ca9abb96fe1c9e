"""How a run tells the log what it has done."""

from collections.abc import Iterable, Sequence
from datetime import UTC, datetime
from functools import partial

from devloop.bus.connection import Bus
from devloop.bus.log import Rule
from devloop.contracts import events
from devloop.contracts.fields import Hash
from devloop.contracts.runs import Failure, TodoStatus
from devloop.project import decide
from devloop.project.state import Project
from devloop_pm import todos
from devloop_pm.words import Words

Report = (
    events.AgentStarted
    | events.AgentTodolist
    | events.ModelCalled
    | events.MemoryUsed
    | events.InterventionNeeded
    | events.InterventionOutdated
    | events.PrdUnchanged
    | events.PrdProposed
)


class Reporter:
    """Reports are named, and a name takes effect once, so a run that starts again repeats no event."""

    def __init__(self, bus: Bus, project: Project) -> None:
        self.bus = bus
        self.project = project
        self.run = project.queue[0]
        self.call_id = self.run.call_id
        self._phase = self.run.phase

    async def fetch(self, name: Hash) -> bytes:
        return await self.bus.blobs.get(self.project.key, name)

    async def report(self, name: str, event: Report, blobs: Iterable[bytes] = ()) -> None:
        await self._execute(name, lambda project: decide.report(project, event, self._phase), blobs)

    async def plan(self, say: Words, steps: Sequence[str]) -> None:
        items = todos.todolist(say, steps, self.run.todos)
        if not self.run.todos.keys() >= {item.id for item in items}:
            await self.report(f"todolist/{'+'.join(steps)}", events.AgentTodolist(call_id=self.call_id, items=items))

    async def step(self, step: str, status: TodoStatus, *, written: bool = True) -> None:
        ref = f"prd/{todos.OUTPUTS[step]}" if status == "done" and written else None
        rule = partial(decide.report_step, call_id=self.call_id, step_id=todos.step_id(step), status=status, ref=ref)
        await self._execute(f"{step}/{status}", rule)

    async def end(self, error: Failure | None = None, **told: object) -> None:
        def rule(project: Project) -> events.AgentDone:
            run = decide.current_run(project, self.call_id, self._phase)
            return decide.run_ended(project, run, datetime.now(UTC), error).model_copy(update=told)

        await self._execute("done", rule)

    async def _execute(self, name: str, rule: Rule, blobs: Iterable[bytes] = ()) -> None:
        self.project = await self.bus.log.execute("pm", self.project.key, f"{self.call_id}/{name}", rule, blobs)
        self.run = self.project.runs.get(self.call_id, self.run)
