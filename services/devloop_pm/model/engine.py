"""The PM's steps, drafted by a model: a coding agent, or one behind an API."""

from collections.abc import Iterator, Sequence

from devloop.agents.journal import LANGUAGES, Journal
from devloop.agents.replies import unknown
from devloop.agents.shares import packed
from devloop.agents.together import together
from devloop.contracts.base import Language
from devloop_pm import drafts
from devloop_pm.agenda import Agenda
from devloop_pm.amendment import Amendment
from devloop_pm.material import Brief, Case, Claim, Outline
from devloop_pm.model import replies
from devloop_pm.model.chapters import ModelChapters
from devloop_pm.model.planner import Planner
from devloop_prompts import instructions

MOST_COMPARED, CASES_A_DRAFT = 12, 30


class ModelEngine:
    def __init__(self, journal: Journal) -> None:
        self.name, self._journal = journal.engine, journal

    async def plan(self, brief: Brief) -> drafts.PlanDraft:
        return await Planner(self._journal, brief).plan()

    async def compare(self, language: Language, cases: Sequence[Case]) -> drafts.ComparisonDraft:
        """A plan compares as it goes. This is for what it could not see, such as a PRD that has since moved on."""
        batches = packed(([case] for case in cases if case.earlier), CASES_A_DRAFT)
        found = await together(self._compare(language, batch) for batch in batches)
        relations = (relation.model_dump() for reply in found for relation in reply.relations)
        return drafts.ComparisonDraft(
            relations=[drafts.RelationDraft(**relation, wording="", readings=[]) for relation in relations]
        )

    def chapters(self, outline: Outline, amendment: Amendment, agenda: Agenda) -> ModelChapters:
        return ModelChapters(self._journal, outline, amendment, agenda)

    async def _compare(self, language: Language, cases: Sequence[Case]) -> replies.Comparison:
        shown = {case.new.id: [claim.id for claim in case.earlier[:MOST_COMPARED]] for case in cases}

        def check(reply: replies.Comparison) -> Iterator[str]:
            for relation in reply.relations:
                yield from unknown("A relation", [relation.new], shown, "a new requirement")
                yield from unknown(relation.new, relation.earlier, shown.get(relation.new, ()), "in its case")

        listed = [{"new": _line(case.new), "earlier": list(map(_line, case.earlier[:MOST_COMPARED]))} for case in cases]
        material = {"language": LANGUAGES[language], "cases": listed}
        asked = instructions("pm", "compare")
        return (await self._journal.draft("compare", asked, material, replies.Comparison, check)).reply


def _line(claim: Claim) -> str:
    return f"{claim.id} ({claim.kind}) {claim.text}"
