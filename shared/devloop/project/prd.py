"""A PRD as it stands: the latest record of everything in it."""

from collections import Counter
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import cast

from devloop.contracts.base import Language
from devloop.contracts.prd import FIELDS, Change, Input, Item, Requirement, Story, T


@dataclass(frozen=True)
class Prd:
    """It never changes, so a thread may read it while the project moves on."""

    rev: int = 0
    language: Language = "en"
    title: str = ""
    summary: str = ""
    inputs: Mapping[str, Input] = field(default_factory=dict)
    """By call id."""
    wordings: Mapping[str, str] = field(default_factory=dict)
    """Of the active requirements, by id, in their order."""
    sizes: Counter[str] = field(default_factory=Counter)
    """Feature id → how many of them it has."""
    redrafted_in: int = 0
    """The last revision that was a redraft."""
    unsure: Mapping[tuple[str, int], int] = field(default_factory=dict)
    """The statements that wait to be sorted, by call id and number, each with the revision that brought it."""

    _items: Mapping[type[Item], Mapping[str, Item]] = field(default_factory=lambda: {kind: {} for kind in FIELDS})

    def all(self, kind: type[T]) -> Mapping[str, T]:
        """By id, oldest first, with those that were removed."""
        return cast("Mapping[str, T]", self._items[kind])

    def active(self, kind: type[T]) -> Iterator[T]:
        return iter(self.standing(kind).values())

    def standing(self, kind: type[T]) -> Mapping[str, T]:
        """The active ones, by id."""
        if (found := self._standing.get(kind)) is None:
            found = self._standing[kind] = {key: one for key, one in self.all(kind).items() if one.status == "active"}
        return cast("Mapping[str, T]", found)

    @cached_property
    def _standing(self) -> dict[type[Item], Mapping[str, Item]]:
        return {}

    @cached_property
    def stories_of(self) -> Mapping[str, list[Story]]:
        """Requirement id → its active stories."""
        found: dict[str, list[Story]] = {}
        for story in self.active(Story):
            for key in story.requirement_ids:
                found.setdefault(key, []).append(story)
        return found

    def own_id_of(self, story: Story) -> str:
        """What the person's documents call its requirements."""
        cited = filter(None, map(self.all(Requirement).get, story.requirement_ids))
        return ", ".join(dict.fromkeys(requirement.own_id for requirement in cited if requirement.own_id))

    def find(self, key: str) -> Item | None:
        return next((items[key] for items in self._items.values() if key in items), None)

    def after(self, change: Change) -> "Prd":
        items, standing = dict(self._items), self._standing.copy()
        for kind in FIELDS:
            if records := {record.id: record for record in change.of(kind)}:
                stood = self.standing(kind)
                standing.pop(kind, None)
                # One that comes back has its old place, which only the whole list knows.
                if all(key in stood or key not in items[kind] for key in records):
                    standing[kind] = _still_standing(stood, records)
                items[kind] = {**items[kind], **records}
        inputs = {**self.inputs, **{sent.call_id: self._restated(sent) for sent in change.inputs}}
        about = change.rev, change.language, change.title, change.summary
        redrafted_in = change.rev if change.redraft else self.redrafted_in
        prd = Prd(*about, inputs, *self._tallied(change), redrafted_in, self._still_unsure(change), items)
        prd._standing.update(standing)
        return prd

    def _tallied(self, change: Change) -> tuple[dict[str, str], Counter[str]]:
        """Every run needs these, and to read each requirement for them would cost more than a small change does."""
        wordings, sizes = dict(self.wordings), self.sizes.copy()
        known, records = self.all(Requirement), {one.id: one for one in change.requirements}
        for key, one in records.items():
            if key in wordings:
                sizes[known[key].feature_id] -= 1
            if one.status == "active":
                sizes[one.feature_id] += 1
                wordings[key] = one.text
            else:
                wordings.pop(key, None)
        if any(key in known and key not in self.wordings for key in records):
            wordings = {key: wordings[key] for key in (*known, *records) if key in wordings}
        return wordings, +sizes

    def _still_unsure(self, change: Change) -> dict[tuple[str, int], int]:
        unsure = dict(self.unsure)
        for sent in change.inputs:
            for entry in sent.ledger:
                if entry.guess and not entry.carried:
                    unsure.setdefault((sent.call_id, entry.statement.number), change.rev)
                elif self.unsure:
                    unsure.pop((sent.call_id, entry.statement.number), None)
        return unsure

    def _restated(self, sent: Input) -> Input:
        if (earlier := self.inputs.get(sent.call_id)) is None:
            return sent
        ledger = {entry.statement.number: entry for entry in (*earlier.ledger, *sent.ledger)}
        return earlier.model_copy(update={"ledger": tuple(ledger.values())})


def _still_standing(stood: Mapping[str, Item], records: Mapping[str, Item]) -> dict[str, Item]:
    standing = {**stood, **records}
    for key, record in records.items():
        if record.status != "active":
            del standing[key]
    return standing
