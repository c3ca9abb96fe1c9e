"""What the product is called, and what it is in a sentence. Both are quoted from the brief."""

import re
from collections.abc import Iterator
from pathlib import PurePath

from devloop.contracts.statements import Statement
from devloop.text.clauses import is_negated, story_parts
from devloop.text.language import width
from devloop_pm.material import Brief
from devloop_pm.rules.lexicon import say
from devloop_pm.rules.messages import is_vague

_KIND = (
    "app|application|tool|system|platform|service|library|site|website|game|bot|portal|API"
    "|小程序|系统|平台|工具|网站|应用|游戏"
)
_PROPER = r"[A-Z][\w-]*+(?: [A-Z][\w-]*+){0,3}"
_STATED = re.compile(r"(?i)(?:(?:project|product) name|(?:项目|产品|系统)名称)\s?[:：|]\s?([^|。]+)")
_NAMES = (
    re.compile(
        rf"\b(?:{_KIND}),? (?:called|named) [\"“']?({_PROPER}|[a-z][\w-]*+(?=[\"”'.,]|$))"
        r"|(?:叫做?|名为)\s?[“「\"](\w+)"
    ),
    re.compile(rf"^(?!(?:This|It|There|Our|The|Here|That)\b)({_PROPER}) is an? (?:\S+ ){{0,6}}?(?:{_KIND})\b"),
    re.compile(
        rf"^(?![这本该我它])(\w{{2,12}})\s?是一[款个套][^，。]*(?:{_KIND})"
        r"|\b[Tt]he ([\w-]{3,30}) project (?:is|aims)\b"
    ),
    re.compile(
        rf"(?i)(?:^|\b(?:build|building|create|make|develop|write|need|want) )an? ((?:\S++ ){{1,4}}?(?:{_KIND}))\b"
    ),
    re.compile(
        rf"(?:做|开发|搭建|写|设计|实现|构建|是|要)一[个款套]\s?(?:[^，。,]{{0,30}}的)?([^，。,+]{{2,24}}?(?i:{_KIND}))"
    ),
    re.compile(r"^An? ([a-z-]+(?: [a-z-]+(?<!s)(?<!ed))?(?: for(?: [\w-]+){1,3})?)\.?$"),
)
_DESCRIBES = re.compile(r"(?i)\b(?:aims to|is designed to)\b|旨在|致力于")
_DOCUMENT = (
    r"(?:(?:product|software|functional) )?requirements?(?: document| specification)?|prd|brief|spec|specification"
    r"|backlog|user stories|\.md|readme|notes|draft"
    r"|v\d[\d.]*|(?:产品|软件)?需求(?:规格)?(?:说明书?|文档|分析|列表|清单)?"
)
_DOCUMENT_WORDS = re.compile(
    rf"(?ia)^(?:(?:{_DOCUMENT})(?![a-z])(?: for\b)?[ :：()（）–—|-]*)+"
    rf"|(?:[ :：(（–—|-]*(?<![a-z])(?:{_DOCUMENT})[)）]?)+$"
)


def title_of(brief: Brief, heading: Statement | None) -> str:
    """`heading` is the one that stands over the whole document, if any does."""
    if brief.known or brief.name:
        return brief.known.title if brief.known else brief.name
    names = (name.strip(" .《》") for name in _names(brief, heading))
    return next((name for name in names if 1 < width(name) <= 100), say(brief.language, "untitled"))


def summary_of(brief: Brief) -> str:
    """The opening sentence that says what the product is. Empty if there is none."""
    telling = (text for text in _opening(brief) if any(pattern.search(text) for pattern in (*_NAMES, _DESCRIBES)))
    return next((text for text in telling if not text.endswith((":", "："))), "")


def _opening(brief: Brief) -> list[str]:
    texts = (said.text for said in brief.statements[:16] if said.form == "sentence" and len(said.text) <= 320)
    return [text for text in texts if not (story_parts(text) or text.endswith(("?", "？")))]


def _names(brief: Brief, heading: Statement | None) -> Iterator[str]:
    yield from (found[1] for said in brief.statements[:40] if (found := _STATED.match(said.text)))
    if heading and not is_vague(heading.text):
        yield _DOCUMENT_WORDS.sub("", re.sub(r"^[^\w《]+", "", heading.text[:200]))
    for pattern in _NAMES:
        for found in filter(None, map(pattern.search, _opening(brief))):
            if not is_negated(found.string[: found.start()]):
                name = found[found.lastindex or 0]
                yield name[0].upper() + name[1:] if " " in name and name.split()[0].islower() else name
    yield _DOCUMENT_WORDS.sub("", re.sub(r"[-_]+", " ", PurePath(brief.filename or "").stem))
