"""Writes the chapters that an amendment touches. What cited a changed requirement goes, and is written again."""

import asyncio
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import islice

from devloop.agents.together import together
from devloop.contracts import prd as records
from devloop.contracts.prd import Chapter, Element, Finding, Item, Story, View, ViewKind
from devloop.contracts.statements import LedgerEntry
from devloop_pm import upkeep
from devloop_pm.amendment import told_by_spec
from devloop_pm.chapters import REMOVED, Chapters, Finished, squeezed, was_struck
from devloop_pm.material import Outline
from devloop_pm.rules.chapters import background, flows, metrics, stories, views
from devloop_pm.rules.lexicon import say
from devloop_pm.story_upkeep import succeed
from devloop_pm.upkeep import Shelf, cited_by, citing, sound

# Past these a card or a drawing stops being an overview. The requirements' own pages have everything.
MOST_NEEDS, MOST_ELEMENTS, MOST_METRICS, MOST_DRAWINGS = 10, 24, 60, 24
_FINDINGS: dict[Chapter, type[Finding]] = {
    "background": records.Passage,
    "personas": records.Persona,
    "glossary": records.Term,
    "metrics": records.Metric,
    "flows": records.Flow,
}


class RulesChapters(Chapters):
    added = "derived"

    def due(self) -> list[str]:
        roles = {entry.role for entry in self.outline.ledger}
        kinds = {new.kind for new in self.outline.requirements.values() if new.id in self.wanted}
        changed = self.touched or self.withdrawn
        needed = {
            "background": roles & {"background", "goal"}
            or self.withdrawn
            or citing(self.prd.active(records.Passage), self.touched),
            "personas": "functional" in kinds or self.touched or "persona" in roles,
            "glossary": "term" in roles,
            "metrics": changed or "goal" in roles or "non_functional" in kinds,
            "stories": kinds or self.touched,
            "flows": kinds or changed or "scenario" in roles,
            "views": kinds or self.touched,
        }
        return [chapter for chapter, due in needed.items() if due or not self.prd.rev]

    async def write(self, finished: Finished) -> tuple[list[Item], Collection[str]]:
        async def written(chapter: str) -> Sequence[Item]:
            drafted: Sequence[Item] = await asyncio.to_thread(getattr(self, chapter))
            await finished(chapter)
            return drafted

        found = [record for chapter in await together(map(written, self.due())) for record in chapter]
        return [*found, *self._questions(found)], ()

    def background(self) -> Sequence[Item]:
        found = [self.retired(stale) for stale in citing(self.prd.active(records.Passage), self.touched)]
        standing = (old for old in self.prd.active(records.Passage) if self.touched.isdisjoint(old.requirement_ids))
        found += upkeep.without(standing, self.withdrawn, self.rev)
        known = {old.text for old in self._settled(records.Passage)}
        for role, drafts in (("background", background.background), ("goal", background.goals)):
            for draft in (draft for draft in drafts(self.outline) if draft.text not in known):
                found.append(self.new(records.Passage, "stated", role=role, text=draft.text))
        return found

    def personas(self) -> Sequence[Item]:
        shelf = Shelf(self.prd.all(records.Persona).values())
        for persona in citing(shelf.values(), self.touched):
            needs = sound(persona.needs, self.touched)
            shelf.put(persona, needs=needs, requirement_ids=cited_by(needs))
        spelling = {background.role_key(old.name): old.name for old in self.prd.all(records.Persona).values()}
        respelled = (
            draft.model_copy(update={"name": spelling.get(background.role_key(draft.name), draft.name)})
            for draft in background.personas(self.outline)
        )
        for draft in self.unsettled(records.Persona, respelled):
            basis: records.Basis = "stated" if draft.statements else self.added
            old = shelf.find(draft.name) or self.new(records.Persona, basis, name=draft.name, description="", needs=())
            needs = tuple(dict.fromkeys([*old.needs, *draft.needs]))[:MOST_NEEDS]
            description = old.description or draft.description
            shelf.put(old, description=description, needs=needs, requirement_ids=cited_by(needs))
        return shelf.records(self.rev)

    def glossary(self) -> Sequence[Item]:
        shelf = Shelf(self.prd.all(records.Term).values())
        for draft in self.unsettled(records.Term, background.terms(self.outline)):
            if old := shelf.find(draft.name):
                shelf.put(old, definition=draft.definition, basis="stated")
            else:
                shelf.put(self.new(records.Term, "stated", **draft.model_dump()))
        return shelf.records(self.rev)

    def metrics(self) -> Sequence[Item]:
        stale = citing(self.prd.active(records.Metric), self.touched)
        goals = (old for old in self.prd.active(records.Metric) if not old.requirement_ids)
        stale += (goal for goal in goals if self._is_withdrawn(goal.target))
        heirless = {old.id: old for old in stale}
        known = {old.name for old in self._settled(records.Metric) if old.id not in heirless}
        drafts = {draft.name: draft for draft in metrics.metrics(self._also(cited_by(stale)))}
        found: list[Item] = []
        for draft in islice((draft for name, draft in drafts.items() if name not in known), MOST_METRICS):
            old = next(iter(citing(heirless.values(), draft.requirement_ids)), None)
            found.append(
                self.new(records.Metric, "stated", heirless.pop(old.id).id if old else "", **draft.model_dump())
            )
        return [*found, *map(self.retired, heirless.values())]

    def flows(self) -> Sequence[Item]:
        shelf = Shelf(self.prd.all(records.Flow).values())
        for flow in [*shelf.values(), *(old for old in shelf.lapsed.values() if old.sequence)]:
            self._restate_flow(shelf, flow)
        drafts = flows.flows(self.outline, self._whole_ledger, self.wanted)
        for draft in islice(self.unsettled(records.Flow, drafts), MOST_DRAWINGS):
            old = shelf.find(draft.name) or self.new(records.Flow, self.added, name=draft.name, actor="", steps=())
            shelf.put(old, steps=tuple(draft.steps), requirement_ids=cited_by(draft.steps), sequence=())
        return shelf.records(self.rev)

    def _restate_flow(self, shelf: Shelf[records.Flow], flow: records.Flow) -> None:
        """A step keeps its place and takes its requirement's new words. It leaves the scope and returns with that."""
        steps: list[records.FlowStep] = []
        for step in flow.steps if flow.status == "active" else ():
            if self.touched.isdisjoint(step.requirement_ids):
                steps += [step] * bool(step.requirement_ids or not self._is_withdrawn(step.label))
            elif ids := tuple(filter(self.wanted.__contains__, step.requirement_ids)):
                told = next((key for key in ids if key in self.touched), ids[0])
                steps.append(flows.step(self.wanted[told].text, ids))
        # A flow from one sentence is drawn again from the new one, if that still has steps.
        if len(flow.requirement_ids) == 1 and not flow.sequence and all(step.requirement_ids for step in steps):
            steps *= self.touched.isdisjoint(flow.requirement_ids)
            sequence: tuple[str, ...] = ()
        else:
            known = self.prd.all(records.Requirement)
            order = (self.amendment.requirements.get(key, known[key]) for key in flow.sequence or flow.requirement_ids)
            sequence = tuple(asked.id for asked in order if asked.status == "active")
        for place, key in enumerate(sequence):
            if key in self.wanted and key not in cited_by(steps):
                later = (at for at, step in enumerate(steps) if set(step.requirement_ids) & set(sequence[place:]))
                steps.insert(next(later, len(steps)), flows.step(self.wanted[key].text, (key,)))
        sequence = () if all(key in self.wanted for key in sequence) else sequence
        if steps:
            shelf.put(flow, steps=tuple(steps), requirement_ids=cited_by(steps), sequence=sequence)
        elif flow.status == "active":
            shelf.put(flow, **REMOVED, sequence=sequence)

    def stories(self) -> Sequence[Item]:
        stale = citing(self.prd.active(Story), self.touched)
        outline = self._also(cited_by(stale))

        def drafted() -> Iterator[Story]:
            for requirement in (asked for key, asked in outline.requirements.items() if key in self.wanted):
                if told := told_by_spec(requirement):
                    yield self.written(outline, requirement, told)
                elif stories.needs_story(requirement):
                    yield self.story(outline, stories.story_of(requirement))

        return list(succeed(self.amendment, self.wanted, stale, drafted()))

    def views(self) -> Sequence[Item]:
        shelf = Shelf(self.prd.all(View).values())
        for sketch in self.unsettled(View, [sketch for intake in self.agenda.intakes for sketch in intake.views]):
            planned = filter(None, map(self.amendment.feature_id, sketch.features))
            self._shelve_view(shelf, sketch.name, sketch.slug, sketch.kind, planned)
        lost = cited_by(
            part for view in shelf.values() for part in view.elements if self.touched.intersection(part.requirement_ids)
        )
        drawn: dict[str, list[Element]] = defaultdict(list)
        struck = {old.name.casefold() for old in self.prd.all(View).values() if was_struck(old)}
        for name, element in islice(views.screens(self._also(lost), self._whole_ledger, self.wanted), MOST_DRAWINGS):
            if name.casefold() not in struck:
                features = (self.wanted[key].feature_id for key in element.requirement_ids)
                drawn[self._shelve_view(shelf, name, name, "screen", features)].append(element)
        for kind, element in views.operations(self._also(lost), self.wanted):
            named = (view.name for view in (*shelf.values(), *shelf.lapsed.values()) if view.kind == kind)
            name = next(named, say(self.outline.brief.language, kind))
            if name.casefold() not in struck:
                features = (self.wanted[key].feature_id for key in element.requirement_ids)
                drawn[self._shelve_view(shelf, name, kind, kind, features)].append(element)
        for view in list(shelf.values()):
            elements = upkeep.joined_elements(view.elements, self.touched, drawn[view.id])[:MOST_ELEMENTS]
            # A purpose may tell of what has changed.
            outdated = any(self.amendment.requirements[key].feature_id in view.feature_ids for key in self.touched)
            fields = {"purpose": "" if outdated else view.purpose, "requirement_ids": cited_by(elements)}
            is_spent = view.requirement_ids and not (
                elements or any(key in self.wanted for key in view.requirement_ids)
            )
            shelf.put(view, **fields, elements=elements, status="removed" if is_spent else "active")
        return shelf.records(self.rev)

    def _shelve_view(self, shelf: Shelf[View], name: str, slug: str, kind: ViewKind, features: Iterable[str]) -> str:
        """Adds the features to the view of that name, which is made if need be. Returns its id."""
        if (view := shelf.find(name)) is None:
            key, taken = (
                self.numbering.next(View),
                {old.slug for old in (*self.prd.all(View).values(), *shelf.values())},
            )
            view = self.new(View, self.added, key, name=name, slug=upkeep.free_slug(slug, key, taken), kind=kind)
        shelf.put(view, feature_ids=tuple(dict.fromkeys((*view.feature_ids, *features))))
        return view.id

    def _questions(self, found: Sequence[Item]) -> Iterator[Item]:
        """The person's own, the plan's, and one for each chapter on which a first brief is silent."""
        drafted = set(map(type, found))
        entries = [entry for sent in self.amendment.inputs for entry in sent.ledger if not entry.carried]
        own = [entry.statement for entry in entries if entry.role == "question" and not entry.guess]
        resorted = {entry.statement.text for entry in entries} - {said.text for said in own}
        for old in self.prd.active(records.Question):
            # A question about an empty chapter is answered by the chapter's first entry.
            is_answered = (kind := _FINDINGS.get(old.chapter)) in drafted and kind and not self.prd.all(kind)
            if is_answered or (old.basis == "stated" and (old.text in resorted or old.text in self.withdrawn)):
                yield self.retired(old)
        new: list[tuple[Chapter, str, records.Basis]] = [
            ("scope", said.text, "stated") for said in own if said.form != "heading" and said.text[-1] not in ":："
        ]
        new += (("scope", text, self.added) for intake in self.agenda.intakes for text in intake.questions)
        roles = {entry.role for entry in entries}
        silent: dict[Chapter, bool] = {
            "background": "goal" not in roles,
            "personas": records.Persona not in drafted and "persona" not in roles,
            "metrics": records.Metric not in drafted,
        }
        for chapter in (chapter for chapter in silent if silent[chapter] and not self.prd.rev):
            new.append((chapter, say(self.outline.brief.language, f"ask_{chapter}"), self.added))
        asked = {old.text for old in self.prd.all(records.Question).values()}
        for chapter, text, basis in new:
            if text.strip() and text not in asked:
                asked.add(text)
                yield self.new(records.Question, basis, chapter=chapter, text=text)

    @property
    def _whole_ledger(self) -> Sequence[LedgerEntry]:
        return self.amendment.inputs[0].ledger if self.agenda.intakes else ()

    def _is_withdrawn(self, quoted: str) -> bool:
        return any(squeezed(quoted) in squeezed(text) for text in self.withdrawn if quoted)

    def _also(self, ids: Iterable[str]) -> Outline:
        more = {key: self.wanted[key] for key in ids if key in self.wanted}
        return replace(self.outline, requirements={**more, **self.outline.requirements}) if more else self.outline

    def _settled(self, kind: type[upkeep.F]) -> Iterator[upkeep.F]:
        """Those not to be drafted again. One that only went with its requirement comes back with it."""
        return (old for old in self.prd.all(kind).values() if old.status == "active" or was_struck(old))
