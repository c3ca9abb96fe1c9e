"""Keeps the chapters true when requirements change: what cited the old text goes, and new drafts join what stays."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from functools import reduce
from typing import Protocol, TypeVar

from devloop.contracts.prd import Criterion, Element, Finding, Flow, FlowStep, Named, Part, Passage, Requirement, Story
from devloop.text.phrases import ascii_slug, shorten
from devloop_pm.numbering import Numbering

F = TypeVar("F", bound=Finding)
N = TypeVar("N", bound=Named)
P = TypeVar("P", bound=Part)

LONGEST_LABEL = 120


class HasName(Protocol):
    @property
    def name(self) -> str: ...


D = TypeVar("D", bound=HasName)


def citing(findings: Iterable[F], ids: Collection[str]) -> list[F]:
    return [one for one in findings if not set(one.requirement_ids).isdisjoint(ids)] if ids else []


def cited_by(parts: Iterable[Part | Finding]) -> tuple[str, ...]:
    return tuple(dict.fromkeys(key for part in parts for key in part.requirement_ids))


def sound(parts: Iterable[P], touched: set[str]) -> tuple[P, ...]:
    return tuple(part for part in parts if touched.isdisjoint(part.requirement_ids))


class Shelf(dict[str, N]):
    """The active findings of one kind by name, as this revision leaves them."""

    def __init__(self, findings: Iterable[N]) -> None:
        super().__init__((one.name.casefold(), one) for one in findings)
        self._before = {one.id: one for one in self.values()}

    def find(self, name: str) -> N | None:
        return self.get(name.casefold())

    def put(self, finding: N, **changes: object) -> None:
        self[finding.name.casefold()] = finding.model_copy(update=changes)

    def records(self, rev: int) -> tuple[N, ...]:
        return tuple(one.model_copy(update={"rev": rev}) for one in self.values() if one != self._before.get(one.id))


def restated_steps(flow: Flow, touched: set[str], wanted: Mapping[str, Requirement]) -> Iterator[FlowStep]:
    """A step keeps its place for as long as its requirement lives, and takes its new words."""
    for step in flow.steps:
        if touched.isdisjoint(step.requirement_ids):
            yield step
        elif ids := tuple(key for key in step.requirement_ids if key in wanted):
            text = shorten(wanted[next((key for key in ids if key in touched), ids[0])].text, LONGEST_LABEL)
            kind = "system" if step.kind == "decision" else step.kind
            yield FlowStep(kind=kind, label=text, otherwise="", requirement_ids=ids)


def joined_elements(old: Sequence[Element], touched: set[str], new: Sequence[Element]) -> tuple[Element, ...]:
    """New ones take the place of the first that went, and one with a known kind and label adds to that one."""
    elements = {(one.kind, one.label): one for one in sound(old, touched)}
    gap = next((place for place, one in enumerate(old) if not touched.isdisjoint(one.requirement_ids)), len(old))
    order = list(elements)
    for one in new:
        if known := elements.get(key := (one.kind, one.label)):
            items = tuple(dict.fromkeys(known.items + one.items))
            elements[key] = known.model_copy(update={"items": items, "requirement_ids": cited_by([known, one])})
        else:
            elements[key] = one
            order.insert(gap, key)
            gap += 1
    return tuple(elements[key] for key in order)


def succeed(
    stale: Sequence[Story], drafted: Iterable[Story], wanted: Mapping[str, Requirement], numbering: Numbering
) -> Iterator[Story]:
    """A story drafted again keeps its id. What a person wrote in one stays for as long as its requirement does."""
    heirless = {story.id: story for story in stale}
    tellers: dict[str, list[Story]] = defaultdict(list)
    for story in stale:
        for key in story.requirement_ids:
            tellers[key].append(story)
    for story in drafted:
        alike = (told for key in story.requirement_ids for told in tellers[key] if told.id in heirless)
        if (old := heirless.get(story.id) or next(alike, None)) is None:
            yield story.model_copy(update={"id": numbering.next(Story)})
        elif heirless.pop(old.id).basis == "confirmed" and story.basis != "confirmed":
            yield _for_review(old, story.requirement_ids, story.criteria, numbering.rev)
        else:
            yield story.model_copy(update={"id": old.id})
    for story in heirless.values():
        if story.basis == "confirmed" and (ids := tuple(key for key in story.requirement_ids if key in wanted)):
            yield _for_review(
                story, ids, [Criterion(text=wanted[key].text, basis="derived") for key in ids], numbering.rev
            )
        else:
            yield story.model_copy(update={"rev": numbering.rev, "status": "removed"})


def _for_review(story: Story, ids: tuple[str, ...], fresh: Iterable[Criterion], rev: int) -> Story:
    written = {one.text: one for one in story.criteria if one.basis == "confirmed"}
    criteria = (*(one for one in fresh if one.text not in written), *written.values())
    return story.model_copy(update={"rev": rev, "requirement_ids": ids, "criteria": criteria, "needs_review": True})


def without(passages: Iterable[Passage], withdrawn: Sequence[str], rev: int) -> Iterator[Passage]:
    """Takes out the sentences that a revised document no longer has."""
    for passage in passages if withdrawn else ():
        text = " ".join(reduce(lambda text, gone: text.replace(gone, ""), withdrawn, passage.text).split())
        if text != " ".join(passage.text.split()):
            yield passage.model_copy(update={"rev": rev} | ({"text": text} if text else {"status": "removed"}))


def free_slug(wanted: str, view_id: str, taken: Collection[str]) -> str:
    number = view_id.rpartition("-")[2].lstrip("0")
    slug = ascii_slug(wanted) or f"view-{number}"
    while slug in taken:
        slug = f"{slug}-{number}"
    return slug
