"""The replies that a model gives the PM. The prompts say what each field means."""

from typing import Literal

from pydantic import Field

from devloop.agents.replies import Name, Reply, Sentence, Text
from devloop.contracts.prd import ElementKind, Kind, Priority, StepKind, ViewKind


class Requirement(Reply):
    id: Name
    statements: tuple[int, ...] = ()
    kind: Kind
    text: Text = ""
    title: Text = ""
    actor: Text = ""
    priority: Priority = "unset"


class Feature(Reply):
    name: Name
    area: Text = ""
    summary: Text = ""
    requirements: tuple[Requirement, ...]


class Context(Reply):
    background: tuple[int, ...] = ()
    goal: tuple[int, ...] = ()
    persona: tuple[int, ...] = ()
    term: tuple[int, ...] = ()
    question: tuple[int, ...] = ()
    note: tuple[int, ...] = ()


class Question(Reply):
    text: Sentence
    proposed: Name


class Conflict(Reply):
    id: Name
    against: tuple[str, ...]
    why: Sentence


class Convention(Reply):
    topic: Name
    statement: int


class Plan(Reply):
    title: Text = ""
    summary: Text = ""
    features: tuple[Feature, ...] = ()
    context: Context = Field(default_factory=Context)
    questions: tuple[Question, ...] = ()
    conflicts: tuple[Conflict, ...] = ()
    verbatim: tuple[str, ...] = ()
    conventions: tuple[Convention, ...] = ()
    unclear: tuple[Sentence, ...] = ()

    @property
    def requirements(self) -> list[Requirement]:
        return [requirement for feature in self.features for requirement in feature.requirements]


class OutlinedFeature(Reply):
    name: Name
    area: Text = ""
    summary: Text = ""
    statements: tuple[int, ...]


class Outline(Reply):
    title: Text = ""
    summary: Text = ""
    actors: tuple[Name, ...] = ()
    features: tuple[OutlinedFeature, ...] = ()
    context: Context = Field(default_factory=Context)
    conventions: tuple[Convention, ...] = ()
    unclear: tuple[Sentence, ...] = ()


class Story(Reply):
    id: Text = ""
    cites: tuple[str, ...]
    title: Name
    actor: Name
    want: Sentence
    benefit: Text = ""
    criteria: tuple[Sentence, ...]


class Passage(Reply):
    role: Literal["background", "goal"]
    text: Sentence
    cites: tuple[str, ...] = ()


class Need(Reply):
    text: Sentence
    cites: tuple[str, ...]


class Persona(Reply):
    name: Name
    description: Text = ""
    needs: tuple[Need, ...]


class Term(Reply):
    name: Name
    definition: Sentence
    cites: tuple[str, ...] = ()


class Metric(Reply):
    name: Name
    target: Text = ""
    method: Text = ""
    cites: tuple[str, ...] = ()


class Step(Reply):
    kind: StepKind
    label: Sentence
    otherwise: Text = ""
    cites: tuple[str, ...]


class Flow(Reply):
    name: Name
    actor: Name
    steps: tuple[Step, ...]


class Element(Reply):
    kind: ElementKind
    label: Sentence
    items: tuple[Sentence, ...] = ()
    cites: tuple[str, ...]


class View(Reply):
    name: Name
    slug: Text = ""
    kind: ViewKind = "screen"
    purpose: Text = ""
    elements: tuple[Element, ...]


NamedEntry = Persona | Term | Metric | Flow | View


class Chapters(Reply):
    stories: tuple[Story, ...] = ()
    passages: tuple[Passage, ...] = ()
    personas: tuple[Persona, ...] = ()
    terms: tuple[Term, ...] = ()
    metrics: tuple[Metric, ...] = ()
    flows: tuple[Flow, ...] = ()
    views: tuple[View, ...] = ()
    remove: tuple[str, ...] = ()
    still_true: tuple[str, ...] = ()


class StoryChange(Story):
    title: Text = ""
    actor: Text = ""
    want: Text = ""


class Part(Reply):
    of: Name
    label: Sentence
    replaces: Text = ""
    before: Text = ""
    kind: Text = ""
    items: tuple[Sentence, ...] = ()
    otherwise: Text = ""
    cites: tuple[str, ...] = ()


class Change(Chapters, Plan):
    stories: tuple[StoryChange, ...] = ()
    parts: tuple[Part, ...] = ()
    answered: tuple[str, ...] = ()


class Relation(Reply):
    new: Name
    why: Sentence
    relation: Literal["duplicate", "conflict"]
    earlier: tuple[str, ...]


class Comparison(Reply):
    relations: tuple[Relation, ...]
