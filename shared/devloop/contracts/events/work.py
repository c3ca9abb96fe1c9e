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
    owner = "gateway"
    type: Literal["backlog.story_planned"] = "backlog.story_planned"
    story_id: str
    plan: StoryPlan
    by: str


class StoryMoved(BaseEvent):
    owner = "gateway"
    type: Literal["backlog.story_transitioned"] = "backlog.story_transitioned"
    story_id: str
    status: StoryStatus
    by: str


class UnitReported(BaseEvent):
    owner = "gateway"
    type: Literal["unit.reported"] = "unit.reported"
    unit_id: str
    status: UnitStatus | Literal["exhausted"]
    contract_hash: str
    detail: str
    evidence: Evidence | None = None
    by: str


class UnitClaimed(BaseEvent):
    owner = "gateway"
    type: Literal["unit.claimed"] = "unit.claimed"
    unit_id: str
    contract_hash: str
    executor: str
    lease_hash: str
    seconds: float
    expires_at: datetime


class LeaseRenewed(BaseEvent):
    owner = "gateway"
    type: Literal["unit.lease_renewed"] = "unit.lease_renewed"
    unit_id: str
    expires_at: datetime


class LeaseExpired(BaseEvent):
    owner = "architect"
    type: Literal["unit.lease_expired"] = "unit.lease_expired"
    unit_id: str
    executor: str


class UnitReleased(BaseEvent):
    owner = "gateway"
    type: Literal["unit.cancelled", "unit.retried"]
    unit_id: str
    by: str


UnitEvent = UnitReported | UnitClaimed | LeaseRenewed | LeaseExpired | UnitReleased


class ChangeOpened(BaseEvent):
    """By a person. `design.updated` opens one by itself."""

    owner = "gateway"
    type: Literal["change.opened"] = "change.opened"
    by: str


class ChangeRevised(BaseEvent):
    owner = "gateway"
    type: Literal["change.revised"] = "change.revised"
    change_id: str
    artifact: Artifact
    text_hash: Hash
    by: str


class ChangeValidated(BaseEvent):
    owner = "gateway"
    type: Literal["change.validated"] = "change.validated"
    change_id: str
    content_hash: Hash
    issues: tuple[str, ...]
    by: str


class ChangeMoved(BaseEvent):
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
    owner = "gateway"
    type: Literal["adr.accepted"] = "adr.accepted"
    adr_id: str
    by: str


class ActionDecided(BaseEvent):
    owner = "gateway"
    type: Literal["action.approved", "action.denied"]
    action_id: str
    by: str


class ActionFailed(BaseEvent):
    owner = "architect"
    type: Literal["action.failed"] = "action.failed"
    action_id: str
    message: str
    final: bool
    """Only another approval tries it again."""


class PullRequestSeen(BaseEvent):
    owner = "architect"
    type: Literal["action.pull_request"] = "action.pull_request"
    action_id: str
    pull_request: PullRequest


ActionEvent = AdrAccepted | ActionDecided | ActionFailed | PullRequestSeen
