"""The data model and the conventions. A design by the rules engine has neither, and so has neither page."""

from collections import defaultdict
from collections.abc import Iterator

from devloop.project.data_model import entities_of, referred_to
from devloop.sdd.book import Book
from devloop.sdd.sheet import Sheet, page_of


def sheets(book: Book) -> Iterator[Sheet]:
    design = book.design
    users: dict[str, list[str]] = defaultdict(list)
    referrers: dict[str, list[str]] = defaultdict(list)
    for unit in design.units.values():
        for entity in entities_of(unit, design):
            users[entity.name].append(unit.id)
    targets = {name: referred_to(entity, design.entities) for name, entity in design.entities.items()}
    for name, named in targets.items():
        for target in named:
            referrers[target].append(name)
    for number, (path, entities) in enumerate(book.entity_pages.items(), 1):
        names = [entity.name for entity in entities]
        linked = (other for name in names for other in (name, *targets[name], *referrers[name]))
        fixed = {
            "entities": entities,
            "users": {name: users[name] for name in names},
            "referrers": {name: referrers[name] for name in names},
            "known": [entity.module for entity in entities if entity.module in design.modules],
            "entity_links": book.entity_links(linked),
            "links": book.links(*(users[name] for name in names)),
        }
        yield Sheet(page_of(book, "data_model", path, number), fixed)
    if design.conventions:
        yield Sheet(page_of(book, "conventions"), {"conventions": design.conventions})
