"""A step of a run that waits for a coding agent to draft it."""

from typing import Any

from pydantic import ConfigDict, Field

from devloop.contracts.base import Model
from devloop.contracts.fields import Hash


class DraftTask(Model):
    """All that is needed to write the reply."""

    model_config = ConfigDict(serialize_by_alias=True, validate_by_name=True)

    instructions: str
    input: dict[str, Any]
    reply_schema: dict[str, Any] = Field(alias="schema")
    """A JSON schema."""


class Draft(DraftTask):
    id: str
    call_id: str
    step: str
    faults: tuple[str, ...]
    """Of the last reply, if it was refused."""


class WantedDraft(Model):
    id: str
    step: str
    prompt_hash: Hash
    task_hash: Hash


class RefusedReply(Model):
    draft_id: str
    reply_hash: Hash
    faults: tuple[str, ...]


class AcceptedReply(Model):
    id: str
    call_id: str
