"""Drafts the chapters of an outline in parallel, and labels whose words each text is."""

import asyncio
import math
import re
from collections.abc import Awaitable, Callable, Coroutine, Iterable, Sequence
from typing import Any, TypeVar

from devloop.contracts.prd import Basis, Chapter, Flow, Metric, Passage, Persona, Prd, Question, Story, Term, View
from devloop_pm.drafts import PassageDraft, StoryDraft
from devloop_pm.engine import Engine, Outline

T = TypeVar("T")

CHAPTERS = ("background", "personas", "glossary", "metrics", "stories", "flows", "views")

# A model writes about 100 tokens a second, so the longest batch sets the pace of the whole run.
STORY_BATCHES = 4
LARGEST_STORY_BATCH = 20


async def together(jobs: Iterable[Coroutine[Any, Any, T]]) -> list[T]:
    """Like `gather`, but a failure waits for the other jobs: their replies are paid for, so let them be recorded."""
    results = []
    for result in await asyncio.gather(*jobs, return_exceptions=True):
        if isinstance(result, BaseException):
            raise result
        results.append(result)
    return results


async def draft_chapters(engine: Engine, outline: Outline, finished: Callable[[str], Awaitable[None]]) -> Prd:
    """`finished` is told the name of each chapter as it is done."""
    chapters = _Chapters(engine, outline)

    async def draft(chapter: str) -> dict[str, object]:
        fields: dict[str, object] = await getattr(chapters, chapter)()
        await finished(chapter)
        return fields

    drafted = await together(map(draft, CHAPTERS))
    fields = {name: value for chapter in drafted for name, value in chapter.items()}
    asked = (question for _, questions in sorted(chapters.questions.items()) for question in questions)
    return outline.prd.model_copy(update={**fields, "questions": (*outline.prd.questions, *asked)})


def _squeezed(text: str) -> str:
    return re.sub(r"\W+", "", text).casefold()


class _Chapters:
    """Each chapter gives the fields of the PRD that it fills."""

    def __init__(self, engine: Engine, outline: Outline) -> None:
        self.engine = engine
        self.outline = outline
        self.rev = outline.prd.rev
        self.added: Basis = "derived" if outline.prd.inputs[-1].engine == "rules" else "inferred"
        self.questions: dict[Chapter, list[Question]] = {}

    async def background(self) -> dict[str, object]:
        draft = await self.engine.background(self.outline)
        self._ask("background", draft.questions)
        return {"background": self._passages(draft.background), "goals": self._passages(draft.goals)}

    async def personas(self) -> dict[str, object]:
        draft = await self.engine.personas(self.outline)
        self._ask("personas", draft.questions)
        personas = (
            Persona(**one.model_dump(), rev=self.rev, basis=self._basis([one.description, *one.needs], one.statements))
            for one in draft.personas
        )
        return {"personas": tuple(personas)}

    async def glossary(self) -> dict[str, object]:
        draft = await self.engine.glossary(self.outline)
        self._ask("glossary", draft.questions)
        terms = (
            Term(**term.model_dump(), rev=self.rev, basis=self._basis([term.definition], term.statements))
            for term in draft.terms
        )
        return {"terms": tuple(terms)}

    async def metrics(self) -> dict[str, object]:
        draft = await self.engine.metrics(self.outline)
        self._ask("metrics", draft.questions)
        metrics = (
            Metric(**one.model_dump(), rev=self.rev, basis=self._basis([one.target, one.method], one.statements))
            for one in draft.metrics
        )
        return {"metrics": tuple(metrics)}

    async def flows(self) -> dict[str, object]:
        draft = await self.engine.flows(self.outline)
        self._ask("flows", draft.questions)
        flows = (
            Flow(
                **flow.model_dump(),
                rev=self.rev,
                basis=self.added,
                requirement_ids=tuple(dict.fromkeys(key for step in flow.steps for key in step.requirement_ids)),
            )
            for flow in draft.flows
        )
        return {"flows": tuple(flows)}

    async def stories(self) -> dict[str, object]:
        wanted = [one for one in self.outline.prd.requirements if one.kind != "out_of_scope"]
        size = min(max(math.ceil(len(wanted) / STORY_BATCHES), 2), LARGEST_STORY_BATCH)
        batches = (wanted[start : start + size] for start in range(0, len(wanted), size))
        drafts = await together(self.engine.stories(self.outline, batch) for batch in batches)
        stories = (story for draft in drafts for story in draft.stories)
        return {"stories": tuple(self._story(number, story) for number, story in enumerate(stories, 1))}

    async def views(self) -> dict[str, object]:
        planned = self.outline.prd.views
        drafts = await together(self.engine.view(self.outline, view) for view in planned)
        self._ask("views", [question for draft in drafts for question in draft.questions])
        views: list[View] = [
            view.model_copy(update={"purpose": draft.purpose, "elements": tuple(draft.elements)})
            for view, draft in zip(planned, drafts, strict=True)
        ]
        return {"views": tuple(views)}

    def _story(self, number: int, draft: StoryDraft) -> Story:
        known = [key for key in draft.requirement_ids if key in self.outline.requirements]
        numbers = [statement.number for key in known for statement in self.outline.statements_of[key]]
        return Story(
            **draft.model_dump(exclude={"criteria"}),
            rev=self.rev,
            id=f"S-{number:03}",
            feature_id=self.outline.requirements[known[0]].feature_id if known else "",
            criteria=self._passages(PassageDraft(text=text, statements=numbers) for text in draft.criteria),
            basis=self._basis([draft.actor, draft.want, draft.benefit], numbers),
        )

    def _passages(self, drafts: Iterable[PassageDraft]) -> tuple[Passage, ...]:
        return tuple(
            Passage(rev=self.rev, text=one.text, basis=self._basis([one.text], one.statements)) for one in drafts
        )

    def _basis(self, texts: Sequence[str], numbers: Iterable[int]) -> Basis:
        """Texts are the person's own only if the statements that they cite really hold them."""
        statements = self.outline.brief.statements
        said = _squeezed("".join(statements[number - 1].text for number in numbers if 1 <= number <= len(statements)))
        return "stated" if any(texts) and all(_squeezed(text) in said for text in texts) else self.added

    def _ask(self, chapter: Chapter, texts: Iterable[str]) -> None:
        self.questions[chapter] = [Question(rev=self.rev, chapter=chapter, text=text) for text in dict.fromkeys(texts)]
