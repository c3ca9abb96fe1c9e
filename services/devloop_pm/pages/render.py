"""Renders one change: new sections for the pages that it touches, and what stands around them."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from functools import cache
from typing import Any

from jinja2 import Environment
from markupsafe import Markup

from devloop.bus.blobs import digest
from devloop.contracts.assessment import Dispute
from devloop.contracts.events import Request
from devloop.contracts.fields import Hash
from devloop.contracts.prd import Change
from devloop.contracts.revision import PageChange, Revision
from devloop.contracts.runs import Option, SectionDiff
from devloop.project.prd import Prd
from devloop.project.review import operation_of
from devloop.project.site import Page, Site
from devloop.site.diagrams.flow import draw_flow
from devloop.site.diagrams.wireframe import draw_wireframe
from devloop.site.places import feature_series
from devloop.site.shell import shell_assets, templates
from devloop.text.clauses import is_whole_clause
from devloop.text.phrases import Words
from devloop_pm.pages import contents
from devloop_pm.pages.contents import Entry
from devloop_pm.pages.differences import differences
from devloop_pm.pages.edition import Edition, PageView, Stamp
from devloop_pm.pages.layout import Layout
from devloop_pm.pages.menu import site_config
from devloop_pm.summary import change_summary, fate
from devloop_pm.words import words


@cache
def _environment() -> Environment:
    environment = templates("devloop_pm.pages")
    environment.globals |= {
        "contents": contents,
        "differences": differences,
        "draw_flow": draw_flow,
        "draw_wireframe": draw_wireframe,
        "fate": fate,
        "is_whole_clause": is_whole_clause,
    }
    return environment


@cache
def _macros(name: str) -> Any:
    return _environment().get_template(name).module


def render(
    before: Prd, site: Site, earlier: Sequence[Revision], change: Change, texts: Mapping[str, str]
) -> tuple[Revision, list[bytes]]:
    """The revision, and the blobs that it names."""
    prd, layout, summary = before.after(change), Layout(site), change_summary(words(change.language), before, change)
    edition = Edition(before, prd, layout, earlier, Stamp(change, summary), texts)
    blobs: dict[Hash, bytes] = {}

    def keep(text: str) -> Hash:
        content = text.encode()
        blobs[name := digest(content)] = content
        return name

    pages: dict[str, PageChange] = {}
    added: list[str] = []
    for (series, path), groups in _touched_pages(edition, change).items():
        page = PageView(edition, series, path, *site.pages.get(path, Page(series)).credits(change))
        sections = dict(_sections(page, groups))
        added += (f"#{key}" for key in sections)
        pages[path] = PageChange(
            series=series,
            head=keep(_macros("page.html").head(page).lstrip()),
            sections=keep("".join(sections.values())) if sections else None,
            tail=keep(_macros("page.html").tail(page)),
            placed=tuple(layout.placed.get(path, ())),
        )
    assets = {**shell_assets(), "assets/site.js": site_config(edition)}
    changed = {path: keep(text) for path, text in assets.items() if site.assets.get(path) != digest(text.encode())}
    diff = SectionDiff(sections_added=tuple(added))
    return Revision(summary=summary, change=change, pages=pages, assets=changed, diff=diff), list(blobs.values())


def render_aside(
    say: Words, site: Site, key: str, request: Request, dispute: Dispute, options: Sequence[Option]
) -> str:
    wanted = {cited.id for line in (dispute, *dispute.lines) for cited in line.against}
    homes = (pair for pair in site.pages.items() if pair[0].startswith("feature/"))
    links = {item: f"{path}#{item}" for path, page in homes for item in wanted.intersection(page.items)}
    return str(_macros("aside.html").aside(say, key, request, dispute, options, links, operation_of))


def _touched_pages(edition: Edition, change: Change) -> dict[tuple[str, str], dict[str, list[Entry]]]:
    entries = list(contents.entries(edition.before, edition.prd, change))
    entries += (Entry(contents.TREE, "features", one.id, "feature", one) for one in edition.turned_features())
    if change.rev == 1:
        entries += contents.opening_entries({entry.series for entry in entries if entry.group != "questions"})
    pages: dict[tuple[str, str], dict[str, list[Entry]]] = defaultdict(lambda: defaultdict(list))
    for entry in entries:
        pages[entry.series, edition.layout.place(entry.series, entry.key)][entry.group].append(entry)
    # These pages open with the current state, which the change may alter without adding a section to them.
    features = (feature_series(entry.key) for entry in entries if entry.macro == "feature")
    drawings = (contents.FLOWS, *edition.views)
    listing = (series for series in drawings if edition.undrawn(series) != edition.undrawn(series, edition.before))
    for series in (contents.INDEX, *((contents.TREE,) if change.requirements else ()), *features, *listing):
        if series in edition.layout.paths:
            pages.setdefault((series, f"{series}.html"), {})
    return pages


def _sections(page: PageView, groups: Mapping[str, Sequence[Entry]]) -> Iterator[tuple[str, str]]:
    stem, macros = page.path.rpartition("/")[2].removesuffix(".html"), _macros("items.html")
    for group in sorted(groups, key=contents.order):
        key, entries = f"{stem}-{group}-r{page.rev}", groups[group]
        items = [getattr(macros, one.macro)(page, one.key, one.shown) for one in entries]
        yield key, str(_macros("section.html").section(page, key, group, entries[0], Markup("".join(items))))
