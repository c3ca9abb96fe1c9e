"""Which module each new requirement goes to. A first design is a patch of an empty map."""

import math
from collections import Counter, defaultdict
from collections.abc import Sequence
from functools import cached_property

from devloop.contracts.prd import Requirement
from devloop.text.parsing.lexicon import first_in
from devloop.text.parsing.signatures import is_operation
from devloop.text.parsing.wording import capital, plural
from devloop_architect.engine import Area, Modules
from devloop_architect.rules.groups import Group, Likeness
from devloop_architect.rules.lexicon import DEEDS, KIN, WORDS
from devloop_architect.rules.notes import Note, head_of, subjects
from devloop_architect.rules.product import Product
from devloop_architect.rules.subjects import subject_of

_ALIKE, _FAINTLY_ALIKE = 0.2, 0.04
_FEWEST_TO_MERGE = 7
_STANDING_ALONE = ("reports", "access", "shell")
_SUPPORTING = ("platform", "security", "operations", "shell")


class Placing:
    def __init__(self, product: Product, known: Modules, areas: Sequence[Area]) -> None:
        self.product, survey = product, product.survey
        self.groups = {name: Group("", name, [], one.responsibility) for name, one in known.items()}
        self._in_code = {self.groups[name] for name, one in known.items() if one.paths}
        self.held: dict[str, Group] = {}
        """Requirement id → its module."""
        for unit in (*survey.before.units.values(), *survey.kept, *survey.stale):
            if unit.module in known:
                self.held |= dict.fromkeys(unit.requirement_ids, self.groups[unit.module])
        self.by_key: dict[str, Group] = {}
        self._recognise()
        homes = {area.feature.id: self.groups.get(area.home) for area in areas}
        notes = [product.note(one) for one in survey.fresh]
        loose = self._by_feature([one for one in notes if one.is_function], homes)
        if notes:
            self._by_content(loose)
            self._merge_small()
        for note in sorted((one for one in notes if not one.is_function), key=self._setup_first):
            self._put(note, self._for_quality(note))

    @cached_property
    def members(self) -> dict[Group, list[Requirement]]:
        found = defaultdict(list)
        for key, one in self.product.survey.wanted.items():
            if key in self.held:
                found[self.held[key]].append(one)
        return found

    def _recognise(self) -> None:
        """A person may have renamed or merged modules, so what one holds says what it is as much as its name does."""
        product, wanted = self.product, self.product.survey.wanted
        held = [(one, self.held[key]) for key, one in wanted.items() if key in self.held]
        features = {one.feature_id: group for one, group in reversed(held) if one.kind == "functional"}
        named = [(group.name, group) for group in self.groups.values()]
        named += ((product.features[key].name, group) for key, group in reversed(features.items()))
        usual = {product.say(key).casefold(): key for key in _SUPPORTING}
        keys = [(usual[name.casefold()], group) for name, group in self.groups.items() if name.casefold() in usual]
        keys += ((subject.key, group) for name, group in named if (subject := subject_of(name)))
        keys += (("platform", group) for one, group in held if product.is_setup(one))
        for key, words in DEEDS.items():
            keys += ((key, one) for one in self.groups.values() if words.find((one.responsibility or "")[:30]))
        for key, group in keys:
            if self.by_key.setdefault(key, group) is group and (not group.key or key == "platform"):
                group.key = key

    def _group(self, key: str, name: str = "") -> Group:
        if key not in self.by_key:
            name = name or self.product.say(key)
            self.by_key[key] = self.groups.setdefault(name, Group(key, name))
        return self.by_key[key]

    def _put(self, note: Note, group: Group) -> None:
        group.notes.append(note)
        self.held[note.id] = group

    def _by_feature(self, notes: Sequence[Note], homes: dict[str, Group | None]) -> list[Note]:
        """Gives back those whose feature names no subject."""
        loose, features, is_small = [], self.product.features, self.product.is_small
        sizes = Counter(note.requirement.feature_id for note in notes)
        found = {key: subject_of(features[key].name) for key, _ in sizes.most_common()}
        names: dict[str, str] = {}
        for one in dict.fromkeys(filter(None, reversed(found.values()))):
            names[one.key] = one.noun if one.key in names else one.name
        for note in notes:
            subject = found[feature := note.requirement.feature_id]
            # The product's own messages go out through one module, whatever they are about.
            notifies = not (is_small or note.reading.actor) and DEEDS["notifications"].find(note.thing) and note.deeds
            existing = self.groups.get(self.product.survey.in_code.get(note.id, ""))
            # One stray word does not take a requirement out of a feature that the code does not have.
            if existing and not note.builds and (not subject or homes.get(feature) in self._in_code):
                self._put(note, existing)
            elif not subject or notifies or note.builds:
                loose.append(note)
            else:
                self._put(note, homes.get(feature) or self._group(subject.key, names[subject.key]))
        return loose

    def _by_content(self, loose: Sequence[Note]) -> None:
        is_small = self.product.is_small
        for note in (one for one in loose if not one.builds):
            if note.capability and (not is_small or note.capability in ("accounts", *self.by_key)):
                self._put(note, self._group(note.capability))
            elif self.product.style == "cli" and WORDS["of_cli"].find(self.product.feature_of(note)):
                self._put(note, self._group("cli"))
        loose = [note for note in loose if note.id not in self.held]
        owners = self._owners() if loose else {}
        heads, lessers = Counter(one.head for one in loose), Counter(one.lesser_capability for one in loose)
        for note in (one for one in loose if not one.builds):
            lesser = note.lesser_capability
            if group := self.by_key.get(lesser) or owners.get(note.head):
                self._put(note, group)
            elif lesser in _STANDING_ALONE and not is_small:
                self._put(note, self._group(lesser))
            elif note.head and heads[note.head] > 1:
                self._put(note, self._group(f"of {note.head}", capital(plural(note.thing))))
            elif lesser and lessers[lesser] > 1 and not is_small:
                self._put(note, self._group(lesser))
        self._by_likeness([note for note in loose if note.id not in self.held])

    def _by_likeness(self, loose: Sequence[Note]) -> None:
        likeness, is_small = Likeness(self._working() if loose else ()), self.product.is_small
        for note in (one for one in loose if not one.builds):
            has_room = not is_small and len(self.groups) < _FEWEST_TO_MERGE
            if alike := likeness.ranked(Counter(note.words), _FAINTLY_ALIKE):
                self._put(note, alike[0])
            elif note.lesser_capability and not is_small:
                self._put(note, self._group(note.lesser_capability))
            elif has_room and note.head and any(map(is_operation, note.deeds)):
                self._put(note, self._group(f"of {note.head}", capital(plural(note.thing))))
            else:
                self._put(note, self._core())
        for note in (one for one in loose if one.builds):
            largest = self._largest()
            self._put(note, largest if largest and largest.is_entity else self._core())

    def _owners(self) -> dict[str, Group]:
        """An entity → the module that is named for it, else the one that acts on it most."""
        acts = Counter((note.head, group) for group in self.groups.values() for note in group.notes)
        for group in self.groups.values():
            acts.update(("search", group) for note in group.notes for one in note.deeds if one.effect == "search")
        for unit in self.product.survey.before.units.values():
            if holder := self.groups.get(unit.module):
                acts.update((head_of(one.name), holder) for one in unit.contract.data)
        owners = {head: group for (head, group), _ in reversed(acts.most_common()) if head}
        return owners | {key.removeprefix("of "): group for key, group in self.by_key.items() if key[:3] == "of "}

    def _working(self) -> list[Group]:
        return [one for one in self.groups.values() if one.key not in _SUPPORTING]

    def _core(self) -> Group:
        """For what belongs nowhere else. A product with one subject needs no second module for it."""
        name = self.product.say("core", product=self.product.name)
        entities = [one for one in self._working() if one.is_entity]
        if name not in self.groups and entities and (len(entities) == 1 or not self.product.has_screens):
            return self._largest() or entities[0]
        alone = not self._working() or self.product.is_small
        return self._group("of core", self.product.name if alone else name)

    def _largest(self) -> Group | None:
        sizes = Counter(self.held.values())
        return max(self._working(), key=lambda one: (one.is_entity, sizes[one]), default=None)

    def _merge_small(self) -> None:
        """A small new module joins one that is like it. While there are too many, a fainter likeness will do."""
        most = max(_FEWEST_TO_MERGE, round(1.4 * math.sqrt(self.product.size)))
        kin: dict[str, Group] = {}
        for group in sorted(self._working(), key=_weight, reverse=True) if len(self._working()) > most else ():
            host = kin.setdefault(first_in(KIN, group.name) or group.name, group)
            if host is not group and _may_join(group):
                self._join(group, host)
        working = self._working()
        spare, usual = len(working) - most, self.product.size // max(len(working), 1)
        small = [one for one in working if _may_join(one) and _weight(one) <= (max(usual, 2) if spare > 0 else 2)]
        likeness = Likeness(working if small else ())
        for group in sorted(small, key=_weight):
            # One line that creates nothing is seldom a module, and feedback comes a line at a time.
            is_slight = _weight(group) == 1 and not group.notes[0].creates
            is_crowded = spare > 0 and not self.product.survey.before.rev
            if not (is_slight or ((is_crowded or group.is_activity) and _weight(group) <= max(usual, 2))):
                continue
            least = _FAINTLY_ALIKE if group.is_activity else _ALIKE / 2 if _weight(group) <= 2 else _ALIKE
            alike = likeness.ranked(group.words(), least)
            hosts = (one for one in alike if one.name in self.groups and _weight(one) > _weight(group))
            # A faint likeness to Accounts or Payments says little: every subject has users and prices.
            fitting = (one for one in hosts if one.is_entity or group.is_activity)
            if found := next(fitting, None):
                self._join(group, found)
                spare -= 1

    def _join(self, group: Group, host: Group) -> None:
        for note in group.notes:
            self._put(note, host)
        self.by_key |= {key: host for key, one in self.by_key.items() if one is group}
        del self.groups[group.name]

    def _setup_first(self, note: Note) -> bool:
        return not self.product.is_setup(note.requirement)

    @cached_property
    def _entities(self) -> dict[str, Group]:
        return self._owners()

    def _for_quality(self, note: Note) -> Group:
        product = self.product
        if product.is_setup(note.requirement):
            return self._group("platform")
        opening = [word for word in subjects(note.asked) if word in note.words][:3]
        owners = (self._entities.get(word) for word in (note.head, *opening))
        named = (self.by_key.get(f"of {word}") or self.by_key.get(word) for word in sorted(note.words))
        choices = (self.by_key.get(note.capability), *owners, *named, self.by_key.get(note.lesser_capability))
        if about := next((one for one in choices if one and one.key not in _SUPPORTING), None):
            return about
        is_large = not product.is_small
        if note.quality in ("usability", "compatibility") and product.has_screens and is_large:
            return self._group("shell")
        if note.quality == "usability" and "cli" in self.by_key:
            return self.by_key["cli"]
        if note.quality in ("performance", "reliability", "usability"):
            is_served = is_large and (product.has_screens or product.style == "api") and note.quality != "usability"
            return self._group("operations") if is_served else self.main or self._core()
        if "platform" not in self.by_key and not is_large:
            return self.main or self._core()
        guards = note.quality == "security" and "platform" not in self.by_key
        return self._group("security" if guards else "platform")

    @cached_property
    def main(self) -> Group | None:
        """The module that does most of the product's work."""
        return self._largest()


def _weight(group: Group) -> float:
    """A module that the map already has outweighs any new one."""
    return len(group.notes) if group.responsibility is None else math.inf


def _may_join(group: Group) -> bool:
    return group.is_entity and group.responsibility is None
