"""Requirements that have no feature yet, and which of them repeat one another."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import lru_cache

from msgspec.structs import replace

from devloop.contracts.prd import Kind
from devloop.text.parsing.grammar import read
from devloop.text.parsing.wording import keywords, labelled, split_label
from devloop_pm.rules.fragments import depends_on_place
from devloop_pm.rules.kinds import is_imposed, kind_of, priority_in, quality_of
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

    @classmethod
    def of(cls, text: str, scope: Scope, statements: list[int], judged_by: str, *, about_product: bool) -> "Ask":
        """`judged_by` is the text without its heading and fields, one word of which must not make it a quality."""
        if (priority := priority_in(text)) != "unset":
            scope = replace(scope, priority=priority)
        kind = kind_of(text, scope.section, about_product=about_product)
        by_a_word = kind == "constraint" and judged_by != text and not is_imposed(text) and quality_of(text)
        if judged_by and (kind == "non_functional" or by_a_word):
            kind = kind_of(judged_by, scope.section)
        return cls(text, "functional" if scope.functional and kind != "out_of_scope" else kind, scope, statements)

    @property
    def actor(self) -> str:
        actor = read(self.text).actor
        return self.scope.actor if self.scope.actor and actor in ("", "User", "用户") else actor


def without_repeats(asks: Sequence[Ask]) -> list[Ask]:
    """Only the same words about the same thing are a repeat. What merely resembles another is for `compare`."""
    alike: dict[str, list[Ask]] = defaultdict(list)
    for ask in asks:
        alike[_words(ask.text)].append(ask)
    for twins in alike.values():
        if len(twins) > 1:
            _tell_apart(twins)
    first: dict[tuple[str, ...], Ask] = {}
    for ask in asks:
        kept = first.setdefault((_words(ask.text), ask.actor, ask.kind), ask)
        if kept is not ask:
            kept.repeats += [number for number in ask.statements if number not in kept.statements]
    return list(first.values())


@lru_cache(maxsize=32_768)
def _words(text: str) -> str:
    return _PUNCTUATION.sub(" ", unicodedata.normalize("NFKC", text)).casefold().strip()


def _tell_apart(twins: list[Ask]) -> None:
    """Puts in front of each the nearest thing above it that the others do not share."""
    text = twins[0].text
    if not (depends_on_place(text, twins[0].kind) or len({ask.actor for ask in twins}) > 1):
        return
    places = [(ask.scope.subject, ask.scope.feature, ask.scope.area, ask.scope.actor) for ask in twins]
    levels = [level for level, names in enumerate(zip(*places, strict=True)) if len(set(names) - {""}) > 1]
    said = set(keywords(text[:400]))
    # "Orders expire" under both Orders and Payments says itself what it is about.
    if not levels or any(said >= set(keywords(place[levels[0]]) or [""]) for place in places):
        return
    enough = len(set(places))
    level = next((one for one in levels if len({place[one] for place in places}) == enough), None)
    for ask, place in zip(twins, places, strict=True):
        names = [place[one] for one in (levels[::-1] if level is None else [level])]
        label, body = split_label(ask.text)
        if label == ask.scope.subject != "":
            names, ask.text = [*names, label], body
        ask.text = labelled(" / ".join(dict.fromkeys(filter(None, names))), ask.text)
