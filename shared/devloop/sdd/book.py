"""What a design revision fixes: its records in reading order, and the page on which each of them stands."""

import hashlib
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import chain
from typing import NamedTuple, TypeVar

from devloop.contracts.design import Adr, EntityDefinition, Insight, Unit
from devloop.contracts.prd import Requirement, Story
from devloop.project.design import Design, Edition
from devloop.project.graph import graph_of, untangled
from devloop.project.prd import Prd
from devloop.project.site import Site
from devloop.site.places import LEDGER, feature_series, series_path, statement_key
from devloop.text.phrases import Words, words_of

T = TypeVar("T")

UNITS_A_PAGE, ENTITIES_A_PAGE, NOTES_A_PAGE, ROWS_A_PAGE = 30, 30, 50, 200


class Brief(NamedTuple):
    """As much of a unit as a table or a graph shows."""

    id: str
    title: str
    module: str
    depends_on: tuple[str, ...]


def brief(unit: Unit) -> Brief:
    return Brief(unit.id, unit.title, unit.module, unit.depends_on)


def module_series(name: str) -> str:
    return f"module/{_slug(name)}"


def entity_anchor(name: str) -> str:
    return f"entity-{_slug(name)}"


def _slug(name: str) -> str:
    """From the name alone, so that no other name moves it. The digest tells apart what the letters do not."""
    letters = re.findall(r"[a-z0-9]+", name[:40].lower())
    return "-".join([*letters, hashlib.sha256(name.encode()).hexdigest()[:10]])


def archived_units(edition: Edition) -> dict[str, str]:
    """Unit id → where the project's folder keeps it as it was before `edition`."""
    changed = {key: f"history/units/{key}-rev-{edition.replaced[key].rev}.json" for key in edition.diff.changed}
    return changed | {key: f"history/removed/{key}.json" for key in edition.diff.removed}


def paged(series: str, items: Iterable[T], size: int) -> dict[str, list[T]]:
    """Path → its items. An empty series still has its first page."""
    listed = list(items)
    starts = range(0, len(listed) or 1, size)
    return {series_path(series, number): listed[at : at + size] for number, at in enumerate(starts, 1)}


@dataclass(frozen=True)
class Book:
    design: Design
    editions: Sequence[Edition]
    """Up to the design's own."""
    prd: Prd
    """The one that `prd_site` shows, which may be ahead of the design's."""
    prd_site: Site
    pinned: bool
    """It shows a revision as it was published, and so no status."""

    @cached_property
    def say(self) -> Words:
        return words_of(self.design.prd.language, "devloop.site", "devloop.sdd")

    @cached_property
    def units_of(self) -> dict[str, list[Unit]]:
        """By module, oldest first: a new unit then moves no other to another page."""
        found: dict[str, list[Unit]] = {name: [] for name in self.design.modules}
        for unit in self.design.units.values():
            found[unit.module].append(unit)
        return found

    @cached_property
    def module_pages(self) -> dict[str, dict[str, list[Unit]]]:
        return {name: paged(module_series(name), units, UNITS_A_PAGE) for name, units in self.units_of.items()}

    @cached_property
    def unit_pages(self) -> dict[str, str]:
        """Unit id → its page."""
        return {one.id: path for pages in self.module_pages.values() for path, own in pages.items() for one in own}

    @cached_property
    def entity_pages(self) -> dict[str, list[EntityDefinition]]:
        entities = self.design.entities
        return paged("data-model", entities.values(), ENTITIES_A_PAGE) if entities else {}

    def entity_links(self, names: Iterable[str]) -> dict[str, str]:
        """Name → its address from the site's root, for those that the data model has."""
        return {name: self._entity_places[name] for name in names if name in self._entity_places}

    @cached_property
    def _entity_places(self) -> dict[str, str]:
        placed = ((path, entity.name) for path, entities in self.entity_pages.items() for entity in entities)
        return {name: f"{path}#{entity_anchor(name)}" for path, name in placed}

    @cached_property
    def adr_pages(self) -> dict[str, list[Adr]]:
        return paged("decisions", sorted(self.design.adrs.values(), key=lambda one: one.superseded), NOTES_A_PAGE)

    @cached_property
    def insight_pages(self) -> dict[str, list[Insight]]:
        return paged("insights", self.design.insights.values(), NOTES_A_PAGE)

    @cached_property
    def waves(self) -> dict[str, int]:
        """Unit id → its wave, from 1. A unit needs only units of earlier waves."""
        waves: dict[str, int] = {}
        for key, needs in untangled(graph_of(self.design.units)).items():
            waves[key] = 1 + max((waves[one] for one in needs), default=0)
        return waves

    @cached_property
    def users(self) -> dict[str, list[str]]:
        """Module → those that depend on it."""
        found: dict[str, list[str]] = {name: [] for name in self.design.modules}
        for module in self.design.modules.values():
            for name in module.depends_on:
                found[name].append(module.name)
        return found

    def links(self, *keys: Iterable[str]) -> dict[str, str]:
        """Id → its address from the site's root."""
        places = self._places
        return {key: places[key] for key in chain(*keys) if key in places}

    def in_prd(self, path: str, anchor: str = "") -> str:
        rev = f"?rev={self.prd.rev}" if self.pinned else ""
        return f"../prd/{path}{rev}{'#' if anchor else ''}{anchor}"

    @cached_property
    def sources(self) -> dict[str, str]:
        """Requirement id → the address of the statement that it came from."""
        shown, requirements = self._prd_pages[LEDGER], self.prd.all(Requirement)
        found: dict[str, str] = {}
        for sent in self.prd.inputs.values():
            for entry in (one for one in sent.ledger if one.became == "requirement"):
                anchor = statement_key(sent.call_id, entry.statement.number)
                for key in entry.requirement_ids if anchor in shown else ():
                    if requirements[key].source.call_id == sent.call_id:
                        found.setdefault(key, self.in_prd(shown[anchor], anchor))
        return found

    @cached_property
    def _prd_pages(self) -> dict[str, dict[str, str]]:
        """Series → item → its page."""
        found: dict[str, dict[str, str]] = defaultdict(dict)
        for path, page in self.prd_site.pages.items():
            found[page.series] |= dict.fromkeys(page.items, path)
        return found

    @cached_property
    def _places(self) -> dict[str, str]:
        def places() -> Iterator[tuple[str, str]]:
            told: list[Requirement | Story] = [*self.prd.all(Requirement).values(), *self.prd.all(Story).values()]
            for item in told:
                if path := self._prd_pages[feature_series(item.feature_id)].get(item.id):
                    yield item.id, self.in_prd(path, item.id)
            for edition in self.editions:
                kept = archived_units(edition)
                yield from ((key, f"../{kept[key]}") for key in edition.diff.removed)
            yield from ((key, f"{path}#{key}") for key, path in self.unit_pages.items())
            for pages in (self.adr_pages, self.insight_pages):
                yield from ((one.id, f"{path}#{one.id}") for path, own in pages.items() for one in own)

        return dict(places())
