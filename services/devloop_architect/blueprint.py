"""The next design while it is being drawn, and the change that leads to it."""

from collections.abc import Mapping, Sized
from copy import copy
from typing import TypeVar

from devloop.contracts import events
from devloop.contracts.base import EngineName
from devloop.contracts.design import Contract, DesignChange, Unit
from devloop.contracts.prd import Story
from devloop.project.contract import contract_hash
from devloop.project.design import Design, diff_units
from devloop.project.graph import graph_of, reachable
from devloop.project.prd import Prd
from devloop.project.work import Work
from devloop_architect.words import words

K = TypeVar("K")
V = TypeVar("V")


class Blueprint:
    def __init__(self, before: Design, prd: Prd, work: Work) -> None:
        self.before, self.prd, self.work = before, prd, work
        self.rev, self.say = before.rev + 1, words(prd.language)
        self.modules, self.units = dict(before.modules), dict(before.units)
        self.adrs, self.insights, self.studies = dict(before.adrs), dict(before.insights), dict(before.studies)
        self.entities, self.conventions = dict(before.entities), before.conventions
        self.assignments = dict(before.assignments)
        self.renamed: dict[str, str] = {}
        self.reaffirmed: set[str] = set()
        """The ADRs and insights whose requirements were reworded, and that still hold."""
        self.homes: dict[str, str] = {}
        """Feature id → module, for the features that the run is about. Empty where the engine named none."""
        self._units_made = before.units_made

    def copy(self) -> "Blueprint":
        """To try a reply on."""
        trial = copy(self)
        vars(trial).update({name: part.copy() for name, part in vars(self).items() if isinstance(part, dict | set)})
        return trial

    def next_unit_id(self) -> str:
        self._units_made += 1
        return f"U-{self._units_made:03}"

    def add_unit(self, key: str, contract: Contract, **fields: object) -> None:
        ids = tuple(one.id for one in contract.requirements)
        sealed = {"id": key, "rev": self.rev, "contract": contract, "contract_hash": contract_hash(contract)}
        self.units[key] = Unit.model_validate({**sealed, "requirement_ids": ids, **fields})

    def change_unit(self, key: str, contract: Contract | None = None, **fields: object) -> None:
        unit = self.units[key]
        if contract:
            fields |= {"contract": contract, "requirement_ids": tuple(one.id for one in contract.requirements)}
            if (new := contract_hash(contract)) != unit.contract_hash:
                fields |= {"contract_hash": new, "rev": self.rev}
        self.units[key] = unit.model_copy(update=fields)

    def assign(self, story: Story, holders: Mapping[str, Unit]) -> None:
        modules = (holders[key].module for key in story.requirement_ids if key in holders)
        self.assignments[story.id] = tuple(dict.fromkeys(modules))

    def link(self, user: str, used: str) -> bool:
        """Whether a unit of one module may need a unit of the other. The map gains the dependency if it can bear it."""
        modules, module = graph_of(self.modules), self.modules[user]
        if used in reachable(modules, [user]):
            return True
        if "depends_on" in module.edited or user in reachable(modules, [used]):
            return False
        self.modules[user] = module.model_copy(update={"depends_on": (*module.depends_on, used)})
        return True

    def open_removals(self) -> dict[str, str]:
        """Id → module, of the units that have yet to take code out. New code there must wait, or it might go too."""
        removals = (unit for unit in self.units.values() if unit.removes)
        return {unit.id: unit.module for unit in removals if self.work.progress(unit.id).status != "passed"}

    def uses_altered_entity(self, unit: Unit) -> bool:
        return any(self.entities.get(used.name) != self.before.entities.get(used.name) for used in unit.contract.data)

    def holders(self) -> dict[str, Unit]:
        return {key: unit for unit in self.units.values() for key in unit.requirement_ids}

    def change(self, request: events.DesignRequest, engine: EngineName) -> DesignChange | None:
        """None if the design would be the same, and of the same PRD."""
        before = self.before
        records = {
            "modules": tuple(_new(before.modules, self.modules).values()),
            "removed_modules": _gone(before.modules, self.modules),
            "renamed_modules": self.renamed,
            "entities": tuple(_new(before.entities, self.entities).values()),
            "removed_entities": _gone(before.entities, self.entities),
            "conventions": None if self.conventions == before.conventions else self.conventions,
            "units": tuple(_new(before.units, self.units).values()),
            "removed_units": _gone(before.units, self.units),
            "assignments": _new(before.assignments, self.assignments),
            "adrs": tuple(_new(before.adrs, self.adrs).values()),
            "insights": tuple(_new(before.insights, self.insights).values()),
            "lapsed_insights": _gone(before.insights, self.insights),
            "studies": tuple(_new(before.studies, self.studies).values()),
            "homeless": tuple(key for key, home in self.homes.items() if not home),
        }
        if before.prd.rev == self.prd.rev and not any(records.values()):
            return None
        signed = {"call_id": request.call_id, "origin": request.origin, "engine": engine}
        change = DesignChange.model_validate({"rev": self.rev, "prd_rev": self.prd.rev, **signed, **records})
        return change.model_copy(update={"summary": self._summary(change)})

    def _summary(self, change: DesignChange) -> str:
        say, diff = self.say, diff_units(self.before.units, change)
        if not self.before.rev:
            sizes: dict[str, Sized] = {
                "module": self.modules,
                "unit": self.units,
                "adr": self.adrs,
                "insight": self.insights,
            }
            return say("designed", what=say.join([say.count(len(all_), noun) for noun, all_ in sizes.items() if all_]))
        counts = {"added": len(diff.added), "changed": len(diff.changed), "removed": len(diff.removed)}
        parts = [say(name, number=number) for name, number in {**counts, "unchanged": diff.unchanged}.items() if number]
        mapped = say("map_changed") if change.modules or change.removed_modules else ""
        return mapped + say("patched", what=say.join(parts) or "0")


def _new(before: Mapping[K, V], after: Mapping[K, V]) -> dict[K, V]:
    return {key: one for key, one in after.items() if one is not before.get(key) and one != before.get(key)}


def _gone(before: Mapping[str, V], after: Mapping[str, V]) -> tuple[str, ...]:
    return tuple(key for key in before if key not in after)
