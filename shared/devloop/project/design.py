"""A design as it stands, and what each of its revisions did to the units."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import TypeVar

from devloop.contracts.base import EngineName
from devloop.contracts.design import Adr, Conventions, DesignChange, EntityDefinition, Insight, Module, Unit, UnitDiff
from devloop.contracts.studies import Method, Study
from devloop.project.prd import Prd

V = TypeVar("V")


@dataclass(frozen=True)
class Design:
    """It never changes, so a thread may read it while the project moves on."""

    rev: int = 0
    prd: Prd = field(default_factory=Prd)
    """The revision that it reflects."""
    engine: EngineName | None = None
    map_version: int = 0
    modules: Mapping[str, Module] = field(default_factory=dict)
    entities: Mapping[str, EntityDefinition] = field(default_factory=dict)
    conventions: Conventions | None = None
    units: Mapping[str, Unit] = field(default_factory=dict)
    units_made: int = 0
    """With those that were removed, so that no id is used twice."""
    diff: UnitDiff = field(default_factory=UnitDiff)
    """From the revision before."""
    assignments: Mapping[str, tuple[str, ...]] = field(default_factory=dict)
    adrs: Mapping[str, Adr] = field(default_factory=dict)
    insights: Mapping[str, Insight] = field(default_factory=dict)
    insights_made: int = 0
    studies: Mapping[Method, Study] = field(default_factory=dict)

    @cached_property
    def holders(self) -> dict[str, Unit]:
        """Requirement id → its unit."""
        return {key: unit for unit in self.units.values() for key in unit.requirement_ids}

    def after(self, change: DesignChange, prd: Prd) -> "Design":
        diff = diff_units(self.units, change)
        return Design(
            rev=change.rev,
            prd=prd,
            engine=change.engine,
            map_version=self.map_version + bool(change.modules or change.removed_modules),
            modules=_merged(self.modules, {one.name: one for one in change.modules}, change.removed_modules),
            entities=_merged(self.entities, {one.name: one for one in change.entities}, change.removed_entities),
            conventions=change.conventions or self.conventions,
            units=_merged(self.units, {one.id: one for one in change.units}, change.removed_units),
            units_made=self.units_made + len(diff.added),
            diff=diff,
            assignments=_merged(self.assignments, change.assignments),
            adrs=_merged(self.adrs, {one.id: one for one in change.adrs}),
            insights=_merged(self.insights, {one.id: one for one in change.insights}, change.lapsed_insights),
            insights_made=self.insights_made + sum(one.id not in self.insights for one in change.insights),
            studies={**self.studies, **{one.method: one for one in change.studies}},
        )


@dataclass(frozen=True)
class Edition:
    """One published design revision."""

    seq: int
    ts: str
    hash: str
    """Of it and of every revision before it."""
    change: DesignChange
    diff: UnitDiff
    replaced: Mapping[str, Unit]
    """The units that it changed or removed, as they were before."""


def diff_units(before: Mapping[str, Unit], change: DesignChange) -> UnitDiff:
    """Only the hash says whether a unit has changed. A new title, module or dependency asks for no work."""
    changed = tuple(
        one.id for one in change.units if one.id in before and one.contract_hash != before[one.id].contract_hash
    )
    return UnitDiff(
        added=tuple(one.id for one in change.units if one.id not in before),
        changed=changed,
        removed=change.removed_units,
        unchanged=len(before) - len(changed) - len(change.removed_units),
    )


def _merged(old: Mapping[str, V], new: Mapping[str, V], gone: Iterable[str] = ()) -> Mapping[str, V]:
    if not (new or gone):
        return old
    merged = {**old, **new}
    for key in gone:
        merged.pop(key, None)
    return merged
