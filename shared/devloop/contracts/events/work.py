"""What happens to stories, units and ADRs between design revisions."""

from typing import Literal

from devloop.contracts.design_commands import StoryPlan, StoryStatus, UnitStatus
from devloop.contracts.design_views import PullRequest
from devloop.contracts.events.base import BaseEvent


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
    by: str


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
