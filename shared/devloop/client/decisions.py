"""Passes a person's answer on to whatever waits for it, and takes a change through its steps."""

import re
from collections.abc import Collection, Mapping, Sequence
from typing import Any, Literal

from devloop.client.review_answers import line_answers
from devloop.client.scope import Scope
from devloop.contracts.references import change_reference
from devloop.project.errors import Invalid, NotFound, Refused

Item = dict[str, Any]
"""Of the inbox."""

INTERVENTIONS = ("conflict", "question", "unit")
# What the other kinds take. Any word for agreement will do, so that one answer can serve several ids.
_AGREEMENT = ("yes", "approve", "accept")
_ANSWERS = {"change": _AGREEMENT, "handoff": _AGREEMENT, "run": ("resume", "dismiss"), "failed_unit": ("retry",)}
_LOOKS_LIKE_AN_OPTION = re.compile(r"[A-Za-z0-9-]+")


def answer_field(answer: str, offered: Collection[str]) -> Literal["option", "text"]:
    """A mistyped option must not be taken for a requirement."""
    return "option" if answer in offered or _LOOKS_LIKE_AN_OPTION.fullmatch(answer) else "text"


async def find_waiting(project: Scope, ids: str) -> list[Item]:
    """For ids with commas between them. An intervention is also found by its unit or by a requirement."""
    inbox = [item for item in await project.items("inbox") if item["kind"] in (*INTERVENTIONS, *_ANSWERS)]
    found = [await _find(project, inbox, key.strip()) for key in ids.strip(", ").split(",")]
    # An approval goes first: any other answer may revise the change.
    return sorted({item["id"]: item for item in found}.values(), key=lambda item: item["kind"] != "change")


async def decide(project: Scope, items: Sequence[Item], answer: str, signature: Mapping[str, Any]) -> str | None:
    """Gives the call id of the first run that it started. Nothing is sent unless the answer fits every item."""
    answers = [_fitted(item, answer) for item in items]
    started = [await _send(project, item, fitted, signature) for item, fitted in zip(items, answers, strict=True)]
    return next(filter(None, started), None)


def resolution(item: Item, answer: str) -> dict[str, Any]:
    """The body that answers an intervention."""
    if lines := line_answers(answer, [line["number"] for line in (item.get("conflict") or {}).get("lines", ())]):
        return {"lines": lines}
    fitted = _fitted(item, answer)
    return {answer_field(fitted, [option["id"] for option in item["options"]]): fitted}


async def approve_change(project: Scope, change: Item, signature: Mapping[str, Any]) -> Any:
    """Validates it first if need be. If it is not valid, that result is returned."""
    if change["status"] in ("draft", "failed"):
        change = await _move(project, change, "validate", signature)
    return await _move(project, change, "approve", signature) if change.get("valid", True) else change


async def finish_changes(project: Scope, last_id: str | None) -> list[Any]:
    """Verifies, syncs and archives the approved changes, in order, up to that one."""
    changes = await project.items("changes")
    last = (await project.get("changes", last_id))["design_rev"] if last_id else None
    approved = [change for change in changes if change["status"] in ("ready", "implementing", "verified", "synced")]
    due = [change for change in approved if last is None or change["design_rev"] <= last]
    if not due or last_id not in (None, due[-1]["id"]):
        cause = f"{last_id} is not approved, or is archived already." if last_id else "No approved change is open."
        raise Refused(cause, remedy="Ask what comes next.")
    finished = []
    for change in due:
        await _move(project, change, "verify", {})
        await _move(project, change, "sync", {})
        finished.append(await _move(project, change, "archive", {}))
    return finished


def decided_text(items: Sequence[Item], answer: str) -> str:
    return f"Recorded for {', '.join(item['id'] for item in items)}: {answer}."


def finished_text(finished: Sequence[Item]) -> str:
    return f"Archived {', '.join(change['id'] for change in finished)}; openspec/specs is up to date."


async def _find(project: Scope, inbox: list[Item], key: str) -> Item:
    name = key.partition("@")[0]
    named = [item for item in inbox if name in (item["id"], item["unit_id"])]
    match named or [item for item in inbox if item["kind"] == "conflict" and name in item["requirement_ids"]]:
        case [{"kind": "change"} as item]:
            change = await project.get("changes", name)
            reference = change_reference(name, change["content_hash"], bool(change["rewritten"]))
            return item | {"change": change, "is_revised": key != reference}
        case [item]:
            return item
        case []:
            if any(unit["id"] == name for unit in await project.items("units", status="failed")):
                return {"kind": "failed_unit", "id": name, "title": f"{name} has failed.", "detail": ""}
            raise NotFound(f"{name[:80] or 'That id'} waits for no decision.", remedy="Ask what comes next.")
        case several:
            names = ", ".join(item["id"] for item in several)
            raise Invalid(f"{name} is in {len(several)} conflicts.", remedy=f"Name one of: {names}.")


def _fitted(item: Item, answer: str) -> str:
    """The answer in the item's own word for it. It raises if the item does not take it."""
    offered = _ANSWERS.get(item["kind"]) or [option["id"] for option in item["options"]]
    if item.get("is_revised"):
        raise Refused(f"{item['id']} has been revised.", remedy="Ask what comes next, and show it to the person.")
    word = answer.strip().lower()
    if option := next((option for option in offered if option.lower() == word), None):
        return option
    if word in _AGREEMENT and "yes" in offered:
        return "yes"
    if item.get("takes_text") and answer_field(answer, offered) == "text":
        return answer
    own_words = ", or answer in a sentence" if item.get("takes_text") else ""
    revise = " To have it changed, send feedback." * (item["kind"] in ("change", "handoff"))
    remedy = f"Choose one of: {', '.join(offered)}{own_words}.{revise}"
    raise Invalid(f"{answer[:80]} is not on offer for {item['id']}.", remedy=remedy)


async def _send(project: Scope, item: Item, answer: str, signature: Mapping[str, Any]) -> str | None:
    path: tuple[str, ...]
    body: dict[str, Any] = {}
    match item["kind"], answer:
        case "change", _:
            if not (change := await approve_change(project, item["change"], signature)).get("valid", True):
                raise Refused(f"{item['id']} is not valid: {' '.join(change['issues'])}", remedy="Send feedback.")
            return None
        case "failed_unit", _:
            await project.post("units", item["id"], "retry", body=signature)
            return None
        case "run", "dismiss":
            await project.post("runs", item["id"], "cancel", body=signature)
            return None
        case "run", _ if item["agent"] == "pm":
            if not item["resume_token"]:
                raise Refused(f"{item['id']} would fail again.", remedy="Dismiss it.")
            path, body = ("resume",), {"resume_token": item["resume_token"]}
        case "run" | "handoff", _:
            path = ("handoff", "accept")
        case _:
            path, body = ("interventions", item["id"], "resolve"), resolution(item, answer)
    return str((await project.post(*path, body={**body, **signature}))["call_id"])


async def _move(project: Scope, change: Item, step: str, signature: Mapping[str, Any]) -> Any:
    return await project.post("changes", change["id"], step, body={"content_hash": change["content_hash"], **signature})
