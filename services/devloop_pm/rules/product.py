"""What the product as a whole is called, and what it is used through."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from pathlib import PurePath

from devloop.contracts.prd import ViewKind
from devloop.contracts.statements import Statement
from devloop_pm import drafts
from devloop_pm.engine import Brief
from devloop_pm.rules.context import is_command
from devloop_pm.rules.features import Group
from devloop_pm.rules.grammar import read, titles_of
from devloop_pm.rules.lexicon import CUES, GRAMMAR, THINGS, TOPICS, say
from devloop_pm.rules.scopes import section_of
from devloop_pm.rules.sketches import blocks
from devloop_pm.rules.wording import capital, is_chinese, listed, lower, shorten, slug

_DOCUMENT = re.compile(
    r"(?i)\b(?:(?:product |software |functional )?requirements?(?: document| specification)?|prd|brief|spec(?:ification)?"
    r"|backlog|user stories|draft|v\d[\d.]*)\b(?: for\b)?|(?:产品|软件)?需求(?:规格)?(?:说明书?|文档|分析|列表|清单)?|[(（]\W*[)）]"
)
_KIND = "app|application|tool|system|platform|service|library|site|website|game|bot|portal|api|dashboard|extension|cli"
_NAMED = [
    re.compile(pattern)
    for pattern in (
        rf"(?:{_KIND}),? (?:called|named) [\"“']?((?!by |when |from |an? |the )\w[\w-]*+(?: [A-Z][\w-]*+){{0,3}})|(?:叫做?|名为|名叫)\s?[“「\"]?(\w{{2,12}})",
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
    opening = [one.text[:400] for one in brief.statements[:40] if one.form != "row" and read(one.text).shape != "story"]
    for pattern in _NAMED:
        for found in filter(None, map(pattern.search, opening)):
            name = found[found.lastindex or 0]
            yield (
                capital(re.sub(r"(?i)^(?:(?:simple|small|basic|new|little) |简单的?|简易)+", "", name))
                if " " in name or is_chinese(name)
                else name
            )
    for request in filter(GRAMMAR["builds"].opens, map(GRAMMAR["polite"].after, opening[:6])):
        name = re.split(r" (?:that|which|where|with|to) |[,，]", GRAMMAR["builds"].after(request))[0]
        yield "" if name in THINGS["product"] else capital(shorten(name, 40))
    stem = _without_document_words(re.sub(r"[-_.]+", " ", PurePath(brief.filename or "").stem))
    if (
        len(stem) > 2
        and not section_of(stem)
        and stem.lower() not in ("readme", "untitled", "input", "export", "notes", "stories")
    ):
        yield capital(re.sub(r"^[a-z]?\d+ ", "", stem))
    if len(groups) == 1 and len(groups[0].asks) == 1 and read(groups[0].asks[0].text).shape in ("name", "order"):
        yield capital(shorten(GRAMMAR["adds"].after(read(groups[0].asks[0].text).action), 40))
    things = Counter(
        thing
        for one in groups
        for ask in one.functions
        if (thing := read(ask.text).thing) and not TOPICS["accounts"].find(ask.text[:200])
    )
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
    names = [lower(one.name) for one in largest if not THINGS["catch_all"].find(one.name)]
    if len(names) > 1:
        return say(brief.language, "summary", title=title, features=listed(names, 5))
    actions = titles_of((ask.text for one in largest for ask in one.functions[:6]), "")
    if len(actions) > 1:
        return say(brief.language, "summary_of_actions", title=title, actions=listed(actions, 4))
    return shorten(groups[0].asks[0].text, 200) if groups else ""


def views_of(brief: Brief, groups: Sequence[Group]) -> list[drafts.PlannedView]:
    places = [place for place, one in enumerate(groups, 1) if one.functions]
    if brief.known:
        return list(_known_views(brief, groups, places))
    views = []
    interfaces = _interfaces(brief)
    if "screen" in interfaces:
        largest = sorted(places, key=lambda place: -len(groups[place - 1].asks))[: 4 * _MOST_VIEWS]
        drawn = [place for place in largest if _can_be_drawn(groups[place - 1], brief)]
        named = [place for place in drawn if not THINGS["catch_all"].find(groups[place - 1].name)]
        for place in sorted((named + [place for place in drawn if place not in named][: len(named) < 4])[:_MOST_VIEWS]):
            name = groups[place - 1].name
            views.append(
                _view(say(brief.language, "main_view") if THINGS["catch_all"].find(name) else name, "screen", [place])
            )
        views = views or [_view(say(brief.language, "main_view"), "screen", places or [1])]
    for interface in interfaces:
        if interface != "screen" and places:
            kind: ViewKind = "cli" if interface == "cli" else "api"
            views.append(
                drafts.PlannedView(name=say(brief.language, interface), slug=interface, kind=kind, features=places)
            )
    return views or [_view(say(brief.language, "main_view"), "screen", [1])]


def _can_be_drawn(feature: Group, brief: Brief) -> bool:
    sketches = (sketch for ask in feature.functions[:20] for sketch in blocks(ask.text, feature.name, brief.language))
    return any(sketches)


def _interfaces(brief: Brief) -> list[str]:
    text = "\n".join(one.text for one in brief.statements if one.form != "code")[:20_000]
    opening = "\n".join(one.text for one in brief.statements[:3])
    counts = {name: sum(1 for _ in THINGS[name].find_all(text)) for name in ("cli", "library", "api", "screen")}
    # "Exposes an API" is a detail of a long brief, and the point of a short one.
    announced = [name for name in ("cli", "library", "api") if THINGS[name].find(opening) or counts[name] > 2]
    commands = sum(is_command(line.strip()) for one in brief.statements[:400] for line in one.text.split("\n")[:40])
    announced = announced or ["cli"] * (commands > 1 or counts["cli"] > counts["screen"])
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
        elif one.name not in existing and _can_be_drawn(one, brief):
            chosen[one.name] = _view(one.name, "screen", [place])
    yield from chosen.values()


def _view(name: str, kind: ViewKind, places: list[int]) -> drafts.PlannedView:
    return drafts.PlannedView(name=name, slug=slug(name), kind=kind, features=places)
