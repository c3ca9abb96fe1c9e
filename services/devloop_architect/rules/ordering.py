"""What must be built before a requirement can be. Only real order counts, so that work can go in parallel."""

from collections import defaultdict
from collections.abc import Iterator
from itertools import islice

from devloop_architect.rules.checks import restricted_to
from devloop_architect.rules.groups import Group
from devloop_architect.rules.lexicon import WORDS
from devloop_architect.rules.modules import foundation
from devloop_architect.rules.notes import Note, subjects
from devloop_architect.rules.placing import Placing

_LOOKED_AT = 40
"""Of a module's earlier requirements. What others build on comes early."""


class Ordering:
    def __init__(self, placing: Placing) -> None:
        self.placing, product = placing, placing.product
        self.functions: dict[Group, list[Note]] = defaultdict(list)
        self.makers: dict[str, Note] = {}
        """An entity, by its name and by its head → the requirement that first creates it."""
        for note in self._concerned():
            self.functions[placing.held[note.id]].append(note)
            if note.creates:
                self.makers.setdefault(note.thing, note)
                self.makers.setdefault(f"of {note.head}", note)
        accounts = self.functions[placing.by_key["accounts"]] if "accounts" in placing.by_key else []
        self.sign_up = next((one for one in accounts if WORDS["signs_up"].find(one.reading.action[:24])), None)
        entries = (one for one in accounts if not one.is_detail and WORDS["signs_in"].find(one.reading.action[:24]))
        self.sign_in = next(entries, self.sign_up)
        base = foundation(placing)
        self.setup = next((one.id for one in placing.members[base] if product.is_setup(one)), "") if base else ""

    def _concerned(self) -> list[Note]:
        """The new functions, and the earlier ones that they may build on."""
        placing, survey = self.placing, self.placing.product.survey
        fresh = [placing.product.note(one) for one in survey.fresh]
        ids = {one.id for one in fresh}
        if len(ids) < len(survey.wanted):
            groups = {placing.held[key] for key in ids} | {placing.by_key.get("accounts"), placing.main}
            ids |= {one.id for group in groups if group for one in placing.members[group][:_LOOKED_AT]}
            for thing in {one.thing.lower() for one in fresh[:_LOOKED_AT] if one.thing}:
                ids.update(islice((key for key, one in survey.wanted.items() if thing in one.text), _LOOKED_AT))
        chosen = (one for key, one in survey.wanted.items() if key in ids and key in placing.held)
        return [placing.product.note(one) for one in chosen if one.kind == "functional"]

    def needs(self, note: Note) -> list[str]:
        group = self.placing.held[note.id]
        found = self._of_function(note, group) if note.is_function else [self._measured(note, group)]
        return [one.id for one in found if one and one is not note]

    def foundations(self, note: Note) -> list[str]:
        """For a unit that needs nothing else."""
        group, storage = self.placing.held[note.id], self.placing.by_key.get("storage")
        stores = self.functions[storage][:_LOOKED_AT] if storage and storage is not group and note.creates else []
        main = self.placing.main if self.placing.product.is_small else None
        first = [
            one
            for one in (*stores, *self.functions[main or group][:1])
            if one.lesser_capability == "storage" or one.builds
        ]
        return [one.id for one in first if one is not note][:1] or [self.setup] * bool(self.setup)

    def is_entry(self, note: Note) -> bool:
        return note is self.sign_up or note is self.sign_in or note.builds

    def _of_function(self, note: Note, group: Group) -> list[Note | None]:
        if self.is_entry(note) or group.key == "storage":
            return [self.sign_up] if note is self.sign_in else []
        if (
            self.sign_up
            and self.sign_in
            and note.requirement.feature_id
            == self.sign_up.requirement.feature_id
            != self.sign_in.requirement.feature_id
        ):
            return [self.sign_up]
        if group.key == "accounts" and self.sign_in:
            return [self.sign_in]
        maker = self.makers.get(note.thing) or self.makers.get(f"of {note.head}")
        if maker is None or maker is note:
            maker = next((one for one in self._mentioned(note) if one is not note), None)
        elif note.creates and self.placing.held[maker.id] is not group:
            # A comment on an invoice needs invoices, and not another module's comments.
            maker = next((one for one in self._mentioned(note) if one.head != note.head), maker)
        if maker is None and not note.creates:
            follows = note.is_detail or (note.reading.condition and not note.reading.actor)
            makers = (one for one in self.functions[group][:_LOOKED_AT] if one.creates and follows)
            maker = self.makers.get(group.key) or next(makers, None)
        guarded = self.sign_in and (WORDS["signed_in"].find(note.asked) or restricted_to(note))
        return [maker, self.sign_in if guarded else None]

    def _mentioned(self, note: Note) -> Iterator[Note]:
        """The makers of the entities that it names."""
        words = subjects(note.reading.action + note.reading.condition)
        return filter(None, (self.makers.get(f"of {word}") for word in words))

    def _measured(self, note: Note, group: Group) -> Note | None:
        """The function that a quality is most about. The foundation waits for nothing above it."""
        if group.key == "platform":
            return None
        main = self.placing.main
        functions = (self.functions[group] or (self.functions[main] if main else []))[:_LOOKED_AT]
        return max(functions, key=lambda one: (len(one.words & note.words), one.creates), default=None)
