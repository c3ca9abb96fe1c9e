"""What the model is shown at each step."""

import asyncio
import math
from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping, Sequence
from itertools import chain, islice, zip_longest

from devloop.agents.journal import LANGUAGES, UNACCOUNTED, UNTOLD, D, Journal
from devloop.agents.shares import packed, runs
from devloop.agents.together import together
from devloop.contracts.base import Language
from devloop.contracts.prd import Requirement, View
from devloop.contracts.statements import Role, Statement
from devloop_pm import drafts
from devloop_pm.engine import Brief, Case, Claim, Known, Outline
from devloop_pm.intake import CONTEXT_BY_FORM
from devloop_pm.model import pieces
from devloop_pm.model.habits import citing_only, mended_relation, mended_story, restated
from devloop_pm.model.plan import PlanReply, as_draft
from devloop_prompts import prompt

# A chapter about the whole product sees a sample, so that its cost does not grow with the PRD.
MOST_SHOWN = 300
MOST_KNOWN = 20
MOST_COMPARED = 12
CASES_A_CALL = 6
FEWEST_TOLD = 3
# A model writes about 100 tokens a second, so the longest batch sets the pace of the whole run.
STORY_BATCHES, LARGEST_STORY_BATCH = 4, 20


class ModelEngine:
    def __init__(self, journal: Journal) -> None:
        self._journal = journal

    async def plan(self, brief: Brief) -> drafts.PlanDraft:
        new = pieces.unsettled(brief.statements, brief.settled)
        size = self._journal.share(len(new), pieces.SMALLEST_SHARE)
        parts = [(piece, own) for piece in pieces.cut(new) for own in packed(pieces.sections(piece), size)]

        async def plan_piece(
            piece: Sequence[Statement], own: Sequence[Statement], part: str, so_far: object = None
        ) -> drafts.PlanDraft:
            """It answers for `own`, and reads the whole piece so that it names things as the other calls do."""
            material: dict[str, object] = {"language": LANGUAGES[brief.language]}
            if part:
                material["part"] = part
            if part and piece[0].number > 1:
                material["opening"] = [statement.text[:200] for statement in brief.statements[:5]]
            if brief.known:
                material["prd"] = await asyncio.to_thread(_known, brief.known, own)
            given = {"names_so_far": so_far, "company_conventions": list(brief.conventions)}
            given["question"] = brief.question[-1000:]
            material |= {name: value for name, value in given.items() if value}
            material["brief"] = [_statement(one) for one in pieces.with_ancestors(piece, brief.statements)]
            material["account_for"] = [one.number for one in own if one.form not in CONTEXT_BY_FORM]
            return as_draft(await self._draft("plan", material, PlanReply), own, brief.statements)

        labels = (f"{number} of {len(parts)}" if len(parts) > 1 else "" for number in range(1, len(parts) + 1))
        plan = pieces.merge(await together(plan_piece(*part, label) for part, label in zip(parts, labels, strict=True)))
        for repair, numbers in enumerate(self._journal.left_out(UNACCOUNTED), 1):
            names = {"features": [{"name": one.name, "area": one.area} for one in plan.features[:MOST_KNOWN]]}
            left_out = pieces.cut([brief.statements[int(number) - 1] for number in numbers])
            more = await together(plan_piece(one, one, f"left out ({repair})", names) for one in left_out if one)
            plan = pieces.merge([plan, *more])
        return plan

    async def compare(self, language: Language, cases: Sequence[Case]) -> drafts.ComparisonDraft:
        cases = [case for case in cases if case.earlier]
        # One line of feedback may retire many requirements. In a long document, look only at near neighbours.
        most = MOST_COMPARED if len(cases) <= CASES_A_CALL else MOST_COMPARED // 3

        async def compare_batch(batch: Sequence[Case]) -> drafts.ComparisonDraft:
            shown = [{"new": _claim(one.new), "earlier": list(map(_claim, one.earlier[:most]))} for one in batch]
            material = {"language": LANGUAGES[language], "cases": shown}
            return await self._draft("compare", material, drafts.ComparisonDraft)

        # A small model mixes up the cases of one call, so a few get a call each.
        size = 1 if len(cases) <= CASES_A_CALL else CASES_A_CALL
        found = await together(map(compare_batch, packed(zip(cases), size)))
        claims = {claim.id: claim for case in cases for claim in (case.new, *case.earlier)}
        return drafts.ComparisonDraft(relations=[mended_relation(r, claims) for one in found for r in one.relations])

    async def background(self, outline: Outline) -> drafts.BackgroundDraft:
        return await self._chapter(
            "background", outline, drafts.BackgroundDraft, "background", "goal", "scenario", "note"
        )

    async def personas(self, outline: Outline) -> drafts.PersonasDraft:
        return await self._chapter("personas", outline, drafts.PersonasDraft, "persona", "scenario")

    async def glossary(self, outline: Outline) -> drafts.GlossaryDraft:
        return await self._chapter("glossary", outline, drafts.GlossaryDraft, "term")

    async def metrics(self, outline: Outline) -> drafts.MetricsDraft:
        return await self._chapter("metrics", outline, drafts.MetricsDraft, "goal")

    async def flows(self, outline: Outline) -> drafts.FlowsDraft:
        return await self._chapter("flows", outline, drafts.FlowsDraft, "scenario")

    async def stories(self, outline: Outline, requirements: Sequence[Requirement]) -> drafts.StoriesDraft:
        size = min(max(math.ceil(len(requirements) / STORY_BATCHES), 2), LARGEST_STORY_BATCH)
        told = await together(self._stories(outline, batch) for batch in packed(zip(requirements), size))
        return drafts.StoriesDraft(stories=list(chain.from_iterable(told)))

    async def _stories(self, outline: Outline, requirements: Sequence[Requirement]) -> list[drafts.StoryDraft]:
        async def tell(batch: Sequence[Requirement], **more: object) -> list[drafts.StoryDraft]:
            material = _about(outline, batch, quoted=True) | more
            draft = await self._draft("stories", material, drafts.StoriesDraft, {one.id for one in batch})
            told = citing_only(draft, {one.id for one in batch}).stories
            return [mended_story(story, outline.requirements) for story in told if story.requirement_ids]

        # The other chapters are drafted meanwhile, and take about half of the calls that can run at once.
        size = self._journal.share(2 * len(outline.requirements), FEWEST_TOLD)
        features = runs(requirements, lambda one: one.feature_id)
        shares = packed((part for own in features for part in packed(zip(own), size)), size)
        stories = list(chain.from_iterable(await together(map(tell, shares))))
        for repair, ids in enumerate(self._journal.left_out(UNTOLD), 1):
            if untold := [one for one in requirements if one.id in ids]:
                stories += await tell(untold, part=f"left out ({repair})")
                told = {key for story in stories for key in story.requirement_ids}
                stories += (restated(one) for one in untold if one.id not in told)
        return stories

    async def view(self, outline: Outline, view: View) -> drafts.ViewDraft:
        material = _about(outline, _sample(outline.requirements[key] for key in view.requirement_ids))
        material["view"] = {"name": view.name, "kind": view.kind}
        if view.elements:
            material["has"] = [f"{element.kind}: {element.label}" for element in view.elements]
        return citing_only(await self._draft("view", material, drafts.ViewDraft, {view.slug}), outline.requirements)

    async def _draft(self, step: str, material: Mapping[str, object], schema: type[D], owns: Collection[str] = ()) -> D:
        instructions = prompt("feedback" if step == "plan" and "prd" in material else step)
        return await self._journal.draft(step, f"{prompt('pm')}\n\n{instructions}", material, schema, owns)

    async def _chapter(self, step: str, outline: Outline, schema: type[D], *roles: Role) -> D:
        return citing_only(await self._draft(step, _whole(outline, *roles), schema), outline.requirements)


def _statement(statement: Statement) -> dict[str, object]:
    shown: dict[str, object] = {"n": statement.number, "text": statement.text}
    if statement.form != "sentence":
        shown["form"] = statement.form
    if statement.parent:
        shown["under"] = statement.parent
    return shown


def _claim(claim: Claim) -> dict[str, object]:
    return {"id": claim.id, "text": claim.text} | ({"out_of_scope": True} if claim.kind == "out_of_scope" else {})


def _known(known: Known, piece: Sequence[Statement]) -> dict[str, object]:
    """The names nearest to the text, so that a prompt is as long for 5,000 requirements as for 300."""
    near = [one.feature_id for statement in piece for one in known.nearest(statement.text)]
    features = [known.features[key] for key in islice(dict.fromkeys([*near, *known.features]), MOST_KNOWN)]
    views = sorted(known.views, key=lambda view: set(near).isdisjoint(view.feature_ids))
    return {
        "product": known.title,
        "features": [{"name": one.name, "area": one.area} for one in features],
        "actors": list(known.actors[:MOST_KNOWN]),
        "views": [view.name for view in views[:MOST_KNOWN]],
    }


def _whole(outline: Outline, *roles: Role) -> dict[str, object]:
    context = (entry.statement for entry in outline.ledger if entry.role in roles)
    material = _about(outline, _sample(outline.requirements.values()))
    material["context"] = [_statement(statement) for statement in islice(context, MOST_SHOWN)]
    return material


def _about(outline: Outline, requirements: Iterable[Requirement], *, quoted: bool = False) -> dict[str, object]:
    shown = [
        {
            "id": one.id,
            "kind": one.kind,
            "feature": outline.features[one.feature_id].name,
            "actor": one.actor,
            "text": one.text,
            "statements": [statement.number for statement in outline.statements_of[one.id]],
        }
        | ({"said": one.source.quote} if quoted and one.source.quote != one.text else {})
        for one in requirements
    ]
    return {
        "language": LANGUAGES[outline.brief.language],
        "product": outline.title,
        "summary": outline.summary,
        "actors": list(outline.actors),
        "terms": list(outline.terms),
        "requirements": shown,
    } | ({"addition": True} if outline.brief.known else {})


def _sample(requirements: Iterable[Requirement]) -> list[Requirement]:
    """The first few of every feature, in their own order."""
    listed = list(requirements)
    by_feature: dict[str, list[str]] = defaultdict(list)
    for requirement in listed:
        by_feature[requirement.feature_id].append(requirement.id)
    kept = set(islice(filter(None, chain.from_iterable(zip_longest(*by_feature.values()))), MOST_SHOWN))
    return [requirement for requirement in listed if requirement.id in kept]
