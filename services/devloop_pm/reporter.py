"""A PM run's reports, and its todo list, which grows once the plan shows which chapters are touched."""

from collections.abc import Sequence

from devloop.agents.reporter import JobReporter
from devloop.bus.connection import Bus
from devloop.contracts.runs import TodoItem, TodoStatus
from devloop.contracts.site import INDEX_JSON
from devloop.project.jobs import Run
from devloop.project.state import Project
from devloop.text.phrases import Words

OUTPUTS = {
    "plan": "product/original-req.html",
    "compare": "product/scope.html",
    "background": "product/background.html",
    "personas": "product/personas.html",
    "glossary": "product/glossary.html",
    "metrics": "product/success-metrics.html",
    "stories": "feature/feature-tree.html",
    "flows": "flow/user-flows.html",
    "views": "prototype/",
    "validate": "index.html",
    "index": INDEX_JSON,
}
FIRST_STEPS = ("plan", "compare")
LAST_STEPS = ("validate", "index")


class Reporter(JobReporter[Run]):
    def __init__(self, bus: Bus, project: Project) -> None:
        super().__init__(bus, project, project.queue[0])

    async def plan(self, say: Words, steps: Sequence[str]) -> None:
        await self.list_todos([TodoItem(id=_step_id(one), description=say(f"todo_{one}")) for one in steps])

    async def step(self, step: str, status: TodoStatus, *, written: bool = True) -> None:
        await self.mark(_step_id(step), status, f"prd/{OUTPUTS[step]}" if status == "done" and written else None)


def _step_id(step: str) -> str:
    return f"step-{list(OUTPUTS).index(step) + 1:03}"
