"""What an Architect run asks of its engine."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple, Protocol

from devloop.contracts.base import EngineName
from devloop.contracts.design import Module
from devloop.contracts.prd import Feature, Requirement
from devloop.contracts.runs import TodoStatus
from devloop.contracts.studies import Study
from devloop_architect.blueprint import Blueprint
from devloop_architect.survey import Survey

Modules = Mapping[str, Module]


class Area(NamedTuple):
    """A feature with all its active requirements, and the module that holds most of them; none for a new feature."""

    feature: Feature
    requirements: Sequence[Requirement]
    home: str


class Todos(Protocol):
    async def plan(self, steps: Sequence[str]) -> None: ...

    async def step(self, step: str, status: TodoStatus) -> None: ...


class Engine(Protocol):
    name: EngineName

    async def draft(self, blueprint: Blueprint, survey: Survey, areas: Sequence[Area], todos: Todos) -> None:
        """Brings the modules, units, ADRs and insights up to the PRD. What a person wrote stays."""

    async def study(self, survey: Survey, modules: Modules, study: Study) -> Study:
        """An enabled study, done or brought up to date. An engine that cannot do it gives it back as it is."""
