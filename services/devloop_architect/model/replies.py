"""The replies that a model gives the Architect. The prompts say what each field means."""

from pydantic import Field

from devloop.agents.replies import Name, Reply, Sentence, Text
from devloop.contracts.design import InsightKind
from devloop.contracts.studies import ConceptKind


class Module(Reply):
    name: Name
    responsibility: Text = ""
    stack: Text = ""
    features: tuple[str, ...] = ()
    depends_on: tuple[str, ...] = ()


class Entity(Reply):
    name: Name
    module: Text = ""
    purpose: Text = ""
    fields: tuple[Sentence, ...] = ()
    transitions: tuple[Sentence, ...] = ()
    rules: tuple[Sentence, ...] = ()


class EntityChange(Entity):
    remove: tuple[Sentence, ...] = ()


class Conventions(Reply):
    layout: tuple[Sentence, ...] = ()
    api: tuple[Sentence, ...] = ()
    setup_command: Text = ""
    run_command: Text = ""
    test_command: Text = ""


class Adr(Reply):
    title: Name
    slug: Name
    context: Sentence
    decision: Sentence
    consequences: Sentence
    alternatives: tuple[Sentence, ...] = ()
    cites: tuple[str, ...]


class AdrChange(Adr):
    supersedes: tuple[str, ...] = ()


class Insight(Reply):
    kind: InsightKind
    text: Sentence
    cites: tuple[str, ...]


class Architecture(Reply):
    stack: Text = ""
    modules: tuple[Module, ...]
    entities: tuple[Entity, ...] = ()
    conventions: Conventions
    adrs: tuple[Adr, ...] = ()
    insights: tuple[Insight, ...] = ()


class Amendment(Reply):
    stack: Text = ""
    modules: tuple[Module, ...] = ()
    entities: tuple[EntityChange, ...] = ()
    conventions: Conventions = Field(default_factory=Conventions)
    adrs: tuple[AdrChange, ...] = ()
    insights: tuple[Insight, ...] = ()
    remove: tuple[str, ...] = ()


class Interface(Reply):
    signature: Sentence
    purpose: Text = ""


class Unit(Reply):
    id: Name
    requirements: tuple[str, ...] = ()
    title: Text = ""
    module: Text = ""
    goal: Text = ""
    interfaces: tuple[Interface, ...] | None = None
    entities: tuple[str, ...] | None = None
    checks: tuple[Sentence, ...] | None = None
    obeys: tuple[str, ...] | None = None
    needs: tuple[str, ...] = ()


class Units(Reply):
    units: tuple[Unit, ...] = ()
    still_true: tuple[str, ...] = ()


class Patch(Units, Amendment):
    pass


class ConceptReply(Reply):
    name: str
    kind: ConceptKind
    context: str
    meaning: str
    requirement_ids: list[str]


class DomainReply(Reply):
    concepts: list[ConceptReply]
    questions: list[str]


class PatternReply(Reply):
    problem: str
    requirement_ids: list[str]
    name: str
    role: str
    module: str


class PatternsReply(Reply):
    patterns: list[PatternReply]
    set_aside: list[str]
