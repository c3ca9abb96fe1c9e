"""Puts requirements into features: by their headings where they have any, else by what they are about."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import lru_cache

from devloop.text.parsing.grammar import read
from devloop.text.parsing.lexicon import KINDS, TOPICS, first_in
from devloop.text.parsing.wording import is_chinese, keywords
from devloop_pm.material import Brief, Known
from devloop_pm.rules.asks import Ask
from devloop_pm.rules.clusters import cluster
from devloop_pm.rules.kinds import is_imposed, quality_of
from devloop_pm.rules.kinship import ByContent, ByName, Place, about, merged_captions, topic_of
from devloop_pm.rules.lexicon import CUES, say

_MOST_CAPTIONS = 16
_LOOKUPS = 400
"""Past this many requirements a text is a document with a structure of its own, and look-ups would take long."""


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
    captions = merged_captions(list(captioned.values()))
    if len(set(captions.values())) <= _MOST_CAPTIONS:
        places |= {number: ("", captions[caption]) for number, caption in captioned.items()}
    headed = ByName(place for number, place in places.items() if asks[number].kind == "functional")
    places |= {number: place for number, ask in loose.items() if number not in places and (place := headed.find(ask))}
    if headed.by_word and not brief.known and len(places) < len(asks):
        places |= _by_content(asks, places)
    loose = {number: ask for number, ask in loose.items() if number not in places}
    names = cluster(list(loose.values()), brief, alone=not headed.by_word)
    places |= {number: ("", name) for number, name in zip(loose, names, strict=True)}
    if not brief.known:
        _gather_qualities(places, brief)

    groups: dict[Place, Group] = {}
    for number, ask in enumerate(asks):
        area, name = places[number]
        groups.setdefault((area, name.casefold()), Group(name, area)).asks.append(ask)
    found = sorted(groups.values(), key=lambda one: (not one.functions, one.asks[0].kind == "out_of_scope"))
    _tell_apart(found)
    return found


def _by_content(asks: Sequence[Ask], places: dict[int, Place]) -> dict[int, Place]:
    """An acceptance criterion is about some feature, so a slighter likeness will do."""
    kin = ByContent((place, asks[number]) for number, place in places.items() if asks[number].kind == "functional")
    loose = ((number, ask) for number, ask in enumerate(asks) if number not in places)
    found = ((number, kin.find(ask, 0.9 if ask.scope.section == "acceptance" else 1.5)) for number, ask in loose)
    return {number: place for number, place in found if place}


def _gather_qualities(places: dict[int, Place], brief: Brief) -> None:
    """Qualities with one requirement each share a page."""
    area, general = say(brief.language, "qualities"), say(brief.language, "non_functional")
    sizes = Counter(name for within, name in places.values() if within == area)
    lone = {name for name, size in sizes.items() if size == 1} - {say(brief.language, "constraint")}
    if len(lone | (sizes.keys() & {general})) > 1:
        places |= {number: (area, general) for number, place in places.items() if place[0] == area and place[1] in lone}


def _own_place(ask: Ask, brief: Brief) -> Place | None:
    if ask.kind == "out_of_scope":
        return "", say(brief.language, "out_of_scope")
    if name := _quality_page(ask):
        return say(brief.language, "qualities"), say(brief.language, name)
    # A heading that only says whose stories follow names no feature.
    if not ask.scope.feature or ask.scope.feature.casefold() == read(ask.text).actor.casefold():
        return None
    return ask.scope.area, ask.scope.feature


def _quality_page(ask: Ask) -> str:
    """Empty for a function, and for a rule that belongs with its feature."""
    if ask.kind == "functional":
        return ""
    if ask.kind == "constraint" and (
        ask.scope.section == "constraint" or is_imposed(ask.text) or CUES["convention"].find(ask.text)
    ):
        return "constraint"
    quality = quality_of(ask.text) or quality_of(ask.scope.subject or ask.scope.heading)
    return quality or ("non_functional" if ask.kind == "non_functional" else "")


def _known_place(ask: Ask, known: Known, brief: Brief) -> Place | None:
    """The existing feature that a piece of feedback belongs in."""
    if ask.scope.feature:
        return None
    features = [one for one in known.features.values() if one.status == "active"]
    subject = set(about(ask))
    topic = topic_of(ask)
    own = ask.kind in ("non_functional", "constraint") and _own_place(ask, brief)
    changes = ask.kind == "out_of_scope" or KINDS["changes"].opens(ask.text) or KINDS["changed"].find(ask.text)
    if own:
        names = [own[1], *([say(brief.language, "non_functional")] if ask.kind == "non_functional" else [])]
        return next(((one.area, one.name) for name in names for one in features if one.name == name), None)
    said = set(keywords(ask.text[:200])) if changes else subject
    if named := next((one for one in features if _words(one.name) and said >= _words(one.name)), None):
        return named.area, named.name
    for near in known.nearest(ask.text)[:5]:
        shared = set(keywords(ask.text)).intersection(keywords(near.text))
        same = topic == first_in(TOPICS, near.text) != "" or not subject.isdisjoint(keywords(read(near.text).thing))
        if near.kind != "out_of_scope" and ((same and near.kind == "functional") or (changes and shared)):
            feature = known.features[near.feature_id]
            return feature.area, feature.name
    for feature in features:
        if not subject.isdisjoint(_words(feature.name)) or (topic and TOPICS[topic].find(feature.name)):
            return feature.area, feature.name
    return None


@lru_cache(maxsize=32_768)
def _words(name: str) -> frozenset[str]:
    return frozenset(keywords(name))


def _tell_apart(groups: list[Group]) -> None:
    """A name is a feature's identity, so "Orders" for buyers and "Orders" for sellers need different ones."""
    taken = Counter(one.name.casefold() for one in groups)
    for one in groups:
        if taken[one.name.casefold()] > 1 and one.area:
            area = CUES["viewpoint"].without(one.area).strip() or one.area
            one.name += f"（{area}）" if is_chinese(one.name) else f" ({area})"
