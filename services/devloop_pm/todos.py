"""A run's todo list. It grows once the plan shows which chapters are touched."""

from collections.abc import Sequence

from devloop.contracts.runs import TodoItem
from devloop.contracts.site import INDEX_JSON
from devloop_pm.words import Words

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
FIRST = ("plan", "compare")
LAST = ("validate", "index")


def step_id(step: str) -> str:
    return f"step-{list(OUTPUTS).index(step) + 1:03}"


def todolist(say: Words, steps: Sequence[str], so_far: dict[str, TodoItem]) -> tuple[TodoItem, ...]:
    return tuple(so_far.get(step_id(one)) or TodoItem(id=step_id(one), description=say(f"todo_{one}")) for one in steps)
