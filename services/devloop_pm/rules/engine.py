"""The engine that needs no model. It structures what was written, and adds no requirement."""

import asyncio
from collections.abc import Sequence

from devloop.contracts.base import Language
from devloop.contracts.prd import Requirement, View
from devloop_pm import drafts
from devloop_pm.engine import Brief, Case, Outline
from devloop_pm.rules.chapters import background, flows, metrics, stories, views
from devloop_pm.rules.plan import plan
from devloop_pm.rules.relations.compare import compare


class RulesEngine:
    async def plan(self, brief: Brief) -> drafts.PlanDraft:
        return await asyncio.to_thread(plan, brief)

    async def compare(self, language: Language, cases: Sequence[Case]) -> drafts.ComparisonDraft:
        return await asyncio.to_thread(compare, language, cases)

    async def background(self, outline: Outline) -> drafts.BackgroundDraft:
        return await asyncio.to_thread(background.background, outline)

    async def personas(self, outline: Outline) -> drafts.PersonasDraft:
        return await asyncio.to_thread(background.personas, outline)

    async def glossary(self, outline: Outline) -> drafts.GlossaryDraft:
        return await asyncio.to_thread(background.glossary, outline)

    async def metrics(self, outline: Outline) -> drafts.MetricsDraft:
        return await asyncio.to_thread(metrics.metrics, outline)

    async def flows(self, outline: Outline) -> drafts.FlowsDraft:
        return await asyncio.to_thread(flows.flows, outline)

    async def stories(self, outline: Outline, requirements: Sequence[Requirement]) -> drafts.StoriesDraft:
        return await asyncio.to_thread(stories.stories, outline, requirements)

    async def view(self, outline: Outline, view: View) -> drafts.ViewDraft:
        return await asyncio.to_thread(views.view, outline, view)
