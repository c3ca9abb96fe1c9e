"""From each source sentence to its requirement, stories, module and unit."""

from collections.abc import Iterator, Sequence

from devloop.contracts.design_views import TraceRow
from devloop.contracts.prd import Requirement
from devloop.project.design_views import trace
from devloop.project.work import Work
from devloop.sdd.book import ROWS_A_PAGE, Book, paged
from devloop.sdd.sheet import Page, Sheet, page_of


def sheets(book: Book) -> Iterator[Sheet]:
    rows = trace(book.prd, book.design, Work(), book.prd.active(Requirement))
    for number, (path, own) in enumerate(paged("trace", rows, ROWS_A_PAGE).items(), 1):
        yield _sheet(book, page_of(book, "trace", path, number), own)


def _sheet(book: Book, page: Page, rows: Sequence[TraceRow]) -> Sheet:
    keys, units = [one.requirement_id for one in rows], [key for one in rows for key in one.unit_ids]
    fixed = {
        "rows": rows,
        "sources": {key: book.sources[key] for key in keys if key in book.sources},
        "links": book.links(keys, units, *(one.story_ids for one in rows)),
    }
    return Sheet(page, fixed, lambda moment: {"statuses": moment.statuses(units), "changed": moment.changed(units)})
