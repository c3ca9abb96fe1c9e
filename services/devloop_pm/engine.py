"""The steps of a PM run. An engine drafts each; all that follows is common to the engines."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Protocol

from devloop.contracts.base import Language
from devloop.contracts.prd import Feature, Prd, Requirement, View
from devloop.contracts.statements import Statement
from devloop_pm.drafts import (
    BackgroundDraft,
    FlowsDraft,
    GlossaryDraft,
    MetricsDraft,
    PersonasDraft,
    PlanDraft,
    StoriesDraft,
    ViewDraft,
)


@dataclass(frozen=True)
class Brief:
    text: str
    statements: Sequence[Statement]
    language: Language
    """Of the documents to write, which may differ from the text's."""
    name: str = ""
    """What the person called the project, if anything."""
    filename: str | None = None


@dataclass(frozen=True)
class Outline:
    """The plan with its ids fixed, so that chapters drafted in parallel agree."""

    brief: Brief
    prd: Prd
    """So far: title, features, requirements, the ledger, and views that have no elements yet."""
    actors: Sequence[str]
    terms: Sequence[str]

    @cached_property
    def features(self) -> dict[str, Feature]:
        return {feature.id: feature for feature in self.prd.features}

    @cached_property
    def requirements(self) -> dict[str, Requirement]:
        return {requirement.id: requirement for requirement in self.prd.requirements}

    @cached_property
    def statements_of(self) -> dict[str, list[Statement]]:
        """Requirement id → the statements that state or repeat it."""
        found: dict[str, list[Statement]] = {key: [] for key in self.requirements}
        for entry in self.prd.inputs[-1].ledger:
            for key in entry.requirement_ids:
                found[key].append(entry.statement)
        return found


class Engine(Protocol):
    async def plan(self, brief: Brief) -> PlanDraft:
        """Account for every statement. A plan with no requirement asks its questions of the person instead."""

    async def background(self, outline: Outline) -> BackgroundDraft: ...

    async def personas(self, outline: Outline) -> PersonasDraft: ...

    async def glossary(self, outline: Outline) -> GlossaryDraft: ...

    async def metrics(self, outline: Outline) -> MetricsDraft: ...

    async def flows(self, outline: Outline) -> FlowsDraft: ...

    async def stories(self, outline: Outline, requirements: Sequence[Requirement]) -> StoriesDraft:
        """Stories for one batch of requirements. Every functional one must reach a story that has criteria."""

    async def view(self, outline: Outline, view: View) -> ViewDraft: ...
