"""Requirements that have no feature yet, and which of them repeat one another."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field

from devloop.contracts.prd import Kind, Priority
from devloop.text.clauses import actor_of
from devloop.text.language import HAN
from devloop_pm.rules.priorities import priority_in
from devloop_pm.rules.scopes import Scope

_PUNCTUATION = re.compile(r"[\s,;:!?。、\"'“”‘’]++|\.(?!\d)")


@dataclass(slots=True)
class Ask:
    """A requirement that has no feature yet."""

    text: str
    kind: Kind
    scope: Scope
    statements: list[int]
    repeats: list[int] = field(default_factory=list)

    @property
    def actor(self) -> str:
        actor = actor_of(self.text)
        return self.scope.actor if self.scope.actor and actor.casefold() in ("", "user", "users", "用户") else actor

    @property
    def priority(self) -> Priority:
        return self.scope.priority if (stated := priority_in(self.text)) == "unset" else stated


def labelled(label: str, text: str) -> str:
    return f"{label}{'：' if HAN.search(label + text[:1]) else ': '}{text}" if label else text


def without_repeats(asks: Sequence[Ask]) -> list[Ask]:
    """Only the same words about the same thing are a repeat. What merely resembles another is for `compare`."""
    alike: dict[str, list[Ask]] = defaultdict(list)
    for ask in asks:
        alike[_words(ask.text)].append(ask)
    repeats: set[int] = set()
    for twins in (twins for twins in alike.values() if len(twins) > 1):
        _tell_apart(twins)
        first: dict[tuple[str, ...], Ask] = {}
        for ask in twins:
            if (kept := first.setdefault((_words(ask.text), ask.actor.casefold(), ask.kind), ask)) is not ask:
                kept.repeats += [number for number in ask.statements if number not in kept.statements]
                repeats.add(id(ask))
    return [ask for ask in asks if id(ask) not in repeats]


def _words(text: str) -> str:
    return _PUNCTUATION.sub(" ", unicodedata.normalize("NFKC", text)).casefold().strip()


def _tell_apart(twins: list[Ask]) -> None:
    """Words that do not say who acts may mean another thing under each heading, so each gets its heading in front."""
    if actor_of(twins[0].text) and len({ask.actor.casefold() for ask in twins}) == 1:
        return
    places = [(ask.scope.area, ask.scope.feature, ask.scope.subject) for ask in twins]
    if len({place for place in places if any(place)}) > 1:
        for ask, place in zip(twins, places, strict=True):
            ask.text = labelled(" / ".join(dict.fromkeys(name for name in place if name not in ask.text)), ask.text)
