"""A domain model or a choice of patterns, from a model. A call changes only the part of what it has read."""

from collections.abc import Iterable, Sequence
from itertools import islice
from typing import TypeVar, cast

from devloop.agents.journal import Journal
from devloop.agents.prompt import Material
from devloop.agents.shares import packed, sample
from devloop.contracts.prd import Requirement
from devloop.contracts.studies import Concept, Pattern, Study
from devloop.text.shortlist import Shortlist
from devloop_architect.engine import Modules
from devloop_architect.gate.grounding import names
from devloop_architect.gate.wishes import Wishes
from devloop_architect.model.names import cited, key, said, spelled
from devloop_architect.model.replies import DomainReply, PatternsReply
from devloop_architect.model.showing import about
from devloop_architect.survey import Survey
from devloop_prompts import instructions

F = TypeVar("F", bound=Concept | Pattern)

MOST_STUDIED, LARGEST_PIECE = 300, 150
MOST_KNOWN, MOST_NEAR = 40, 8
QUESTIONS_A_CALL = 3


async def draft(journal: Journal, survey: Survey, modules: Modules, study: Study) -> Study:
    features: dict[str, list[Requirement]] = {}
    for requirement in (unread := survey.requirements(study.unread or survey.wanted)):
        features.setdefault(requirement.feature_id, []).append(requirement)
    # What the study cites must be read again, however large the change.
    chosen = {key for found in (study.concepts, study.patterns) for one in found for key in one.requirement_ids}
    chosen |= {requirement.id for requirement in sample(features.values(), MOST_STUDIED)}
    for piece in packed(([requirement] for requirement in unread if requirement.id in chosen), LARGEST_PIECE):
        if study.method == "ddd":
            asked, material = instructions("architect", "domain"), _domain_material(survey, study, piece)
            study = with_concepts(study, piece, (await journal.draft("domain", asked, material, DomainReply)).reply)
        else:
            asked, material = instructions("architect", "patterns"), _patterns_material(survey, modules, study, piece)
            reply = (await journal.draft("patterns", asked, material, PatternsReply)).reply
            study = with_patterns(modules, study, piece, reply)
    return study.model_copy(update={"done": True, "unread": ()})


def _domain_material(survey: Survey, study: Study, piece: Sequence[Requirement]) -> Material:
    contexts = [one for one in study.concepts if one.kind == "context"][:MOST_NEAR]
    known = islice(dict.fromkeys([*contexts, *_nearest(study.concepts, piece)]), MOST_KNOWN)
    return about(
        survey.prd,
        request=study.because,
        known=[one.model_dump(include={"name", "kind", "context", "meaning"}) for one in known],
        requirements=[one.model_dump(include={"id", "kind", "text"}) for one in piece],
    )


def _patterns_material(survey: Survey, modules: Modules, study: Study, piece: Sequence[Requirement]) -> Material:
    known = islice(dict.fromkeys(_nearest(study.patterns, piece)), MOST_KNOWN)
    return about(
        survey.prd,
        request=study.because,
        map=[one.model_dump(include={"name", "responsibility"}) for one in islice(modules.values(), MOST_KNOWN)],
        unwanted=list(Wishes(survey.prd).waived)[-MOST_NEAR:],
        known=[one.model_dump(exclude={"requirement_ids"}) for one in known],
        requirements=[one.model_dump(include={"id", "kind", "text"}) for one in piece],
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


def with_patterns(modules: Modules, study: Study, piece: Sequence[Requirement], reply: PatternsReply) -> Study:
    """A pattern stands on a requirement that was read again only if the model chooses it again."""
    read = {one.id: one for one in piece}
    patterns = [_citing(one, (k for k in one.requirement_ids if k not in read)) for one in study.patterns]
    places = {(key(one.name), one.module): place for place, one in enumerate(patterns)}
    for one in (one for one in reply.patterns if said([one.name])):
        ids, module = cited(one.requirement_ids, read), spelled(one.module, modules)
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
    near = (findings[int(place)] for one in piece for place in shortlist.nearest(one.text, MOST_NEAR))
    return [*(one for one in findings if not ids.isdisjoint(one.requirement_ids)), *near, *findings]
