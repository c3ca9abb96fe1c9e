"""The engine that needs no model. It structures what was written, and adds no requirement."""

import asyncio
from collections.abc import Sequence

from devloop.contracts.base import EngineName, Language
from devloop_pm import drafts
from devloop_pm.agenda import Agenda
from devloop_pm.amendment import Amendment
from devloop_pm.material import Brief, Case, Outline
from devloop_pm.rules.chapters.writer import RulesChapters
from devloop_pm.rules.plan import plan
from devloop_pm.rules.relations.compare import compare


class RulesEngine:
    name: EngineName = "rules"

    async def plan(self, brief: Brief) -> drafts.PlanDraft:
        return await asyncio.to_thread(plan, brief)

    async def compare(self, language: Language, cases: Sequence[Case]) -> drafts.ComparisonDraft:
        return await asyncio.to_thread(compare, language, cases)

    def chapters(self, outline: Outline, amendment: Amendment, agenda: Agenda) -> RulesChapters:
        return RulesChapters(outline, amendment, agenda)
