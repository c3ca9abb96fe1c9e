"""What the product as a whole is called, and what it is used through."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from pathlib import PurePath

from devloop.contracts.prd import ViewKind
from devloop.contracts.statements import Statement
from devloop_pm import drafts
from devloop_pm.engine import Brief
from devloop_pm.rules.features import Group
from devloop_pm.rules.grammar import read
from devloop_pm.rules.lexicon import CUES, GRAMMAR, THINGS, say
from devloop_pm.rules.scopes import section_of
from devloop_pm.rules.wording import capital, is_chinese, listed, lower, shorten, slug

_DOCUMENT = re.compile(
    r"(?i)\b(?:(?:product |software |functional )?requirements?(?: document| specification)?|prd|brief|spec(?:ification)?"
    r"|backlog|user stories|draft|v\d[\d.]*)\b(?: for\b)?|(?:产品|软件)?需求(?:规格)?(?:说明书?|文档|分析|列表|清单)?|[(（]\W*[)）]"
)
_KIND = "app|application|tool|system|platform|service|library|site|website|game|bot|portal|api|dashboard|extension|cli"
_NAMED = [
    re.compile(pattern)
    for pattern in (
        r"(?:called|named) [\"“']?([A-Z][\w-]*+(?: [A-Z][\w-]*+){0,3})|(?:叫做?|名为|名叫)\s?[“「\"]?(\w{2,12})",
        r"^(?:The )?(?!This|It|There|Our|The)([A-Z][\w-]*+(?: [A-Z][\w-]*+){0,3})(?: \(\w+\))? is an? ",
        r"^(?!这|本|该|我|它)(\w{2,12})是一[款个套]",
        r"\b[Tt]he ['\"]?(?!whole|entire|same)([\w-]{3,30})['\"]? project\b|requirements for ([\w-]{3,30}),",
        r"(?:做|开发|搭建|写|设计|实现|构建|是|需要|要)一?[个款套]\s?(?:[^，。,]{0,30}的)?([^，。,+加]{2,24}?(?:小程序|系统|平台|工具|网站|应用|游戏|[Aa]pp|API))",
        rf"(?i)\b(?:build|building|create|make|develop|write|need|want|for|is|like)(?: me)? an? ((?:[\w+-]++ ){{1,4}}?(?:{_KIND}))\b",
    )
]
_MOST_VIEWS = 24


def title_of(brief: Brief, heading: Statement | None, groups: Sequence[Group]) -> str:
    if brief.known or brief.name:
        return brief.known.title if brief.known else brief.name
    return next(filter(None, (shorten(title, 60) for title in _titles(brief, heading, groups))))


def _titles(brief: Brief, heading: Statement | None, groups: Sequence[Group]) -> Iterator[str]:
    if heading:
        yield _without_document_words(heading.text)
    opening = [one.text[:400] for one in brief.statements[:16] if one.form != "row" and read(one.text).shape != "story"]
    for pattern in _NAMED:
        for found in filter(None, map(pattern.search, opening)):
            name = found[found.lastindex or 0]
            yield (
                capital(re.sub(r"(?i)^(?:(?:simple|small|basic|new|little) |简单的?|简易)+", "", name))
                if " " in name or is_chinese(name)
                else name
            )
    if opening and GRAMMAR["builds"].opens(request := GRAMMAR["polite"].after(opening[0])):
        yield capital(
            shorten(re.split(r" (?:that|which|where|with|for|to) |[,，]", GRAMMAR["builds"].after(request))[0], 40)
        )
    stem = _without_document_words(re.sub(r"[-_.]+", " ", PurePath(brief.filename or "").stem))
    if not section_of(stem) and stem.lower() not in ("readme", "untitled", "input", "export", "notes", "stories"):
        yield capital(re.sub(r"^[a-z]?\d+ ", "", stem))
    if len(groups) == 1 and len(groups[0].asks) == 1 and read(groups[0].asks[0].text).shape in ("name", "order"):
        yield capital(shorten(GRAMMAR["adds"].after(read(groups[0].asks[0].text).action), 40))
    things = Counter(thing for one in groups for ask in one.functions if (thing := read(ask.text).thing))
    for thing, _ in things.most_common(1):
        yield say(brief.language, "product_for", things=capital(thing))
    yield say(brief.language, "untitled")


def _without_document_words(title: str) -> str:
    return " ".join(_DOCUMENT.sub(" ", _DOCUMENT.sub(" ", title[:200])).split()).strip(" :：-–—|·《》")


def summary_of(brief: Brief, title: str, groups: Sequence[Group]) -> str:
    opening = [one.text for one in brief.statements[:16] if one.form == "sentence" and len(one.text) <= 320]
    for text in opening:
        if CUES["describes"].find(text) or GRAMMAR["builds"].opens(GRAMMAR["polite"].after(text)):
            return text
    if stated := next((text for text in opening if CUES["purpose"].find(text) and text[-1] not in ":："), ""):
        return stated
    largest = sorted((one for one in groups if one.functions), key=lambda one: -len(one.asks))
    if len(largest) < 2:
        return shorten(groups[0].asks[0].text, 200) if groups else ""
    return say(brief.language, "summary", title=title, features=listed((lower(one.name) for one in largest), 5))


def views_of(brief: Brief, groups: Sequence[Group]) -> list[drafts.PlannedView]:
    places = [place for place, one in enumerate(groups, 1) if one.functions]
    if brief.known:
        return list(_known_views(brief, groups, places))
    views = []
    interfaces = _interfaces(brief)
    if "screen" in interfaces:
        screens: dict[str, list[int]] = {}
        for place in places:
            one = groups[place - 1]
            if one.name != say(brief.language, "acceptance") or len(places) == 1:
                screens.setdefault(one.area or one.name if len(places) > _MOST_VIEWS else one.name, []).append(place)
        catch_alls = (say(brief.language, "core"), say(brief.language, "other"))
        for name, held in list(screens.items())[:_MOST_VIEWS]:
            views.append(_view(say(brief.language, "main_view") if name == catch_alls[0] else name, "screen", held))
    for interface in interfaces:
        if interface != "screen" and places:
            kind: ViewKind = "cli" if interface == "cli" else "api"
            views.append(
                drafts.PlannedView(name=say(brief.language, interface), slug=interface, kind=kind, features=places)
            )
    return views or [_view(say(brief.language, "main_view"), "screen", [1])]


def _interfaces(brief: Brief) -> list[str]:
    text = "\n".join(one.text for one in brief.statements)[:20_000]
    counts = {name: sum(1 for _ in THINGS[name].find_all(text)) for name in ("cli", "library", "api", "screen")}
    # "Exposes an API" is a detail of a long brief, and the point of a short one.
    announced = [name for name in ("cli", "library", "api") if THINGS[name].find(text[:400]) or counts[name] > 2]
    announced = announced or ["cli"] * bool(counts["cli"])
    if not announced:
        return ["screen"]
    with_screen = counts["screen"] >= (1 if announced[0] == "api" else max(2, counts[announced[0]]))
    return ["screen", *announced[:1]] if with_screen else announced[:1]


def _known_views(brief: Brief, groups: Sequence[Group], places: Sequence[int]) -> Iterator[drafts.PlannedView]:
    assert brief.known is not None
    known = brief.known
    existing = {feature.name for feature in known.features.values()}
    by_name = {view.name.casefold(): view for view in known.views}
    showing = {key: view for view in reversed(known.views) for key in view.requirement_ids}
    screenless = bool(known.views) and all(view.kind != "screen" for view in known.views)
    chosen: dict[str, drafts.PlannedView] = {}
    for place in places[:_MOST_VIEWS]:
        one = groups[place - 1]
        view = by_name.get(one.name.casefold())
        if not view and one.name in existing:
            near = (
                near
                for near in known.nearest(one.functions[0].text)
                if known.features[near.feature_id].name == one.name
            )
            view = next((showing[near.id] for near in near if near.id in showing), None)
        view = view or (known.views[0] if screenless else None)
        if view:
            chosen.setdefault(
                view.name, drafts.PlannedView(name=view.name, slug=view.slug, kind=view.kind, features=[])
            )
            chosen[view.name].features.append(place)
        elif one.name not in existing:
            chosen[one.name] = _view(one.name, "screen", [place])
    yield from chosen.values()


def _view(name: str, kind: ViewKind, places: list[int]) -> drafts.PlannedView:
    return drafts.PlannedView(name=name, slug=slug(name), kind=kind, features=places)
