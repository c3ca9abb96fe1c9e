"""Puts requirements into features: by their headings, else by a usual area or a noun that recurs."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field

from devloop.text.clauses import story_parts
from devloop.text.language import HAN
from devloop.text.parsing.lexicon import first_in
from devloop.text.words import jieba, search_terms, stem
from devloop_pm.material import Brief, Known
from devloop_pm.rules.asks import Ask
from devloop_pm.rules.lexicon import AREAS, CUES, say

Place = tuple[str, str]
"""An area, and a feature's name."""

_MOST_GROUPS, _MOST_CAPTIONS = 14, 12
_LOOKUPS = 400
"""Past this many requirements a text is a document with a structure of its own, and look-ups would take long."""

_LINK = (
    "a|an|the|of|to|in|on|for|from|with|without|by|at|as|and|or|that|which|who|when|if|so|is|are|has|have|can|must|"
    "will|should|shall|may|I|my|their|into|up|out|after|before|within|per|about|they|it|not|be|until|through|online"
)
_WORD = rf"(?!(?:{_LINK})\b)[a-z]{{3,}}(?<!ly)(?<!ed)"
_NOUN = re.compile(
    rf"(?i)(?<=.)\b(?:an?|the|my|their|our|its|each|every|all|any|\d+) (?:[a-z-]+ed |{_WORD} )?({_WORD})\b"
    rf"|\b(?:can|to) [a-z]+ ({_WORD}s)\b"
)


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
    captions = {ask.scope.caption for ask in asks}
    known = brief.known if len(asks) <= _LOOKUPS else None
    places = [
        (known and _known_place(ask, known, brief)) or _own_place(ask, brief, len(captions) <= _MOST_CAPTIONS)
        for ask in asks
    ]
    loose = [ask for ask, place in zip(asks, places, strict=True) if not place]
    headed = {place[1]: place for ask, place in zip(asks, places, strict=True) if place and ask.kind == "functional"}
    found = iter(_by_subject(loose, brief, headed))
    groups: dict[Place, Group] = {}
    for ask, place in zip(asks, places, strict=True):
        area, name = place or next(found)
        groups.setdefault((area, name.casefold()), Group(name, area)).asks.append(ask)
    listed = sorted(groups.values(), key=lambda group: (not group.functions, group.asks[0].kind == "out_of_scope"))
    # A name is a feature's identity, so "Orders" for buyers and "Orders" for sellers need different ones.
    taken = Counter(group.name.casefold() for group in listed)
    for twin in (group for group in listed if taken[group.name.casefold()] > 1 and group.area):
        twin.name += f"（{twin.area}）" if HAN.search(twin.name) else f" ({twin.area})"
    return listed


def _own_place(ask: Ask, brief: Brief, has_captions: bool) -> Place | None:
    scope = ask.scope
    if ask.kind == "out_of_scope":
        return "", say(brief.language, "out_of_scope")
    if ask.kind != "functional":
        return say(brief.language, "qualities"), say(brief.language, ask.kind)
    # A heading that only says whose stories follow names no feature.
    if scope.feature and stem(scope.feature) != stem(ask.actor):
        return scope.area, scope.feature
    return ("", scope.caption) if scope.caption and has_captions else None


def _by_subject(asks: Sequence[Ask], brief: Brief, headed: dict[str, Place]) -> list[Place]:
    """A subject that too few share is no feature, since a few broad ones are better than many false ones."""
    actors = {term for actor in {ask.actor for ask in asks} for term in search_terms(actor)}
    names: dict[str, str] = {}
    subjects = [_subjects(ask, brief, actors, names) for ask in asks]
    homes = {term: place for name, place in headed.items() if len(terms := search_terms(name)) == 1 for term in terms}
    homes |= headed
    fewest = 1 if brief.known else max(2, len(asks) // 40)
    sizes = Counter(subject for own in subjects for subject in own)
    # What most of a long list mentions is the product itself.
    wanted = {key for key, size in sizes.items() if size >= fewest and (len(asks) < 20 or size < 0.6 * len(asks))}
    chosen = Counter(next((key for key in own if key in wanted), "") for own in subjects)
    kept = {key for key, size in chosen.most_common(_MOST_GROUPS) if key and size >= fewest}
    homes = {key: ("", names[key]) for key in kept} | homes
    rest = "", say(brief.language, "other" if homes or brief.known else "core")
    return [next((homes[key] for key in own if key in homes), rest) for own in subjects]


def _subjects(ask: Ask, brief: Brief, actors: set[str], names: dict[str, str]) -> list[str]:
    """Its usual area and its nouns, best first. `names` gains a feature's name for each."""
    text = (parts[1] if (parts := story_parts(ask.text)) else ask.text)[:300]
    if HAN.search(text):
        nouns = [word for word, tag in jieba().tag(text) if tag == "n" and len(word) > 1]
    else:
        nouns = [(first or second).lower() for first, second in _NOUN.findall(f"to {text}")]
    found = {stem(noun): _as_name(noun) for noun in nouns if stem(noun) not in actors and noun not in CUES["no_subject"]}
    if area := first_in(AREAS, text):
        found = {(name := say(brief.language, area)): name} | found
    names |= {key: name for key, name in found.items() if key not in names}
    return list(found)


def _as_name(noun: str) -> str:
    return noun.capitalize() + "s" * bool(re.search(r"(?<!ing)(?<![cs]h)(?<=[a-rtvw])$", noun))


def _known_place(ask: Ask, known: Known, brief: Brief) -> Place | None:
    """The existing feature that a piece of feedback belongs in."""
    if ask.scope.feature or ask.kind in ("non_functional", "constraint"):
        return None
    features = [feature for feature in known.features.values() if feature.status == "active"]
    subjects = _subjects(ask, brief, set(search_terms(ask.actor)), {})
    said = set(search_terms(ask.text[:300])) - set(search_terms(ask.actor))
    for feature in features:
        if feature.name in subjects or said >= set(search_terms(feature.name) or [""]):
            return feature.area, feature.name
    for place, near in enumerate(near for near in known.nearest(ask.text)[:5] if near.kind == "functional"):
        theirs = {*search_terms(near.text), *_subjects(Ask(near.text, near.kind, ask.scope, []), brief, set(), {})}
        if not theirs.isdisjoint(subjects) or (place == 0 and not subjects):
            return known.features[near.feature_id].area, known.features[near.feature_id].name
    return None
