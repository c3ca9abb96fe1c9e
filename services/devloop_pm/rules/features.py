"""Puts requirements into features: by their headings where they have any, else by what they are about."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from functools import lru_cache

from devloop_pm.engine import Brief, Known
from devloop_pm.rules.clusters import cluster, topic_of
from devloop_pm.rules.grammar import read
from devloop_pm.rules.kinds import is_imposed, quality_of
from devloop_pm.rules.lexicon import CUES, KINDS, TOPICS, first_in, say
from devloop_pm.rules.sorting import Ask
from devloop_pm.rules.wording import capital, is_chinese, keywords

_MOST_CAPTIONS = 16
_LOOKUPS = 400
"""Past this many requirements a text is a document with a structure of its own, and look-ups would take long."""

Place = tuple[str, str]
"""A feature's area and name."""


@dataclass
class Group:
    name: str
    area: str
    asks: list[Ask] = field(default_factory=list)

    @property
    def functions(self) -> list[Ask]:
        return [ask for ask in self.asks if ask.kind == "functional"]


def group(asks: Sequence[Ask], brief: Brief) -> list[Group]:
    """Functions first, in the brief's order; then qualities, constraints and exclusions."""
    places: dict[int, Place] = {}
    for number, ask in enumerate(asks):
        known = brief.known and len(asks) <= _LOOKUPS and _known_place(ask, brief.known, brief)
        if place := known or _own_place(ask, brief):
            places[number] = place
    loose = {number: ask for number, ask in enumerate(asks) if number not in places}
    captioned = {number: ask.scope.caption for number, ask in loose.items() if ask.scope.caption}
    if len(set(captioned.values())) <= _MOST_CAPTIONS:
        places |= {number: ("", capital(caption)) for number, caption in captioned.items()}
    headed = _Headed(place for number, place in places.items() if asks[number].kind == "functional")
    places |= {number: place for number, ask in loose.items() if number not in places and (place := headed.find(ask))}
    loose = {number: ask for number, ask in loose.items() if number not in places}
    names = cluster(list(loose.values()), brief, alone=not headed.by_word)
    places |= {number: ("", name) for number, name in zip(loose, names, strict=True)}

    groups: dict[Place, Group] = {}
    for number, ask in enumerate(asks):
        area, name = places[number]
        groups.setdefault((area, name.casefold()), Group(name, area)).asks.append(ask)
    found = sorted(groups.values(), key=lambda one: (not one.functions, one.asks[0].kind == "out_of_scope"))
    _tell_apart(found)
    return found


class _Headed:
    """The features that the brief itself names, for requirements that stand elsewhere but are about one of them."""

    def __init__(self, places: Iterable[Place]) -> None:
        self.by_word: dict[str, dict[Place, int]] = defaultdict(dict)
        for place in dict.fromkeys(places):
            words = set(keywords(place[1]))
            for word in words:
                if len(self.by_word[word]) < _MOST_CAPTIONS:
                    self.by_word[word][place] = len(words)

    def find(self, ask: Ask) -> Place | None:
        about = keywords(ask.scope.subject) + _about(ask)
        shares: dict[Place, float] = defaultdict(float)
        for word in dict.fromkeys(about + keywords(ask.text[:200])):
            for place, size in self.by_word.get(word, {}).items():
                shares[place] += (2 if word in about else 1) / size
        best = max(shares, key=shares.__getitem__, default=None)
        return best if best and shares[best] >= 1 else None


def _own_place(ask: Ask, brief: Brief) -> Place | None:
    if ask.kind == "out_of_scope":
        return "", say(brief.language, "out_of_scope")
    quality = quality_of(ask.text) or quality_of(ask.scope.subject)
    imposed = ask.scope.section == "constraint" or is_imposed(ask.text) or CUES["convention"].find(ask.text)
    if ask.kind == "non_functional" or (ask.kind == "constraint" and (quality or imposed)):
        name = "constraint" if ask.kind == "constraint" and imposed else quality or "non_functional"
        return say(brief.language, "qualities"), say(brief.language, name)
    # A heading that only says whose stories follow names no feature.
    if not ask.scope.feature or ask.scope.feature.casefold() == read(ask.text).actor.casefold():
        return None
    return ask.scope.area, ask.scope.feature


def _known_place(ask: Ask, known: Known, brief: Brief) -> Place | None:
    """The existing feature that a piece of feedback belongs in."""
    if ask.scope.feature:
        return None
    features = [one for one in known.features.values() if one.status == "active"]
    about = set(_about(ask))
    topic = topic_of(ask)
    own = ask.kind in ("non_functional", "constraint") and _own_place(ask, brief)
    changes = ask.kind == "out_of_scope" or KINDS["changes"].opens(ask.text) or KINDS["changed"].find(ask.text)
    if own:
        return next(((one.area, one.name) for one in features if one.name == own[1]), None)
    said = set(keywords(ask.text[:200])) if changes else about
    if named := next((one for one in features if _words(one.name) and said >= _words(one.name)), None):
        return named.area, named.name
    for near in known.nearest(ask.text)[:5]:
        shared = set(keywords(ask.text)).intersection(keywords(near.text))
        same = topic == first_in(TOPICS, near.text) != "" or not about.isdisjoint(keywords(read(near.text).thing))
        if near.kind != "out_of_scope" and ((same and near.kind == "functional") or (changes and shared)):
            feature = known.features[near.feature_id]
            return feature.area, feature.name
    for feature in features:
        if not about.isdisjoint(_words(feature.name)) or (topic and TOPICS[topic].find(feature.name)):
            return feature.area, feature.name
    return None


@lru_cache(maxsize=32_768)
def _words(name: str) -> frozenset[str]:
    return frozenset(keywords(name))


def _about(ask: Ask) -> list[str]:
    reading = read(ask.text)
    return keywords(f"{reading.label} {reading.thing}")[::-1]


def _tell_apart(groups: list[Group]) -> None:
    """A name is a feature's identity, so "Orders" for buyers and "Orders" for sellers need different ones."""
    taken = Counter(one.name.casefold() for one in groups)
    for one in groups:
        if taken[one.name.casefold()] > 1 and one.area:
            area = CUES["viewpoint"].without(one.area).strip() or one.area
            one.name += f"（{area}）" if is_chinese(one.name) else f" ({area})"
