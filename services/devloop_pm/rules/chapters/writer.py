"""Writes the chapters that an amendment touches. What cited a changed requirement goes, and is written again."""

import asyncio
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import chain

from devloop.agents.together import together
from devloop.contracts import prd as records
from devloop.contracts.prd import Chapter, Finding, Item, Story, View
from devloop_pm import upkeep
from devloop_pm.agenda import Agenda
from devloop_pm.amendment import Amendment
from devloop_pm.chapters import REMOVED, Chapters, Finished, squeezed, told_by_spec, was_struck
from devloop_pm.material import Outline
from devloop_pm.rules.chapters import background, flows, metrics, stories, views
from devloop_pm.upkeep import Shelf, cited_by, citing, sound

# Past these a card or a drawing stops being an overview. The requirements' own pages have everything.
MOST_NEEDS, MOST_STEPS, MOST_ELEMENTS = 10, 14, 24
_FINDINGS: dict[Chapter, type[Finding]] = {
    "background": records.Passage,
    "personas": records.Persona,
    "glossary": records.Term,
    "metrics": records.Metric,
    "flows": records.Flow,
}


class RulesChapters(Chapters):
    added = "derived"

    def __init__(self, outline: Outline, amendment: Amendment, agenda: Agenda) -> None:
        super().__init__(outline, amendment, agenda)
        asked = [question for intake in agenda.intakes for question in intake.questions]
        self.questions: dict[Chapter, Sequence[str]] = {"scope": asked}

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

    async def draft(self, finished: Finished) -> list[Item]:
        async def written(chapter: str) -> Sequence[Item]:
            drafted: Sequence[Item] = await asyncio.to_thread(getattr(self, chapter))
            await finished(chapter)
            return drafted

        found = [record for chapter in await together(map(written, self.due())) for record in chapter]
        return [*found, *self._questions({type(record) for record in found})]

    def background(self) -> Sequence[Item]:
        found = [self.retired(one) for one in citing(self.prd.active(records.Passage), self.touched)]
        standing = (one for one in self.prd.active(records.Passage) if self.touched.isdisjoint(one.requirement_ids))
        found += upkeep.without(standing, self.withdrawn, self.rev)
        if self.prd.rev and not any(entry.role in ("background", "goal") for entry in self.outline.ledger):
            return found
        draft = background.background(self.outline)
        self.questions["background"] = draft.questions
        known = {one.text for one in self._settled(records.Passage)}
        stating = {entry.statement.number: entry.requirement_ids for entry in self.outline.ledger}
        for role, passages in (("background", draft.background), ("goal", draft.goals)):
            for one in (one for one in passages if one.text.strip() and one.text not in known):
                ids = tuple(dict.fromkeys(key for number in one.statements for key in stating.get(number, ())))
                basis = self.basis([one.text], self.said(one.statements))
                found.append(self.new(records.Passage, basis, role=role, text=one.text, requirement_ids=ids))
        return found

    def personas(self) -> Sequence[Item]:
        shelf = Shelf(self.prd.active(records.Persona))
        for persona in citing(shelf.values(), self.touched):
            needs = sound(persona.needs, self.touched)
            shelf.put(persona, needs=needs, requirement_ids=cited_by(needs))
        if self._has_material():
            draft = background.personas(self.outline)
            self.questions["personas"] = draft.questions
            for one in self.not_struck(records.Persona, draft.personas):
                basis = self.basis([one.description, *(need.text for need in one.needs)], self.said(one.statements))
                old = shelf.find(one.name) or self.new(
                    records.Persona, basis, **one.model_dump(exclude={"needs"}), needs=()
                )
                needs = tuple(dict.fromkeys([*old.needs, *one.needs]))[:MOST_NEEDS]
                shelf.put(
                    old, description=old.description or one.description, needs=needs, requirement_ids=cited_by(needs)
                )
        return shelf.records(self.rev)

    def glossary(self) -> Sequence[Item]:
        shelf = Shelf(self.prd.active(records.Term))
        draft = background.glossary(self.outline)
        self.questions["glossary"] = draft.questions
        for one in self.not_struck(records.Term, draft.terms):
            basis = self.basis([one.definition], self.said(one.statements))
            if (old := shelf.find(one.name)) is None:
                shelf.put(self.new(records.Term, basis, **one.model_dump()))
            elif one.definition and (basis == "stated" or not old.definition):
                shelf.put(old, definition=one.definition, basis=basis)
        return shelf.records(self.rev)

    def metrics(self) -> Sequence[Item]:
        stale = citing(self.prd.active(records.Metric), self.touched)
        goals = (one for one in self.prd.active(records.Metric) if one.target and not one.requirement_ids)
        stale += (one for one in goals if any(squeezed(one.target) in squeezed(text) for text in self.withdrawn))
        heirless = {one.id: one for one in stale}
        found: list[Item] = []
        if self._has_material(outline := self._also(cited_by(stale))):
            draft = metrics.metrics(outline)
            self.questions["metrics"] = draft.questions
            known = {(one.name, one.target) for one in self._settled(records.Metric) if one.id not in heirless}
            for one in (one for one in draft.metrics if (one.name, one.target) not in known):
                old = next(iter(citing(heirless.values(), one.requirement_ids)), None)
                basis = self.basis([one.target, one.method], self.said(one.statements))
                found.append(
                    self.new(records.Metric, basis, heirless.pop(old.id).id if old else "", **one.model_dump())
                )
        return [*found, *map(self.retired, heirless.values())]

    def flows(self) -> Sequence[Item]:
        shelf = Shelf(self.prd.active(records.Flow))
        for flow in citing(shelf.values(), self.touched):
            steps = tuple(upkeep.restated_steps(flow, self.touched, self.wanted))
            shelf.put(flow, **({"steps": steps, "requirement_ids": cited_by(steps)} if cited_by(steps) else REMOVED))
        new = {key: one for key, one in self.outline.requirements.items() if key not in self.touched}
        if self._has_material(outline := replace(self.outline, requirements=new)):
            draft = flows.flows(outline)
            self.questions["flows"] = draft.questions
            for one in self.not_struck(records.Flow, draft.flows):
                old = shelf.find(one.name) or self.new(
                    records.Flow, self.added, name=one.name, actor=one.actor, steps=()
                )
                steps = (*(old.steps if old.status == "active" else ()), *one.steps)[:MOST_STEPS]
                shelf.put(old, steps=steps, requirement_ids=cited_by(steps), status="active")
        return shelf.records(self.rev)

    def stories(self) -> Sequence[Item]:
        stale = citing(self.prd.active(Story), self.touched) if self.touched else []
        outline = self._also(cited_by(stale))
        asked = [one for key, one in outline.requirements.items() if key in self.wanted]
        written = {one.id: self.written(outline, one, told) for one in asked if (told := told_by_spec(one))}
        wanted = [one for one in asked if one.id not in written]
        drafts = stories.stories(outline, wanted).stories if wanted else ()
        every = chain(written.values(), (self.story(outline, one) for one in drafts))
        return list(upkeep.succeed(stale, every, self.wanted, self.numbering))

    def views(self) -> Sequence[Item]:
        shelf = Shelf(self.prd.active(View))
        self._plan_views(shelf)
        homes = {key: one.feature_id for key, one in self.outline.requirements.items()}

        def sketch(view: View) -> Sequence[str]:
            lost = cited_by(one for one in view.elements if not self.touched.isdisjoint(one.requirement_ids))
            features = set(view.feature_ids)
            own = (key for key, feature in homes.items() if feature in features)
            ids = tuple(key for key in dict.fromkeys([*own, *lost]) if key in self.wanted)
            asked = view.model_copy(update={"requirement_ids": ids})
            draft = views.view(self._also(lost), asked) if ids else None
            elements = upkeep.joined_elements(view.elements, self.touched, draft.elements if draft else ())
            elements = elements[:MOST_ELEMENTS]
            # A purpose may tell of what has changed, and a later draft knows only the change.
            outdated = any(self.amendment.requirements[key].feature_id in features for key in self.touched)
            purpose = "" if outdated else view.purpose or (draft.purpose if draft and not view.elements else "")
            shelf.put(view, purpose=purpose, elements=elements, requirement_ids=cited_by(elements))
            return draft.questions if draft else ()

        self.questions["views"] = [one for asked in map(sketch, list(shelf.values())) for one in asked]
        return shelf.records(self.rev)

    def _plan_views(self, shelf: Shelf[View]) -> None:
        slugs = {view.slug for view in self.prd.all(View).values()}
        for sketch in self.not_struck(View, [sketch for intake in self.agenda.intakes for sketch in intake.views]):
            ids = tuple(filter(None, map(self.amendment.feature_id, sketch.features)))
            if old := shelf.find(sketch.name):
                shelf.put(old, feature_ids=tuple(dict.fromkeys(old.feature_ids + ids)))
            elif ids or not slugs:
                key = self.numbering.next(View)
                slugs.add(slug := upkeep.free_slug(sketch.slug, key, slugs))
                shelf.put(
                    self.new(View, self.added, key, name=sketch.name, slug=slug, kind=sketch.kind, feature_ids=ids)
                )

    def _questions(self, drafted: set[type[Item]]) -> Iterator[Item]:
        for old in self.prd.active(records.Question):
            # A question about an empty chapter is answered by the chapter's first entry.
            if (kind := _FINDINGS.get(old.chapter)) in drafted and kind and not self.prd.all(kind):
                yield self.retired(old)
        asked = {one.text for one in self.prd.all(records.Question).values()}
        for chapter, texts in sorted(self.questions.items()):
            for text in texts:
                if text.strip() and text not in asked:
                    asked.add(text)
                    yield self.new(records.Question, self.added, chapter=chapter, text=text)

    def _also(self, ids: Iterable[str]) -> Outline:
        more = {key: self.wanted[key] for key in ids if key in self.wanted}
        return replace(self.outline, requirements={**more, **self.outline.requirements}) if more else self.outline

    def _has_material(self, outline: Outline | None = None) -> bool:
        outline = outline or self.outline
        told = any(entry.role in ("persona", "goal", "scenario") for entry in outline.ledger)
        return told or not self.prd.rev or not self.wanted.keys().isdisjoint(outline.requirements)

    def _settled(self, kind: type[upkeep.F]) -> Iterator[upkeep.F]:
        """Those not to be drafted again. One that only went with its requirement comes back with it."""
        return (one for one in self.prd.all(kind).values() if one.status == "active" or was_struck(one))
