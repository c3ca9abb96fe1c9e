"""The whole site, as files that are drawn only when they are read."""

from collections import defaultdict
from collections.abc import Callable, Mapping
from functools import cache, cached_property, partial
from threading import Lock
from typing import NamedTuple

from cachetools import LRUCache, cached

from devloop.contracts.design import Adr
from devloop.contracts.fields import Hash
from devloop.contracts.site import INDEX_JSON, INDEX_SCRIPT
from devloop.project.actions import adr_view
from devloop.project.adr_file import adr_markdown
from devloop.project.design import Edition
from devloop.project.design_views import design_at
from devloop.project.history import site_at
from devloop.project.pending import design_status
from devloop.project.prd import Prd
from devloop.project.state import Project
from devloop.project.views import intervention_view
from devloop.project.work import Work
from devloop.sdd import data_model, matrix, modules, notes, overview, revisions, search, units
from devloop.sdd.book import Book
from devloop.sdd.moment import Moment
from devloop.sdd.sheet import Page, Sheet, mark_of
from devloop.site.search import index_file
from devloop.site.shell import shell_assets, site_script

CACHED_SITES = 16
MENU = {
    "start": ("index",),
    "design": ("modules", "data_model", "conventions", "units", "decisions", "insights", "domain", "patterns"),
    "record": ("trace", "revisions"),
}


class Drawn(NamedTuple):
    """A file that is made when it is read. Neither function waits, and both belong in a thread."""

    mark: Callable[[], Hash]
    """It changes whenever the bytes would, and costs far less."""
    draw: Callable[[], bytes]


def sdd_files(project: Project, rev: int | None = None) -> dict[str, Drawn | bytes]:
    """Path from the site's root → content: now; or as design revision `rev` was published, with no statuses."""
    if rev is None and not project.design.rev:
        return {}
    site = _site(project, rev)
    if rev is not None:
        return site.assets | site.at(Work())[1]
    moment, pages = site.at(project.work)
    waiting = [intervention_view(one) for one in project.interventions.values()]
    first = overview.sheet(site.book, waiting, design_status(project), project.prd_rev)
    adrs = {f"adr/{one.slug}.md": _adr_file(moment, one) for one in project.design.adrs.values()}
    return site.assets | pages | {first.page.path: _drawn(first, moment)} | adrs


class _Site:
    def __init__(self, book: Book) -> None:
        self.book = book
        chapters = (one.sheets(book) for one in (modules, data_model, units, notes, matrix, revisions))
        self.sheets = {one.page.path: one for chapter in ([overview.sheet(book)], *chapters) for one in chapter}
        self._last: tuple[Moment, dict[str, Drawn]] | None = None

    def at(self, work: Work) -> tuple[Moment, dict[str, Drawn]]:
        """Most events move no status, and then the pages keep their marks."""
        if (last := self._last) is None or last[0].work != work:
            moment = Moment(self.book, work.snapshot())
            last = self._last = moment, {path: _drawn(one, moment) for path, one in self.sheets.items()}
        return last

    @cached_property
    def assets(self) -> dict[str, Drawn | bytes]:
        pages = {path: one.page for path, one in self.sheets.items()}
        texts = {**shell_assets(), "assets/site.js": site_script(self.book.say, _menu(self.book, pages))}
        mark = partial(mark_of, revision_identity(self.book.editions[-1]))

        entries = cache(lambda: list(search.entries(self.book, pages)))

        def index(path: str) -> bytes:
            return index_file(path, entries())

        assets: dict[str, Drawn | bytes] = {path: text.encode() for path, text in texts.items()}
        return assets | {path: Drawn(mark, partial(index, path)) for path in (INDEX_JSON, INDEX_SCRIPT)}


def revision_identity(edition: Edition) -> tuple[Hash, str]:
    """What tells a design revision from every other, and from those of a purged project that had the same name."""
    return edition.hash, edition.ts


def _shown_prd(project: Project) -> Prd:
    """A PRD that has gone ahead is shown only once the design has stopped short of it, so a change draws one site."""
    return project.design.prd if design_status(project) == "designing" else project.prd


def _key(project: Project, rev: int | None) -> tuple[object, ...]:
    return project.key, *map(revision_identity, project.editions[-1:]), rev is None and _shown_prd(project).rev, rev


@cached(LRUCache(CACHED_SITES), key=_key, lock=Lock())
def _site(project: Project, rev: int | None) -> _Site:
    if rev is None:
        prd = _shown_prd(project)
        pages = project.site if prd is project.prd else site_at(project, prd.rev)
        return _Site(Book(project.design, tuple(project.editions), prd, pages, pinned=False))
    design = design_at(project, rev)
    return _Site(Book(design, project.editions[:rev], design.prd, site_at(project, design.prd.rev), pinned=True))


def _menu(book: Book, pages: Mapping[str, Page]) -> dict[str, list[dict[str, object]]]:
    series: dict[str, list[str]] = defaultdict(list)
    for path, page in pages.items():
        series[page.kind].append(path)

    def entry(paths: list[str]) -> dict[str, object]:
        first, *further = paths
        own = book.module_pages.values() if pages[first].kind == "modules" else ()
        return {
            "title": pages[first].title,
            "path": first,
            "further": further,
            "children": [entry([*one]) for one in own],
        }

    return {name: [entry(series[kind]) for kind in kinds if kind in series] for name, kinds in MENU.items()}


def _drawn(sheet: Sheet, moment: Moment) -> Drawn:
    return Drawn(cache(partial(sheet.mark, moment)), partial(sheet.draw, moment))


def _adr_file(moment: Moment, adr: Adr) -> Drawn:
    def draw() -> bytes:
        return adr_markdown(adr, moment.book.design, adr_view(moment.work, adr).status).encode()

    return Drawn(lambda: mark_of(draw().decode()), draw)
