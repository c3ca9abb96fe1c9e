"""From each source sentence to its requirement, stories, module and unit."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from devloop.contracts.prd import Requirement
from devloop.project.design_views import trace
from devloop.project.work import Work
from devloop.sdd.book import ROWS_A_PAGE, Book, paged
from devloop.sdd.sheet import Page, Sheet, page_of


class Row(NamedTuple):
    id: str
    text: str
    quote: str
    story_ids: list[str]
    unit_id: str
    module: str
    status: str
    """Empty where it is the unit's."""


def sheets(book: Book) -> Iterator[Sheet]:
    for number, (path, own) in enumerate(paged("trace", _rows(book), ROWS_A_PAGE).items(), 1):
        yield _sheet(book, page_of(book, "trace", path, number), own)


def _rows(book: Book) -> Iterator[Row]:
    prd, design, holders = book.prd, book.design, book.design.holders
    unsure = (one for one in prd.active(Requirement) if one.rev > design.prd.rev or one.id not in holders)
    statuses = {one.requirement_id: one.status for one in trace(prd, design, Work(), unsure) if one.status != "pending"}
    for one in prd.active(Requirement):
        stories = [story.id for story in prd.stories_of.get(one.id, ())]
        place = (unit.id, unit.module) if (unit := holders.get(one.id)) else ("", "")
        yield Row(one.id, one.text, one.source.quote, stories, *place, statuses.get(one.id, ""))


def _sheet(book: Book, page: Page, rows: Sequence[Row]) -> Sheet:
    keys, units = [one.id for one in rows], [one.unit_id for one in rows if one.unit_id]
    fixed = {
        "rows": rows,
        "sources": {key: book.sources[key] for key in keys if key in book.sources},
        "links": book.links(keys, units, *(one.story_ids for one in rows)),
    }
    return Sheet(page, fixed, lambda moment: {"statuses": moment.statuses(units), "changed": moment.changed(units)})
