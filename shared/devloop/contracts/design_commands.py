"""What people and executors ask of a design."""

from posixpath import normpath
from typing import Annotated, Literal, Self

from pydantic import AfterValidator, BeforeValidator, ConfigDict, Field, model_validator

from devloop.contracts import limits
from devloop.contracts.base import Model
from devloop.contracts.commands import Call, Signed
from devloop.contracts.design import Entity, Operation
from devloop.contracts.fields import FeedbackText, Label, Prose, clean_text

StoryStatus = Literal["draft", "ready", "in_progress", "done"]
UnitStatus = Literal["pending", "running", "passed", "failed", "blocked"]
Lines = Annotated[tuple[FeedbackText, ...], Field(max_length=100)]


def _joined(stack: object) -> object:
    if isinstance(stack, list) and all(isinstance(one, str) for one in stack):
        return ", ".join(stack)
    return "" if stack is None else stack


def _checked(entry: Operation | Entity) -> Operation | Entity:
    name, rest = (entry.signature, [entry.purpose]) if isinstance(entry, Operation) else (entry.name, entry.fields)
    for text in (name, *filter(None, rest)):
        clean_text(text, limits.FEEDBACK_CHARACTERS)
    return entry


def _inside(path: str) -> str:
    path = clean_text(path, 1000).strip().replace("\\", "/")
    if path.startswith("/") or ".." in path.split("/") or "\n" in path:
        raise ValueError("should be one path from the top of the repository, such as src/orders")
    return normpath(path)


class AcceptHandoff(Call):
    """`ddd` and `patterns` turn a study on or off. `instructions` may ask for one in words."""

    model_config = ConfigDict(extra="forbid")

    ddd: bool | None = None
    patterns: bool | None = None
    instructions: Prose = ""


class ModuleEntry(Model):
    name: Label
    responsibility: Prose = ""
    stack: Annotated[Prose, BeforeValidator(_joined, json_schema_input_type=Prose | list[str] | None)] = ""
    depends_on: tuple[Label, ...] = ()
    paths: tuple[Annotated[str, AfterValidator(_inside)], ...] | None = None
    """Its folders, files or globs in the repository. Left out, it keeps its own and those of what it replaces."""
    replaces: tuple[Label, ...] = ()
    """Modules that it renames or merges. Their units and stories move to it."""


class EditModuleMap(Call):
    modules: tuple[ModuleEntry, ...] = Field(min_length=1, max_length=limits.MODULES)
    base_version: int | None = Field(default=None, ge=0)
    """The version that the person was looking at."""


class UnitFields(Model):
    title: Label | None = None
    module: Label | None = None
    depends_on: Annotated[tuple[Label, ...], AfterValidator(lambda ids: tuple(dict.fromkeys(ids)))] | None = None
    goal: FeedbackText | None = None
    interfaces: tuple[Annotated[Operation, AfterValidator(_checked)], ...] | None = Field(default=None, max_length=100)
    data: tuple[Annotated[Entity, AfterValidator(_checked)], ...] | None = Field(default=None, max_length=100)
    checks: Lines | None = None
    notes: Prose | None = None


class EditUnit(Call, UnitFields):
    """`contract_hash` is of the contract that the person was looking at."""

    model_config = ConfigDict(extra="forbid")

    contract_hash: Label
    base_rev: int = Field(default=0, ge=0)
    """The design revision that they read. It is needed to replace another edit to what the hash leaves out."""

    @model_validator(mode="after")
    def _changes_something(self) -> Self:
        if all(getattr(self, name) is None for name in UnitFields.model_fields):
            raise ValueError(f"give one of: {', '.join(UnitFields.model_fields)}")
        return self


class ConfirmUnit(Call):
    contract_hash: Label
    """Of the contract that the person has reviewed."""


class MoveStory(Signed):
    status: StoryStatus


class StoryPlan(Model):
    module_ids: tuple[Label, ...] | None = None
    definition_of_ready: Lines | None = None
    definition_of_done: Lines | None = None


class PlanStory(Signed, StoryPlan):
    model_config = ConfigDict(extra="forbid")
