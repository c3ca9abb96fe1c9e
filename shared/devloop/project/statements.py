"""The statements that people have sent, with their ids, and what each is to the product."""

import re
from collections.abc import Iterable, Iterator, Mapping
from typing import NamedTuple

from devloop.contracts.prd import Input, Requirement
from devloop.contracts.statements import LedgerEntry, Sort, StatementView
from devloop.project.errors import NotFound, Refused
from devloop.project.prd import Prd

_ID = re.compile(r"ST-([1-9][0-9]{0,8})\.([1-9][0-9]{0,8})")
MOST_NAMED = 8


class Said(NamedTuple):
    """A statement in the text that first had it."""

    id: str
    """`ST-2.14` is the 14th statement of the PRD's second text. Neither number ever changes."""

    sent: Input
    entry: LedgerEntry

    @property
    def above(self) -> list[LedgerEntry]:
        """The headings and lead-ins that it stands under, outermost first."""
        found, parent = [], self.entry.statement.parent
        while parent:
            found.append(self.sent.ledger[parent - 1])
            parent = found[-1].statement.parent
        return found[::-1]


def statement_id(place: int, number: int) -> str:
    return f"ST-{place}.{number}"


def statements(prd: Prd) -> Iterator[Said]:
    """In the order in which they were sent. What a document repeats from its earlier copy comes once."""
    for place, sent in enumerate(prd.inputs.values(), 1):
        for entry in sent.ledger:
            if not entry.carried:
                yield Said(statement_id(place, entry.statement.number), sent, entry)


def listed(prd: Prd, sure: bool | None, role: Sort | None) -> list[Said]:
    wanted = (said for said in statements(prd) if sure in (None, said.entry.guess is None))
    return [said for said in wanted if role is None or role == role_of(prd, said.entry)]


def unsure_statements(prd: Prd) -> Iterator[Said]:
    places = {call_id: place for place, call_id in enumerate(prd.inputs, 1)}
    for call_id, number in prd.unsure:
        sent = prd.inputs[call_id]
        yield Said(statement_id(places[call_id], number), sent, sent.ledger[number - 1])


def find_statements(prd: Prd, ids: Iterable[str]) -> list[Said]:
    inputs, found, unknown = list(prd.inputs.values()), [], []
    for key in ids:
        place, number = map(int, match.groups()) if (match := _ID.fullmatch(key)) else (0, 0)
        ledger = inputs[place - 1].ledger if 0 < place <= len(inputs) else ()
        if 0 < number <= len(ledger) and not ledger[number - 1].carried:
            found.append(Said(key, inputs[place - 1], ledger[number - 1]))
        else:
            unknown.append(key[:80])
    if unknown:
        named = ", ".join(unknown[:MOST_NAMED]) + "…" * (len(unknown) > MOST_NAMED)
        raise NotFound(f"There is no statement {named}, so none was sorted.", remedy="List them, and check the ids.")
    return found


def stated_by(prd: Prd, entry: LedgerEntry) -> list[Requirement]:
    """The active requirements that a statement gave or repeats."""
    standing = prd.standing(Requirement)
    return [standing[key] for key in entry.requirement_ids if key in standing and entry.became != "declined"]


def role_of(prd: Prd, entry: LedgerEntry) -> Sort:
    """One that lost a conflict, or whose requirements were retired, is context."""
    if entry.became == "disputed":
        return entry.sorted_as or "requirement"
    if own := stated_by(prd, entry):
        return "exclusion" if all(requirement.kind == "out_of_scope" for requirement in own) else "requirement"
    return entry.guess or ("question" if entry.role == "question" else "context")


def changes_of(prd: Prd, roles: Mapping[str, Sort]) -> list[Said]:
    """Those of `roles` that change anything. Asked when they arrive, and again at their turn."""
    named = find_statements(prd, roles)
    changed = [said for said in named if said.entry.guess or roles[said.id] != role_of(prd, said.entry)]
    if held := [said.id for said in changed if said.entry.became == "disputed"]:
        raise Refused(f"{held[0]} is in an open conflict, so none was sorted.", remedy="Decide that, or leave it out.")
    return changed


def statement_view(prd: Prd, said: Said) -> StatementView:
    entry = said.entry
    return StatementView(
        id=said.id,
        text=entry.statement.text,
        role=role_of(prd, entry),
        sure=entry.guess is None,
        sorted=entry.sorted_as is not None,
        under=tuple(above.statement.text for above in said.above),
        form=entry.statement.form,
        became=entry.became,
        requirement_ids=tuple(requirement.id for requirement in stated_by(prd, entry)),
        call_id=said.sent.call_id,
        origin=said.sent.origin,
        filename=said.sent.filename,
    )
