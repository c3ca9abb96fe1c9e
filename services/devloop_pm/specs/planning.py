"""One plan of what code has read and what an engine makes of the rest."""

import asyncio
import re
from collections.abc import Mapping, Sequence
from dataclasses import replace

from devloop.contracts.statements import Sort, Statement
from devloop.text.clauses import actor_of
from devloop_pm.drafts import NO_PLAN, ContextDraft, FeatureDraft, PlanDraft, RequirementDraft
from devloop_pm.engine import Engine
from devloop_pm.material import Brief
from devloop_pm.rules.screens import views_of
from devloop_pm.specs.criteria import split_inline
from devloop_pm.specs.labels import OWN_ID, TEXT_LABEL, series_in, split_own_id
from devloop_pm.specs.paragraphs import Paragraph, paragraphs_of
from devloop_pm.specs.reading import Structure, Written

_FORMAT_IN_TITLE = re.compile(r"(?i)^feature(?: specification)?[:：]\s*|\s+[-–—] (?:epic breakdown|requirements)$")


async def plan_brief(engine: Engine, brief: Brief) -> PlanDraft:
    """The engine sees no criterion. It sees a written requirement's text only to choose a feature for it."""
    structure = await asyncio.to_thread(lambda: Structure(paragraphs_of(brief.text, brief.statements)))
    if not structure.requirements:
        return _completed(await engine.plan(brief), brief.statements)
    rest, numbers = _rest(brief, structure)
    is_empty = all(statement.number in rest.settled or statement.form == "heading" for statement in rest.statements)
    plan = NO_PLAN if is_empty else _renumbered(await engine.plan(rest), numbers)
    return _merged(brief, structure, _completed(plan, brief.statements))


def _numbers(paragraphs: Sequence[Paragraph]) -> list[int]:
    return [number for paragraph in paragraphs for number in paragraph.numbers]


def _rest(brief: Brief, structure: Structure) -> tuple[Brief, dict[int, int]]:
    """What is left, numbered from 1, and the number that each of its statements has in the whole."""
    written = structure.requirements
    bodies = {number for requirement in written for number in _numbers(requirement.body)}
    hidden = (
        set(_numbers([*structure.notes, *(part for requirement in written for part in requirement.parts)])) - bodies
    )
    places = {old: new for new, old in enumerate(sorted({s.number for s in brief.statements} - hidden), 1)}

    def moved(statement: Statement) -> Statement:
        parent = statement.parent
        while parent in hidden:
            parent = brief.statements[parent - 1].parent
        label = TEXT_LABEL.match(statement.text) if statement.number in bodies else None
        text = statement.text[label.end() if label else 0 :] or statement.text
        return statement.model_copy(
            update={"number": places[statement.number], "text": text, "parent": places.get(parent or 0)}
        )

    placed = (number for requirement in written if requirement.feature for number in _numbers(requirement.body))
    sorts: dict[int, Sort] = {requirement.body[0].numbers[0]: "requirement" for requirement in written}
    rest = replace(
        brief,
        statements=[moved(statement) for statement in brief.statements if statement.number in places],
        settled=frozenset(places[number] for number in (*brief.settled, *placed) if number in places),
        sorted_as={places[number]: sort for number, sort in {**sorts, **brief.sorted_as}.items() if number in places},
        written=[requirement.text for requirement in written if requirement.feature],
    )
    return rest, {new: old for old, new in places.items()}


def _renumbered(plan: PlanDraft, numbers: Mapping[int, int]) -> PlanDraft:
    fields = plan.model_dump()
    for holder in (
        *fields["context"],
        *fields["edits"],
        *(draft for feature in fields["features"] for draft in feature["requirements"]),
    ):
        for name in holder.keys() & {"statements", "repeats"}:
            holder[name] = [numbers[number] for number in holder[name] if number in numbers]
    for convention in fields["conventions"]:
        convention["statement"] = numbers.get(convention["statement"], 0)
    return PlanDraft(**fields | {"guesses": {numbers[number]: guess for number, guess in plan.guesses.items()}})


def _completed(plan: PlanDraft, statements: Sequence[Statement]) -> PlanDraft:
    """An engine's own requirements keep the id that they were typed with, and the criteria at their end."""
    series = {prefix for prefix in series_in(statement.text for statement in statements) if prefix[0].isupper()}

    def completed(draft: RequirementDraft) -> RequirementDraft:
        said = [statements[number - 1] for number in draft.statements if 0 < number <= len(statements)]
        said += [statements[statement.parent - 1] for statement in said[:1] if statement.parent]
        keys = (OWN_ID.match(statement.text) for statement in said if not draft.inferred)
        own_id = draft.own_id or next((key[1] for key in keys if key), "")
        text, criteria = (draft.text, draft.criteria) if draft.criteria else split_inline(draft.text)
        if (label := split_own_id(text, series))[0].startswith(tuple(series)):
            # The next version may number it otherwise, and its number is no amount.
            own_id, text = own_id or label[0], label[1]
        is_same = (own_id, text) == (draft.own_id, draft.text)
        return draft if is_same else draft.model_copy(update={"own_id": own_id, "text": text, "criteria": criteria})

    features = [
        feature.model_copy(update={"requirements": list(map(completed, feature.requirements))})
        for feature in plan.features
    ]
    return plan.model_copy(update={"features": features})


def _merged(brief: Brief, structure: Structure, plan: PlanDraft) -> PlanDraft:
    """Of what the engine made of a written requirement, only its feature, kind, actor and priority are used."""
    bodies = {number for written in structure.requirements for number in _numbers(written.body)}
    outer = set(_numbers([above for written in structure.requirements for above in written.body[0].ancestors()]))
    title = _title(brief, plan)
    features = [feature.model_copy(update={"requirements": []}) for feature in plan.features]
    opinions: dict[int, tuple[int, RequirementDraft]] = {}
    notes = _numbers(structure.notes)
    for place, feature in enumerate(plan.features):
        for draft in feature.requirements:
            own = bodies.intersection([] if draft.inferred else draft.statements + draft.repeats)
            opinions.update({number: (place, draft) for number in own if number not in opinions})
            repeats = [number for number in draft.repeats if number not in bodies]
            if bodies.isdisjoint(draft.statements) or draft.inferred or set(draft.statements) - bodies - outer:
                features[place].requirements.append(draft.model_copy(update={"repeats": repeats}))
            else:
                notes += draft.statements + repeats
    places, went, home = {feature.name: place for place, feature in enumerate(features)}, set(), None
    for written in structure.requirements:
        chosen, opinion = next((opinions[n] for n in _numbers(written.body) if n in opinions), (home, None))
        name = written.feature or title
        home = places.setdefault(name, len(features)) if written.feature or chosen is None else chosen
        if home == len(features):
            features.append(
                FeatureDraft(name=name, area="", summary=structure.summaries.get(name, ""), requirements=[])
            )
        features[home].requirements.append(_draft(written, opinion))
        went.add((chosen if opinion else home, home))
    went.update((place, place) for place, feature in enumerate(features) if feature.requirements)
    for feature in features:
        feature.requirements.sort(key=_position)
    order = sorted({home for _, home in went}, key=lambda place: _position(features[place].requirements[0]))
    views = [
        view.model_copy(update={"features": sorted(shown)})
        for view in plan.views
        if (
            shown := {
                order.index(home) + 1 for chosen, home in went if chosen is not None and chosen + 1 in view.features
            }
        )
    ]
    features = [features[place] for place in order]
    actors = (draft.actor for feature in features for draft in feature.requirements if draft.actor)
    return plan.model_copy(
        update={
            "title": title,
            "features": features,
            "context": [ContextDraft(role="note", statements=notes), *plan.context],
            "actors": list({actor.casefold(): actor for actor in (*actors, *plan.actors)}.values()),
            "views": views or ([] if brief.known else views_of(brief, features)),
            # An engine that found no requirement has asked what the product is.
            "questions": plan.questions if plan.features else [],
            "prepared": None,
        }
    )


def _title(brief: Brief, plan: PlanDraft) -> str:
    opening = next((statement for statement in brief.statements if statement.form == "heading"), brief.statements[0])
    named = _FORMAT_IN_TITLE.sub("", opening.text)
    return brief.known.title if brief.known else brief.name or (named if named != opening.text else plan.title or named)


def _position(draft: RequirementDraft) -> tuple[bool, int]:
    return draft.inferred, max(draft.statements, default=0)


def _draft(written: Written, opinion: RequirementDraft | None) -> RequirementDraft:
    text, inline = split_inline(written.text)
    return RequirementDraft(
        text=text,
        title=written.title,
        own_id=written.own_id,
        criteria=inline + written.criteria,
        kind=written.kind or (opinion.kind if opinion else "functional"),
        priority=opinion.priority if opinion and written.priority == "unset" else written.priority,
        actor=opinion.actor if opinion and opinion.actor else actor_of(text),
        statements=sorted(set(_numbers(written.body + written.parts))),
        repeats=[],
        inferred=False,
        verbatim=written.has_details,
    )
