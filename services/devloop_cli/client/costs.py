"""What a decision or an edit would reopen, shown before it is made."""

from collections.abc import Iterator
from typing import Any

from devloop.text.counts import counted
from devloop_cli.client.session import Session
from devloop_cli.terminal.output import can_ask, confirm, note

MOST_NAMED = 10
NOTHING: dict[str, Any] = {"stories": [], "units": [], "flagged": [], "passed": 0}


def cost_lines(cost: dict[str, Any]) -> Iterator[str]:
    stories, units, flagged = cost["stories"], cost["units"], cost["flagged"]
    if not (stories or units):
        yield "Reopens nothing."
        return
    passed = f", of which {cost['passed']:,} had passed" if cost["passed"] else ""
    yield f"Reopens {counted(len(stories), 'story', 'stories')} and {counted(len(units), 'unit')}{passed}."
    for verb, listed in (("reopen", stories), ("", units), ("flag", flagged)):
        for one in listed[:MOST_NAMED]:
            yield f"  {verb or one['effect']:<8}{one['id']} {one['title']} ({one['status']})"
        if len(listed) > MOST_NAMED:
            yield f"  and {len(listed) - MOST_NAMED:,} more"


def goes_ahead(project: Session, cost: dict[str, Any], *, yes: bool, dry_run: bool) -> bool:
    """A person at a terminal is asked before passed work is reopened. A script has said what it wants."""
    text = "\n".join(cost_lines(cost))
    if dry_run:
        project.tell(cost, text)
        return False
    note(text)
    if cost["passed"] and can_ask():
        confirm("Work that has passed would be done again.", yes)
    return True
