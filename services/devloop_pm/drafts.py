"""What an engine proposes at each step.

`statements` are numbers of the brief's statements. Code, not the engine, assigns ids, copies quotes and decides
whether a text is the person's own.
"""

from typing import Literal

from pydantic import Field

from devloop.contracts.assessment import Comparison, Prepared
from devloop.contracts.base import Model
from devloop.contracts.prd import Element, FlowStep, Kind, Need, Priority, ViewKind
from devloop.contracts.statements import Role, Sort


class RequirementDraft(Model):
    text: str
    kind: Kind
    priority: Priority
    actor: str
    statements: list[int]
    repeats: list[int]
    inferred: bool
    title: str = ""
    verbatim: bool = False
    """Its statements are a definition, to be kept as they were typed."""

    own_id: str = ""
    """What the person's document calls it, such as FR-001 or a Jira key."""

    criteria: tuple[str, ...] = ()
    """Its acceptance criteria, in the person's words."""

    question: str = ""
    compared: Comparison | None = None


class FeatureDraft(Model):
    name: str
    area: str
    summary: str
    requirements: list[RequirementDraft]


class ContextDraft(Model):
    role: Role
    statements: list[int]


class PlannedView(Model):
    """`features` are places in the plan's list of features, from 1."""

    name: str
    slug: str
    kind: ViewKind
    features: list[int]


class ConventionDraft(Model):
    """A preference that holds for the company's other projects too."""

    topic: str
    statement: int


class EditDraft(Model):
    """What a remark asks of something that the PRD has."""

    operation: Literal["reword", "retire", "reprioritise", "redefine", "answer"]
    target: str
    """The id of a requirement, a term or an open question."""

    statements: list[int] = Field(default_factory=list)
    text: str = ""
    """A requirement's whole new text, a term's definition, or the requirement that an answer makes."""

    priority: Priority = "unset"
    kind: Kind = "functional"
    feature: str = ""
    """The kind and the feature's name of an answer's requirement."""

    may_be_new: bool = False
    """The new text may be meant to stand beside the old one."""


class PlanDraft(Model):
    title: str
    summary: str
    features: list[FeatureDraft]
    context: list[ContextDraft]
    actors: list[str]
    terms: list[str]
    views: list[PlannedView]
    conventions: list[ConventionDraft]
    questions: list[str]
    edits: list[EditDraft] = Field(default_factory=list)
    nearest: list[str] = Field(default_factory=list)
    """The ids of the requirements that an unclear remark may be about."""

    prepared: Prepared | None = None
    guesses: dict[int, Sort] = Field(default_factory=dict)
    """By number, the statements in `context` that the engine is unsure of."""


NO_PLAN = PlanDraft(
    title="", summary="", features=[], context=[], actors=[], terms=[], views=[], conventions=[], questions=[]
)


class ReadingDraft(Model):
    """A way out of a conflict: the earlier requirements that go, and the text that is added, if any."""

    label: str
    retires: list[str]
    text: str


class RelationDraft(Model):
    """For a conflict, `wording` is the earlier requirement with the change made, if the new text lacks part of it.

    A doubt is a conflict inside one document that the engine is not sure of.
    """

    new: str
    why: str
    relation: Literal["duplicate", "conflict", "doubt", "extends", "compatible"]
    earlier: list[str]
    wording: str
    readings: list[ReadingDraft]


class ComparisonDraft(Model):
    relations: list[RelationDraft]


class PassageDraft(Model):
    text: str
    statements: list[int]


class BackgroundDraft(Model):
    background: list[PassageDraft]
    goals: list[PassageDraft]
    questions: list[str]


class PersonaDraft(Model):
    name: str
    description: str
    needs: list[Need]
    statements: list[int]


class PersonasDraft(Model):
    personas: list[PersonaDraft]
    questions: list[str]


class TermDraft(Model):
    name: str
    definition: str
    statements: list[int]
    requirement_ids: list[str]


class GlossaryDraft(Model):
    terms: list[TermDraft]
    questions: list[str]


class MetricDraft(Model):
    name: str
    target: str
    method: str
    statements: list[int]
    requirement_ids: list[str]


class MetricsDraft(Model):
    metrics: list[MetricDraft]
    questions: list[str]


class FlowDraft(Model):
    name: str
    actor: str
    steps: list[FlowStep]


class FlowsDraft(Model):
    flows: list[FlowDraft]
    questions: list[str]


class StoryDraft(Model):
    title: str
    actor: str
    want: str
    benefit: str
    requirement_ids: list[str]
    criteria: list[str]


class StoriesDraft(Model):
    stories: list[StoryDraft]


class ViewDraft(Model):
    purpose: str
    elements: list[Element]
    questions: list[str]
