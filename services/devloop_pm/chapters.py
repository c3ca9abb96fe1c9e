"""What the engines' chapters share: the requirements as amended, new records, and whose words each text is."""

import asyncio
import re
from abc import ABC, abstractmethod
from collections.abc import Awaitable, Callable, Collection, Iterable, Iterator, Mapping, Sequence

from devloop.contracts import prd as records
from devloop.contracts.prd import Basis, Finding, Item, Requirement, Story, Term
from devloop.text.phrases import shorten
from devloop.tree.openspec.imports import Told
from devloop_pm import upkeep
from devloop_pm.agenda import Agenda
from devloop_pm.amendment import Amendment
from devloop_pm.drafts import StoryDraft
from devloop_pm.material import Outline
from devloop_pm.outdated import Outdated
from devloop_pm.resent.story import with_edits_of
from devloop_pm.rules.chapters.stories import story_of
from devloop_pm.words import words

Finished = Callable[[str], Awaitable[None]]

REMOVED: dict[str, object] = {"status": "removed"}
LONGEST_SIDE = 200
_NOT_WORDS = re.compile(r"\W+")


class _Wanted(Mapping[str, Requirement]):
    """The requirements that stand once amended, and are in scope. A small change looks up only a few."""

    def __init__(self, before: Mapping[str, Requirement], amended: Mapping[str, Requirement]) -> None:
        self._before, self._amended = before, amended

    def __getitem__(self, key: str) -> Requirement:
        one = self._amended.get(key) or self._before[key]
        if one.status != "active" or one.kind == "out_of_scope":
            raise KeyError(key)
        return one

    def __iter__(self) -> Iterator[str]:
        return filter(self.__contains__, {**self._before, **self._amended})

    def __len__(self) -> int:
        return sum(1 for _ in self)


class Chapters(ABC):
    added: Basis
    """The basis of what the engine writes itself."""

    def __init__(self, outline: Outline, amendment: Amendment, agenda: Agenda) -> None:
        self.outline, self.amendment, self.agenda = outline, amendment, agenda
        self.prd, self.numbering, self.touched = amendment.prd, amendment.numbering, amendment.touched
        self.rev = self.numbering.rev
        self.wanted = _Wanted(self.prd.all(Requirement), amendment.requirements)
        self.withdrawn = [text for intake in agenda.intakes for text in intake.withdrawn]

    @abstractmethod
    def due(self) -> list[str]:
        """The chapters that the amendment touches."""

    @abstractmethod
    async def write(self, finished: Finished) -> tuple[list[Item], Collection[str]]:
        """The records that the engine drafts for those chapters, and the ids of the findings that it holds true."""

    async def draft(self, finished: Finished) -> list[Item]:
        """The records that the amendment gives the chapters. None takes the place of one that a person wrote."""
        written, vouched = await self.write(finished)
        # A redraft changes how requirements are worded, and not what they ask for.
        if self.amendment.requirements and self.prd.rev and not self.agenda.redraft:
            written = await asyncio.to_thread(Outdated(self.amendment, self.wanted).followed, written, vouched)
        own = {record.id for record in self.agenda.records}
        return [record for record in written if record.id not in own]

    def _confirmed_terms(self) -> set[str]:
        """The names of those that a person defined or confirmed, which no engine writes again."""
        terms = (*self.prd.active(Term), *(record for record in self.agenda.records if isinstance(record, Term)))
        return {term.name.casefold() for term in terms if term.basis == "confirmed"}

    def assumptions(self) -> Iterator[Item]:
        """Closes each question whose proposed answer a person has taken up, and asks the new ones."""
        own = {record.id: record for record in self.agenda.records}
        for old in (old for old in self.prd.active(records.Question) if old.proposal and old.id not in own):
            taken_up = self.touched if old.doubt else self.amendment.requirements.keys()
            if old.id == self.agenda.answers or not taken_up.isdisjoint(old.requirement_ids):
                yield self.retired(old)
        questions = (own.get(key, old) for key, old in self.prd.all(records.Question).items())
        answered = {old.text for old in questions if isinstance(old, records.Question) and was_struck(old)}
        for key, text in (asked for asked in self.amendment.questions.items() if asked[1] not in answered):
            proposal = self.amendment.requirements[key].text
            yield self.new(
                records.Question, self.added, chapter="scope", text=text, proposal=proposal, requirement_ids=(key,)
            )

    def doubts(self) -> Iterator[records.Question]:
        """Asks of each two requirements that may contradict each other whether both hold, unless that was asked."""
        say = words(self.outline.brief.language)
        asked = {question.text for question in self.prd.all(records.Question).values()}
        for ids in self.amendment.doubts:
            sides = (self.amendment.requirements.get(key) or self.prd.all(Requirement)[key] for key in ids)
            first, second = (f"{side.id} “{shorten(side.text, LONGEST_SIDE)}”" for side in sides)
            if (text := say("doubt_question", first=first, second=second)) not in asked:
                fields = {"chapter": "scope", "proposal": say("doubt_proposal"), "requirement_ids": ids, "doubt": True}
                yield self.new(records.Question, "derived", text=text, **fields)

    def new(self, kind: type[records.T], basis: Basis, key: str = "", /, **fields: object) -> records.T:
        return kind.model_validate({"id": key or self.numbering.next(kind), "rev": self.rev, "basis": basis} | fields)

    def story(self, outline: Outline, draft: StoryDraft) -> Story:
        known = [key for key in draft.requirement_ids if key in outline.requirements]
        said = self.said(statement.number for key in known for statement in outline.statements_of[key])
        return Story(
            id="",
            title=draft.title,
            actor=draft.actor,
            want=draft.want,
            benefit=draft.benefit,
            requirement_ids=tuple(draft.requirement_ids),
            rev=self.rev,
            feature_id=outline.requirements[known[0]].feature_id if known else "",
            criteria=tuple(records.Criterion(text=text, basis=self.basis([text], said)) for text in draft.criteria),
            basis=self.basis([draft.actor, draft.want, draft.benefit], said),
        )

    def written(self, outline: Outline, requirement: Requirement, told: Told) -> Story:
        """A spec's name and criteria are a person's, so no engine drafts them and no later draft drops them."""
        draft = story_of(requirement)
        basis: Basis = "confirmed" if self.amendment.is_imported_now(requirement) else "stated"
        criteria = tuple(records.Criterion(text=text, basis=basis) for text in told.criteria)
        fields = draft.model_dump() | {"title": told.title or draft.title, "criteria": criteria}
        story = Story(**fields, id="", rev=self.rev, feature_id=requirement.feature_id, basis=basis)
        old = self.prd.all(Requirement).get(requirement.id)
        stories = [now for now in self.prd.stories_of.get(requirement.id, ()) if now.basis == "confirmed"]
        return with_edits_of(self.prd, stories[0], old, story) if old and stories and basis == "confirmed" else story

    def retired(self, finding: Finding) -> Item:
        return finding.model_copy(update={"rev": self.rev, **REMOVED})

    def unsettled(self, kind: type[upkeep.N], drafts: Iterable[upkeep.D]) -> Iterator[upkeep.D]:
        """What a person struck does not come back by itself, and a term that they defined is not defined again."""
        struck = {one.name.casefold() for one in self.prd.all(kind).values() if was_struck(one)}
        struck |= self._confirmed_terms() if kind is Term else set()
        return (one for one in drafts if one.name.casefold() not in struck)

    def said(self, numbers: Iterable[int]) -> str:
        statements = self.outline.brief.statements
        return squeezed("".join([statements[number - 1].text for number in numbers if 1 <= number <= len(statements)]))

    def basis(self, texts: Sequence[str], said: str) -> Basis:
        """Texts are the person's own only if the statements that they cite really hold them."""
        return "stated" if any(texts) and all(squeezed(text) in said for text in texts) else self.added


def was_struck(finding: Finding) -> bool:
    return finding.status == "removed" and finding.basis == "confirmed"


def squeezed(text: str) -> str:
    return _NOT_WORDS.sub("", text).casefold()
