"""Keeps the chapters true when requirements change: what cited the old text goes, and new drafts join what stays."""

from collections.abc import Collection, Iterable, Iterator, Sequence
from functools import reduce
from typing import Protocol, TypeVar

from devloop.contracts.prd import Element, Finding, Named, Part, Passage
from devloop.text.phrases import ascii_slug

F = TypeVar("F", bound=Finding)
N = TypeVar("N", bound=Named)
P = TypeVar("P", bound=Part)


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
        self._before = {finding.id: finding for finding in findings}
        named = [(finding.name.casefold(), finding) for finding in self._before.values()]
        super().__init__((name, finding) for name, finding in named if finding.status == "active")
        self.lapsed = {name: old for name, old in named if name not in self and old.basis != "confirmed"}
        """Those that went with their requirements, and may come back with them."""

    def find(self, name: str) -> N | None:
        """One that had lapsed is active again once it is put."""
        return self.get(name.casefold()) or self.lapsed.get(name.casefold())

    def put(self, finding: N, **changes: object) -> None:
        self[finding.name.casefold()] = finding.model_copy(update={"status": "active"} | changes)

    def records(self, rev: int) -> tuple[N, ...]:
        return tuple(one.model_copy(update={"rev": rev}) for one in self.values() if one != self._before.get(one.id))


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
