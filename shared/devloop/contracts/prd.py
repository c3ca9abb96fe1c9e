"""The PRD as data. The site is a view of it."""

from typing import Literal

from devloop.contracts.base import EngineName, Language, Model
from devloop.contracts.statements import LedgerEntry

Kind = Literal["functional", "non_functional", "constraint", "out_of_scope"]
Basis = Literal["stated", "derived", "inferred"]
"""A person's own words; worked out from them by the rules engine; or added by a model."""
Chapter = Literal["background", "personas", "scope", "metrics", "glossary", "flows", "views"]
StepKind = Literal["action", "system", "decision"]
ViewKind = Literal["screen", "api", "cli"]
ElementKind = Literal["nav", "search", "form", "list", "table", "detail", "buttons", "chart", "media", "operation"]


class Input(Model):
    """What a person sent, and what became of each statement in it. One for each revision."""

    rev: int
    call_id: str
    origin: str
    iso_ts: str
    filename: str | None
    engine: EngineName
    text: str
    ledger: tuple[LedgerEntry, ...]


class Source(Model):
    call_id: str
    origin: str
    quote: str
    """Verbatim from the input. Empty only for an inferred requirement."""


class Item(Model):
    rev: int
    """The revision that brought it."""


class Feature(Item):
    id: str
    name: str
    area: str
    """The branch of the feature tree that holds it; empty for one that hangs from the root."""
    summary: str


class Requirement(Item):
    id: str
    text: str
    kind: Kind
    status: Literal["active", "removed"] = "active"
    feature_id: str
    actor: str
    inferred: bool
    source: Source


class Passage(Item):
    text: str
    basis: Basis


class Story(Item):
    id: str
    title: str
    feature_id: str
    actor: str
    want: str
    """Completes "I want to …" or "我希望……"."""
    benefit: str
    """Completes "so that …" or "以便……"; empty where nobody said why."""
    requirement_ids: tuple[str, ...]
    criteria: tuple[Passage, ...]
    basis: Basis


class Finding(Item):
    """Something that a chapter says about the requirements."""

    name: str
    requirement_ids: tuple[str, ...]
    basis: Basis


class Persona(Finding):
    description: str
    needs: tuple[str, ...]


class Term(Finding):
    definition: str
    """Empty for a term that the brief uses and never defines."""


class Metric(Finding):
    target: str
    method: str


class FlowStep(Model):
    kind: StepKind
    label: str
    otherwise: str
    """For a decision: what happens when the answer is no. Else empty."""
    requirement_ids: tuple[str, ...]


class Flow(Finding):
    actor: str
    steps: tuple[FlowStep, ...]


class Element(Model):
    """One block of a wireframe, from the top down.

    `items` are a nav's entries, a form's or a detail's fields, a list's or a table's columns, the buttons' captions or
    a chart's series. An operation's label is its signature (`POST /todos`, `tool add NAME`), its items its parameters.
    """

    kind: ElementKind
    label: str
    items: tuple[str, ...]
    requirement_ids: tuple[str, ...]


class View(Finding):
    slug: str
    kind: ViewKind
    purpose: str = ""
    elements: tuple[Element, ...] = ()


class Question(Item):
    """Where the brief is silent."""

    chapter: Chapter
    text: str


class Prd(Model):
    rev: int
    language: Language
    title: str
    summary: str
    inputs: tuple[Input, ...]
    features: tuple[Feature, ...]
    requirements: tuple[Requirement, ...]
    stories: tuple[Story, ...] = ()
    background: tuple[Passage, ...] = ()
    goals: tuple[Passage, ...] = ()
    personas: tuple[Persona, ...] = ()
    terms: tuple[Term, ...] = ()
    metrics: tuple[Metric, ...] = ()
    flows: tuple[Flow, ...] = ()
    views: tuple[View, ...] = ()
    questions: tuple[Question, ...] = ()
