"""A PRD's site as it stands: which blobs make each page, and which page shows each item."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from devloop.contracts.fields import Hash
from devloop.contracts.revision import PageChange, Revision


@dataclass(frozen=True)
class Page:
    series: str
    head: Hash = ""
    sections: tuple[Hash, ...] = ()
    tail: Hash = ""
    items: tuple[str, ...] = ()
    revs: tuple[int, ...] = ()
    """The revisions that changed it."""

    @property
    def parts(self) -> tuple[Hash, ...]:
        return self.head, *self.sections, self.tail

    def after(self, rev: int, change: PageChange) -> "Page":
        sections = (*self.sections, change.sections) if change.sections else self.sections
        return Page(self.series, change.head, sections, change.tail, self.items + change.placed, (*self.revs, rev))


@dataclass(frozen=True)
class Publication:
    seq: int
    ts: str
    revision: Revision
    replaced: dict[str, Page]
    """The pages that it changed, as they were before."""

    @property
    def rev(self) -> int:
        return self.revision.change.rev


@dataclass(frozen=True)
class Site:
    pages: Mapping[str, Page] = field(default_factory=dict)
    assets: Mapping[str, Hash] = field(default_factory=dict)

    def after(self, revision: Revision) -> "Site":
        changed = {
            path: self.pages.get(path, Page(change.series)).after(revision.change.rev, change)
            for path, change in revision.pages.items()
        }
        return Site({**self.pages, **changed}, {**self.assets, **revision.assets})
