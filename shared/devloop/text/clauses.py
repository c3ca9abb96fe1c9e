"""Parts of a person's sentence, in Chinese and English. Each is quoted from it, and none is composed."""

import re
from functools import lru_cache

from devloop.text.language import HAN, width

_READ = 1200
_STOPS = " \n.。!！;；,，:：、"
_ID = re.compile(
    r"[\[【]?[A-Z]{1,6}[-_]?\d[\d.-]{0,8}+(?:[\]】:：.]|(?<=\.))\s*+|[A-Z]{2,6}-\d{1,6} (?=[A-Z\u3400-\u9fff])"
)
_BRACKETS = re.compile(r"[(（][^()（）]*+[)）]")
_TAGS = re.compile(r"(?:(?:[\[【(][^\]】)]{1,30}[\]】)]|#[\w-]{1,20}#?|[A-Z]{1,6}-?\d{1,6}(?= ))\s*+){1,3}")
_LABEL = re.compile(r"([^:：,，。;；!?\n]{1,48}?)(?:：|:\s|:(?=[\u3400-\u9fff])|\s[–—]\s(?!\d))\s*+(?=\S)")
_MODAL = re.compile(
    r"(?i)\b(?:can|cannot|must|shall|should|may|will|is|are|has|have)\b|可以|必须|需要|应当|应该|能够|支持.|包[括含]"
)
_STORY = re.compile(
    r"(?is)as (?:an? |the )?(?P<actor>.{2,100}?)(?:,\s*|\s+)"
    r"(?P<clause>(?:I|we)(?:['’]d like| would like| (?:don['’]t |do not )?(?:want|need|wish|expect)"
    r"| can| should| must)\b.+?)"
    r"(?:(?:[,;]?\s+so that,?|,?\s+so(?= (?:I|we|they)\b))\s+(?P<benefit>.+))?"
    r"|作为(?:一[个名位])?\s*(?P<actor_zh>.{1,40}?)[，,\s]*(?P<clause_zh>我们?不?(?:希望|想|需要|要|可以|能).+?)"
    r"(?:[，,\s]*(?:以便于?|(?<=[，,])(?:从而|这样))[，,]?(?P<benefit_zh>.+))?"
)
_WANT_TO = re.compile(r"(?i)(?:I|we)(?:['’]d like| would like| want| need| wish) to\s+|我们?(?:希望|想要?)(?=.{2})")
_ABLE = re.compile(r"(?i)be able to\s+|(?:能够|可以)(?=.{2})")
_SPEAKER = re.compile(r"(?i)(?:I|we)\b|我们?不?(?:希望|想|需要|要|可以|能)")
_END = re.compile(r"(?<=[^\W\d_]{3}|..[\d)%])(?<!etc)(?<!approx)[.!]\s+(?=[A-Z])|[。！\n]")
_PURPOSE = re.compile(r",? so that |[，,]\s*以便")
_PAUSE = re.compile(r"[，；]|[,;]\s| [(—–]|（")
_CONDITION = re.compile(r"(?i)(?:(?:if|when|while|after|before|once|unless|given)\b|如果|若|当|一旦).*?(?:，|,\s)")
_NEGATION = re.compile(
    r"(?i)\b(?:not|no|never|cannot|none|nobody|nothing|neither|nor|without)\b|n['’]t\b|[不无未勿禁没]"
)
_PIECE = re.compile(r"\s*(?:[\u3000-\u9fff\uff00-\uffef]|[^\s\u3000-\u9fff\uff00-\uffef]{1,40})")
_ROLE = (
    r"(?:[a-z-]+ )?(?:(?:[a-z]+(?:er|or|ist|ian|(?<!m)ent|ant|ee)|admin|guest|nurse|chef|cook|host)s?"
    r"|coach(?:es)?|staff|people)|[\u3400-\u9fff]{0,4}?(?:用户|客户|商家|骑手|[员者师生客长])"
)
_ACTOR = re.compile(
    rf"(?i)(?:(?:an?|the|each|every|all|any|only) |只有|所有|每[个位名])*+({_ROLE})"
    r"(?: (?:can(?!not|['’]t| not| be\b)|(?:must|shall|should) be able to)\b|才?(?:可以|能够|可(?![能见用靠])))"
)
_MACHINE = re.compile(
    r"(?i)\b(?:no|server|browser|filter|folder|order|number|timer|reminder|gender|behaviou?r|event|content|list)s?\b"
    r"|[的和与不时后]|时长"
)


def split_label(text: str) -> tuple[str, str]:
    """Gives ("Search", "Finds a book.") for "FR-3: Search: Finds a book.", and no label for a sentence with a colon."""
    if (found := _ID.match(text)) and text[found.end() :]:
        text = text[found.end() :]
    if not (found := _LABEL.match(text)):
        return "", text
    label = found[1].strip()
    short = width(label) <= 22 if HAN.search(label) else len(label.split()) <= 5
    return (label, text[found.end() :]) if short and not _MODAL.search(label) else ("", text)


def story_parts(text: str) -> tuple[str, str, str] | None:
    """The actor, want and benefit of the first sentence, if that was written as a story.

    The want completes "I want to". Where the person put it otherwise ("I need a list"), it is their whole clause.
    """
    if not (found := _story(text)):
        return None
    actor, clause, benefit = found
    opening = _WANT_TO.match(clause)
    return actor, clause[opening.end() :] if opening else clause, benefit


def is_whole_clause(want: str) -> bool:
    """Whether a story's want has its own "I need", so that no "I want to" goes before it."""
    return bool(_SPEAKER.match(want))


def actor_of(text: str) -> str:
    """Who acts, where the sentence plainly opens with them: a story's actor, or "Members can…"."""
    if found := _story(text):
        return found[0]
    opening = _ACTOR.match(split_label(text)[1])
    return opening[1] if opening and is_role(opening[1]) else ""


def is_role(name: str) -> bool:
    """Whether a name has the form of a word for a person. It misses some."""
    return bool(re.fullmatch(_ROLE, name, re.IGNORECASE)) and not _MACHINE.search(name)


def is_negated(text: str) -> bool:
    return bool(_NEGATION.search(text))


@lru_cache(maxsize=4096)
def title_of(text: str, most: int = 80) -> str:
    """The first sentence, or a story's want, as written bar a capital. An ellipsis marks a cut.

    It is at most `most` columns wide, unless it takes more to reach a negation, or the clause after a condition.
    """
    if found := _story(text):
        clause = found[1]
        if opening := _WANT_TO.match(clause):
            clause = clause[(_ABLE.match(clause, opening.end()) or opening).end() :]
            clause = re.sub(r"^[a-z](?=[a-z]+(?:[ ,]|$))", lambda first: first[0].upper(), clause)
    else:
        clause = _PURPOSE.split(_first_sentence(text), maxsplit=1)[0].rstrip(_STOPS)
    return _shorten(clause or text.strip(), most)


def without_brackets(text: str) -> str:
    """Without what stands in round brackets."""
    return _BRACKETS.sub("", text)


def count_negations(text: str) -> int:
    return len(_NEGATION.findall(text))


def _first_sentence(text: str) -> str:
    return _END.split(text[:_READ].strip(), maxsplit=1)[0].rstrip(_STOPS)


@lru_cache(maxsize=8192)
def _story(text: str) -> tuple[str, str, str] | None:
    untagged = text[tag.end() :] if (tag := _TAGS.match(text)) else text
    for candidate in dict.fromkeys((untagged, split_label(text)[1])):
        if found := _STORY.fullmatch(_first_sentence(candidate)):
            actor, clause, benefit = (
                found[name] or found[f"{name}_zh"] or "" for name in ("actor", "clause", "benefit")
            )
            return actor.strip(_STOPS), clause.strip(_STOPS), benefit.strip(_STOPS)
    return None


def _shorten(clause: str, most: int) -> str:
    if width(clause) <= most:
        return clause
    needed = max((found.end() for found in _NEGATION.finditer(clause)), default=0)
    if condition := _CONDITION.match(clause):
        needed = max(needed, condition.end())
    most = max(most, width(clause[:needed]) + 32)
    if width(clause) <= most:
        return clause
    ends = [piece.end() for piece in _PIECE.finditer(clause, 0, most) if width(clause[: piece.end()]) < most] or [1]
    pauses = [pause.start() for pause in _PAUSE.finditer(clause, needed, ends[-1] + 1)]
    end = pauses[-1] if pauses and 2 * width(clause[: pauses[-1]]) >= most else ends[-1]
    return clause[:end].rstrip(_STOPS) + "…"
