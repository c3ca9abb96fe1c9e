"""The steps of an Architect run. An engine drafts each; all that follows is common to the engines."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple, Protocol

from devloop.contracts.design import Module, Unit
from devloop.contracts.prd import Feature, Requirement
from devloop.contracts.studies import Study
from devloop_architect import drafts
from devloop_architect.survey import Survey

Modules = Mapping[str, Module]


class Area(NamedTuple):
    """A feature with all its active requirements, and the module that holds most of them; none for a new feature."""

    feature: Feature
    requirements: Sequence[Requirement]
    home: str


class Batch(NamedTuple):
    """Requirements that no unit holds, and the module of their features. A story's are never in two batches."""

    module: str
    requirements: Sequence[Requirement]


class Engine(Protocol):
    async def modules(self, survey: Survey, known: Modules, areas: Sequence[Area]) -> drafts.ModulesDraft:
        """A home for each area that has none, and the homes of the others as they should now read.

        Code leaves alone what a person wrote, moves no feature, and rewords only a module that the change may touch.
        """

    async def units(self, survey: Survey, modules: Modules, batch: Batch) -> drafts.UnitsDraft:
        """Every requirement in one unit, which one coding task can finish. A unit may go to another module."""

    async def revise(self, survey: Survey, modules: Modules, unit: Unit) -> drafts.UnitDraft:
        """The same unit, for `survey.wanted`'s text of its `requirement_ids`. Its contract is the old one."""

    async def review(self, survey: Survey, modules: Modules, requirements: Sequence[Requirement]) -> drafts.ReviewDraft:
        """The decisions that these requirements call for, and their tensions with the modules."""

    async def study(self, survey: Survey, modules: Modules, study: Study) -> Study:
        """An enabled study, done or brought up to date. An engine that cannot do it gives it back as it is."""
