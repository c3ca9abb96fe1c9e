"""What executors ask of the unit queue, and what it answers."""

from datetime import datetime
from typing import Literal

from pydantic import Field

from devloop.contracts import limits
from devloop.contracts.base import Model
from devloop.contracts.commands import Signed
from devloop.contracts.design_commands import UnitStatus
from devloop.contracts.fields import Id, Label, Printed

Wait = Literal["approval", "dependencies", "design", "conflict"]
"""Its change is not approved; a dependency has not passed; its requirements have moved on; they are disputed."""


class Evidence(Model):
    """What shows that a report is true."""

    branch: Label | None = None
    commit: Label | None = None
    attempts: int | None = Field(default=None, ge=0)
    output: Printed = ""
    """The end of what the verification printed."""


class ClaimUnit(Model):
    executor: Label
    unit_id: Label | None = None
    """By default, the first that can be had."""
    lease_seconds: float = Field(default=300, ge=1, le=limits.LEASE_SECONDS)
    budget: int = Field(default=limits.CONTEXT_TOKENS, ge=200, le=1_000_000)
    """Tokens for the context package."""
    call_id: Id | None = None
    """The same executor gets the same unit and lease again for it. So make it hard to guess."""


class Heartbeat(Model):
    lease: Label


class ReportUnit(Signed):
    status: UnitStatus | Literal["exhausted"]
    contract_hash: Label
    lease: Label | None = None
    detail: Printed | None = None
    evidence: Evidence | None = None


class Renewed(Model):
    expires_at: datetime


class QueueView(Model):
    units: dict[UnitStatus, int]
    claimable: int
    waiting: dict[Wait, int]
    """Why the other pending units cannot be claimed."""
