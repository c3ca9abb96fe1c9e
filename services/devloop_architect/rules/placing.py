"""Which module each new requirement goes to. A first design is a patch of an empty map."""

import math
from collections import Counter, defaultdict
from collections.abc import Sequence
from functools import cached_property

from devloop.contracts.prd import Requirement
from devloop.text.parsing.wording import capital, plural
from devloop_architect.engine import Area, Modules
from devloop_architect.rules.groups import Group, Likeness
from devloop_architect.rules.lexicon import DEEDS
from devloop_architect.rules.notes import Note, head_of
from devloop_architect.rules.product import Product
from devloop_architect.rules.subjects import subject_of

_ALIKE, _FAINTLY_ALIKE = 0.2, 0.04
_SMALL_MODULE, _SMALL_PRODUCT = 2, 5
_SUPPORTING = ("platform", "security", "operations", "shell")


class Placing:
    def __init__(self, product: Product, known: Modules, areas: Sequence[Area]) -> None:
        self.product, survey = product, product.survey
        self.groups = {name: Group("", name, [], one.responsibility) for name, one in known.items()}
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
        loose, features = [], self.product.features
        found = {key: subject_of(features[key].name) for key in {note.requirement.feature_id: 0 for note in notes}}
        names = Counter(one.key for one in set(found.values()) if one)
        for note in notes:
            if subject := found[note.requirement.feature_id]:
                name = subject.noun if names[subject.key] > 1 else subject.name
                self._put(note, homes.get(note.requirement.feature_id) or self._group(subject.key, name))
            else:
                loose.append(note)
        return loose

    def _by_content(self, loose: Sequence[Note]) -> None:
        is_small = self.product.size <= _SMALL_PRODUCT
        for note in loose:
            if note.capability and not note.reading.builds and (not is_small or note.capability == "accounts"):
                self._put(note, self._group(note.capability))
        loose = [note for note in loose if note.id not in self.held]
        owners, shared = self._owners() if loose else {}, Counter(note.head for note in loose)
        for note in loose:
            lesser = "" if is_small and note.lesser_capability not in self.by_key else note.lesser_capability
            if group := self.by_key.get(lesser) or owners.get(note.head):
                self._put(note, group)
            elif lesser:
                self._put(note, self._group(lesser))
            elif note.head and shared[note.head] > 1 and not note.reading.builds:
                self._put(note, self._group(f"of {note.head}", capital(plural(note.thing))))
        loose = [note for note in loose if note.id not in self.held]
        likeness = Likeness(self._working() if loose else ())
        for note in loose:
            alike = likeness.ranked(Counter(note.words), _FAINTLY_ALIKE)
            self._put(note, alike[0] if alike else self._core())

    def _owners(self) -> dict[str, Group]:
        """An entity → the module that is named for it, else the one that acts on it most."""
        acts = Counter((note.head, group) for group in self.groups.values() for note in group.notes)
        for unit in self.product.survey.before.units.values():
            acts.update((head_of(one.name), self.groups.get(unit.module)) for one in unit.contract.data)
        owners = {head: group for (head, group), _ in reversed(acts.most_common()) if head and group}
        return owners | {key.removeprefix("of "): group for key, group in self.by_key.items() if key[:3] == "of "}

    def _working(self) -> list[Group]:
        return [one for one in self.groups.values() if one.key not in _SUPPORTING]

    def _core(self) -> Group:
        """For what belongs nowhere else. A product with one subject needs no second module for it."""
        title = self.product.survey.prd.title
        name = self.product.say("core", product=title)
        entities = [one for one in self._working() if one.is_entity]
        if name not in self.groups and entities and (len(entities) == 1 or not self.product.has_screens):
            sizes = Counter(self.held.values())
            return max(entities, key=sizes.__getitem__)
        return self._group("of core", name if self._working() and self.product.size > _SMALL_PRODUCT else title)

    def _merge_small(self) -> None:
        """A small module joins one that is like it. While there are too many, a fainter likeness will do."""
        working = self._working()
        spare = len(working) - round(1.4 * math.sqrt(self.product.size))
        new = sorted((one for one in working if one.is_entity and one.responsibility is None), key=_size)
        if not new or (spare <= 0 and _size(new[0]) > _SMALL_MODULE):
            return
        likeness = Likeness(working)
        heirs: dict[Group, Group] = {}
        largest = max(_SMALL_MODULE, self.product.size // len(working))
        for group in new:
            if _size(group) > (largest if spare > 0 else _SMALL_MODULE):
                continue
            faint = spare > 0 and _size(group) <= _SMALL_MODULE and not self.product.survey.before.rev
            alike = likeness.ranked(group.words(), _FAINTLY_ALIKE * 2 if faint else _ALIKE)
            hosts = (heirs.get(one, one) for one in alike)
            host = next((one for one in hosts if one is not group and one.name in self.groups), None)
            if host and (_size(host) >= _size(group) or host.responsibility is not None):
                for note in group.notes:
                    self._put(note, host)
                heirs[group] = self.by_key[group.key] = host
                del self.groups[group.name]
                spare -= 1

    def _setup_first(self, note: Note) -> bool:
        return not self.product.is_setup(note.requirement)

    @cached_property
    def _entities(self) -> dict[str, Group]:
        return self._owners()

    def _for_quality(self, note: Note) -> Group:
        product = self.product
        if product.is_setup(note.requirement):
            return self._group("platform")
        named = (self.by_key.get(f"of {word}") or self.by_key.get(word) for word in sorted(note.words))
        about = self.by_key.get(note.capability) or self._entities.get(note.head)
        about = about or next((one for one in named if one and one.key not in _SUPPORTING), None)
        if about := about or self.by_key.get(note.lesser_capability):
            return about
        is_large = product.size > _SMALL_PRODUCT
        if note.quality in ("usability", "compatibility") and product.has_screens and is_large:
            return self._group("shell")
        if note.quality == "usability" and "cli" in self.by_key:
            return self.by_key["cli"]
        if note.quality in ("performance", "reliability", "usability"):
            is_served = is_large and (product.has_screens or product.style == "api") and note.quality != "usability"
            return self._group("operations") if is_served else self.main or self._core()
        if "platform" not in self.by_key and not is_large:
            return self.main or self._core()
        guards = note.quality in ("security", "compliance") and "platform" not in self.by_key
        return self._group("security" if guards else "platform")

    @cached_property
    def main(self) -> Group | None:
        """The module that does most of the product's work."""
        sizes = Counter(self.held.values())
        return max(self._working(), key=lambda one: (one.is_entity, sizes[one]), default=None)


def _size(group: Group) -> int:
    return len(group.notes)
