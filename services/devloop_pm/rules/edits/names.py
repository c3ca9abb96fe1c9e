"""Puts a remark's name, actor, day or channel in the place of a requirement's."""

import calendar
import re
from collections.abc import Iterator, Sequence
from itertools import takewhile
from typing import NamedTuple

from devloop.text.language import HAN
from devloop.text.tokens import tokenize
from devloop.text.vocabulary import FAMILIES
from devloop.text.words import jieba
from devloop_pm.rules.edits.substitution import Substitution, is_marked_new, is_marked_old

_MONTH = re.compile(rf"\b(?:{'|'.join(calendar.month_name[1:])})\b")
_WEEKDAY = re.compile(r"(?:周|星期|礼拜)[一二三四五六日天](?![次个])")
_PROPER = re.compile(
    r"(?<=[a-z,] )(?!I\b)[A-Z][A-Za-z]+(?: [A-Z][A-Za-z\d]*+(?![.'’]\w))*|(?<=[\u4e00-\u9fff])[A-Z][A-Za-z]*+"
)
_OPENING_NAME = re.compile(r"[A-Z][a-z]+(?='s | (?:is|has|will|takes|replaces)\b)")
_QUOTED = re.compile(r"""(?<!\w)['"‘]([^'"‘’]{1,40})['"’](?!\w)|[“「]([^”」]{1,40})[”」]""")
_PERSON = re.compile(r"(?i)(?:er|or|ist|ian|ent|ant|ee|ary|chair|chef|lead|man|staff|admin|nurse|coach|desk|team)s?$")
# The words after which a phrase of each kind stands.
_LEADS = {
    "actor": re.compile(
        r"(?i)(?:^|\b(?:by|the|let|have|be|only|not|of|than) )(?=[a-z])|[由经]|交给|[让找请归]|[改换][成为]|换"
    ),
    "way": re.compile(r"(?i)\b(?:by|via|on|through|over|using) |通过|[用走发]|[改换][成为]|换"),
    "place": re.compile(r"(?i)\b(?:to|at|in|into) |[到给至在]|[改换][成为]"),
}
_REPLACES = re.compile(
    r"(?i)\b(?:to|with|for|into) (?:the |an? )?|(?:-+>|=>|→) ?|[改换叫变][成为用作到]|改[叫由走按发]|换"
)
_REPLACED = re.compile(
    r"(?i),? (?:instead of|rather than|in place of|as opposed to|and not|not) |，?而?不是|[代取]替|取代"
)
_MOST_WORDS = 3


class Phrase(NamedTuple):
    kind: str
    start: int
    end: int
    text: str


def with_new_name(remark: str, requirement: str) -> Substitution | None:
    """By the surest way that gives exactly one old and one new phrase."""
    said, slots = list(_phrases(remark, is_remark=True)), list(_phrases(requirement, is_remark=False))
    fresh = [phrase for phrase in said if not _has(requirement, phrase.text)]
    fresh = [phrase for phrase in fresh if not is_marked_old(remark, phrase.start, phrase.end)]
    for kind in dict.fromkeys(slot.kind for slot in slots):
        own = [slot for slot in slots if slot.kind == kind]
        news = {phrase.text: phrase for phrase in fresh if phrase.kind == kind}
        marked = [phrase for phrase in news.values() if is_marked_new(remark, phrase.start, phrase.end)]
        quoted = [slot for slot in own if _has(remark, slot.text)]
        olds, new = quoted or own, marked if len(news) > 1 else list(news.values())
        is_kept = (
            kind in _LEADS and quoted and len(own) > 1 and not any(_is_ousted(remark, slot.text) for slot in quoted)
        )
        if len(olds) == len(new) == 1 and not is_kept:
            return Substitution(
                _put(new[0].text, requirement, olds[0]), 0.9 if quoted else 0 if kind in _LEADS else 0.4
            )
    return _by_old_words(remark, requirement)


def _phrases(text: str, *, is_remark: bool) -> Iterator[Phrase]:
    """Surest kinds first."""

    def matched(kind: str, pattern: re.Pattern[str]) -> Iterator[Phrase]:
        found = (match.span(match.lastindex or 0) for match in pattern.finditer(text))
        return (Phrase(kind, start, end, text[start:end]) for start, end in found)

    taken = [*matched("quoted", _QUOTED), *matched("month", _MONTH), *matched("weekday", _WEEKDAY)]
    starts = {phrase.start for phrase in taken}
    for token in (token for token in tokenize(text) if token.topic in FAMILIES and token.start not in starts):
        taken += (
            Phrase(family, token.start, token.end, text[token.start : token.end])
            for family in sorted(FAMILIES[token.topic])
        )
    yield from taken
    dated = {phrase.start for phrase in taken if phrase.kind in ("month", "weekday")}
    names = [*matched("name", _PROPER), *(matched("name", _OPENING_NAME) if is_remark else ())]
    yield from (name for name in names if name.start not in dated and _is_word(name.text))
    for kind, lead in _LEADS.items():
        ends: set[int] = set()
        for match in lead.finditer(text):
            # In a remark, 经 is mostly part of another word.
            is_verb = match[0] == "经" if is_remark else HAN.match(match[0]) and match[0] not in "由经通过到给至在"
            phrase = None if is_verb else _phrase_at(text, match.end(), kind)
            if phrase and phrase.end not in ends and phrase.start not in dated:
                ends.add(phrase.end)
                yield phrase


def _is_word(text: str) -> bool:
    return tokenize(text)[0].kind in ("word", "role")


def _phrase_at(text: str, start: int, kind: str) -> Phrase | None:
    """The noun phrase that begins there, without its article. An actor's ends with the word for a person."""
    if HAN.match(text, start):
        tagged = list(takewhile(lambda pair: pair[0].isalnum(), jieba().tag(text[start : start + 16], True)))
        length = 0
        for word, tag in tagged:
            if (length >= 2 and tag[0] not in "nbj") or tag[0] in "uyrdftpmq":
                break
            length += len(word)
        return Phrase(kind, start, start + length, text[start : start + length]) if 2 <= length <= 8 else None
    following = [token for token in tokenize(text) if token.start >= start]
    following = following[1:] if following and following[0].concept in ("the", "a", "an") else following
    words = list(takewhile(lambda token: token.kind in ("word", "role"), following))
    if kind == "actor":
        people = [
            place
            for place, word in enumerate(words[:_MOST_WORDS], 1)
            if word.kind == "role" or _PERSON.search(text[word.start : word.end])
        ]
        words = words[: people[-1]] if people else []
    if not 0 < len(words) <= _MOST_WORDS:
        return None
    written = text[words[0].start : words[-1].end].removesuffix("'s")
    return Phrase(kind, words[0].start, words[0].start + len(written), written)


def _by_old_words(remark: str, requirement: str) -> Substitution | None:
    """Where the remark has the old words beside the new: "rename Basket to Bag", "Bag instead of Basket"."""
    for match in _REPLACES.finditer(remark):
        old, new = _shared(remark[: match.start()], requirement, at_end=True), _phrase_at(remark, match.end(), "")
        is_named = old and (
            not match[0][0].isalpha()
            or is_marked_old(remark, match.start() - len(old.text) - 1, match.start())
            or "把" in remark
            or "name" in remark
        )
        if old and new and is_named and not _has(requirement, new.text):
            return Substitution(_put(new.text, requirement, old), 0.8)
    for match in _REPLACED.finditer(remark):
        old = _shared(
            re.sub(r"(?i)^(?:(?:by|on|at|in|to|the|an?) )+", "", remark[match.end() :]), requirement, at_end=False
        )
        before = reversed(tokenize(remark[: match.start()]))
        words = list(
            takewhile(
                lambda token: token.kind in ("word", "role") and not _has(requirement, remark[token.start : token.end]),
                before,
            )
        )
        if old and 0 < len(words) <= max(len(tokenize(old.text)), 2):
            return Substitution(_put(remark[words[-1].start : words[0].end], requirement, old), 0.8)
    return None


def _shared(side: str, requirement: str, *, at_end: bool) -> Phrase | None:
    """The longest phrase at that end of a side of a remark that the requirement has once."""
    words = tokenize(side)
    named = list(takewhile(lambda token: token.kind in ("word", "role", "light"), words[::-1] if at_end else words))
    for last in reversed(named[: _MOST_WORDS + 1]):
        start, end = (last.start, named[0].end) if at_end else (named[0].start, last.end)
        if len(found := _places(requirement, side[start:end])) == 1:
            return Phrase("", *found[0], requirement[slice(*found[0])])
    return None


def _places(text: str, phrase: str) -> Sequence[tuple[int, int]]:
    pattern = re.escape(phrase) if HAN.search(phrase) else rf"(?i)\b{re.escape(phrase.removesuffix('s'))}s?\b"
    return [match.span() for match in re.finditer(pattern, text)]


def _has(text: str, phrase: str) -> bool:
    """In those words, or in synonyms."""
    if phrase.casefold() in text.casefold() and HAN.search(phrase):
        return True
    own, held = ({token.concept for token in tokenize(side)} for side in (phrase, text))
    return own <= held and all(label in text for label in re.findall(r"\b[A-Z]\b", phrase))


def _is_ousted(remark: str, phrase: str) -> bool:
    """A remark may name an actor only to say which requirement it means."""
    return any(is_marked_old(remark, *span) for span in _places(remark, phrase)) or bool(
        re.search(r"(?i)instead|going forward|from now|以后|[改换]", remark)
    )


def _put(new: str, requirement: str, old: Phrase) -> str:
    """With the old phrase's number, capital and article."""
    before, after = requirement[: old.start], requirement[old.end :]
    if new.isascii() and old.kind in ("actor", "weekday") and new[-2:] not in ("ss", "ff"):
        new = new.removesuffix("s") + "s" * old.text.endswith("s")
    if new.isascii() and old.kind not in ("quoted", ""):
        is_proper = not before or (old.kind in ("weekday", "month", "name") and not old.text.isupper())
        new = new[0].upper() + new[1:] if is_proper else new[0].lower() + new[1:] if old.kind == "actor" else new
    article = "n " if new[0].lower() in "aeio" else " "
    return re.sub(r"\b([Aa])n? $", rf"\1{article}", before) + new + after
