"""A contract must hold no amount but those of its own requirements, or a changed limit would leave it untrue."""

from collections.abc import Collection, Iterable, Sequence

from devloop.contracts.design import Unit
from devloop.text.quantities import find_quantities
from devloop_architect.drafts import UnitDraft


def amounts(*texts: str) -> dict[float, str]:
    """Each value, and how it was written."""
    return {one.value: text[one.start : one.end] for text in texts for one in find_quantities(text)}


def without_borrowed(draft: UnitDraft, own: Iterable[str], others: Iterable[str]) -> UnitDraft:
    """A check of another unit's limit goes: nothing would bring it up to date."""
    written = {*amounts(*others).values()} - {*amounts(*own).values()}
    # "One" and "two" are in too many honest checks.
    borrowed = {text for text in written if any(map(str.isdigit, text)) and text not in ("0", "1", "2")}
    checks = [line for line in draft.checks if borrowed.isdisjoint(amounts(line).values())]
    return draft.model_copy(update={"checks": checks})


def without_outdated(draft: UnitDraft, old: Unit, was: Sequence[str], now: Sequence[str]) -> UnitDraft:
    """Mends the lines that were copied from the old contract with an amount that no longer holds."""
    before, after, contract = amounts(*was), amounts(*now), old.contract
    gone, come = before.keys() - after.keys(), [text for value, text in after.items() if value not in before]
    copied = {old.title, contract.goal, *contract.checks, *(one.purpose for one in contract.interfaces)}
    copied.update(field for one in contract.data for field in one.fields)

    def mended(line: str) -> str:
        if line not in copied or gone.isdisjoint(amounts(line)):
            return line
        return _replaced(line, gone, come[0], after) if len(gone) == len(come) == 1 else ""

    def fields(lines: Iterable[str]) -> tuple[str, ...]:
        return tuple(mended(line) or line.partition(":")[0] for line in lines)

    return draft.model_copy(
        update={
            "title": mended(draft.title),
            "goal": mended(draft.goal),
            "checks": list(map(mended, draft.checks)),
            "interfaces": [one.model_copy(update={"purpose": mended(one.purpose)}) for one in draft.interfaces],
            "data": [one.model_copy(update={"fields": fields(one.fields)}) for one in draft.data],
        }
    )


def _replaced(line: str, gone: Collection[float], new: str, current: Collection[float]) -> str:
    """Nothing if the line has a further number, which may have been worked out from the old one."""
    for one in reversed(find_quantities(line)):
        if one.value in gone:
            line = f"{line[: one.start]}{new}{line[one.end :]}"
        elif one.value not in current:
            return ""
    return line
