"""The PRD as data. The site is a view of it.

Nothing is ever changed in place: a change or a removal is a later record with the same id.
"""

from collections.abc import Iterator
from typing import Literal, TypeVar

from devloop.contracts.base import EngineName, Language, Model
from devloop.contracts.statements import LedgerEntry

Kind = Literal["functional", "non_functional", "constraint", "out_of_scope"]
Priority = Literal["must", "should", "could", "unset"]
Basis = Literal["stated", "derived", "inferred", "confirmed"]
"""A person's own words; worked out from them by rules; added by a model; or confirmed or written since by a person."""
Chapter = Literal["background", "personas", "scope", "metrics", "glossary", "flows", "views"]
Resent = Literal["whole", "excerpt"]
StepKind = Literal["action", "system", "decision"]
ViewKind = Literal["screen", "api", "cli"]
ElementKind = Literal["nav", "search", "form", "list", "table", "detail", "buttons", "chart", "media", "operation"]


class Frame(Model):
    """What stands before and after the requirements of an imported OpenSpec capability, as it was typed."""

    capability: str
    head: str
    tail: str


class Listed(Model):
    mark: str
    """The fingerprint of its text and scenarios."""
    statement: int
    """The number of its header."""


class ImportedSpec(Model):
    frame: Frame
    feature: str
    area: str
    requirements: dict[str, Listed]
    """By name."""


class Input(Model):
    """What a person sent, and what became of each statement. A decision restates only the entries that it settles."""

    call_id: str
    origin: str
    iso_ts: str
    filename: str | None = None
    ledger: tuple[LedgerEntry, ...] = ()
    specs: tuple[ImportedSpec, ...] = ()
    """If it is an import from OpenSpec."""

    resent: Resent | None = None
    """If it is a new version of an earlier text, or of a part of one."""


class Source(Model):
    call_id: str
    origin: str
    quote: str
    """Verbatim from that call's text. Empty only for what a model inferred."""


class Advice(Model):
    """Why a requirement is weak. It blocks nothing."""

    weakness: Literal["unmeasurable", "ambiguous", "compound"]
    phrase: str
    """The words that make it so."""


class Item(Model):
    id: str
    rev: int
    """The revision that last changed it."""
    status: Literal["active", "removed"] = "active"


T = TypeVar("T", bound=Item)


class Feature(Item):
    name: str
    area: str
    """The branch of the feature tree that holds it; empty for one that hangs from the root."""
    summary: str
    frame: Frame | None = None


class Requirement(Item):
    text: str
    kind: Kind
    priority: Priority = "unset"
    feature_id: str
    actor: str
    inferred: bool
    source: Source
    advice: tuple[Advice, ...] = ()
    superseded_by: tuple[str, ...] = ()
    title: str = ""
    """A few words that name it, if a model drafted it."""

    definition: str = ""
    """The SQL or API definition that it imposes, exactly as the person gave it."""

    own_id: str = ""
    """What the person's document calls it, such as FR-001 or a Jira key."""

    criteria: tuple[str, ...] = ()
    """The acceptance criteria that its document gave. Its story starts with these, and no engine drafts others."""


class Earlier(Model):
    """What a requirement said before it was reworded, retired or put out of scope."""

    requirement_id: str
    text: str


class Finding(Item):
    """Something that a chapter says about the requirements."""

    basis: Basis
    requirement_ids: tuple[str, ...] = ()
    outdated: tuple[Earlier, ...] = ()
    """It still has an amount or a word of these, which no longer holds. If it is removed, it went with them."""


class Criterion(Model):
    text: str
    basis: Basis


class Story(Finding):
    title: str
    feature_id: str
    actor: str
    want: str
    """Completes "I want to …" or "我希望……", or has its own "I need". Empty if it was not written as a story."""
    benefit: str
    """Completes "so that …" or "以便……"; empty where nobody said why."""
    criteria: tuple[Criterion, ...]
    needs_review: bool = False
    """It keeps what a person wrote before its requirements changed."""

    drafted: tuple[str, ...] = ()
    """Of a confirmed story, the `STORY_FIELDS` that no person wrote. They go on following its requirements."""


STORY_FIELDS = ("title", "actor", "want", "benefit")


class Passage(Finding):
    role: Literal["background", "goal", "convention", "departure"]
    text: str


class Question(Finding):
    """Where the brief is silent, or may contradict itself."""

    chapter: Chapter
    text: str
    proposal: str = ""
    """The proposed answer. It is in the PRD, as the inferred requirement that the question cites."""

    doubt: bool = False
    """It asks whether the two requirements that it cites can both hold. The proposed answer is that they can."""


class Part(Model):
    """A piece of a finding. It goes when a requirement that it cites changes, and is drafted again."""

    requirement_ids: tuple[str, ...]


class Need(Part):
    text: str


class FlowStep(Part):
    """For a decision, `otherwise` is what happens when the answer is no. Else it is empty."""

    kind: StepKind
    label: str
    otherwise: str


class Element(Part):
    """One block of a wireframe, from the top down.

    `items` are a nav's entries, a form's or a detail's fields, a list's or a table's columns, the buttons' captions or
    a chart's series. An operation's label is its signature (`POST /todos`, `tool add NAME`), its items its parameters.
    """

    kind: ElementKind
    label: str
    items: tuple[str, ...]


class Named(Finding):
    name: str


class Persona(Named):
    description: str
    needs: tuple[Need, ...]


class Term(Named):
    definition: str
    """Empty for a term that the brief uses and never defines."""


class Metric(Named):
    target: str
    method: str


class Flow(Named):
    actor: str
    steps: tuple[FlowStep, ...]
    sequence: tuple[str, ...] = ()
    """While a step is out of scope: the requirements of all its steps, in order, so that the step can come back."""


class View(Named):
    slug: str
    kind: ViewKind
    feature_ids: tuple[str, ...] = ()
    purpose: str = ""
    elements: tuple[Element, ...] = ()


class Change(Model):
    """The records that one revision adds. The first revision's change is the whole PRD."""

    rev: int
    engine: EngineName
    language: Language
    title: str
    summary: str
    call_id: str
    origin: str
    iso_ts: str
    decision: str = ""
    """What the person chose, if the revision settles a conflict."""
    redraft: bool = False
    """All that no person wrote was drafted again, and the design is to be too."""

    inputs: tuple[Input, ...] = ()
    features: tuple[Feature, ...] = ()
    requirements: tuple[Requirement, ...] = ()
    stories: tuple[Story, ...] = ()
    passages: tuple[Passage, ...] = ()
    personas: tuple[Persona, ...] = ()
    terms: tuple[Term, ...] = ()
    metrics: tuple[Metric, ...] = ()
    flows: tuple[Flow, ...] = ()
    views: tuple[View, ...] = ()
    questions: tuple[Question, ...] = ()

    def of(self, kind: type[T]) -> tuple[T, ...]:
        records: tuple[T, ...] = getattr(self, FIELDS[kind])
        return records

    def items(self) -> Iterator[Item]:
        for kind in FIELDS:
            yield from self.of(kind)


FIELDS: dict[type[Item], str] = {
    Feature: "features",
    Requirement: "requirements",
    Story: "stories",
    Passage: "passages",
    Persona: "personas",
    Term: "terms",
    Metric: "metrics",
    Flow: "flows",
    View: "views",
    Question: "questions",
}
