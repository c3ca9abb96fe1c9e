"""Drafts the chapters that an amendment touches, in parallel, and labels whose words each text is."""

import asyncio
import re
from collections.abc import Awaitable, Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import chain

from devloop.agents.together import together
from devloop.contracts import prd as records
from devloop.contracts.assessment import Intake
from devloop.contracts.base import EngineName
from devloop.contracts.prd import Basis, Chapter, Finding, Item, Requirement, Story, View
from devloop.tree.openspec.imports import Told, imported
from devloop_pm import upkeep
from devloop_pm.amendment import Amendment
from devloop_pm.drafts import StoryDraft
from devloop_pm.engine import Engine, Outline
from devloop_pm.rules.chapters.stories import stories as plain_stories
from devloop_pm.upkeep import Shelf, cited_by, citing, sound

# Past these a card or a drawing stops being an overview. The requirements' own pages have everything.
MOST_NEEDS, MOST_STEPS, MOST_ELEMENTS = 10, 14, 24
_NOT_WORDS = re.compile(r"\W+")
_REMOVED: dict[str, object] = {"status": "removed"}
_FINDINGS: dict[Chapter, type[Finding]] = {
    "background": records.Passage,
    "personas": records.Persona,
    "glossary": records.Term,
    "metrics": records.Metric,
    "flows": records.Flow,
}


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


class Chapters:
    """Each chapter gives the records that it adds."""

    def __init__(
        self, engine: Engine, name: EngineName, outline: Outline, amendment: Amendment, intakes: Sequence[Intake]
    ) -> None:
        self.engine, self.outline, self.amendment, self.intakes = engine, outline, amendment, intakes
        self.prd, self.numbering, self.touched = amendment.prd, amendment.numbering, amendment.touched
        self.rev = self.numbering.rev
        self.added: Basis = "derived" if name == "rules" else "inferred"
        self.wanted = _Wanted(self.prd.all(Requirement), amendment.requirements)
        self.withdrawn = [text for intake in intakes for text in intake.withdrawn]
        self.questions: dict[Chapter, Sequence[str]] = {"scope": [q for one in intakes for q in one.questions]}

    def due(self) -> list[str]:
        first, fresh = not self.prd.rev, [one for one in self.outline.requirements.values() if one.id in self.wanted]
        roles = {entry.role for entry in self.outline.ledger}
        defined = Shelf(self.prd.active(records.Term))
        acts = any(one.kind == "functional" for one in fresh)
        needed = {
            "background": roles & {"background", "goal"}
            or self.withdrawn
            or citing(self.prd.active(records.Passage), self.touched),
            "personas": acts or self.touched or "persona" in roles,
            "glossary": "term" in roles or not all(map(defined.find, self.outline.terms)),
            "metrics": self.touched
            or self.withdrawn
            or "goal" in roles
            or any(one.kind != "functional" for one in fresh),
            "stories": fresh or self.touched,
            "flows": acts or self.touched,
            "views": acts or self.touched,
        }
        return [chapter for chapter, due in needed.items() if due or first]

    async def draft(self, finished: Callable[[str], Awaitable[None]]) -> list[Item]:
        async def one(chapter: str) -> Sequence[Item]:
            drafted: Sequence[Item] = await getattr(self, chapter)()
            await finished(chapter)
            return drafted

        found = [record for chapter in await together(map(one, self.due())) for record in chapter]
        return [*found, *self._questions({type(record) for record in found})]

    async def background(self) -> Sequence[Item]:
        found = [self._retired(one) for one in citing(self.prd.active(records.Passage), self.touched)]
        standing = (one for one in self.prd.active(records.Passage) if self.touched.isdisjoint(one.requirement_ids))
        found += upkeep.without(standing, self.withdrawn, self.rev)
        if self.prd.rev and not any(entry.role in ("background", "goal") for entry in self.outline.ledger):
            return found
        draft = await self.engine.background(self.outline)
        self.questions["background"] = draft.questions
        known = {one.text for one in self._settled(records.Passage)}
        stating = {entry.statement.number: entry.requirement_ids for entry in self.outline.ledger}
        for role, passages in (("background", draft.background), ("goal", draft.goals)):
            for one in (one for one in passages if one.text.strip() and one.text not in known):
                ids = tuple(dict.fromkeys(key for number in one.statements for key in stating.get(number, ())))
                basis = self._basis([one.text], self._said(one.statements))
                found.append(self.new(records.Passage, basis, role=role, text=one.text, requirement_ids=ids))
        return found

    async def personas(self) -> Sequence[Item]:
        shelf = Shelf(self.prd.active(records.Persona))
        for persona in citing(shelf.values(), self.touched):
            needs = sound(persona.needs, self.touched)
            shelf.put(persona, needs=needs, requirement_ids=cited_by(needs))
        if self._has_material():
            draft = await self.engine.personas(self.outline)
            self.questions["personas"] = draft.questions
            for one in self._not_struck(records.Persona, draft.personas):
                basis = self._basis([one.description, *(need.text for need in one.needs)], self._said(one.statements))
                old = shelf.find(one.name) or self.new(
                    records.Persona, basis, **one.model_dump(exclude={"needs"}), needs=()
                )
                needs = tuple(dict.fromkeys([*old.needs, *one.needs]))[:MOST_NEEDS]
                shelf.put(
                    old, description=old.description or one.description, needs=needs, requirement_ids=cited_by(needs)
                )
        return shelf.records(self.rev)

    async def glossary(self) -> Sequence[Item]:
        shelf = Shelf(self.prd.active(records.Term))
        draft = await self.engine.glossary(self.outline)
        self.questions["glossary"] = draft.questions
        for one in self._not_struck(records.Term, draft.terms):
            basis = self._basis([one.definition], self._said(one.statements))
            if (old := shelf.find(one.name)) is None:
                shelf.put(self.new(records.Term, basis, **one.model_dump()))
            elif one.definition and (basis == "stated" or not old.definition):
                shelf.put(old, definition=one.definition, basis=basis)
        return shelf.records(self.rev)

    async def metrics(self) -> Sequence[Item]:
        stale = citing(self.prd.active(records.Metric), self.touched)
        goals = (one for one in self.prd.active(records.Metric) if one.target and not one.requirement_ids)
        stale += (one for one in goals if any(_squeezed(one.target) in _squeezed(text) for text in self.withdrawn))
        heirless = {one.id: one for one in stale}
        found: list[Item] = []
        if self._has_material(outline := self._also(cited_by(stale))):
            draft = await self.engine.metrics(outline)
            self.questions["metrics"] = draft.questions
            known = {(one.name, one.target) for one in self._settled(records.Metric) if one.id not in heirless}
            for one in (one for one in draft.metrics if (one.name, one.target) not in known):
                old = next(iter(citing(heirless.values(), one.requirement_ids)), None)
                basis = self._basis([one.target, one.method], self._said(one.statements))
                found.append(
                    self.new(records.Metric, basis, heirless.pop(old.id).id if old else "", **one.model_dump())
                )
        return [*found, *map(self._retired, heirless.values())]

    async def flows(self) -> Sequence[Item]:
        shelf = Shelf(self.prd.active(records.Flow))
        for flow in citing(shelf.values(), self.touched):
            steps = tuple(upkeep.restated_steps(flow, self.touched, self.wanted))
            shelf.put(flow, **({"steps": steps, "requirement_ids": cited_by(steps)} if cited_by(steps) else _REMOVED))
        new = {key: one for key, one in self.outline.requirements.items() if key not in self.touched}
        if self._has_material(outline := replace(self.outline, requirements=new)):
            draft = await self.engine.flows(outline)
            self.questions["flows"] = draft.questions
            for one in self._not_struck(records.Flow, draft.flows):
                old = shelf.find(one.name) or self.new(
                    records.Flow, self.added, name=one.name, actor=one.actor, steps=()
                )
                steps = (*(old.steps if old.status == "active" else ()), *one.steps)[:MOST_STEPS]
                shelf.put(old, steps=steps, requirement_ids=cited_by(steps), status="active")
        return shelf.records(self.rev)

    async def stories(self) -> Sequence[Item]:
        stale = citing(self.prd.active(Story), self.touched) if self.touched else []
        outline = self._also(cited_by(stale))
        asked = [one for key, one in outline.requirements.items() if key in self.wanted]
        written = {one.id: self._written(outline, one, told) for one in asked if (told := _told(one))}
        wanted = [one for one in asked if one.id not in written]
        drafts = (await self.engine.stories(outline, wanted)).stories if wanted else ()
        stories = chain(written.values(), (self._story(outline, one) for one in drafts))
        return await asyncio.to_thread(list, upkeep.succeed(stale, stories, self.wanted, self.numbering))

    async def views(self) -> Sequence[Item]:
        shelf = Shelf(self.prd.active(View))
        self._plan_views(shelf)
        homes = {key: one.feature_id for key, one in self.outline.requirements.items()}

        async def sketch(view: View) -> Sequence[str]:
            lost = cited_by(one for one in view.elements if not self.touched.isdisjoint(one.requirement_ids))
            features = set(view.feature_ids)
            own = (key for key, feature in homes.items() if feature in features)
            ids = tuple(key for key in dict.fromkeys([*own, *lost]) if key in self.wanted)
            asked = view.model_copy(update={"requirement_ids": ids})
            draft = await self.engine.view(self._also(lost), asked) if ids else None
            elements = upkeep.joined_elements(view.elements, self.touched, draft.elements if draft else ())
            elements = elements[:MOST_ELEMENTS]
            # A purpose may tell of what has changed, and a later draft knows only the change.
            outdated = any(self.amendment.requirements[key].feature_id in features for key in self.touched)
            purpose = "" if outdated else view.purpose or (draft.purpose if draft and not view.elements else "")
            shelf.put(view, purpose=purpose, elements=elements, requirement_ids=cited_by(elements))
            return draft.questions if draft else ()

        self.questions["views"] = [one for asked in await together(map(sketch, list(shelf.values()))) for one in asked]
        return shelf.records(self.rev)

    def new(self, kind: type[records.T], basis: Basis, key: str = "", /, **fields: object) -> records.T:
        return kind.model_validate({"id": key or self.numbering.next(kind), "rev": self.rev, "basis": basis} | fields)

    def _plan_views(self, shelf: Shelf[View]) -> None:
        slugs = {view.slug for view in self.prd.all(View).values()}
        for sketch in self._not_struck(View, [sketch for intake in self.intakes for sketch in intake.views]):
            ids = tuple(filter(None, map(self.amendment.feature_id, sketch.features)))
            if old := shelf.find(sketch.name):
                shelf.put(old, feature_ids=tuple(dict.fromkeys(old.feature_ids + ids)))
            elif ids or not slugs:
                key = self.numbering.next(View)
                slugs.add(slug := upkeep.free_slug(sketch.slug, key, slugs))
                shelf.put(
                    self.new(View, self.added, key, name=sketch.name, slug=slug, kind=sketch.kind, feature_ids=ids)
                )

    def _story(self, outline: Outline, draft: StoryDraft) -> Story:
        known = [key for key in draft.requirement_ids if key in outline.requirements]
        said = self._said(statement.number for key in known for statement in outline.statements_of[key])
        return Story(
            id="",
            title=draft.title,
            actor=draft.actor,
            want=draft.want,
            benefit=draft.benefit,
            requirement_ids=tuple(draft.requirement_ids),
            rev=self.rev,
            feature_id=outline.requirements[known[0]].feature_id if known else "",
            criteria=tuple(records.Criterion(text=text, basis=self._basis([text], said)) for text in draft.criteria),
            basis=self._basis([draft.actor, draft.want, draft.benefit], said),
        )

    def _written(self, outline: Outline, requirement: Requirement, told: Told) -> Story:
        """A spec's name and scenarios are a person's, so no engine drafts them and no later draft drops them."""
        (draft,) = plain_stories(outline, [requirement.model_copy(update={"kind": "functional"})]).stories
        basis: Basis = "confirmed" if self.amendment.is_imported_now(requirement) else "stated"
        criteria = tuple(records.Criterion(text=text, basis=basis) for text in told.criteria)
        fields = draft.model_dump() | {"title": told.title, "criteria": criteria}
        return Story(**fields, id="", rev=self.rev, feature_id=requirement.feature_id, basis=basis)

    def _questions(self, drafted: set[type[Item]]) -> Iterator[Item]:
        for old in self.prd.active(records.Question):
            # A question about an empty chapter is answered by the chapter's first entry.
            if (kind := _FINDINGS.get(old.chapter)) in drafted and kind and not self.prd.all(kind):
                yield self._retired(old)
        asked = {one.text for one in self.prd.all(records.Question).values()}
        for chapter, texts in sorted(self.questions.items()):
            for text in texts:
                if text.strip() and text not in asked:
                    asked.add(text)
                    yield self.new(records.Question, self.added, chapter=chapter, text=text)

    def _retired(self, finding: Finding) -> Item:
        return finding.model_copy(update={"rev": self.rev, **_REMOVED})

    def _also(self, ids: Iterable[str]) -> Outline:
        more = {key: self.wanted[key] for key in ids if key in self.wanted}
        return replace(self.outline, requirements={**more, **self.outline.requirements}) if more else self.outline

    def _has_material(self, outline: Outline | None = None) -> bool:
        outline = outline or self.outline
        told = any(entry.role in ("persona", "goal", "scenario") for entry in outline.ledger)
        return told or not self.prd.rev or not self.wanted.keys().isdisjoint(outline.requirements)

    def _settled(self, kind: type[upkeep.F]) -> Iterator[upkeep.F]:
        """Those not to be drafted again. One that only went with its requirement comes back with it."""
        return (one for one in self.prd.all(kind).values() if one.status == "active" or _was_struck(one))

    def _not_struck(self, kind: type[upkeep.N], drafts: Iterable[upkeep.D]) -> Iterator[upkeep.D]:
        """What a person struck does not come back by itself."""
        struck = {one.name.casefold() for one in self.prd.all(kind).values() if _was_struck(one)}
        return (one for one in drafts if one.name.casefold() not in struck)

    def _said(self, numbers: Iterable[int]) -> str:
        statements = self.outline.brief.statements
        return _squeezed("".join([statements[number - 1].text for number in numbers if 1 <= number <= len(statements)]))

    def _basis(self, texts: Sequence[str], said: str) -> Basis:
        """Texts are the person's own only if the statements that they cite really hold them."""
        return "stated" if any(texts) and all(_squeezed(text) in said for text in texts) else self.added


def _told(requirement: Requirement) -> Told | None:
    return imported(requirement.text, requirement.source.quote)


def _was_struck(finding: Finding) -> bool:
    return finding.status == "removed" and finding.basis == "confirmed"


def _squeezed(text: str) -> str:
    return _NOT_WORDS.sub("", text).casefold()
