"""The next step, and the tools that answer with it. They give plain Markdown, which JSON would only lengthen."""

from typing import Any

from devloop.client import decisions
from devloop.client.replies import faults_text, read_reply
from devloop.client.scope import Scope
from devloop.project.errors import Faulty, Invalid


async def next_text(project: Scope, patience: float, **query: Any) -> str:
    return str((await project.get("next", via="mcp", seconds=max(round(patience), 0), **query))["text"])


async def answer(project: Scope, draft_id: str, reply: dict[str, Any] | str, patience: float) -> str:
    try:
        body = {"reply": read_reply(reply) if isinstance(reply, str) else reply}
        accepted = await project.post("drafts", draft_id, body=body)
    except Faulty as refused:
        raise Invalid(faults_text(refused), remedy="The draft stays open.") from None
    return await next_text(project, patience, run=accepted["call_id"])


async def relay(project: Scope, ids: str, answer: str, patience: float) -> str:
    items = await decisions.find_waiting(project, ids)
    call_id = await decisions.decide(project, items, answer, {"relayed": True})
    following = next_text(project, patience, run=call_id) if call_id else next_text(project, patience, recap=False)
    return f"{decisions.decided_text(items, answer)}\n\n{await following}"


async def finish(project: Scope, change_id: str | None, patience: float) -> str:
    finished = await decisions.finish_changes(project, change_id)
    return f"{decisions.finished_text(finished)}\n\n{await next_text(project, patience, recap=False)}"
