"""The engine that needs no model."""

import asyncio
from collections import defaultdict
from collections.abc import Sequence

from devloop.contracts.base import Language
from devloop.contracts.prd import Element, FlowStep, Need, Requirement, View
from devloop_pm import drafts
from devloop_pm.engine import Brief, Case, Outline
from devloop_pm.rules.relations.compare import compare


class RulesEngine:
    async def plan(self, brief: Brief) -> drafts.PlanDraft:
        groups = defaultdict(list)
        actor = "用户" if brief.language == "zh" else "user"
        title = heading = brief.statements[0].text[:30]
        for one in brief.statements:
            if one.form == "heading":
                heading = one.text
            elif one.form not in ("code", "image"):
                groups[heading].append(
                    drafts.RequirementDraft(
                        text=one.text,
                        kind="functional",
                        priority="unset",
                        actor=actor,
                        statements=[one.number],
                        repeats=[],
                        inferred=False,
                    )
                )
        features = [drafts.FeatureDraft(name=k, area="", summary="", requirements=v) for k, v in groups.items()]
        views = [
            drafts.PlannedView(name=one.name, slug="", kind="screen", features=[place])
            for place, one in enumerate(features[:24], 1)
        ]
        return drafts.PlanDraft(
            title=title,
            summary=title,
            features=features,
            context=[],
            actors=[actor],
            terms=[],
            views=views,
            conventions=[],
            questions=[],
        )

    async def compare(self, language: Language, cases: Sequence[Case]) -> drafts.ComparisonDraft:
        return await asyncio.to_thread(compare, language, cases)

    async def background(self, outline: Outline) -> drafts.BackgroundDraft:
        return drafts.BackgroundDraft(background=[], goals=[], questions=[])

    async def personas(self, outline: Outline) -> drafts.PersonasDraft:
        needs = [Need(text=one.text, requirement_ids=(one.id,)) for one in list(outline.requirements.values())[:3]]
        persona = drafts.PersonaDraft(
            name=outline.actors[0], description="", needs=needs, statements=[]
        )
        return drafts.PersonasDraft(personas=[persona], questions=[])

    async def glossary(self, outline: Outline) -> drafts.GlossaryDraft:
        return drafts.GlossaryDraft(terms=[], questions=[])

    async def metrics(self, outline: Outline) -> drafts.MetricsDraft:
        return drafts.MetricsDraft(metrics=[], questions=[])

    async def flows(self, outline: Outline) -> drafts.FlowsDraft:
        steps = [
            FlowStep(kind="action", label=one.text[:40], otherwise="", requirement_ids=(one.id,))
            for one in list(outline.requirements.values())[:6]
        ]
        return drafts.FlowsDraft(
            flows=[drafts.FlowDraft(name=outline.title, actor=outline.actors[0], steps=steps)], questions=[]
        )

    async def stories(self, outline: Outline, requirements: Sequence[Requirement]) -> drafts.StoriesDraft:
        return drafts.StoriesDraft(
            stories=[
                drafts.StoryDraft(
                    title=one.text[:40],
                    actor=one.actor,
                    want=one.text,
                    benefit="",
                    requirement_ids=[one.id],
                    criteria=[one.text],
                )
                for one in requirements
            ]
        )

    async def view(self, outline: Outline, view: View) -> drafts.ViewDraft:
        element = Element(kind="list", label=view.name, items=(), requirement_ids=view.requirement_ids)
        return drafts.ViewDraft(purpose=view.name, elements=[element], questions=[])
