"""Who a sentence is about."""

import re
from functools import lru_cache

from devloop.text.parsing.lexicon import GRAMMAR
from devloop.text.parsing.things import opens_with_verb
from devloop.text.parsing.wording import capital, is_chinese, is_filler, singular
from devloop.text.words import split_camel_case

_QUANTIFIER = re.compile(r"只有|仅限?|所有|每个|每位|每名|任何|已登录的?|该|当|一旦|如果|若")
_ROLE_ZH = re.compile(r"[\u3400-\u9fff]{1,4}(?:员|者|师|人|长|主|家|手|生|客|民|方|工|经理)")
_ROLE_EN = re.compile(r"[a-z]{3,}(?:er|or|ist|ian|ant|ent|ee)")
_GLUED = re.compile(r"(?<=[a-z]{4})(?<!super)(?=(?:user|coordinator|manager|admin|owner|member|facility|person)$)")


@lru_cache(maxsize=4096)
def role_name(phrase: str) -> str:
    """One spelling for "the Support Agents", "support agent" and "SupportAgent"."""
    if is_chinese(phrase):
        return _QUANTIFIER.sub("", phrase).strip()
    words = [word for word in split_camel_case(phrase).split() if word not in GRAMMAR["determiners"]]
    words = [word if word.isupper() else _GLUED.sub(" ", word.lower()) for word in words]
    return capital(singular(" ".join(words)))


@lru_cache(maxsize=4096)
def as_person(phrase: str, *, guess: bool = False) -> str:
    """The role that `phrase` names, if it names one. With `guess`, a word that only looks like a role counts."""
    phrase = re.split(r" (?:with|without|in|of|on) ", phrase, maxsplit=1)[0] if guess else phrase
    if len(phrase) > 48 or not (name := role_name(phrase)):
        return ""
    if is_chinese(name):
        known = GRAMMAR["people_zh"].opens(name)
        looks = guess and _ROLE_ZH.fullmatch(name) and not re.search("[的对把在后时每向给]", name)
        looks = looks and not (len(name) > 3 and opens_with_verb(name) and not name.endswith(("人员", "专员")))
        return name if (known and known.end() == len(name)) or looks else ""
    *before, head = name.lower().split()
    if len(before) > 2 or any(word in GRAMMAR["links"] or not word.replace("-", "").isalpha() for word in before):
        return ""
    if head in ("anyone", "everyone", "people"):
        return "User"
    looks_so = guess and _ROLE_EN.fullmatch(head) and head not in GRAMMAR["not_people"]
    return name if head in GRAMMAR["people"] or looks_so else ""


def who_can(subject: str, action: str) -> str:
    """The role in "… can …". Whoever can sign in or view their own things is a person, whatever they are called."""
    if known := as_person(subject, guess=not action.startswith("be ")):
        return known
    name = role_name(subject[:60])
    head = name.rpartition(" ")[2]
    is_thing = head in GRAMMAR["system"] or head in GRAMMAR["not_people"] or any(map(is_filler, name.split()))
    return name if GRAMMAR["only_people"].opens(action) and name.count(" ") < 2 and not is_thing else ""


def opening_person(text: str) -> tuple[str, str]:
    """The role that a Chinese clause opens with, and the rest of the clause."""
    start = found.end() if (found := _QUANTIFIER.match(text)) else 0
    rest = text[start:]
    known = GRAMMAR["people_zh"].opens(rest) or re.match(r"[\u3400-\u9fff]{2}(?:者(?<!或者)|人?员(?<!会员)|师)", rest)
    if known and not re.match(
        "的|名|信息|列表|管理|数|中心|体验|昵称|头像|地址|图片|描述|账号|等级|积分|资料", rest[known.end() :]
    ):
        return known[0], rest[known.end() :].lstrip()
    return "", text
