"""The main specs that a PRD amounts to: a capability for each feature that has a requirement."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from functools import cached_property

from devloop.contracts.base import Language
from devloop.contracts.prd import Feature, Requirement, Story
from devloop.openspec import model
from devloop.openspec.checks import check_spec
from devloop.openspec.findings import Place
from devloop.openspec.parsing import SpecFile
from devloop.openspec.prose import fold, slug
from devloop.openspec.reading import read_spec
from devloop.openspec.writing import write_requirement, write_spec
from devloop.project.prd import Prd
from devloop.text.phrases import Words, words_of
from devloop.tree.openspec.entries import Entry, entry_of

_SOUND = write_requirement(model.Requirement("Any", "Anything"))

Grounds = tuple[Requirement, list[Story]]


def words(language: Language) -> Words:
    return words_of(language, __package__)


@dataclass(frozen=True, eq=False)
class Capability:
    name: str
    feature: Feature
    entries: Mapping[str, Entry]
    """By requirement id."""

    @cached_property
    def head(self) -> str:
        """All before the first requirement. No delta can change a Purpose, so it holds nothing that could go stale."""
        feature, frame = self.feature, self.feature.frame
        if frame and not any(check_spec(Place(""), SpecFile(f"{frame.head}\n\n{_SOUND}"))):
            return frame.head
        own = read_spec(frame.head).purpose if frame else ""
        purpose = own or " / ".join(filter(None, (feature.area, feature.name)))
        return write_spec(self.name, model.Spec(purpose, ())).rstrip()

    @cached_property
    def text(self) -> str:
        tail = self.feature.frame.tail if self.feature.frame else ""
        return "\n\n".join(filter(None, (self.head, *(one.block for one in self.entries.values()), tail))) + "\n"

    @property
    def bare(self) -> str:
        """Without the notes that an imported one may have around its requirements."""
        return Capability(self.name, self.feature.model_copy(update={"frame": None}), self.entries).text


Specs = Mapping[str, Capability]


def capability_names(features: Iterable[Feature]) -> dict[str, str]:
    """Feature id → folder. Features keep their names and their order, so a later one never displaces an earlier."""
    names: dict[str, str] = {}
    taken: set[str] = set()
    for feature in features:
        name = feature.frame.capability if feature.frame else slug(feature.name)
        while name.casefold() in taken:
            name = f"{name}-{feature.id.lower()}"
        taken.add(name.casefold())
        names[feature.id] = name
    return names


class Speller:
    """Writes each requirement once, however many revisions hold it."""

    def __init__(self) -> None:
        self._entries: dict[str, tuple[Grounds, Entry]] = {}

    def specs(self, prd: Prd, before: Specs | None = None, touched: Callable[[str], bool] = bool) -> Specs:
        """A feature whose id is not `touched` is taken from `before`."""
        features, say = prd.all(Feature), words(prd.language)
        names = capability_names(features.values())
        members: dict[str, dict[str, Entry]] = {key: {} for key in features if touched(key)}
        wanted = (one for one in prd.all(Requirement).values() if one.feature_id in members)
        grounds: dict[str, Grounds] = {
            one.id: (one, []) for one in wanted if one.status == "active" and one.kind != "out_of_scope"
        }
        # `prd.stories_of` would index every story again for each revision.
        for story in prd.all(Story).values():
            for key in story.requirement_ids:
                if key in grounds and story.status == "active":
                    grounds[key][1].append(story)
        for key, (one, stories) in grounds.items():
            if key not in self._entries or self._entries[key][0] != grounds[key]:
                self._entries[key] = grounds[key], entry_of(say, one, stories)
            members[one.feature_id][key] = self._entries[key][1]
        kept = {name: one for name, one in (before or {}).items() if one.feature.id not in members}
        return kept | {
            names[key]: Capability(names[key], features[key], _distinct(entries))
            for key, entries in members.items()
            if entries
        }


def _distinct(entries: dict[str, Entry]) -> dict[str, Entry]:
    taken: set[str] = set()
    for key, entry in entries.items():
        name = entry.name
        while (folded := fold(name)) in taken:
            name = f"{name} ({key})"
        taken.add(folded)
        if name != entry.name:
            entries[key] = entry._replace(name=name)
    return entries
