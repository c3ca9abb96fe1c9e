"""What people ask of a project."""

from datetime import UTC, datetime
from secrets import token_hex
from typing import Literal

from pydantic import Field

from devloop.contracts.base import Language, Model
from devloop.contracts.fields import FeedbackText, Id, Label, Timestamp
from devloop.contracts.runs import Mode


def new_call_id() -> str:
    return f"call-{token_hex(8)}"


class CreateProject(Model):
    pid: Id = Field(default_factory=lambda: f"p-{token_hex(5)}")
    name: Label | None = None
    language: Language | None = None
    handoff: Literal["manual", "auto"] = "manual"


class Signed(Model):
    origin: Label = "user"
    iso_ts: Timestamp = Field(default_factory=lambda: datetime.now(UTC).strftime("%Y-%m-%dT%H:%M:%SZ"))


class Feedback(Signed):
    text: FeedbackText


class Call(Signed):
    """Sending the same `call_id` again gives the same run."""

    call_id: Id = Field(default_factory=new_call_id)


class SendFeedback(Call, Feedback):
    pass


class SendDocument(Call):
    filename: Label
    text: str


class PMInput(Model):
    pid: Id
    mode: Mode
    feedback: Feedback | None = None
    resume_token: str | None = None
    call_id: Id = Field(default_factory=new_call_id)
    company_id: Id | None = None
