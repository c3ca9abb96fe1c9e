"""The one next thing to do in a project."""

from typing import Literal

from devloop.contracts.base import Model
from devloop.contracts.drafts import Draft
from devloop.contracts.inbox import InboxItem
from devloop.contracts.runs import Outcome

StepKind = Literal[
    "draft", "working", "stopped", "decision", "approval", "handoff", "blocked", "finish", "unit", "nothing", "brief"
]
Via = Literal["rest", "cli", "mcp", "output"]
"""How the reader acts. With `output`, it only prints a draft's reply."""


class NextStep(Model):
    kind: StepKind
    id: str | None
    """Of the draft, run, intervention, change or unit."""

    text: str
    """Markdown for a coding agent: what the last run did, the step, and how to take it."""

    parts: int
    """How many parts the text comes in."""

    outcome: Outcome | None
    """Of the run that the text begins with, or `failed` if the design that followed it failed."""

    draft: Draft | None
    items: tuple[InboxItem, ...]
    """What to put to the person."""
