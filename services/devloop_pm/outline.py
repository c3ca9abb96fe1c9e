"""From a plan to an outline: ids, quotes and the ledger."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence

from devloop.contracts.prd import Feature, Input, Prd, Question, Requirement, Source, View
from devloop.contracts.statements import Form, LedgerEntry, Role
from devloop_pm.drafts import PlanDraft, PlannedView, RequirementDraft
from devloop_pm.engine import Brief, Outline

# These say nothing by themselves, so an engine need not mention them.
CONTEXT_BY_FORM: dict[Form, Role] = {"heading": "heading", "code": "example", "image": "reference"}


def make_outline(brief: Brief, plan: PlanDraft, sent: Input) -> Outline:
    """`sent` says who sent the brief and for which revision; its ledger is filled here."""
    features: list[Feature] = []
    drafts: dict[str, RequirementDraft] = {}
    requirements: list[Requirement] = []
    ids_by_place: dict[int, list[str]] = defaultdict(list)
    for place, planned in enumerate(plan.features, 1):
        if not planned.requirements:
            continue
        feature = Feature(
            rev=sent.rev, id=f"F-{len(features) + 1:02}", name=planned.name, area=planned.area, summary=planned.summary
        )
        features.append(feature)
        for draft in planned.requirements:
            key = f"R-{len(requirements) + 1:03}"
            quote = _quote(brief, draft.statements)
            drafts[key] = draft
            ids_by_place[place].append(key)
            requirements.append(
                Requirement(
                    rev=sent.rev,
                    id=key,
                    text=draft.text,
                    kind=draft.kind,
                    feature_id=feature.id,
                    actor=draft.actor,
                    inferred=draft.inferred or not quote,
                    source=Source(call_id=sent.call_id, origin=sent.origin, quote=quote),
                )
            )
    stated = {requirement.id: drafts[requirement.id] for requirement in requirements if not requirement.inferred}
    prd = Prd(
        rev=sent.rev,
        language=brief.language,
        title=brief.name or plan.title,
        summary=plan.summary,
        inputs=(sent.model_copy(update={"ledger": tuple(_ledger(brief, plan, stated))}),),
        features=tuple(features),
        requirements=tuple(requirements),
        views=tuple(_views(plan.views, ids_by_place, sent)),
        questions=tuple(Question(rev=sent.rev, chapter="scope", text=text) for text in plan.questions),
    )
    return Outline(brief, prd, plan.actors, plan.terms)


def _quote(brief: Brief, numbers: Sequence[int]) -> str:
    """The last unbroken run of the statements, as typed. Earlier ones are lead-ins that it shares with others."""
    cited = {number for number in numbers if 1 <= number <= len(brief.statements)}
    if not cited:
        return ""
    first = last = max(cited)
    while first - 1 in cited:
        first -= 1
    return brief.text[brief.statements[first - 1].start : brief.statements[last - 1].end]


def _ledger(brief: Brief, plan: PlanDraft, drafts: dict[str, RequirementDraft]) -> Iterator[LedgerEntry]:
    """A statement that the plan forgot gets no entry, which is what the validator looks for."""
    stating: dict[int, list[str]] = defaultdict(list)
    repeating: dict[int, list[str]] = defaultdict(list)
    for key, draft in drafts.items():
        for number in set(draft.statements):
            stating[number].append(key)
        for number in set(draft.repeats):
            repeating[number].append(key)
    roles = {number: context.role for context in plan.context for number in context.statements}
    for statement in brief.statements:
        if keys := stating.get(statement.number):
            yield LedgerEntry(statement=statement, became="requirement", requirement_ids=tuple(keys))
        elif keys := repeating.get(statement.number):
            yield LedgerEntry(statement=statement, became="duplicate", requirement_ids=tuple(keys))
        elif role := roles.get(statement.number) or CONTEXT_BY_FORM.get(statement.form):
            yield LedgerEntry(statement=statement, became="context", role=role)


def _views(planned: Sequence[PlannedView], ids_by_place: dict[int, list[str]], sent: Input) -> Iterator[View]:
    taken: set[str] = set()
    for number, view in enumerate(planned, 1):
        slug = "-".join(re.findall(r"[a-z0-9]+", view.slug.lower()))[:48].strip("-") or f"view-{number}"
        while slug in taken:
            slug = f"{slug}-{number}"
        taken.add(slug)
        yield View(
            rev=sent.rev,
            name=view.name,
            slug=slug,
            kind=view.kind,
            requirement_ids=tuple(key for place in dict.fromkeys(view.features) for key in ids_by_place[place]),
            basis="derived" if sent.engine == "rules" else "inferred",
        )
