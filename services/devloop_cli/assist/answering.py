"""Takes each open draft to the command, and its reply to the server."""

import asyncio
import json
from collections import defaultdict
from typing import Any, NamedTuple

from devloop.client.scope import AGENT
from devloop.project.errors import Faulty, Invalid, NotFound, Refused, TooLarge
from devloop_cli.assist.output import NoReply
from devloop_cli.assist.writer import Writer
from devloop_cli.client.events import Patient
from devloop_cli.client.session import Session
from devloop_cli.exit_codes import FAILED
from devloop_cli.terminal.output import say
from devloop_cli.terminal.text import printable

POLL_SECONDS = 2


class Refusal(NamedTuple):
    reply: str
    faults: tuple[str, ...]


async def answer_drafts(project: Session, writer: Writer, tries: int, *, watch: bool) -> int:
    """Gives the exit code."""
    await project.get()
    project, answered = Patient(**vars(project)), []
    refusals: dict[tuple[str, str], list[Refusal]] = defaultdict(list)
    while step := await _next_draft(project, watch):
        draft = step["draft"]
        earlier = refusals[draft["call_id"], draft["id"]]
        if len(earlier) == tries:
            faults = "".join(f"\n- {' '.join(printable(fault).split())}" for fault in earlier[-1].faults)
            raise Refused(f"{draft['id']} got no sound reply; --tries is {tries}.{faults}", remedy="\nIt stays open.")
        say(f"{draft['id']}: drafting {draft['step']}" + f", try {len(earlier) + 1}" * bool(earlier))
        try:
            reply = await writer.reply_to(_task(step["text"], earlier), draft["schema"])
        except NoReply as missing:
            earlier.append(Refusal(missing.text, (missing.fault,)))
            continue
        try:
            await project.post("drafts", draft["id"], reply=reply, origin=AGENT)
        except Faulty as refused:
            earlier.append(Refusal(json.dumps(reply, ensure_ascii=False), refused.faults))
        except (Invalid, TooLarge) as refused:
            earlier.append(Refusal("", (refused.cause,)))
        except (Refused, NotFound) as late:
            # Another agent was first, or the run was cancelled. It counts as a try, in case the draft comes again.
            say(late.cause)
            earlier.append(Refusal("", (late.cause,)))
        else:
            answered.append(draft["id"])
            del refusals[draft["call_id"], draft["id"]]
    step = await project.next_step()
    project.tell({"answered": answered, "next": step}, step["text"])
    return FAILED if step["kind"] == "stopped" else 0


async def _next_draft(project: Session, watch: bool) -> Any:
    """None once nothing is left to draft."""
    while (step := await project.get("next", via="output", part=0, recap=False))["kind"] != "draft":
        if step["kind"] == "working":
            continue
        if not watch:
            return None
        while not await project.items("drafts"):  # noqa: ASYNC110 - It asks a server.
            await asyncio.sleep(POLL_SECONDS)
    return step


def _task(text: str, earlier: list[Refusal]) -> str:
    """The command remembers nothing, so it is shown its last reply too."""
    if not earlier:
        return text + "\n"
    reply, faults = earlier[-1]
    listed = "\n".join(f"- {fault}" for fault in faults)
    return (
        f"{text}\n\n## Your last reply\n{reply}\n\n## Its faults\n{listed}\n\nMend them, and print the whole reply.\n"
    )
