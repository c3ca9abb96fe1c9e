"""What the tools answer. It all lands in an agent's context, so lists are cut and empty fields left out."""

from datetime import datetime
from operator import not_
from typing import Annotated, Any, Literal, TypeVar

from pydantic import BaseModel, Field

from devloop.contracts.design_commands import UnitStatus
from devloop.contracts.prd import Kind, Priority
from devloop.contracts.runs import Outcome

T = TypeVar("T")
IfAny = Annotated[T, Field(exclude_if=not_)]


class Changed(BaseModel):
    id: str
    change: Literal["added", "changed", "removed", "already there"]
    text: IfAny[str] = ""


class ForAPerson(BaseModel):
    id: str
    detail: IfAny[str] = ""
    requirement_ids: IfAny[list[str]] = []
    options: IfAny[list[str]] = []
    questions: IfAny[list[str]] = []


class Heard(BaseModel):
    message: str
    outcome: Outcome | Literal["running"]
    call_id: str
    requirements: IfAny[list[Changed]] = []
    for_a_person: IfAny[list[ForAPerson]] = []
    next: IfAny[str] = ""


class Hit(BaseModel):
    id: IfAny[str] = ""
    title: str
    text: str


class Found(BaseModel):
    hits: list[Hit]
    message: IfAny[str] = ""


class Story(BaseModel):
    id: str
    title: str
    status: str
    acceptance_criteria: list[str]


class Unit(BaseModel):
    id: str
    title: str
    module: str
    status: UnitStatus
    depends_on: IfAny[list[str]] = []


class Requirement(BaseModel):
    id: str
    text: str
    kind: Kind
    priority: Priority
    status: Literal["active", "removed"]
    inferred: bool
    own_id: IfAny[str] = ""
    quote: IfAny[str] = ""
    superseded_by: IfAny[list[str]] = []
    stories: list[Story]
    units: list[Unit]


class Code(BaseModel):
    answer: IfAny[dict[str, Any]] = {}
    context: IfAny[str] = ""
    message: IfAny[str] = ""


class Claimed(BaseModel):
    message: str
    claimed: bool
    unit_id: IfAny[str] = ""
    lease: IfAny[str] = ""
    contract_hash: IfAny[str] = ""
    expires_at: IfAny[datetime | None] = None
    context: IfAny[str] = ""
    next: IfAny[str] = ""


class Reported(BaseModel):
    message: str
    unit_id: str
    status: UnitStatus
    expires_at: IfAny[datetime | None] = None
    next: IfAny[str] = ""
