"""What people ask of a project."""

from datetime import UTC, datetime
from secrets import token_hex
from typing import Any, Literal, Self

from pydantic import ConfigDict, Field, ValidationInfo, field_validator, model_validator

from devloop.contracts import limits
from devloop.contracts.access import CALLER
from devloop.contracts.base import Language, Model, ProjectEngine
from devloop.contracts.fields import LABEL_CHARACTERS, FeedbackText, Id, Label, Prose, Timestamp
from devloop.contracts.prd import Kind, Priority
from devloop.contracts.runs import Mode
from devloop.contracts.statements import Sort

RELAYED = " (relayed by a coding agent)"


def new_call_id() -> str:
    return f"call-{token_hex(8)}"


class CreateProject(Model):
    pid: Id = Field(default_factory=lambda: f"p-{token_hex(5)}")
    name: Label | None = None
    language: Language | None = None
    handoff: Literal["manual", "auto"] = "manual"
    engine: ProjectEngine | None = None
    """By default, the server's."""


class Signed(Model):
    relayed: bool = False
    """A coding agent passes on what the person told it. The recorded origin says so."""

    origin: Label = Field(default="user", validate_default=True)
    iso_ts: Timestamp = Field(default_factory=lambda: datetime.now(UTC).strftime("%Y-%m-%dT%H:%M:%SZ"))

    @field_validator("origin")
    @classmethod
    def _as_the_token_says(cls, origin: str, info: ValidationInfo) -> str:
        """Every command is made through here, so no route can let a caller sign with another's name."""
        caller = CALLER.get()
        name = caller.user if caller and caller.user else origin
        if not info.data.get("relayed"):
            return name
        return name.removesuffix(RELAYED)[: LABEL_CHARACTERS - len(RELAYED)] + RELAYED


class ChooseEngine(Signed):
    model_config = ConfigDict(extra="forbid")

    engine: ProjectEngine | None
    """Null for the server's."""


class AnswerDraft(Signed):
    reply: dict[str, Any]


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
    left_out: tuple[str, ...] = ()


class LineAnswer(Model):
    """For one line of a review: one of its options, or the text that it is to have."""

    line: int = Field(ge=1)
    option: Id | None = None
    text: FeedbackText | None = None

    @model_validator(mode="after")
    def _one_answer(self) -> Self:
        if (self.option is None) == (self.text is None):
            raise ValueError("give either `option` or `text`")
        return self


class Resolve(Call):
    """One of the intervention's options, an answer in the person's own words, or an answer to each line of a review."""

    option: Id | None = None
    text: FeedbackText | None = None
    lines: tuple[LineAnswer, ...] = Field(default=(), max_length=2 * limits.REQUIREMENTS)

    @model_validator(mode="after")
    def _one_answer(self) -> Self:
        if sum(map(bool, (self.option, self.text, self.lines))) != 1:
            raise ValueError("give either `option` or `text`, or `lines`")
        return self


class Resume(Call):
    resume_token: Label


class Edit(Call):
    """By itself, it confirms or removes something. `base_rev` is the revision that the person was looking at."""

    # A mistyped field must not pass for an edit that changes nothing.
    model_config = ConfigDict(extra="forbid")

    base_rev: int = Field(ge=0)


class RequirementFields(Model):
    kind: Kind | None = None
    priority: Priority | None = None


class EditRequirement(Edit, RequirementFields):
    text: FeedbackText | None = None

    @model_validator(mode="after")
    def _changes_something(self) -> Self:
        if not (self.text or self.kind or self.priority):
            raise ValueError("give `text`, `kind` or `priority`")
        return self


class StoryFields(Model):
    title: Label | None = None
    actor: Label | None = None
    want: FeedbackText | None = None
    benefit: Prose | None = None
    criteria: tuple[FeedbackText, ...] | None = Field(default=None, min_length=1, max_length=100)


class EditStory(Edit, StoryFields):
    @model_validator(mode="after")
    def _changes_something(self) -> Self:
        if all(getattr(self, name) is None for name in StoryFields.model_fields):
            raise ValueError("give `title`, `actor`, `want`, `benefit` or `criteria`")
        return self


class RoleChange(Model):
    id: Label
    role: Sort


class SortStatements(Call):
    changes: tuple[RoleChange, ...] = Field(min_length=1, max_length=limits.SORTED_AT_ONCE)

    @property
    def roles(self) -> dict[str, Sort]:
        return {change.id: change.role for change in self.changes}

    @model_validator(mode="after")
    def _one_role_each(self) -> Self:
        roles = self.roles
        if twice := next((change.id for change in self.changes if change.role != roles[change.id]), None):
            raise ValueError(f"{twice} is given two roles")
        return self


class PMInput(Model):
    pid: Id
    mode: Mode
    feedback: Feedback | None = None
    resume_token: str | None = None
    call_id: Id = Field(default_factory=new_call_id)
    company_id: Id | None = None
