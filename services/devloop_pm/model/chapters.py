"""Has a model write the chapters. Those that came with the plan are used, and only what they lack is asked for."""

import asyncio
import math
from collections.abc import Collection, Iterator, Mapping, Sequence
from functools import cached_property
from itertools import groupby, islice
from typing import Any

from devloop.agents.journal import LANGUAGES, Journal
from devloop.agents.prompt import Material
from devloop.agents.replies import filled
from devloop.agents.shares import packed, sample
from devloop.agents.together import together
from devloop.contracts.assessment import Intake
from devloop.contracts.prd import Finding, Item, Passage, Requirement, Story
from devloop.contracts.runs import Issue
from devloop_pm.agenda import Agenda
from devloop_pm.amendment import Amendment, told_by_spec
from devloop_pm.chapters import Chapters, Finished
from devloop_pm.material import Claim, Outline
from devloop_pm.model import replies
from devloop_pm.model.partial import completed
from devloop_pm.model.records import Recorder
from devloop_pm.model.showing import CHAPTERS, by_chapter, by_feature, findings_of, requirement_line
from devloop_pm.model.sizes import MOST_SIZES, is_size, size_faults, unkept_counts
from devloop_pm.model.upkeep import Target, chapter_faults, dealt_with, left_in_doubt, omissions, untold
from devloop_prompts import instructions

ALL = ["background", "personas", "glossary", "metrics", "stories", "flows", "views"]
OVERVIEWS = (("passages", "terms", "metrics"), ("personas",), ("flows",), ("views",))
"""The chapters about the whole product, as they are shared out between replies that are written side by side."""

MOST_TOLD, FEWEST_TOLD = 80, 4
MOST_SHOWN, MOST_CONTEXT = 200, 120


class ModelChapters(Chapters):
    added = "inferred"

    def __init__(self, journal: Journal, outline: Outline, amendment: Amendment, agenda: Agenda) -> None:
        super().__init__(outline, amendment, agenda)
        self._journal = journal
        self._whole = not self.prd.rev or agenda.redraft is not None

    def due(self) -> list[str]:
        return ALL if self._whole else ["stories"] * bool(self.outline.requirements or self.touched)

    async def write(self, finished: Finished) -> tuple[list[Item], Collection[str]]:
        target = await asyncio.to_thread(self._target)
        prepared, seen = await self._prepared(target)
        doubted = await asyncio.to_thread(left_in_doubt, target, prepared, seen)
        rest = target.without(dealt_with(target, prepared) - set(prepared.still_true))
        parts = self._parts(untold(target, prepared), doubted)
        written = [prepared, *await together(self._ask(rest, *part) for part in parts)]
        for chapter in self.due():
            await finished(chapter)
        whole = {name: sum((getattr(reply, name) for reply in written), ()) for name in replies.Chapters.model_fields}
        reply = replies.Chapters(**whole)
        recorder = Recorder(self, target, reply, {*seen, *(finding.id for finding in doubted)})
        looked_over = (target.findings.get(key) for key in dealt_with(target, reply))
        vouched = {finding.id for finding in looked_over if finding and finding.basis != "confirmed"}
        return await asyncio.to_thread(recorder.records), vouched

    def _target(self) -> Target:
        changed = {key: Claim(key, one.text, one.kind) for key, one in self.outline.requirements.items()}
        told = {key for key, requirement in self.outline.requirements.items() if told_by_spec(requirement)}
        gone = {key for key in self.touched if key not in changed}
        replaced = [finding.id for finding in findings_of(self.prd) if self._whole and not self._is_kept(finding)]
        return Target(self.prd, changed, gone, set(replaced), told)

    def _is_kept(self, finding: Finding) -> bool:
        """By a redraft. Other criteria would reopen a unit that has passed."""
        if not isinstance(finding, Story):
            return finding.basis == "confirmed"
        built = self.agenda.redraft.built if self.agenda.redraft else frozenset()
        written = finding.basis == "confirmed" or not built.isdisjoint(finding.requirement_ids)
        return written and self.touched.isdisjoint(finding.requirement_ids)

    async def _prepared(self, target: Target) -> tuple[replies.Chapters, Collection[str]]:
        """The chapters that came with the plan, if all of the plan has landed and they still fit the PRD."""
        for intake in (*reversed(self.agenda.intakes), *self.agenda.held):
            if not (prepared := intake.prepared) or prepared.engine != self._journal.engine:
                continue
            if (ids := self._ids_by_label(intake)) is None:
                continue
            change = await self._journal.read(prepared.reply_hash, replies.Change)
            terms = tuple(term for term in change.terms if term.name not in prepared.reviewed_terms)
            change = change.model_copy(update={"terms": terms})
            change = replies.Change(**_relabelled(change.model_dump(), ids))
            reply, faults = completed(target, change, prepared.shown)
            rewritten = (target.findings.get(key) for key in dealt_with(target, reply))
            is_current = all(finding and finding.rev <= prepared.prd_rev for finding in rewritten)
            if is_current and not faults and not any(chapter_faults(target, reply, prepared.shown)):
                return reply, prepared.shown
        return replies.Chapters(), ()

    def _ids_by_label(self, intake: Intake) -> dict[str, str] | None:
        """None if one of its proposals is not in the PRD as it was worded."""
        standing = {**self.prd.standing(Requirement), **self.amendment.requirements}
        by_text = {one.text: key for key, one in standing.items() if one.status == "active"}
        if not all(proposal.compared and proposal.text in by_text for proposal in intake.proposals):
            return None
        return {proposal.compared.label: by_text[proposal.text] for proposal in intake.proposals if proposal.compared}

    def _parts(
        self, untold: Sequence[str], doubted: Sequence[Finding]
    ) -> Iterator[tuple[Sequence[str], Sequence[str], Sequence[Finding]]]:
        """For each reply: its chapters, the requirements that it tells, and the findings that it looks over."""
        at_once, every = self._journal.at_once, list(CHAPTERS.values())
        if not self._whole:
            retold = [key for story in doubted if isinstance(story, Story) for key in story.requirement_ids]
            untold = [key for key in dict.fromkeys([*retold, *untold]) if key in self.wanted]
        size = MOST_TOLD
        if self._whole and at_once > 1:
            size = min(max(math.ceil(len(untold) / max(at_once - len(OVERVIEWS), 1)), FEWEST_TOLD), MOST_TOLD)
        by_home = groupby(sorted(untold, key=self._home), self._home)
        first, *more = [*packed((part for _, own in by_home for part in packed(zip(own), MOST_TOLD)), size)] or [[]]
        if self._whole and at_once > 1:
            yield from ((chapters, (), ()) for chapters in OVERVIEWS)
            more = [first, *more] if first else more
        elif self._whole or first or doubted:
            yield every, first, doubted
        yield from ((["stories"], share, ()) for share in more)

    def _home(self, key: str) -> str:
        return self.wanted[key].feature_id

    async def _ask(
        self, target: Target, chapters: Sequence[str], wanted: Sequence[str], doubted: Sequence[Finding]
    ) -> replies.Chapters:
        seen = {finding.id for finding in doubted}

        def check(reply: replies.Chapters) -> Iterator[str]:
            if others := [name for name in CHAPTERS.values() if getattr(reply, name) and name not in chapters]:
                yield f"Write only {', '.join(chapters)}. Others write {', '.join(others)}."
            yield from chapter_faults(target, reply, seen)
            yield from omissions(target, reply, wanted, seen)
            if self._whole and "passages" in chapters:
                kept = (passage.text for passage in target.findings.values() if isinstance(passage, Passage))
                written = (
                    *(passage.text for passage in reply.passages),
                    *(role.description for role in reply.personas),
                )
                yield from size_faults(self._counts["sizes"], (*kept, *written))
            if self._whole and "views" in chapters and not reply.views:
                yield "Give at least one view: a screen, or for a product with none, its api or cli."

        def mends(issue: Issue) -> bool:
            return issue.about in wanted if issue.step == "stories" else bool(issue.step) and chapters != ["stories"]

        overview = chapters != ["stories"]
        asked = instructions("pm", "chapters" if self._whole else "mend", *["stories"] * ("stories" in chapters))
        asked += f"\n\n{instructions('overview')}" * (self._whole and overview)
        material = await asyncio.to_thread(self._material, target, chapters, wanted, doubted)
        return (await self._journal.draft("chapters", asked, material, replies.Chapters, check, mends)).reply

    def _material(
        self, target: Target, chapters: Sequence[str], wanted: Sequence[str], doubted: Sequence[Finding]
    ) -> Material:
        outline, overview = self.outline, self._whole and chapters != ["stories"]
        cited = (key for finding in doubted for key in finding.requirement_ids if key in self._standing)
        shown = dict.fromkeys([*wanted, *cited, *self._sample])

        def line(key: str) -> tuple[str, str]:
            requirement = self._standing[key]
            return requirement.feature_id, requirement_line(requirement, requirement.actor)

        told = (entry for sent in self.amendment.inputs for entry in sent.ledger if entry.became == "context")
        context = (f"({entry.role}) {entry.statement.text}" for entry in told if entry.role not in ("heading", "note"))
        return filled(
            language=LANGUAGES[outline.brief.language],
            product=outline.title,
            summary=outline.summary,
            context=overview and list(islice(context, MOST_CONTEXT)),
            **(self._counts if self._whole and "passages" in chapters else {}),
            prd=by_feature(outline.features.values(), map(line, sorted(shown, key=lambda key: (len(key), key)))),
            read_before=not self._whole and [f"{key} {old.text}" for key, old in target.touched.items()],
            **by_chapter(doubted),
            write=self._whole and list(chapters),
            stories_for=" ".join(wanted),
        )

    @cached_property
    def _counts(self) -> dict[str, list[str]]:
        """The statements with a count that their requirements lack: those that give sizes, and those that may."""
        found: dict[str, list[str]] = {"sizes": [], "other_counts": []}
        for entry in (entry for sent in self.amendment.inputs for entry in sent.ledger):
            if entry.became in ("disputed", "declined") or entry.statement.form == "code":
                continue
            said = entry.statement.text
            if unkept_counts(
                said, (self._standing[key].text for key in entry.requirement_ids if key in self._standing)
            ):
                found["sizes" if is_size(said, entry.role) else "other_counts"].append(said)
        return {name: texts[:MOST_SIZES] for name, texts in found.items()}

    @cached_property
    def _standing(self) -> Mapping[str, Requirement]:
        requirements = {**self.prd.standing(Requirement), **self.amendment.requirements}
        return {key: requirement for key, requirement in requirements.items() if requirement.status == "active"}

    @cached_property
    def _sample(self) -> list[str]:
        """Every reply sees these, so that all use the same words. A change needs only its own features."""
        changed = {requirement.feature_id for requirement in self.amendment.requirements.values()}
        features: dict[str, list[str]] = {}
        for key, requirement in self._standing.items():
            if self._whole or requirement.feature_id in changed:
                features.setdefault(requirement.feature_id, []).append(key)
        return sample(features.values(), MOST_SHOWN if self._whole else MOST_SHOWN // 5)


def _relabelled(value: Any, ids: Mapping[str, str], name: str = "") -> Any:
    """With the requirements' real ids in place of those that the reply gave them."""
    if isinstance(value, dict):
        return {key: _relabelled(inner, ids, key) for key, inner in value.items()}
    if isinstance(value, tuple):
        return tuple(ids.get(inner, inner) if name == "cites" else _relabelled(inner, ids) for inner in value)
    return value
