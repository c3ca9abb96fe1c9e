"""ADRs and insights. Each stands for as long as the requirements that it cites."""

from collections.abc import Iterable

from devloop.bus.blobs import digest
from devloop.contracts.design import Adr, Insight, Note
from devloop.contracts.prd import Requirement
from devloop.project.contract import plain
from devloop.text.phrases import ascii_slug, shorten
from devloop_architect.blueprint import Blueprint
from devloop_architect.drafts import AdrDraft, InsightDraft, ReviewDraft
from devloop_architect.survey import Survey

# Each asks for a person's attention, and past this many a run none would get it.
MOST_ADRS, MOST_INSIGHTS = 20, 50
LONGEST_INSIGHT, MOST_CITED = 2000, 200


def to_review(blueprint: Blueprint, survey: Survey) -> list[Requirement]:
    """All of a first PRD. Later, what is new and shapes the architecture, and what a record in doubt cited."""
    doubted = {key for one in _doubted_risks(blueprint, survey) for key in one.requirement_ids}
    chosen = _open_to_decision(blueprint, survey) | doubted
    chosen |= _cited_by_outdated(survey, blueprint.insights.values())
    return [one for key, one in survey.wanted.items() if key in chosen]


def apply(blueprint: Blueprint, survey: Survey, review: ReviewDraft) -> None:
    known = {plain(one.decision): one for one in _standing(blueprint)}
    undecided = _open_to_decision(blueprint, survey)
    decided = {
        plain(one.decision): one
        for one in review.adrs
        if one.title.strip() and one.decision.strip()
        if not (blueprint.before.rev and undecided.isdisjoint(one.requirement_ids))
    }
    for decision in known.keys() & decided.keys():
        old = known[decision]
        ids = dict.fromkeys(
            [*(key for key in old.requirement_ids if key in survey.wanted), *_cited(survey, decided[decision])]
        )
        blueprint.adrs[old.id] = old.model_copy(update={"requirement_ids": tuple(ids)})
        blueprint.reaffirmed.add(old.id)
    for adr in [one for decision, one in decided.items() if decision not in known][:MOST_ADRS]:
        add_adr(blueprint, survey, adr, _outdated_by(blueprint, survey, adr))
    noticed = {plain(one.text): one for one in review.insights if one.text.strip()}
    for risk in (one for one in _doubted_risks(blueprint, survey) if plain(one.text) not in noticed):
        del blueprint.insights[risk.id]
    said = {plain(one.text) for one in blueprint.insights.values() if survey.touched.isdisjoint(one.requirement_ids)}
    fresh = [one for text, one in noticed.items() if text not in said and _cited(survey, one)][:MOST_INSIGHTS]
    add_insights(blueprint, survey, fresh)


def add_insights(blueprint: Blueprint, survey: Survey, drafts: Iterable[InsightDraft]) -> None:
    for number, insight in enumerate(drafts, blueprint.before.insights_made + 1):
        fields = {"text": shorten(insight.text.strip(), LONGEST_INSIGHT), "requirement_ids": _cited(survey, insight)}
        added = Insight(id=f"I-{number:02}", rev=blueprint.rev, **insight.model_dump() | fields)
        blueprint.insights[added.id] = added


def lapse(blueprint: Blueprint, survey: Survey) -> None:
    def is_outdated(record: Note) -> bool:
        is_old = record.rev < blueprint.rev and record.id not in blueprint.reaffirmed
        return is_old and not survey.touched.isdisjoint(record.requirement_ids)

    for adr in filter(is_outdated, _standing(blueprint)):
        supersede(blueprint, adr.id)
    for insight in list(blueprint.insights.values()):
        named = (blueprint.renamed.get(name, name) for name in insight.modules)
        modules = tuple(dict.fromkeys(name for name in named if name in blueprint.modules))
        if is_outdated(insight):
            del blueprint.insights[insight.id]
        else:
            blueprint.insights[insight.id] = insight.model_copy(update={"modules": modules})


def _outdated_by(blueprint: Blueprint, survey: Survey, one: AdrDraft) -> tuple[str, ...]:
    ids, known = _cited(survey, one), survey.prd.all(Requirement)
    return tuple(
        old.id
        for old in _standing(blueprint)
        if old.rev < blueprint.rev
        and old.id not in blueprint.reaffirmed
        and not survey.touched.isdisjoint(old.requirement_ids)
        if any(heir in ids for key in old.requirement_ids for heir in (key, *known[key].superseded_by))
    )


def add_adr(blueprint: Blueprint, survey: Survey, one: AdrDraft, supersedes: tuple[str, ...]) -> None:
    number, ids = len(blueprint.adrs) + 1, _cited(survey, one)
    stem = ascii_slug(one.slug) or "decision"
    # Projects may share a repository, and each numbers its ADRs from 1.
    mark = digest(f"{next(iter(survey.prd.inputs), '')} {survey.prd.title} {one.decision}".encode())[:5]
    title, slug = shorten(" ".join(one.title.split()), 120), f"{number:04}-{stem}-{mark}"
    fields = one.model_dump() | {"title": title, "slug": slug, "requirement_ids": ids}
    adr = Adr(id=f"ADR-{number:03}", rev=blueprint.rev, supersedes=supersedes, **fields)
    blueprint.adrs[adr.id] = adr
    for key in supersedes:
        supersede(blueprint, key, adr.id)


def supersede(blueprint: Blueprint, key: str, successor: str | None = None) -> None:
    blueprint.adrs[key] = blueprint.adrs[key].model_copy(update={"superseded": True, "superseded_by": successor})


def _open_to_decision(blueprint: Blueprint, survey: Survey) -> set[str]:
    news = {one.id for one in survey.news if one.kind != "functional" or not blueprint.before.rev}
    return news | _cited_by_outdated(survey, _standing(blueprint))


def _cited_by_outdated(survey: Survey, notes: Iterable[Note]) -> set[str]:
    cited = {key for one in notes if not survey.touched.isdisjoint(one.requirement_ids) for key in one.requirement_ids}
    return cited.union(*(survey.prd.all(Requirement)[key].superseded_by for key in cited))


def _doubted_risks(blueprint: Blueprint, survey: Survey) -> list[Insight]:
    """A new constraint may name the very service or store that was missing."""
    constrained = any(one.kind == "constraint" for one in survey.news)
    return [one for one in blueprint.insights.values() if constrained and one.kind == "risk"]


def _standing(blueprint: Blueprint) -> list[Adr]:
    return [one for one in blueprint.adrs.values() if not one.superseded]


def _cited(survey: Survey, one: AdrDraft | InsightDraft) -> tuple[str, ...]:
    return tuple(key for key in dict.fromkeys(one.requirement_ids) if key in survey.wanted)[:MOST_CITED]
