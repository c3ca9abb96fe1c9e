"""The fields that a sentence names."""

import re
from itertools import dropwhile, takewhile

from devloop.text.parsing.lexicon import GRAMMAR
from devloop.text.parsing.things import base_verb
from devloop.text.parsing.wording import bare, capital, is_label

_SEPARATOR = re.compile(r"\s?(?:[,，、;；]\s?(?:and |or )?|\b(?:and|or)\b|以及|或者|[和及或与])\s?")
_BRACKETS = re.compile(r"\s?[(（][^()（）]*+[)）]")
_FIELDS_END = re.compile(r"[.。;；](?!\S)|[。；]|后|等|\b(?:so|to|when|if|before|after|in order)\b(?! birth)")


def fields_in(text: str) -> list[str]:
    """The names in "… by entering a name, phone and address", or after the colon of a folded list."""
    text = text[:1200]
    for _ in range(min(text.count("(") + text.count("（"), 3)):
        text = _BRACKETS.sub("", text)
    starts = [found.end() for found in GRAMMAR["has_fields"].find_all(text)]
    for start in [colon.end() for colon in re.finditer(r"：|: ", text)][::-1][:3] + starts[:4]:
        names = [_field(part) for part in _SEPARATOR.split(_FIELDS_END.split(text[start:], maxsplit=1)[0])]
        kept = list(takewhile(lambda name: is_label(name) and len(name.split()) <= 4, filter(None, names)))
        acts = kept and re.match(r"\w+ly |\w+s ", kept[0]) and any(map(base_verb, kept[0].split()[:2]))
        acts = acts or any(GRAMMAR["carries_on"].opens(name) or re.match("并|具有|可以", name) for name in kept)
        if len(kept) >= 2 and not (acts or GRAMMAR["has_fields"].find(kept[0])):
            return list(dict.fromkeys(kept))[:16]
    return []


def criteria_of_search(action: str) -> list[str]:
    """The names in "search by clinic, doctor and date" or "按分类或关键词搜索"."""
    by = re.search(r"\bby (.{1,120})|(?:按照?|根据|通过)(?:输入)?(.{1,30}?)(?:等|对|进行|来|搜|查|筛|检)", action)
    names = map(_field, _SEPARATOR.split(by[1] or by[2])) if by else ()
    return [name for name in names if name and is_label(name)][:8]


def _field(part: str) -> str:
    part = quoted[1] if (quoted := re.search(r'["“]([^"”]{1,40})["”]', part)) else part
    *modifiers, last = re.split("[:：]", part)[0].split() or [""]
    words = [*dropwhile(lambda word: word in GRAMMAR["determiners"], modifiers), last]
    return capital(bare(" ".join(words)).removesuffix(" fields").removesuffix(" field").strip("\"“”'"))
