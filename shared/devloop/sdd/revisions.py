"""What each design revision did."""

from collections.abc import Iterator
from typing import NamedTuple

from devloop.project.design import Edition
from devloop.sdd.book import NOTES_A_PAGE, Book, archived_units, paged
from devloop.sdd.sheet import Facts, Sheet, page_of

MOST_LISTED = 12


class Line(NamedTuple):
    fate: str
    key: str
    title: str
    href: str
    earlier: str
    """The address of the contract that it replaced."""


def sheets(book: Book) -> Iterator[Sheet]:
    for number, (path, own) in enumerate(paged("revisions", reversed(book.editions), NOTES_A_PAGE).items(), 1):
        yield Sheet(page_of(book, "revisions", path, number), {"accounts": [account(book, one) for one in own]})


def account(book: Book, edition: Edition) -> Facts:
    change, diff, kept = edition.change, edition.diff, archived_units(edition)
    units = {**edition.replaced, **{one.id: one for one in change.units}}
    # The first revision adds every unit, which says nothing.
    fates = {"changed": diff.changed, "removed": diff.removed, "added": diff.added} if change.rev > 1 else {}

    def line(fate: str, key: str) -> Line:
        earlier = f"../{kept[key]}" if fate == "changed" else ""
        return Line(fate, key, units[key].title, book.links([key])[key], earlier)

    adrs = change.adrs[:MOST_LISTED] if fates else ()
    return {
        "rev": change.rev,
        "prd_rev": change.prd_rev,
        "day": edition.ts[:10],
        "origin": change.origin,
        "engine": change.engine,
        "summary": change.summary,
        "lines": [
            *(line(fate, key) for fate, keys in fates.items() for key in keys[:MOST_LISTED]),
            *(
                Line("superseded" if one.superseded else "added", one.id, one.title, book.links([one.id])[one.id], "")
                for one in adrs
            ),
        ],
        "more": sum(len(keys[MOST_LISTED:]) for keys in fates.values()),
        "modules": [one.name for one in change.modules] if fates else [],
        "removed_modules": change.removed_modules,
        "entities": [entity.name for entity in change.entities] if fates else [],
        "removed_entities": change.removed_entities,
        "conventions": bool(fates and change.conventions),
    }
