"""What has happened to the PRD since the design was made, unit by unit."""

from collections.abc import Iterable
from functools import cached_property

from devloop.contracts.design import Contract, Unit
from devloop.contracts.prd import Requirement, Story
from devloop.project.contract import contract_hash, criteria, held, plain
from devloop.project.design import Design
from devloop.project.prd import Prd
from devloop.text.shortlist import Shortlist


class Survey:
    def __init__(self, before: Design, prd: Prd) -> None:
        self.before, self.prd, self.language = before, prd, prd.language
        self.wanted = {one.id: one for one in prd.active(Requirement) if one.kind != "out_of_scope"}
        self.is_redraft = prd.redrafted_in > before.prd.rev
        since, was = before.prd.rev, before.prd.all(Requirement)
        revised = [one for one in prd.all(Requirement).values() if one.rev > since]
        self.touched = {one.id for one in revised if one.id in was and _gist(one) != _gist(was[one.id])}
        """The requirements that the design knew, and that have gone or now say something else."""
        self.kept: list[Unit] = []
        """Units that ask for the same work, brought up to date in what the hash does not count."""
        self.stale: list[Unit] = []
        """Units with the ids of the requirements that they now hold, and their old contract."""
        self.gone: list[Unit] = []
        taken = set(before.holders)
        self._said_anew = {plain(one.text): one.id for one in revised if one.id not in was}
        for unit in self._concerned([one.id for one in revised]):
            self._sort(unit, self._heirs(unit, taken))
        self.fresh = [one for key, one in self.wanted.items() if key not in taken]
        """The requirements that no unit holds. They get units of their own, so an addition resets none."""
        self.in_code: dict[str, str] = {}
        """Those of them whose subject the linked repository has → the module that holds it."""
        self.news = [one for key, one in self.wanted.items() if key in self.touched or key not in before.holders]
        self.retired = [one for key, one in was.items() if key in self.touched]
        """The touched requirements, as they read before."""
        self.restacked = any(one.kind == "constraint" for one in (*self.news, *self.retired))
        """Whether the change may alter what modules are built with."""

    def requirements(self, ids: Iterable[str]) -> list[Requirement]:
        return [self.wanted[key] for key in ids]

    def brought_up_to_date(self, unit: Unit) -> Contract:
        """Its contract, with the PRD's present text and criteria of its `requirement_ids`."""
        now = self.requirements(unit.requirement_ids)
        copied = {"requirements": held(now), "acceptance_criteria": criteria(now, self.prd.stories_of)}
        return unit.contract.model_copy(update=copied)

    def nearest(self, text: str, limit: int) -> list[Requirement]:
        return self.requirements(self._shortlist.nearest(text, limit))

    @cached_property
    def _shortlist(self) -> Shortlist:
        shortlist = Shortlist()
        for one in self.wanted.values():
            shortlist.add(one.id, one.text)
        return shortlist

    def _concerned(self, ids: list[str]) -> list[Unit]:
        holders, told = self.before.holders, self.before.prd.all(Story)
        for story in (one for one in self.prd.all(Story).values() if one.rev > self.before.prd.rev):
            ids += (*story.requirement_ids, *(told[story.id].requirement_ids if story.id in told else ()))
        return list({holders[key].id: holders[key] for key in ids if key in holders}.values())

    def _heirs(self, unit: Unit, taken: set[str]) -> list[str]:
        """A requirement that replaces or repeats a retired one takes its place, so that no code is written twice."""
        heirs: list[str] = []
        for key in unit.requirement_ids:
            old = self.prd.all(Requirement)[key]
            again = self._said_anew.get(plain(old.text))
            waiting = [] if key in self.wanted else [*old.superseded_by, *([again] if again else [])]
            heirs += [key] * (key in self.wanted)
            for successor in (one for one in waiting if one not in taken):
                taken.add(successor)
                heirs += [successor] * (successor in self.wanted)
                waiting += self.prd.all(Requirement)[successor].superseded_by
        return heirs

    def _sort(self, unit: Unit, ids: list[str]) -> None:
        if not (ids or unit.sets_up):
            return self.gone.append(unit)
        unit = unit.model_copy(update={"requirement_ids": tuple(ids)})
        old, new = unit.contract, self.brought_up_to_date(unit)
        if contract_hash(new) != contract_hash(old):
            return self.stale.append(unit)
        return self.kept.append(unit.model_copy(update={"contract": new}))


def _gist(one: Requirement) -> tuple[str, ...]:
    return plain(one.text), one.kind, one.status, one.definition
