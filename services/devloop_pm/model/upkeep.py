"""What a change of requirements asks of the chapters, and the faults of a reply that does not give it."""

from collections.abc import Collection, Iterable, Iterator, Mapping
from dataclasses import dataclass, replace
from functools import cached_property

from devloop.agents.prompt import compact
from devloop.agents.replies import repeated, unknown
from devloop.contracts import prd as records
from devloop.contracts.prd import Finding, Named, Requirement, Story
from devloop.project.contract import plain
from devloop.project.prd import Prd
from devloop.text.amounts import Amount, lost_details, written_in
from devloop.text.quantities import without_amounts
from devloop.text.words import search_terms
from devloop_pm.material import Claim
from devloop_pm.model import replies
from devloop_pm.model.showing import CHAPTERS, PARTS, findings_of, shown, texts_in, texts_of


@dataclass(frozen=True)
class Target:
    """The requirements once a change is made, beside the chapters as they were before it."""

    prd: Prd
    changed: Mapping[str, Claim]
    """The new and the reworded ones, by the id that a reply cites them with."""

    gone: Collection[str]
    replaced: Collection[str] = ()
    """The findings that go in any case, as they do in a redraft."""

    told: Collection[str] = ()
    """The requirements whose stories a person wrote in a spec."""

    def claim(self, key: str) -> Claim | None:
        """None for one that is unknown, retired or out of scope."""
        old = None if key in self.gone else self.prd.standing(Requirement).get(key)
        claim = self.changed.get(key) or (old and Claim(key, old.text, old.kind))
        return claim if claim and claim.kind != "out_of_scope" else None

    @cached_property
    def touched(self) -> dict[str, Requirement]:
        """As they read before."""
        known = self.prd.standing(Requirement)
        return {key: known[key] for key in (*self.changed, *self.gone) if key in known}

    @cached_property
    def findings(self) -> dict[str, Finding]:
        return {finding.id: finding for finding in findings_of(self.prd) if finding.id not in self.replaced}

    @cached_property
    def named(self) -> dict[tuple[str, str], Named]:
        """By chapter and name."""
        found = (finding for finding in self.findings.values() if isinstance(finding, Named))
        return {(CHAPTERS[type(finding)], finding.name.casefold()): finding for finding in found}

    @cached_property
    def outdated(self) -> dict[str, list[str]]:
        """Finding id → its amounts and names that no requirement has any longer. A person's own are left to them."""
        if not (lost := self.lost_details):
            return {}
        drafted = (finding for finding in self.findings.values() if finding.basis != "confirmed")
        return {finding.id: held for finding in drafted if (held := written_in(texts_of(finding), lost))}

    @cached_property
    def doubted(self) -> list[Finding]:
        """The findings that the change may have made untrue, less those that simply go with their requirements."""
        return [finding for finding in self.findings.values() if self._is_doubted(finding)]

    def lapses(self, finding: Finding) -> bool:
        cited = finding.requirement_ids
        return not self.touched.keys().isdisjoint(cited) and not any(map(self.claim, cited))

    def changes_a_rule_of(self, finding: Finding) -> bool:
        """Whether a requirement that it cites changes in more than its amounts."""
        return not all(self._differs_only_in_amounts(key) for key in finding.requirement_ids if key in self.touched)

    def without(self, ids: Iterable[str]) -> "Target":
        return replace(self, replaced={*self.replaced, *ids})

    def _is_doubted(self, finding: Finding) -> bool:
        if self.lapses(finding):
            return False
        cited = [key for key in finding.requirement_ids if key in self.touched]
        if finding.id in self.outdated or (isinstance(finding, Story | records.Metric) and cited):
            return not (finding.requirement_ids and set(finding.requirement_ids) <= set(self.told))
        return finding.basis != "confirmed" and self.changes_a_rule_of(finding)

    def _differs_only_in_amounts(self, key: str) -> bool:
        now = self.claim(key)
        return now is not None and without_amounts(now.text) == without_amounts(self.touched[key].text)

    @cached_property
    def lost_details(self) -> set[Amount]:
        unchanged = (text for key, text in self.prd.wordings.items() if key not in self.touched)
        standing = (claim.text for claim in self.changed.values() if claim.kind != "out_of_scope")
        return lost_details((old.text for old in self.touched.values()), (*standing, *unchanged))


def replaced_stories(target: Target, reply: replies.Chapters) -> list[Story]:
    """Those that the reply writes again or removes, and those that go with their requirements."""
    named = {*reply.remove, *(story.id for story in reply.stories)}
    retold = {key for story in reply.stories for key in story.cites if key in target.touched}
    return [
        story
        for story in target.findings.values()
        if isinstance(story, Story)
        if story.id in named
        or target.lapses(story)
        or (story.id not in reply.still_true and not retold.isdisjoint(story.requirement_ids))
    ]


def dealt_with(target: Target, reply: replies.Chapters) -> set[str]:
    """The ids of the findings that the reply writes again, removes or says are still true."""
    names = ((chapter, entry.name.casefold()) for chapter, entry in named_entries(reply))
    rewritten = (target.named[name].id for name in names if name in target.named)
    return {*reply.remove, *reply.still_true, *rewritten, *(story.id for story in replaced_stories(target, reply))}


def left_in_doubt(target: Target, reply: replies.Chapters, seen: Collection[str]) -> list[Finding]:
    """A model that saw a finding and left it alone holds it to be true, unless it is a story or has an old amount."""
    done = dealt_with(target, reply)
    return [
        finding
        for finding in target.doubted
        if finding.id not in done
        if finding.id not in seen or finding.id in target.outdated or isinstance(finding, Story)
    ]


def untold(target: Target, reply: replies.Chapters) -> list[str]:
    """The functional requirements that no story would tell."""
    replaced = replaced_stories(target, reply)
    gone = {*target.replaced, *(story.id for story in replaced)}
    replaced += (story for story in target.prd.active(Story) if story.id in target.replaced)
    told = {*target.told, *(key for story in reply.stories for key in story.cites)}
    return [
        key
        for key in dict.fromkeys([*target.changed, *(key for story in replaced for key in story.requirement_ids)])
        if key not in told and (claim := target.claim(key)) and claim.kind == "functional"
        if gone.issuperset(story.id for story in target.prd.stories_of.get(key, ()))
    ]


def named_entries(reply: replies.Chapters) -> Iterator[tuple[str, replies.NamedEntry]]:
    for chapter in ("personas", "terms", "metrics", "flows", "views"):
        yield from ((chapter, entry) for entry in getattr(reply, chapter))


def chapter_faults(target: Target, reply: replies.Chapters, seen: Collection[str]) -> Iterator[str]:
    """Of what the reply holds. What it lacks is for `omissions`."""
    yield from unknown("`remove` or `still_true`", (*reply.remove, *reply.still_true), target.findings, "in the PRD")
    yield from repeated("story", filter(None, (story.id for story in reply.stories)))
    yield from repeated("entry", (f"{chapter}: {entry.name}" for chapter, entry in named_entries(reply)))
    replaced = {story.id for story in replaced_stories(target, reply)}
    for story in reply.stories:
        yield from _story_faults(target, story, replaced)
    for passage in reply.passages:
        yield from _citation_faults(target, "A passage", passage.cites)
    for chapter, entry in named_entries(reply):
        place = f"“{entry.name}” in {chapter}"
        parts = [part for name in PARTS for part in getattr(entry, name, ())]
        cited = [key for holder in (entry, *parts) for key in getattr(holder, "cites", ())]
        yield from _citation_faults(target, place, cited)
        if chapter in ("flows", "views") and not parts:
            yield f"{place} has no steps or elements."
        old = target.named.get((chapter, entry.name.casefold()))
        if old and chapter == "flows" and old.id not in seen:
            yield f"{place} exists, and you have not seen it. Give a new flow another name."
        if old and old.id in target.outdated:
            yield from _amount_faults(target, place, texts_in(entry.model_dump(mode="json")))


def omissions(target: Target, reply: replies.Chapters, wanted: Collection[str], seen: Collection[str]) -> Iterator[str]:
    """What the reply lacks, of the requirements that were `wanted` of it and the findings that it has `seen`."""
    if missing := [key for key in untold(target, reply) if key in wanted]:
        yield f"No story cites {', '.join(missing)}. Every functional requirement needs one."
    for finding in (finding for finding in left_in_doubt(target, reply, seen) if finding.id in seen):
        held = target.outdated.get(finding.id)
        cause = f"still says {', '.join(held)}" if held else "cites a requirement that changes"
        yield f"{finding.id} {cause}. Write it again, or list it in `remove` or `still_true`: {compact(shown(finding))}"


def summary_faults(target: Target, reply: replies.Change) -> Iterator[str]:
    """A summary that the reply leaves out stays as it is."""
    old = {feature.name.casefold(): feature.summary for feature in target.prd.active(records.Feature)}
    was, now = (set(search_terms(text)) for text in (target.prd.summary, reply.summary))
    if now and 2 * len(was & now) < min(len(was), len(now)):
        yield "`summary` describes the whole product, not this change. Leave it out, or mend only what became untrue."
    yield from _amount_faults(target, "The product's `summary`", [reply.summary or target.prd.summary])
    for feature in reply.features:
        summary = feature.summary or old.get(feature.name.casefold(), "")
        yield from _amount_faults(target, f"The `summary` of “{feature.name}”", [summary])


def _story_faults(target: Target, story: replies.Story, replaced: Collection[str]) -> Iterator[str]:
    place = f"The story “{story.title}”"
    if story.id and not isinstance(target.findings.get(story.id), Story):
        yield f"{place} has the id {story.id}, which no story has. Leave the id out of a new one."
    yield from _citation_faults(target, place, story.cites)
    if not story.cites:
        yield f"{place} cites no requirement."
    if target.changed.keys() & set(story.cites) or story.id in target.outdated:
        yield from _amount_faults(target, place, texts_in(story.model_dump(mode="json")))
    texts = {plain(claim.text) for key in story.cites if (claim := target.claim(key))}
    if texts.issuperset(map(plain, story.criteria)):
        yield f"{place} needs criteria that are examples: a situation, an action and what can then be seen."
    for key in (key for key in story.cites if key not in target.changed and not story.id):
        for other in target.prd.stories_of.get(key, ()):
            if other.id in target.findings and other.id not in replaced:
                yield f"{place} cites {key}, which has not changed and has {other.id}. Leave it out, or give that id."


def _amount_faults(target: Target, place: str, texts: Iterable[str]) -> Iterator[str]:
    if held := written_in(texts, target.lost_details):
        yield f"{place} says {', '.join(held)}, which no requirement says any longer. Use another."


def _citation_faults(target: Target, place: str, cited: Iterable[str]) -> Iterator[str]:
    cited = list(dict.fromkeys(cited))
    return unknown(place, cited, set(filter(target.claim, cited)), "a requirement that is in scope")
