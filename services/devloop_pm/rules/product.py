"""What the product is called, and what it is in a sentence."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import chain, islice, tee
from pathlib import PurePath

from devloop.contracts.statements import Statement
from devloop.text.parsing.grammar import read, titles_of
from devloop.text.parsing.lexicon import GRAMMAR, THINGS, TOPICS
from devloop.text.parsing.titles import shorten
from devloop.text.parsing.wording import capital, is_chinese, listed, lower, singular
from devloop_pm.material import Brief
from devloop_pm.rules.context import is_vague, only_names_product
from devloop_pm.rules.features import Group
from devloop_pm.rules.kinds import is_drop
from devloop_pm.rules.lexicon import CUES, say
from devloop_pm.rules.metadata import stated_name
from devloop_pm.rules.scopes import section_of

_KIND = "|".join(THINGS["kind"].entries)
_NAME = r"[\w-]*+(?: [A-Z][\w-]*+){0,3}"
_NAMED = [
    re.compile(pattern)
    for pattern in (
        rf"(?:{_KIND}),? (?:called|named) [\"“']?((?!by |when |from |an? |the )\w{_NAME})",
        r"(?:叫做?|名为|名叫)\s?[“「\"](\w{2,12})",
        rf"^(?:The )?(?!This|It|There|Our|The)([A-Z]{_NAME})(?: \(\w+\))? is an? (?:\S+ ){{0,6}}?(?:{_KIND})\b",
        r"^(?!这|本|该|我|它)(\w{2,12})是一[款个套]",
        r"\b[Tt]he ['\"]?(?!whole|entire|same)([\w-]{3,30})['\"]? project\b|requirements for ([\w-]{3,30}),",
        rf"一[个款套](?:能够?|可以)?(?:提供|用于|面向)(?:相关)?([^，。,的]{{2,10}}的[^，。,的]{{0,4}}?(?:{_KIND}))",
        rf"(?:做|开发|搭建|写|设计|实现|构建|是|要)一?[个款套]\s?(?:[^，。,]{{0,30}}的)?([^，。,+加]{{2,24}}?(?i:{_KIND}))",
        rf"(?i)\b(?:build|building|create|make|develop|write|need|want|for|like) an? ((?:\S++ ){{1,4}}?(?:{_KIND}))\b",
        rf"(?i)^(?:meeting )?(?:notes|minutes)\W+(?:on |for )?(?:the )?((?:\S++ ){{1,3}}?(?:{_KIND}))\b",
    )
]


def title_of(brief: Brief, heading: Statement | None, groups: Sequence[Group]) -> str:
    if brief.known or brief.name:
        return brief.known.title if brief.known else brief.name
    titles, others = tee(title for found in _titles(brief, heading, groups) if (title := shorten(found, 60)))
    # "Web app" says less than a file's name or the thing that the app is about.
    telling = (title for title in titles if any(map(str.isalpha, THINGS["product"].without(title))))
    return next(chain(telling, others), say(brief.language, "untitled"))


def _titles(brief: Brief, heading: Statement | None, groups: Sequence[Group]) -> Iterator[str]:
    yield stated_name(brief.statements)
    if heading and not is_vague(heading.text):
        yield _without_document_words(heading.text)
    opening = [one.text[:400] for one in brief.statements[:40] if one.form != "row" and read(one.text).shape != "story"]
    opening = [text for text in opening if not is_drop(text, about_product=False)]
    for pattern in _NAMED:
        for found in filter(None, map(pattern.search, opening)):
            name = found[found.lastindex or 0].replace("的", "")
            yield (
                capital(re.sub(r"(?i)^(?:(?:simple|small|basic|new|little) |简单的?|简易)+", "", name))
                if " " in name or is_chinese(name)
                else name
            )
    for request in filter(GRAMMAR["builds"].opens, map(GRAMMAR["polite"].after, opening[:6])):
        name = re.split(r" (?:that|which|where|with|to) |[,，]", GRAMMAR["builds"].after(request))[0]
        yield capital(shorten(name, 40))
    for text in filter(only_names_product, opening[:1]):
        yield capital(shorten(re.sub("(?i)^an? ", "", text), 40))
    stem = _without_document_words(re.sub(r"[-_.]+", " ", PurePath(brief.filename or "").stem))
    if (
        len(stem) > 2
        and not section_of(stem)
        and stem.lower() not in ("readme", "untitled", "input", "export", "notes", "stories")
    ):
        yield capital(re.sub(r"^[a-z]?\d+ ", "", stem))
    if len(groups) == 1 and len(groups[0].asks) == 1 and read(groups[0].asks[0].text).shape in ("name", "order"):
        yield capital(shorten(GRAMMAR["adds"].after(read(groups[0].asks[0].text).action), 40))
    for one in sorted(groups, key=lambda one: -len(one.functions))[:1]:
        if len(one.functions) > 1 and one.name not in [
            say(brief.language, topic) for topic in ("accounts", "core", "other")
        ]:
            yield say(brief.language, "product_for", things=singular(one.name).removesuffix("管理"))
    things = Counter(
        thing
        for one in groups
        for ask in one.functions
        if (thing := read(ask.text).thing) and not TOPICS["accounts"].find(ask.text[:200])
    )
    for thing, _ in things.most_common(1):
        yield (
            capital(thing)
            if re.search(f"(?:{_KIND})$", thing)
            else say(brief.language, "product_for", things=capital(thing))
        )


def _without_document_words(title: str) -> str:
    return " ".join(re.sub(r"[(（]\W*[)）]", "", THINGS["document"].without(title[:200])).split()).strip(
        " :：-–—|·《》"
    )


def summary_of(brief: Brief, title: str, groups: Sequence[Group]) -> str:
    opening = [one.text for one in brief.statements[:16] if one.form == "sentence" and len(one.text) <= 320]
    for text in opening:
        if CUES["describes"].find(text) or GRAMMAR["builds"].opens(GRAMMAR["polite"].after(text)):
            return text
    if stated := next((text for text in opening if _says_purpose(text, title)), ""):
        return stated
    largest = sorted((one for one in groups if one.functions), key=lambda one: -len(one.asks))
    names = list(islice((lower(one.name) for one in largest if not THINGS["catch_all"].find(one.name)), 5))
    if len(names) > 1:
        return say(brief.language, "summary", title=title, features=listed(names))
    texts = (ask.text for one in largest for ask in one.functions[:6])
    actions = titles_of((text for text in texts if read(text).shape != "fact" and not read(text).builds), "", 4)
    if len(actions) > 1:
        return say(brief.language, "summary_of_actions", title=title, actions=listed(actions))
    return shorten(groups[0].asks[0].text, 200) if groups else ""


def _says_purpose(text: str, title: str) -> bool:
    return bool(CUES["purpose"].find(text) or text.startswith(f"{title} ")) and text[-1] not in ":："
