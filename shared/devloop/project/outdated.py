"""Which units a change of the PRD may have made untrue, although their own requirements stand."""

from collections.abc import Collection
from operator import attrgetter

from devloop.contracts.design import Unit
from devloop.contracts.prd import Requirement
from devloop.project.prd import Prd
from devloop.text.amounts import Amount, lost_details, written_in

_MEANING = attrgetter("text", "kind", "status", "definition")


class Outdated:
    def __init__(self, before: Prd, prd: Prd) -> None:
        now = prd.all(Requirement)
        revised = (old for key, old in before.standing(Requirement).items() if now[key].rev > before.rev)
        self.requirements = {old.id: old for old in revised if _MEANING(old) != _MEANING(now[old.id])}
        """Those that have changed or gone, as they read before."""

        standing = (requirement.text for requirement in prd.active(Requirement) if requirement.kind != "out_of_scope")
        self.amounts: set[Amount] = lost_details((old.text for old in self.requirements.values()), standing)

    def amounts_in(self, unit: Unit) -> list[str]:
        return written_in(drafted_lines(unit), self.amounts)

    def concerns(self, unit: Unit, removed: Collection[str]) -> bool:
        """It obeys a changed requirement, quotes a lost amount, or builds on one of the `removed` units."""
        obeys_changed = not self.requirements.keys().isdisjoint(unit.obeys)
        return obeys_changed or any(key in removed for key in unit.depends_on) or bool(self.amounts_in(unit))


def drafted_lines(unit: Unit) -> list[str]:
    """What an engine wrote of a unit, and no person has since."""
    contract = unit.contract
    lines = {
        "title": [unit.title],
        "goal": [contract.goal],
        "interfaces": [f"{operation.signature} {operation.purpose}" for operation in contract.interfaces],
        "checks": list(contract.checks),
    }
    return [line for name, own in lines.items() if name not in unit.edited for line in own]
