"""An Architect run's reports and its todo list."""

from collections.abc import Sequence

from devloop.agents.reporter import JobReporter
from devloop.bus.connection import Bus
from devloop.contracts.runs import TodoItem, TodoStatus
from devloop.project.jobs import DesignRun
from devloop.project.state import Project
from devloop_architect.words import words

OUTPUTS = {
    "modules": "sdd/modules.html",
    "units": "units.json",
    "review": "sdd/decisions.html",
    "studies": "sdd/index.html",
    "validate": "sdd/index.html",
}


class Reporter(JobReporter[DesignRun]):
    def __init__(self, bus: Bus, project: Project) -> None:
        super().__init__(bus, project, project.design_queue[0])
        self.say = words(project.prd.language)

    async def plan(self, steps: Sequence[str]) -> None:
        await self.list_todos([TodoItem(id=one, description=self.say(f"todo_{one}")) for one in (*steps, "validate")])

    async def step(self, step: str, status: TodoStatus) -> None:
        """A step that the run has no need of is passed over."""
        if step in self.run.todos:
            await self.mark(step, status, OUTPUTS[step] if status == "done" else None)
