"""Turns the chapters that a model wrote into the records of a revision."""

from collections.abc import Collection, Iterable, Iterator
from functools import cached_property
from typing import Any

from devloop.contracts import prd as records
from devloop.contracts.prd import Basis, Finding, Item, Named, Story, View
from devloop_pm import upkeep
from devloop_pm.amendment import told_by_spec
from devloop_pm.chapters import Chapters
from devloop_pm.drafts import StoryDraft
from devloop_pm.model import replies
from devloop_pm.model.showing import CHAPTERS, PARTS, findings_of
from devloop_pm.model.upkeep import Target, replaced_stories
from devloop_pm.story_upkeep import succeed

_NAMED: tuple[type[Named], ...] = (records.Persona, records.Term, records.Metric, records.Flow, View)


class Recorder:
    def __init__(self, chapters: Chapters, target: Target, reply: replies.Chapters, seen: Collection[str]) -> None:
        self._chapters, self._target, self._reply, self._seen = chapters, target, reply, seen
        self._prd, self._rev = chapters.prd, chapters.rev
        self._slugs = {view.slug for view in self._prd.all(View).values()}

    def records(self) -> list[Item]:
        chapters = self._chapters
        written: dict[str, Item] = {record.id: record for record in (*self._stories(), *self._findings())}
        standing = (finding for finding in findings_of(self._prd) if finding.id not in written)
        written |= {new.id: new for old in standing if (new := self._carried(old)) != old}
        passages = (passage for passage in self._prd.active(records.Passage) if passage.id not in written)
        written |= {passage.id: passage for passage in upkeep.without(passages, chapters.withdrawn, self._rev)}
        if chapters.agenda.redraft:
            asked = (question for question in self._prd.active(records.Question) if not question.proposal)
            written |= {one.id: chapters.retired(one) for one in asked if one.basis != "confirmed"}
        return list(written.values())

    def _stories(self) -> Iterator[Story]:
        chapters, target, outline = self._chapters, self._target, self._chapters.outline
        imported = [
            chapters.written(outline, requirement, told)
            for requirement in outline.requirements.values()
            if requirement.id in chapters.wanted and (told := told_by_spec(requirement))
        ]
        stale = {story.id: story for story in replaced_stories(target, self._reply)}
        for story in self._prd.active(Story):
            if story.id in target.replaced or not set(target.told).isdisjoint(story.requirement_ids):
                stale[story.id] = story
        # A plan may tell a reworded requirement anew, but the criteria that its document gave stay.
        untold = (story for story in self._reply.stories if not set(story.cites) <= set(target.told))
        # Those that name their story come first, so that no other takes its id.
        drafted = map(self._story, sorted(untold, key=lambda story: not story.id))
        return succeed(chapters.amendment, chapters.wanted, list(stale.values()), [*imported, *drafted])

    def _story(self, story: replies.Story) -> Story:
        chapters, ids = self._chapters, list(dict.fromkeys(story.cites))
        draft = StoryDraft(**story.model_dump(exclude={"id", "cites"}), requirement_ids=ids)
        home = {"id": story.id, "feature_id": chapters.wanted[ids[0]].feature_id}
        return chapters.story(chapters.outline, draft).model_copy(update=home)

    def _findings(self) -> Iterator[Finding]:
        chapters = self._chapters
        standing = {passage.text for passage in self._target.findings.values() if isinstance(passage, records.Passage)}
        for passage in (passage for passage in self._reply.passages if passage.text not in standing):
            yield chapters.new(records.Passage, self._basis(passage.text), **_with_ids(passage.model_dump()))
        for kind in _NAMED:
            known = {old.name.casefold(): old for old in self._prd.active(kind) if old.id not in self._reply.remove}
            for entry in chapters.unsettled(kind, getattr(self._reply, CHAPTERS[kind])):
                old = known.get(entry.name.casefold())
                if not (old and old.basis == "confirmed" and chapters.agenda.redraft):
                    yield self._named(kind, _with_ids(entry.model_dump()), old)

    def _named(self, kind: type[Named], fields: dict[str, Any], old: Named | None) -> Named:
        chapters = self._chapters
        if old and old.id not in self._seen and old.id not in self._target.replaced:
            # The model knew only its name, so what it gave is an addition.
            kept = self._carried(old).model_dump()
            fields |= {name: (*kept[name], *fields[name]) for name in fields.keys() & PARTS}
            fields |= {name: fields[name] or kept[name] for name in fields.keys() & {"purpose", "description"}}
            fields |= {name: kept[name] for name in fields.keys() & {"kind"}}
        key = old.id if old else chapters.numbering.next(kind)
        if kind is View:
            wanted = fields["slug"] or fields["name"]
            fields["slug"] = old.slug if isinstance(old, View) else upkeep.free_slug(wanted, key, self._slugs)
            self._slugs.add(fields["slug"])
        said = fields.get("definition") or fields.get("target") or ""
        return self._citing_its_parts(chapters.new(kind, self._basis(said), key, **fields))

    def _carried(self, old: Finding) -> Finding:
        """A finding that was not written again, less what cited a requirement that has gone."""
        chapters, target = self._chapters, self._target
        lapses = target.lapses(old) and not isinstance(old, records.Persona)
        is_own_term = isinstance(old, records.Term) and old.basis == "confirmed"
        if not is_own_term and (old.id in target.replaced or old.id in self._reply.remove or lapses):
            return old.model_copy(update={"rev": self._rev, "status": "removed"})

        def standing(ids: Iterable[str]) -> tuple[str, ...]:
            return tuple(key for key in ids if key not in target.touched or key in chapters.wanted)

        fields: dict[str, object] = {"requirement_ids": standing(old.requirement_ids)}
        for name in type(old).model_fields.keys() & PARTS:
            parts = ((part, standing(part.requirement_ids)) for part in getattr(old, name))
            kept = (
                part.model_copy(update={"requirement_ids": ids})
                for part, ids in parts
                if ids or not part.requirement_ids
            )
            fields[name] = tuple(kept)
        if isinstance(old, Story) and chapters.agenda.redraft:
            fields["feature_id"] = chapters.wanted[standing(old.requirement_ids)[0]].feature_id
        new = old.model_copy(update=fields)
        return old if new == old else new.model_copy(update={"rev": self._rev})

    def _citing_its_parts(self, finding: Named) -> Named:
        if not (names := type(finding).model_fields.keys() & PARTS):
            return finding
        ids = upkeep.cited_by(getattr(finding, names.pop()))
        features = tuple(dict.fromkeys(self._chapters.wanted[key].feature_id for key in ids))
        return finding.model_copy(
            update={"requirement_ids": ids} | ({"feature_ids": features} if isinstance(finding, View) else {})
        )

    def _basis(self, text: str) -> Basis:
        return self._chapters.basis([text], self._said)

    @cached_property
    def _said(self) -> str:
        return self._chapters.said(statement.number for statement in self._chapters.outline.brief.statements)


def _with_ids(fields: dict[str, Any]) -> dict[str, Any]:
    """A record says `requirement_ids` where a reply says `cites`."""
    return {
        "requirement_ids" if name == "cites" else name: tuple(map(_with_ids, value)) if name in PARTS else value
        for name, value in fields.items()
    }
