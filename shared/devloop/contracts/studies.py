"""Domain modelling and pattern selection, which are done only on request."""

from typing import Literal

from devloop.contracts.base import Model

Method = Literal["ddd", "patterns"]
Verdict = Literal["enabled", "disabled", "ambiguous"]
ConceptKind = Literal["context", "aggregate", "entity", "value_object", "event", "repository", "service", "term"]


class Concept(Model):
    name: str
    kind: ConceptKind
    context: str
    """The bounded context that holds it."""
    meaning: str
    basis: Literal["observed", "inferred"]
    """Code marks it observed only if one of its requirements names it."""
    requirement_ids: tuple[str, ...]


class Pattern(Model):
    name: str
    problem: str
    """What in the requirements it answers."""
    role: str
    module: str
    requirement_ids: tuple[str, ...]


class Study(Model):
    method: Method
    verdict: Verdict
    because: str
    """The words that asked for it, ruled it out or left it in doubt."""
    requirement_ids: tuple[str, ...] = ()
    """Those that hold the words."""
    answered: bool = False
    """A person set it by a flag or an answer, so no later doubt asks them again."""
    done: bool = False
    """False for an enabled one means that the engine has no model. A done one may have found no pattern."""
    unread: tuple[str, ...] = ()
    """The requirements that have come or changed since it was last done."""
    concepts: tuple[Concept, ...] = ()
    patterns: tuple[Pattern, ...] = ()
    set_aside: tuple[str, ...] = ()
    """The patterns that were considered and left out, each with its reason."""
    questions: tuple[str, ...] = ()
