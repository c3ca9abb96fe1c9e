"""`devloop inbox` and `cancel`; and `design` and `resume` on a server."""

import shlex
from typing import Annotated, Any

from cyclopts import Parameter

from devloop.client.wire import given
from devloop_cli.client.options import HERE, Server
from devloop_cli.terminal.output import Fields, note

INBOX: Fields = {"project": "pid", "id": "id", "kind": "kind", "status": "status", "waits": "title"}
_NEXT = {
    "draft": "next {}",
    "handoff": "design",
    "change": "changes approve {}",
    "action": "adrs approve {}",
    "run": "resume {}",
    "statements": "statements sort",
}


async def inbox(*, server: Server = HERE) -> None:
    async with server.open(project=False) as company:
        pid = company.settings.project
        items = await (company.within(pid) if pid else company).items("inbox")
        company.table(items, INBOX, "Nothing waits for you.")
        if server.as_json or not items:
            return
        several = not pid and len((await company.get("projects", limit=2))["items"]) > 1
        note("For the first of each kind:")
        for one in reversed({one["kind"]: one for one in reversed(items)}.values()):
            note(f"devloop {_command(one)}{server.flags}" + f" --project {one['pid']}" * several)


def _command(item: dict[str, Any]) -> str:
    if item["kind"] == "run" and not item["resume_token"]:
        return f"cancel {shlex.quote(item['id'])}" if item["agent"] == "pm" else "design"
    if (item["kind"], item["status"]) == ("action", "failed"):
        return f"adrs show {item['adr_id']}"
    key = item["resume_token"] if item["kind"] == "run" else item["adr_id"] or item["id"]
    return _NEXT.get(item["kind"], "decide {}").format(shlex.quote(key))


async def cancel(
    run: Annotated[str, Parameter(help="Its call id, which Ctrl+C, `inbox` and `timeline --json` print.")],
    /,
    *,
    server: Server = HERE,
) -> None:
    async with server.open() as project:
        view = await project.post("runs", run, "cancel")
        again = f"resume {view['result']['resume_token']}" if view["agent"] == "pm" else "design"
        project.tell(view, f"Cancelled {run}. To start it again: devloop {again}{server.flags}")


async def design(server: Server, origin: str, **body: object) -> int:
    async with server.open() as project:
        return await project.run("POST", "handoff", "accept", body=given(**body) | project.signature(origin))


async def resume(server: Server, token: str) -> int:
    async with server.open() as project:
        return await project.run("POST", "resume", body={"resume_token": token})
