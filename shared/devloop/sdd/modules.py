"""The module map, and each module's pages."""

from collections.abc import Iterator, Sequence

from devloop.contracts.design import Module, Unit
from devloop.contracts.prd import Requirement
from devloop.project.contract import held
from devloop.sdd.book import Book, brief
from devloop.sdd.figures import busiest
from devloop.sdd.moment import Moment
from devloop.sdd.sheet import Facts, Page, Sheet, page_of


def sheets(book: Book) -> Iterator[Sheet]:
    yield _map(book)
    for name, pages in book.module_pages.items():
        for number, (path, units) in enumerate(pages.items(), 1):
            yield _module(book, page_of(book, "module", path, number, name), book.design.modules[name], units)


def _map(book: Book) -> Sheet:
    modules, sizes = list(book.design.modules.values()), {name: len(own) for name, own in book.units_of.items()}
    fixed = {
        "modules": modules,
        "drawn": busiest(modules, sizes),
        "sizes": sizes,
        "version": book.design.map_version,
    }

    def moving(moment: Moment) -> Facts:
        return {"tallies": {name: moment.tally(one.id for one in own) for name, own in book.units_of.items()}}

    return Sheet(page_of(book, "modules"), fixed, moving)


def _module(book: Book, page: Page, module: Module, units: Sequence[Unit]) -> Sheet:
    """Only its first page tells of the module as a whole, so a report redraws at most two of them."""
    keys, whole = [one.id for one in units], book.units_of[module.name] if page.number == 1 else []
    cited = [key for one in units for key in (one.id, *one.depends_on, *one.requirement_ids, one.removes or "")]
    standing = book.design.prd.standing(Requirement)
    obeyed = {key: standing[key] for unit in units for key in unit.obeys if key in standing}
    owned = [name for name, entity in book.design.entities.items() if entity.module == module.name]
    fixed = {
        "module": module,
        "owned": owned if page.number == 1 else [],
        "entity_links": book.entity_links([*owned, *(entity.name for unit in units for entity in unit.contract.data)]),
        "obeyed": {asked.id: asked for asked in held(obeyed.values())},
        "users": book.users[module.name] if page.number == 1 else [],
        "units": units,
        "briefs": list(map(brief, units)),
        "links": book.links(cited, obeyed),
    }

    def moving(moment: Moment) -> Facts:
        progress, stories = {key: moment.state(key) for key in keys}, moment.stories.get(page.path, [])
        flags = (key for one in progress.values() for key in one.flagged_by)
        return {
            "progress": progress,
            "statuses": moment.statuses(keys),
            "tally": moment.tally(one.id for one in whole),
            "stories": stories,
            "more_links": book.links(flags, (one.id for one in stories)),
        }

    return Sheet(page, fixed, moving)
