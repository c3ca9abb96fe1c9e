"""The replies that differ from a draft. A model writes fields in their order, so grounds come before conclusions."""

from devloop.contracts.base import Model
from devloop.contracts.studies import ConceptKind


class ModuleReply(Model):
    name: str
    features: list[str]
    responsibility: str
    stack: str
    entities: list[str]
    offers: list[str]
    depends_on: list[str]


class ModulesReply(Model):
    modules: list[ModuleReply]


class ConceptReply(Model):
    name: str
    kind: ConceptKind
    context: str
    meaning: str
    requirement_ids: list[str]


class DomainReply(Model):
    concepts: list[ConceptReply]
    questions: list[str]


class PatternReply(Model):
    problem: str
    requirement_ids: list[str]
    name: str
    role: str
    module: str


class PatternsReply(Model):
    patterns: list[PatternReply]
    set_aside: list[str]
