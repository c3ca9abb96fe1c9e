"""The order of building: one graph while it can be read, and waves at any size."""

from collections.abc import Iterator, Sequence
from itertools import groupby
from math import ceil
from typing import NamedTuple

from devloop.sdd.book import ROWS_A_PAGE, Book, Brief, brief, paged
from devloop.sdd.figures import MOST_BOXES
from devloop.sdd.moment import Moment
from devloop.sdd.sheet import Facts, Page, Sheet, page_of

MOST_SPANS = 12


class Span(NamedTuple):
    """Waves that the summary shows in one row."""

    first: int
    last: int
    size: int
    href: str


def sheets(book: Book) -> Iterator[Sheet]:
    ordered = sorted(map(brief, book.design.units.values()), key=lambda one: book.waves[one.id])
    pages = paged("units", ordered, ROWS_A_PAGE)
    spans = _spans(book, pages) if len(ordered) > MOST_BOXES else {}
    for number, (path, units) in enumerate(pages.items(), 1):
        yield _sheet(book, page_of(book, "units", path, number), units, spans if number == 1 else {})


def _spans(book: Book, pages: dict[str, list[Brief]]) -> dict[Span, list[str]]:
    waves, width = book.waves, ceil(max(book.waves.values()) / MOST_SPANS)
    placed = ((path, one.id) for path, units in pages.items() for one in units)
    spans = {}
    for _, group in groupby(placed, lambda pair: (waves[pair[1]] - 1) // width):
        paths, keys = zip(*group, strict=True)
        spans[Span(waves[keys[0]], waves[keys[-1]], len(keys), f"{paths[0]}#wave-{waves[keys[0]]}")] = list(keys)
    return spans


def _sheet(book: Book, page: Page, units: Sequence[Brief], spans: dict[Span, list[str]]) -> Sheet:
    keys = [one.id for one in units]
    fixed = {
        "units": units,
        "waves": {key: book.waves[key] for key in keys},
        "spans": list(spans),
        "links": book.links(keys, *(one.depends_on for one in units)),
    }

    def moving(moment: Moment) -> Facts:
        return {"statuses": moment.statuses(keys), "tallies": [moment.tally(own) for own in spans.values()]}

    return Sheet(page, fixed, moving)
