"""One revision of a PRD, as it is proposed to the validator and then published. It holds only what changed."""

from functools import lru_cache

from devloop.contracts.base import Model
from devloop.contracts.fields import Hash
from devloop.contracts.prd import Change
from devloop.contracts.runs import SectionDiff


class PageChange(Model):
    """A revision can redraw what stands before and after a page's sections, and add sections. It can touch no other."""

    series: str
    """The path, less `.html`, of the first page of those that continue one another."""
    head: Hash
    sections: Hash | None
    tail: Hash
    placed: tuple[str, ...]
    """The items that it shows first. Their later records come to the same page."""


class Revision(Model):
    summary: str
    change: Change
    pages: dict[str, PageChange]
    assets: dict[str, Hash]
    diff: SectionDiff


@lru_cache(maxsize=2)
def read_revision(stored: bytes) -> Revision:
    """What the validator has just read is read again when it is published."""
    return Revision.model_validate_json(stored)
