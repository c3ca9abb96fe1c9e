"""Short labels that are still true: a label may leave a condition out, but never half of one."""

import re
from bisect import bisect_right
from functools import lru_cache
from itertools import accumulate

from devloop.text.language import width
from devloop.text.parsing.lexicon import GRAMMAR
from devloop.text.parsing.things import CHINESE_VERB, EFFECTS, without_means
from devloop.text.parsing.wording import CLAUSE_END, bare, capital, is_chinese, is_filler
from devloop.text.words import jieba

_ASIDE = re.compile(
    r"，|；|;|。|：|（|: |\. | \("
    r"|, (?=[a-z]+ing |such as|including|unless|but |so |for example|\w+ only\b)| by [a-z]+ing "
)
_MEANS = re.compile(
    r"(?:通过|基于|利用|根据).{2,24}?(?:的方式|的功能|来|即可|可以)，?(?=.{4})|根据[^，]{2,12}的\w{2}，"
)
_FRONTED = re.compile(rf"对([^，]{{2,14}}?)(?:进行|的?(?=增删改查))(?!评)({CHINESE_VERB.pattern})$")
_OWNED = re.compile(r"(\w++ )(?:their|his|her) (?!own)")
_SLACK = 1.25


def shorten(text: str, most: int = 56) -> str:
    """At most `most` columns, cut at a clause if possible, else before a linking word, else at a word."""
    text = bare(text[:400])
    if width(text) <= most:
        return text
    clause = next((text[: end.start()] for end in CLAUSE_END.finditer(text) if width(text[: end.start()]) >= 10), text)
    if width(clause) <= most:
        return bare(clause)
    words = jieba().cut(clause) if is_chinese(clause) else re.findall(r"\S+\s*", clause)
    fits = bisect_right(list(accumulate(map(width, words[:most]))), most)
    end = _clean_break([word.strip() for word in words[: fits + 3]], fits)
    kept = words[: end or fits]
    while len(kept) > 1 and (is_filler(kept[-1].strip()) or kept[-1].strip() in ("long", "soon", "well")):
        kept.pop()
    return bare("".join(kept) or clause[: most // 2]) + ("" if end else "…")


def _clean_break(words: list[str], fits: int) -> int:
    """The last place where the words before it are a whole phrase; 0 for none."""
    last = 0
    for place, word in enumerate(words[: fits + 1]):
        before, rest = words[place - 1], " ".join(words[place:])
        opens_condition = GRAMMAR["qualifies"].opens(rest)
        if not (opens_condition or word in GRAMMAR["breaks"]):
            continue
        # "Salt | and pepper" is one phrase, and "is ready | for" is none.
        joins_nouns = word == "and" and "".join(words[place + 1 : place + 2]) not in EFFECTS
        dangles = (before in EFFECTS and before not in GRAMMAR["also_nouns"]) or words[max(place - 2, 0)] in (
            "is",
            "are",
            "be",
        )
        if place > 1 and not (joins_nouns or dangles or is_filler(before)):
            last = place
        if opens_condition and place:
            return place if place > 1 and word not in ("that", "which", "who", "where", "whether") else last
    return last


def headline(text: str, most: int = 56) -> str:
    """A title: the first clause, whole if it nearly fits."""
    lead, utmost = _lead(text[:400], is_chinese(text)), int(most * _SLACK)
    short = lead if width(lead) <= utmost else shorten(lead, most)
    return capital(shorten(lead, utmost) if short.endswith("…") else short) or text[:most]


@lru_cache(maxsize=32_768)
def _lead(text: str, chinese: bool) -> str:
    whole = _to_the_point(text) if chinese else without_means(text)
    if not chinese and (owned := _OWNED.match(whole)):
        whole = owned[1] + whole[owned.end() :]
    first = next((whole[: end.start()] for end in _ASIDE.finditer(whole) if width(whole[: end.start()]) >= 8), whole)
    lead = bare(GRAMMAR["trailing"].without(bare(first)))
    lead = lead if width(lead) >= 4 else bare(first)
    if is_chinese(lead) and (fronted := _FRONTED.match(lead)):
        lead = ("管理" if fronted[2] == "增删改查" else fronted[2]) + " " * fronted[1][0].isascii() + fronted[1].strip()
    return lead


def _to_the_point(text: str) -> str:
    """Chinese puts the means before the verb, and runs the result on after it."""
    text = "".join(GRAMMAR["padding"].without(text.replace(" ", "\0")).split()).replace("\0", " ") or text
    if (
        (means := _MEANS.match(text))
        and CHINESE_VERB.find(text[means.end() :])
        and len(re.split("[，：]", text[means.end() :])[0]) + means.end() > 13
    ):
        text = text[means.end() :]
    text = re.sub("^看到", "查看", re.sub("^(展示|显示)：", r"\1", text)).replace("的以下信息", "信息")
    text = re.sub("^实现有?(.{4,}?)(?:的功能)?(?=[；。]?$)", r"\1", text)
    text = re.sub(r"^(对[^，]{2,10})，(?=[^，]{1,8}进行)", r"\1、", text)
    return re.sub(r"(?<=[^，]{5})(?<![，也还将就])(?=系统会|即可|会进入|会跳转)", "，", text, count=1)
