"""`devloop send`, `inbox` and `cancel`; and `decide`, `design` and `resume` on a server."""

import shlex
from collections.abc import Iterator
from typing import Annotated, Any

from cyclopts import Parameter

from devloop.client.api import given
from devloop.project.errors import Invalid, NotFound
from devloop_cli.arguments import answer_field, named_file
from devloop_cli.client.costs import cost_lines, goes_ahead
from devloop_cli.client.options import HERE, Origin, Server
from devloop_cli.client.session import Session
from devloop_cli.options import NEEDS_A_PERSON
from devloop_cli.terminal.output import Fields, ask, can_ask, note

INBOX: Fields = {"project": "pid", "id": "id", "kind": "kind", "status": "status", "waits": "title"}
DECIDED = ("conflict", "question", "unit")
_NEXT = {"handoff": "design", "change": "changes approve {}", "action": "adrs approve {}", "run": "resume {}"}
_BRIEF = "A sentence, a file (Markdown, text, HTML, Word, PDF, CSV, Excel), or - for standard input."


async def send(
    text_or_file: Annotated[str, Parameter(allow_leading_hyphen=True, help=_BRIEF)],
    /,
    *,
    origin: Origin = "user",
    server: Server = HERE,
) -> int:
    file = named_file(text_or_file)
    async with server.open() as project:
        if file:
            return await project.run("POST", "documents", form={"file": file, "origin": (None, origin)})
        return await project.run("POST", "requirement", body={"text": text_or_file, "origin": origin})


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


async def decide(server: Server, key: str, answer: str | None, origin: str, yes: bool, dry_run: bool) -> int:
    async with server.open() as project:
        item = await _waiting(project, key)
        costs = {one["id"]: one for one in (await project.get("interventions", item["id"], "cost"))["options"]}
        if answer is None:
            project.tell(item | {"options": list(costs.values())}, "\n".join(_matter(item, costs)))
            # They have just read each option's cost.
            yes = True
            if dry_run or server.as_json or not can_ask() or not (answer := ask(f"{_choices(item)}:")):
                note(f"To answer: devloop decide {item['id']} OPTION_OR_ANSWER{server.flags}")
                return NEEDS_A_PERSON
        field = answer_field(answer, costs)
        # A person's own sentence takes the place of the new text, so it can reopen as much as `replace` does.
        cost = costs.get(answer if field == "option" else "replace")
        if cost and (dry_run or item["kind"] == "conflict"):
            if field == "text":
                note("At most, what `replace` does:")
            if not goes_ahead(project, cost, yes=yes, dry_run=dry_run):
                return 0
        elif dry_run:
            raise NotFound("Only an option has a cost that is known beforehand.", remedy=f"{_choices(item)}.")
        return await project.run("POST", "interventions", item["id"], "resolve", body={field: answer, "origin": origin})


async def _waiting(project: Session, key: str) -> dict[str, Any]:
    """By its own id, or by that of the unit or a requirement that it is about."""
    items = [one for one in await project.items("inbox") if one["kind"] in DECIDED]
    found = [one for one in items if key in (one["id"], one["unit_id"])]
    match found or [one for one in items if one["kind"] == "conflict" and key in one["requirement_ids"]]:
        case []:
            raise NotFound(f"No conflict, question or blocked unit {key[:80]} waits.", remedy="See `devloop inbox`.")
        case [item]:
            return dict(item)
        case several:
            names = ", ".join(one["id"] for one in several)
            raise Invalid(f"{key} is in {len(several)} conflicts.", remedy=f"Name one of: {names}.")


def _choices(item: dict[str, Any]) -> str:
    options = ", ".join(one["id"] for one in item["options"])
    return f"Answer {options}, or in your own words" if item["takes_text"] else f"Answer {options}"


def _matter(item: dict[str, Any], costs: dict[str, Any]) -> Iterator[str]:
    if conflict := item["conflict"]:
        yield conflict["why"] or item["title"]
        for label, side in (("Now", "says"), ("Asked", "asked")):
            for one in conflict[side]:
                yield f"  {label:<7}{' '.join(filter(None, [one['id'], one['text']]))} ({one['origin']})"
    else:
        yield from filter(None, dict.fromkeys([item["title"], item["detail"], *item["questions"]]))
    for option in costs.values():
        yield f"\n{option['id']}: {option['label']}"
        if conflict:
            yield from (f"  {line}" for line in cost_lines(option))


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


async def design(server: Server, **body: object) -> int:
    async with server.open() as project:
        return await project.run("POST", "handoff", "accept", body=given(**body))


async def resume(server: Server, token: str) -> int:
    async with server.open() as project:
        return await project.run("POST", "resume", body={"resume_token": token})
