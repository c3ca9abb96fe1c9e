"""A PRD's site as it stands: which blobs make each page, and which page shows each item."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from devloop.contracts.base import EngineName
from devloop.contracts.fields import Hash
from devloop.contracts.prd import Change
from devloop.contracts.revision import PageChange, Revision

REVS_LISTED = 10


@dataclass(frozen=True)
class Page:
    series: str
    head: Hash = ""
    sections: tuple[Hash, ...] = ()
    tail: Hash = ""
    items: tuple[str, ...] = ()
    revs: tuple[int, ...] = ()
    """The last revisions to have changed it. Every earlier state of a page is kept, so this must not grow."""
    engines: tuple[EngineName, ...] = ()
    """Those that drafted any of it."""

    @property
    def parts(self) -> tuple[Hash, ...]:
        return self.head, *self.sections, self.tail

    def credits(self, change: Change) -> tuple[tuple[int, ...], tuple[EngineName, ...]]:
        """Its `revs` and `engines`, once `change` has touched it."""
        engines = self.engines if change.engine in self.engines else (*self.engines, change.engine)
        return (*self.revs, change.rev)[-REVS_LISTED:], engines

    def after(self, change: Change, own: PageChange) -> "Page":
        sections = (*self.sections, own.sections) if own.sections else self.sections
        return Page(self.series, own.head, sections, own.tail, self.items + own.placed, *self.credits(change))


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
            path: self.pages.get(path, Page(own.series)).after(revision.change, own)
            for path, own in revision.pages.items()
        }
        return Site({**self.pages, **changed}, {**self.assets, **revision.assets})
