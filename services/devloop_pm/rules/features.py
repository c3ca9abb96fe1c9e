"""Puts requirements into features: by their headings where they have any, else by what they are about."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field

from devloop_pm.engine import Brief, Known
from devloop_pm.rules.grammar import read
from devloop_pm.rules.kinds import is_imposed, quality_of
from devloop_pm.rules.lexicon import CUES, GRAMMAR, KINDS, THINGS, TOPICS, first_in, say
from devloop_pm.rules.sorting import Ask
from devloop_pm.rules.things import EFFECTS
from devloop_pm.rules.wording import capital, is_chinese, keywords, plural, shorten, split_label

_FEW = 6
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
    places: dict[int, tuple[str, str]] = {}
    for number, ask in enumerate(asks):
        known = brief.known and len(asks) <= _LOOKUPS and _known_place(ask, brief.known, brief)
        if place := known or _own_place(ask, brief):
            places[number] = place
    loose = {number: ask for number, ask in enumerate(asks) if number not in places}
    headed = {
        word: place
        for number, place in places.items()
        if asks[number].kind == "functional"
        for word in keywords(place[1])
    }
    for number, ask in list(loose.items()):
        if place := next((headed[word] for word in _about(ask) if word in headed), None):
            places[number] = place
            del loose[number]
    names = _cluster(list(loose.values()), brief)
    places |= {number: ("", name) for number, name in zip(loose, names, strict=True)}

    groups: dict[tuple[str, str], Group] = {}
    for number, ask in enumerate(asks):
        area, name = places[number]
        groups.setdefault((area, name.casefold()), Group(name, area)).asks.append(ask)
    found = sorted(groups.values(), key=lambda one: (not one.functions, one.asks[0].kind == "out_of_scope"))
    _tell_apart(found)
    return found


def _own_place(ask: Ask, brief: Brief) -> tuple[str, str] | None:
    if ask.kind == "out_of_scope":
        return "", say(brief.language, "out_of_scope")
    quality = quality_of(ask.text) or quality_of(ask.scope.subject)
    imposed = ask.scope.section == "constraint" or is_imposed(ask.text) or CUES["convention"].find(ask.text)
    if ask.kind == "non_functional" or (ask.kind == "constraint" and (quality or imposed)):
        name = "constraint" if ask.kind == "constraint" and imposed else quality or "non_functional"
        return say(brief.language, "qualities"), say(brief.language, name)
    return (ask.scope.area, ask.scope.feature) if ask.scope.feature else None


def _known_place(ask: Ask, known: Known, brief: Brief) -> tuple[str, str] | None:
    """The existing feature that a piece of feedback belongs in."""
    if ask.scope.feature:
        return None
    about = set(_about(ask))
    topic = first_in(TOPICS, ask.text)
    own = ask.kind in ("non_functional", "constraint") and _own_place(ask, brief)
    changes = ask.kind == "out_of_scope" or KINDS["changes"].opens(ask.text) or KINDS["changed"].find(ask.text)
    nearest = [] if own else known.nearest(ask.text)
    for near in nearest[:5]:
        shared = set(keywords(ask.text)).intersection(keywords(near.text))
        same = topic == first_in(TOPICS, near.text) != "" or not about.isdisjoint(keywords(read(near.text).thing))
        if near.kind != "out_of_scope" and ((same and near.kind == "functional") or (changes and shared)):
            feature = known.features[near.feature_id]
            return feature.area, feature.name
    for feature in known.features.values():
        named = feature.name == own[1] if own else not about.isdisjoint(keywords(feature.name))
        if named or (not own and topic and first_in(TOPICS, feature.name) == topic):
            return feature.area, feature.name
    return None


def _about(ask: Ask) -> list[str]:
    reading = read(ask.text)
    return keywords(f"{reading.label} {reading.thing}")[::-1]


def _head(ask: Ask) -> str:
    thing = read(ask.text).thing
    head = thing if is_chinese(thing) else thing.rpartition(" ")[2]
    empty = (
        head in THINGS["product"] or head in GRAMMAR["system"] or head in CUES["vague"] or head in THINGS["no_subject"]
    )
    return "" if empty else head


def _cluster(asks: Sequence[Ask], brief: Brief) -> list[str]:
    """A feature's name for each: a common topic, else an entity that others share, else a catch-all."""
    heads = [_head(ask) for ask in asks]
    topics = [first_in(TOPICS, read(ask.text).action[:80]) for ask in asks]
    small = len(asks) <= _FEW
    mentions = Counter(word for ask in asks for word in set(keywords(read(ask.text).action[:160])))
    topic_sizes = Counter(topics)
    entities = {
        "".join(keywords(head)): capital(plural(head))
        for head, times in Counter(heads).items()
        if head and (times > 1 or mentions["".join(keywords(head))] > (1 if small else 2))
    }
    names = []
    for ask, head, topic in zip(asks, heads, topics, strict=True):
        mentioned = ["".join(keywords(head)), *keywords(read(ask.text).action[:160])]
        entity = next((entities[word] for word in mentioned if word in entities), "")
        if topic and (topic == "accounts" or topic_sizes[topic] > 1 or (small and not entity)):
            names.append(say(brief.language, topic))
        else:
            names.append(entity or (_name_alone(ask, head) if brief.known or len(asks) == 1 else ""))
    sizes = Counter(names)
    names = [name if small or sizes[name] > 1 or brief.known else "" for name in names]
    leftovers = Counter(ask.actor for ask, name in zip(asks, names, strict=True) if not name)
    other = say(brief.language, "other" if leftovers.total() * 2 < len(asks) else "core")

    def catch_all(ask: Ask) -> str:
        if ask.scope.section == "acceptance":
            return say(brief.language, "acceptance")
        by_actor = ask.actor and leftovers.total() > 12 and 2 < leftovers[ask.actor] < leftovers.total()
        return say(brief.language, "other_for", actor=ask.actor.lower()) if by_actor else other

    return [name or catch_all(ask) for ask, name in zip(asks, names, strict=True)]


def _name_alone(ask: Ask, head: str) -> str:
    reading = read(ask.text)
    if label := split_label(ask.text)[0]:
        return label
    if reading.shape == "name" or GRAMMAR["adds"].opens(reading.action) or GRAMMAR["builds"].opens(reading.action):
        return capital(shorten(GRAMMAR["adds"].after(GRAMMAR["builds"].after(reading.action)), 32))
    return capital(plural(reading.thing)) if head and head not in EFFECTS.keys() & {reading.verb} else ""


def _tell_apart(groups: list[Group]) -> None:
    """A name is a feature's identity, so "Orders" for buyers and "Orders" for sellers need different ones."""
    taken = Counter(one.name.casefold() for one in groups)
    for one in groups:
        if taken[one.name.casefold()] > 1 and one.area:
            area = CUES["viewpoint"].without(one.area).strip() or one.area
            one.name += f"（{area}）" if is_chinese(one.name) else f" ({area})"
