"""What an engine proposes at each step. Code assigns the ids, copies the requirements and keeps the graphs sound."""

from devloop.contracts.base import Model
from devloop.contracts.design import Entity, InsightKind, Operation


class ModuleDraft(Model):
    """`features` are the ids of those that it is the home of."""

    name: str
    responsibility: str
    stack: str
    depends_on: list[str]
    features: list[str]


class UnitDraft(Model):
    """`needs` are the ids of other requirements, which must be built first."""

    requirement_ids: list[str]
    title: str
    module: str
    goal: str
    interfaces: list[Operation]
    data: list[Entity]
    checks: list[str]
    needs: list[str]


class AdrDraft(Model):
    """`slug` is a few English words, for a file and a branch."""

    title: str
    slug: str
    context: str
    decision: str
    consequences: str
    alternatives: list[str]
    requirement_ids: list[str]


class InsightDraft(Model):
    kind: InsightKind
    text: str
    requirement_ids: list[str]
    modules: list[str]


class ReviewDraft(Model):
    adrs: list[AdrDraft]
    insights: list[InsightDraft]
