"""The steps of a PM run. An engine drafts each; all that follows is common to the engines."""

from collections.abc import Sequence
from typing import Protocol

from devloop.contracts.base import EngineName, Language
from devloop_pm import drafts
from devloop_pm.agenda import Agenda
from devloop_pm.amendment import Amendment
from devloop_pm.chapters import Chapters
from devloop_pm.material import Brief, Case, Outline


class Engine(Protocol):
    name: EngineName

    async def plan(self, brief: Brief) -> drafts.PlanDraft:
        """Account for every statement. A plan with no requirement may ask its questions of the person instead."""

    async def compare(self, language: Language, cases: Sequence[Case]) -> drafts.ComparisonDraft:
        """What repeats, contradicts or extends something earlier. A case that is left out is compatible."""

    def chapters(self, outline: Outline, amendment: Amendment, agenda: Agenda) -> Chapters: ...
