"""A design revision as an OpenSpec change."""

from typing import Literal

from devloop.contracts.base import Model
from devloop.contracts.commands import Signed
from devloop.contracts.design_commands import Prose
from devloop.contracts.fields import Hash, Label

ChangeStatus = Literal[
    "draft",
    "waiting_approval",
    "ready",
    "implementing",
    "verified",
    "synced",
    "archived",
    "failed",
    "cancelled",
    "superseded",
]
Step = Literal["approve", "implement", "verify", "sync", "archive", "fail", "cancel"]
Artifact = Literal["proposal.md", "design.md"]
"""What people may rewrite. The specs and the tasks follow the PRD and the units."""


class SpecChange(Model):
    """It leads from design revision `base_rev`, where the change before it ends, to `design_rev`."""

    id: str
    base_rev: int
    design_rev: int
    prd_rev: int
    ts: str
    design_hash: Hash
    """Of every design revision up to its own."""
    content_hash: Hash
    """Of that, its base and its rewritten artifacts. Validation and approval hold for one such hash."""
    status: ChangeStatus = "draft"
    rewritten: dict[Artifact, Hash] = {}  # noqa: RUF012
    issues: tuple[str, ...] = ()
    """What the last validation found."""
    approved_by: str | None = None
    note: str = ""
    """The evidence of its verification, or why it failed or was cancelled."""
    archived_on: str | None = None


class MoveChange(Signed):
    content_hash: Label | None = None
    """Of the content that the person read. If it is no longer the change's, the step is refused."""
    note: Prose = ""
