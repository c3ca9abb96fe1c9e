"""A domain model or a choice of patterns, from a model. A call changes only the part of what it has read."""

from collections.abc import Iterable, Sequence
from typing import TypeVar, cast

from devloop.contracts.prd import Requirement
from devloop.contracts.studies import Concept, Pattern, Study
from devloop.text.shortlist import Shortlist
from devloop_architect.engine import Modules
from devloop_architect.gate.grounding import names
from devloop_architect.gate.wishes import Wishes
from devloop_architect.model.habits import cited, key, said, spelled
from devloop_architect.model.replies import DomainReply, PatternsReply
from devloop_architect.model.surroundings import MOST_NAMES, Material, Surroundings, aside, first, shown

F = TypeVar("F", bound=Concept | Pattern)

MOST_KNOWN = 24
QUESTIONS_A_CALL = 3


def domain_material(around: Surroundings, study: Study, piece: Sequence[Requirement]) -> Material:
    contexts = [one for one in study.concepts if one.kind == "context"][:MOST_NAMES]
    known = first([*contexts, *_nearest(study.concepts, piece)], MOST_KNOWN)
    return around.about(
        request=study.because,
        known=[one.model_dump(include={"name", "kind", "context"}) | {"meaning": aside(one.meaning)} for one in known],
        requirements=list(map(shown, piece)),
    )


def patterns_material(around: Surroundings, modules: Modules, study: Study, piece: Sequence[Requirement]) -> Material:
    known = first(_nearest(study.patterns, piece), MOST_NAMES)
    return around.about(
        request=study.because,
        map=around.map(modules, piece),
        unwanted=first(map(aside, reversed(Wishes(around.survey.prd).waived)), MOST_NAMES),
        known=[one.model_dump(exclude={"requirement_ids"}) for one in known],
        requirements=list(map(shown, piece)),
    )


def with_concepts(study: Study, piece: Sequence[Requirement], reply: DomainReply) -> Study:
    """A known concept keeps its words, unless a requirement that it came from has changed."""
    read = {one.id: one for one in piece}

    def identity(name: str, kind: str) -> tuple[str, bool]:
        return key(name).replace(" ", ""), kind == "context"

    old = {identity(one.name, one.kind): one for one in study.concepts}
    concepts = {
        name: _citing(one, (k for k in one.requirement_ids if k not in read or names(read[k], one.name)))
        for name, one in old.items()
    }
    contexts = [one.name for one in study.concepts if one.kind == "context"]
    contexts += (one.name for one in reply.concepts if one.kind == "context")
    for one in (one for one in reply.concepts if said([one.name])):
        name = identity(one.name, one.kind)
        ids = cited(one.requirement_ids, read) or [k for k, held in read.items() if names(held, one.name)]
        if name not in concepts:
            context = spelled(one.name if one.kind == "context" else one.context, contexts)
            tidied = {"name": " ".join(one.name.split()), "context": context, "requirement_ids": ()}
            concepts[name] = Concept(**one.model_dump() | tidied, basis="inferred")
        elif name in old and not read.keys().isdisjoint(old[name].requirement_ids):
            concepts[name] = concepts[name].model_copy(update={"meaning": one.meaning})
        concepts[name] = _citing(concepts[name], [*concepts[name].requirement_ids, *ids])
    questions = (*study.questions, *said(reply.questions)[:QUESTIONS_A_CALL])
    return study.model_copy(update={"concepts": tuple(concepts.values()), "questions": questions})


def with_patterns(
    around: Surroundings, modules: Modules, study: Study, piece: Sequence[Requirement], reply: PatternsReply
) -> Study:
    """A pattern stands on a requirement that was read again only if the model chooses it again."""
    read = {one.id: one for one in piece}
    patterns = [_citing(one, (k for k in one.requirement_ids if k not in read)) for one in study.patterns]
    places = {(key(one.name), one.module): place for place, one in enumerate(patterns)}
    for one in (one for one in reply.patterns if said([one.name])):
        ids, module = cited(one.requirement_ids, read), spelled(one.module, modules)
        if module not in modules:
            module = next((around.module_of(read[k]) for k in ids), "")
        new = Pattern(**one.model_dump() | {"name": one.name.strip(), "module": module, "requirement_ids": ids})
        if (place := places.pop((key(one.name), module), None)) is None:
            patterns.append(new)
        else:
            standing = patterns[place].requirement_ids
            patterns[place] = _citing(patterns[place] if standing else new, [*standing, *ids])
    set_aside = (*study.set_aside, *said(reply.set_aside))
    return study.model_copy(update={"patterns": tuple(patterns), "set_aside": set_aside})


def _citing(finding: F, ids: Iterable[str]) -> F:
    ordered = tuple(sorted(set(ids), key=lambda one: (len(one), one)))
    return cast("F", finding.model_copy(update={"requirement_ids": ordered}))


def _nearest(findings: Sequence[F], piece: Sequence[Requirement]) -> list[F]:
    """Those that cite these requirements, then those about the same things, then the rest."""
    ids, shortlist = {one.id for one in piece}, Shortlist()
    for place, one in enumerate(findings):
        shortlist.add(str(place), one.name if isinstance(one, Concept) else one.problem)
    near = (findings[int(place)] for one in piece for place in shortlist.nearest(one.text, MOST_NAMES))
    return [*(one for one in findings if not ids.isdisjoint(one.requirement_ids)), *near, *findings]
