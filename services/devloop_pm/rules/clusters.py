"""Names features for requirements that stand under no heading, by what they are about."""

from collections import Counter, defaultdict
from collections.abc import Sequence

from devloop.contracts.base import Language
from devloop.text.parsing.grammar import read
from devloop.text.parsing.lexicon import GRAMMAR, SUBJECTS, THINGS, TOPICS, first_in
from devloop.text.parsing.things import EFFECTS, thing_asked_for
from devloop.text.parsing.titles import headline
from devloop.text.parsing.wording import capital, is_chinese, plural, singular, tokens
from devloop_pm.material import Brief
from devloop_pm.rules.asks import Ask
from devloop_pm.rules.kinship import ByContent, topic_of
from devloop_pm.rules.lexicon import CUES, say

_SOME = 14
_STRONG_TOPICS = ("accounts", "notifications", "payments", "exchange")


def cluster(asks: Sequence[Ask], brief: Brief, *, alone: bool) -> list[str]:
    """A feature's name for each: a common topic, else an entity that others share, else a catch-all."""
    entities = _entities(asks, brief.language)
    choices = [_choices(ask, entities, brief.language) for ask in asks]
    wanted = Counter(name for names in choices for name in set(names))
    names = [next((name for name in options if wanted[name] > 1), "") for options in choices]
    # A name that all but one passed over is no group, so that one tries its next.
    sizes = Counter(names)
    names = [
        name if sizes[name] > 1 else next((one for one in options if sizes[one] > 1), "")
        for name, options in zip(names, choices, strict=True)
    ]
    if len(asks) > _SOME:
        names = _with_subjects(asks, names, brief.language)
    if brief.known or (alone and len(asks) <= _SOME):
        every, many = brief.known is not None or len(asks) == 1, 2 * names.count("") < len(asks)
        names = [
            name or _name_alone(ask, brief.language, every=every, many=many)
            for ask, name in zip(asks, names, strict=True)
        ]
    leftovers = Counter(ask.actor for ask, name in zip(asks, names, strict=True) if not name)
    other = say(brief.language, "core" if alone and _SOME >= len(asks) <= leftovers.total() * 2 else "other")

    def catch_all(ask: Ask) -> str:
        if ask.scope.section == "acceptance" and not alone:
            return say(brief.language, "acceptance")
        by_actor = ask.actor and leftovers.total() > _SOME and 2 < leftovers[ask.actor] < leftovers.total()
        return say(brief.language, "other_for", actor=ask.actor.lower()) if by_actor else other

    return [name or catch_all(ask) for ask, name in zip(asks, names, strict=True)]


def _with_subjects(asks: Sequence[Ask], names: list[str], language: Language) -> list[str]:
    """What is left goes to a broad subject that several share, else to the group that it is most like."""
    small = {name for name, size in Counter(names).items() if size < 3 and first_in(SUBJECTS, name)}
    names = [say(language, first_in(SUBJECTS, name)) if name in small else name for name in names]
    subjects = [
        "" if name else first_in(SUBJECTS, read(ask.text).action[:200]) for ask, name in zip(asks, names, strict=True)
    ]
    sizes, taken = Counter(filter(None, subjects)), set(names)
    names = [
        say(language, one) if sizes[one] > 1 or (one and say(language, one) in taken) else name
        for name, one in zip(names, subjects, strict=True)
    ]
    kin = ByContent((("", name), ask) for ask, name in zip(asks, names, strict=True) if name)
    return [name or (kin.find(ask, 1.2) or ("", ""))[1] for ask, name in zip(asks, names, strict=True)]


def _head(ask: Ask) -> str:
    thing = read(ask.text).thing
    head = thing if is_chinese(thing) else thing.rpartition(" ")[2]
    empty = (
        head in THINGS["product"]
        or head in CUES["vague"]
        or head in THINGS["no_subject"]
        or head in GRAMMAR["containers"]
    )
    return "" if empty else head


def _nouns(text: str) -> list[str]:
    return [singular(word if word.isupper() else word.lower()) for word in tokens(text[:200])]


def _entities(asks: Sequence[Ask], language: Language) -> dict[str, str]:
    """Noun → a feature's name, for what several requirements mention. What most of them mention is the product."""
    mentions = Counter(word for ask in asks for word in {_head(ask), *_nouns(read(ask.text).action)})
    things: dict[str, Counter[str]] = defaultdict(Counter)
    for ask in asks:
        things[_head(ask)][read(ask.text).thing] += 1
    names = {}
    for head, spellings in things.items():
        thing, times = spellings.most_common(1)[0]
        is_product = head.isupper() and len(asks) > _SOME and mentions[head] * 4 > len(asks)
        is_verb = (
            head in EFFECTS
            and head not in GRAMMAR["also_nouns"]
            and not any(head + "s" in ask.text for ask in asks[:400])
        )
        if head and mentions[head] > 1 and not (is_product or is_verb):
            name = thing if times > 1 and times * 2 > spellings.total() else head
            names[head] = capital(name if language == "zh" else plural(name))
    return names


def _choices(ask: Ask, entities: dict[str, str], language: Language) -> list[str]:
    reading = read(ask.text)
    topic = topic_of(ask)
    own = [entities[head]] if (head := _head(ask)) in entities else []
    topics = [say(language, topic)] if topic else []
    mentioned = [
        entities[word] for word in _nouns(f"{reading.action} {reading.condition} {reading.benefit}") if word in entities
    ]
    return (
        topics + own if topic in _STRONG_TOPICS or TOPICS[topic or "accounts"].find(reading.thing) else own + topics
    ) + mentioned


def _name_alone(ask: Ask, language: Language, *, every: bool, many: bool) -> str:
    """A feature of one requirement. With `every`, any name is better than a catch-all."""
    reading = read(ask.text)
    if (topic := topic_of(ask)) and not reading.builds and (every or many or topic == "accounts"):
        return say(language, topic)
    if every and (reading.label or reading.shape == "name" or thing_asked_for(reading.action)):
        return headline(reading.label or GRAMMAR["adds"].after(GRAMMAR["builds"].after(reading.action)), 32)
    named = _head(ask) and (every or (many and reading.shape in ("action", "story")))
    return capital(reading.thing if language == "zh" else plural(reading.thing)) if named else ""
