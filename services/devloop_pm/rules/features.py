"""Puts requirements into features: by their headings, else by a usual area or a noun that recurs."""

import re
from collections import Counter, defaultdict
from collections.abc import Collection, Sequence
from dataclasses import dataclass, field

from devloop.text.clauses import story_parts
from devloop.text.language import HAN
from devloop.text.tokens import tokenize
from devloop.text.vocabulary import GROUPS
from devloop.text.word_lists import first_in
from devloop.text.words import jieba, search_terms, stem
from devloop_pm.material import Brief, Known
from devloop_pm.rules.asks import Ask
from devloop_pm.rules.lexicon import AREAS, say
from devloop_pm.rules.scopes import is_subject

Place = tuple[str, str]
"""An area, and a feature's name."""

_MOST_GROUPS, _MANY = 12, 20
_LOOKUPS = 400
"""Past this many requirements a text is a document with a structure of its own, and look-ups would take long."""

_LINK = (
    "a|an|the|of|to|in|on|for|from|with|without|by|at|as|and|or|that|which|who|when|if|so|is|are|has|have|can|must|"
    "will|should|shall|may|I|my|their|into|up|out|after|before|within|per|about|they|it|not|be|until|through|online"
)
_WORD = rf"(?!(?:{_LINK})\b)[a-z]{{3,}}(?<!ly)(?<!ed)"
# The last word of a phrase, after an article or with a noun's ending.
_NOUN = re.compile(
    rf"(?i)(?:(?<=.)\b(?:an?|the|my|their|our|its|each|every|all|any|of|about) (?:[a-z-]+ed |{_WORD} ){{0,2}}({_WORD})"
    rf"|(?<!\bto )\b([a-z]{{2,}}(?:[^su\W]s|tion|ment|ity))(?! (?:an?|the|my|their)\b))\b(?![ -]{_WORD}\b)"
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
    known = brief.known if len(asks) <= _LOOKUPS else None
    places = [(known and _known_place(ask, known, brief)) or _own_place(ask, brief) for ask in asks]
    loose = [ask for ask, place in zip(asks, places, strict=True) if not place]
    headed = {place[1]: place for ask, place in zip(asks, places, strict=True) if place and ask.kind == "functional"}
    # Where headings name the features, a guessed one would stand beside them as if the person had chosen it.
    guesses = sum(ask.kind == "functional" for ask in asks) < 2 * len(loose) and len(headed) < 3
    found = iter(_by_subject(loose, brief, headed, guesses=guesses or bool(brief.known)))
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


def _own_place(ask: Ask, brief: Brief) -> Place | None:
    scope = ask.scope
    if ask.kind == "out_of_scope":
        return "", say(brief.language, "out_of_scope")
    if ask.kind != "functional":
        return say(brief.language, "qualities"), say(brief.language, ask.kind)
    # A heading that only says whose stories follow names no feature.
    return (scope.area, scope.feature) if scope.feature and stem(scope.feature) != stem(ask.actor) else None


def _by_subject(asks: Sequence[Ask], brief: Brief, headed: dict[str, Place], *, guesses: bool) -> list[Place]:
    """A subject that too few share is no feature, since a few broad ones are better than many false ones."""
    actors = {term for actor in {ask.actor for ask in asks} for term in search_terms(actor)}
    wishes = [_wish(ask) for ask in asks]
    nouns = _nouns(wishes, actors)
    homes = {term: place for name, place in headed.items() if len(terms := search_terms(name)) == 1 for term in terms}
    areas = [say(brief.language, area) if (area := first_in(AREAS, wish)) else "" for wish in wishes]
    homes |= headed
    subjects = [
        [*filter(None, [area]), *(term for term in search_terms(wish) if term in nouns or term in homes)]
        for area, wish in zip(areas, wishes, strict=True)
    ]
    members: dict[str, set[int]] = defaultdict(set)
    for place, own in enumerate(subjects):
        for subject in own:
            members[subject].add(place)
    fewest = 1 if brief.known else 2 if len(asks) < _MANY else max(3, len(asks) // 60)
    places = {place: homes[key] for key in members.keys() & homes for place in members[key]}
    # What most of a long list mentions is the product itself. A usual area goes before any noun.
    wanted = [key for key, own in members.items() if len(own) >= fewest and len(own) < max(_MANY, len(asks) / 2)]
    for _ in range(_MOST_GROUPS * guesses):
        free = {key: left for key in wanted if len(left := members[key] - places.keys()) >= fewest}
        if best := max(free, key=lambda key: (key not in nouns, len(free[key])), default=""):
            places |= dict.fromkeys(free[best], ("", nouns.get(best, best)))
    rest = "", say(brief.language, "other" if places or headed or brief.known else "core")
    return [places.get(place, rest) for place in range(len(asks))]


def _wish(ask: Ask) -> str:
    """Without a story's actor and reason."""
    return (parts[1] if (parts := story_parts(ask.text)) else ask.text)[:300]


def _nouns(texts: Sequence[str], actors: Collection[str]) -> dict[str, str]:
    """Search term → the noun as a feature's name, in the plural if the text ever has it so."""
    found: Counter[str] = Counter()
    for text in texts:
        if HAN.search(text):
            found.update(word for word, tag in jieba().tag(text) if tag == "n" and len(word) > 1)
        else:
            found.update((first or second).lower() for first, second in _NOUN.findall(f"to {text}"))
    # Among many, a word that only once looked like a noun may be none.
    nouns = filter(_names_a_thing, sorted(found, key=lambda noun: noun.endswith("s")))
    times = Counter(stem(noun) for noun in found.elements())
    kept = {stem(noun): noun.capitalize() for noun in nouns if times[stem(noun)] > (len(texts) >= _MANY)}
    return {term: name for term, name in kept.items() if term not in actors}


def _names_a_thing(noun: str) -> bool:
    """As "Recipes" does, and "Items", "Three" and "Shows" do not."""
    is_plain = all(token.kind != "word" or token.topic in GROUPS["plain"] for token in tokenize(noun))
    return not is_plain and is_subject(noun, 0.5) and is_subject(noun.removesuffix("s"))


def _known_place(ask: Ask, known: Known, brief: Brief) -> Place | None:
    """The existing feature that a piece of feedback belongs in."""
    if ask.scope.feature or ask.kind in ("non_functional", "constraint"):
        return None
    features = [feature for feature in known.features.values() if feature.status == "active"]
    actor, area = set(search_terms(ask.actor)), first_in(AREAS, _wish(ask))
    said, nouns = set(search_terms(_wish(ask))) - actor, _nouns([_wish(ask)], actor)
    for feature in features:
        if said >= set(search_terms(feature.name) or [""]) or (area and feature.name == say(brief.language, area)):
            return feature.area, feature.name
    for near in (near for near in known.nearest(ask.text)[:5] if near.kind == "functional"):
        is_alike = area and AREAS[area].find(near.text)
        if is_alike or not (nouns or area) or not nouns.keys().isdisjoint(search_terms(near.text)):
            return known.features[near.feature_id].area, known.features[near.feature_id].name
    return None
