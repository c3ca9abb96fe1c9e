"""What happens to stories, units, ADRs and changes between design revisions."""

from datetime import datetime
from typing import Literal

from devloop.contracts.changes import Artifact
from devloop.contracts.design_commands import StoryPlan, StoryStatus, UnitStatus
from devloop.contracts.design_views import PullRequest
from devloop.contracts.events.base import BaseEvent
from devloop.contracts.fields import Hash
from devloop.contracts.queue import Evidence


class StoryPlanned(BaseEvent):
    """A person set a story's modules, or its definition of ready or done."""

    owner = "gateway"
    type: Literal["backlog.story_planned"] = "backlog.story_planned"
    story_id: str
    plan: StoryPlan
    by: str


class StoryMoved(BaseEvent):
    """A person gave a story another status."""

    owner = "gateway"
    type: Literal["backlog.story_transitioned"] = "backlog.story_transitioned"
    story_id: str
    status: StoryStatus
    by: str


class UnitReported(BaseEvent):
    """An executor or a person reported a unit's status."""

    owner = "gateway"
    type: Literal["unit.reported"] = "unit.reported"
    unit_id: str
    status: UnitStatus | Literal["exhausted"]
    contract_hash: str
    detail: str
    evidence: Evidence | None = None
    by: str


class UnitClaimed(BaseEvent):
    """An executor took a lease on a unit."""

    owner = "gateway"
    type: Literal["unit.claimed"] = "unit.claimed"
    unit_id: str
    contract_hash: str
    executor: str
    lease_hash: str
    seconds: float
    expires_at: datetime


class LeaseRenewed(BaseEvent):
    """A heartbeat extended a lease."""

    owner = "gateway"
    type: Literal["unit.lease_renewed"] = "unit.lease_renewed"
    unit_id: str
    expires_at: datetime


class LeaseExpired(BaseEvent):
    """A lease ran out, and its unit is free again."""

    owner = "architect"
    type: Literal["unit.lease_expired"] = "unit.lease_expired"
    unit_id: str
    executor: str


class UnitReleased(BaseEvent):
    """A person overrode a unit's status.

    unit.cancelled: A person ended any lease on a unit, and left it failed.
    unit.retried: A person made a failed, blocked or passed unit pending.
    """

    owner = "gateway"
    type: Literal["unit.cancelled", "unit.retried"]
    unit_id: str
    by: str


UnitEvent = UnitReported | UnitClaimed | LeaseRenewed | LeaseExpired | UnitReleased


class ChangeOpened(BaseEvent):
    """A person opened an OpenSpec change; `design.updated` opens one without this event."""

    owner = "gateway"
    type: Literal["change.opened"] = "change.opened"
    by: str


class ChangeRevised(BaseEvent):
    """A person rewrote a change's proposal or design, which voids its validation and approval."""

    owner = "gateway"
    type: Literal["change.revised"] = "change.revised"
    change_id: str
    artifact: Artifact
    text_hash: Hash
    by: str


class ChangeValidated(BaseEvent):
    """A change was checked, and is valid if `issues` is empty."""

    owner = "gateway"
    type: Literal["change.validated"] = "change.validated"
    change_id: str
    content_hash: Hash
    issues: tuple[str, ...]
    by: str


class ChangeMoved(BaseEvent):
    """A step in a change's lifecycle.

    change.approved: A change was approved, so its units can be claimed.
    change.implementing: A person marked a change as under way; a claim does so without this event.
    change.verified: All of a change's units were confirmed to have passed.
    change.synced: A change's deltas were applied to the specs.
    change.archived: A synced change was archived.
    change.failed: A change was failed, and its units leave the queue until it is approved again.
    change.cancelled: A change was cancelled, and the next one takes in its content.
    """

    owner = "gateway"
    type: Literal[
        "change.approved",
        "change.implementing",
        "change.verified",
        "change.synced",
        "change.archived",
        "change.failed",
        "change.cancelled",
    ]
    change_id: str
    content_hash: Hash
    note: str
    by: str


ChangeEvent = ChangeOpened | ChangeRevised | ChangeValidated | ChangeMoved


class AdrAccepted(BaseEvent):
    """A person accepted an ADR without a pull request."""

    owner = "gateway"
    type: Literal["adr.accepted"] = "adr.accepted"
    adr_id: str
    by: str


class ActionDecided(BaseEvent):
    """A person's answer to `action.proposed`.

    action.approved: A person allowed an ADR's pull request to be opened.
    action.denied: A person refused an ADR's pull request.
    """

    owner = "gateway"
    type: Literal["action.approved", "action.denied"]
    action_id: str
    by: str


class ActionFailed(BaseEvent):
    """An approved pull request could not be opened."""

    owner = "architect"
    type: Literal["action.failed"] = "action.failed"
    action_id: str
    message: str
    final: bool
    """Only another approval tries it again."""


class PullRequestSeen(BaseEvent):
    """An ADR's pull request was opened, or its state changed."""

    owner = "architect"
    type: Literal["action.pull_request"] = "action.pull_request"
    action_id: str
    pull_request: PullRequest


ActionEvent = AdrAccepted | ActionDecided | ActionFailed | PullRequestSeen
