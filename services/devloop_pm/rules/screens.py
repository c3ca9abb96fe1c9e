"""Plans the views: a screen for each feature that can be drawn, or the API or command line of a product with none."""

import re
from collections.abc import Iterator, Sequence

from devloop.contracts.prd import ViewKind
from devloop.text.parsing.lexicon import THINGS
from devloop.text.parsing.wording import slug
from devloop_pm import drafts
from devloop_pm.material import Brief
from devloop_pm.rules.context import is_command
from devloop_pm.rules.features import Group
from devloop_pm.rules.lexicon import say
from devloop_pm.rules.sketches import blocks

_MOST_VIEWS = 24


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
            views.append(_interface_view(brief, interface, places))
    return views or [_view(say(brief.language, "main_view"), "screen", [1])]


def plain_views(brief: Brief, features: Sequence[str]) -> list[drafts.PlannedView]:
    """For features that no rule has grouped: a screen for each of the first, or one interface for all."""
    places = list(range(1, len(features) + 1))
    if (interface := _interfaces(brief)[0]) == "screen":
        return [_view(features[place - 1], "screen", [place]) for place in places[:_MOST_VIEWS]]
    return [_interface_view(brief, interface, places)]


def _interface_view(brief: Brief, interface: str, places: list[int]) -> drafts.PlannedView:
    kind: ViewKind = "cli" if interface == "cli" else "api"
    return drafts.PlannedView(name=say(brief.language, interface), slug=interface, kind=kind, features=places)


def _can_be_drawn(feature: Group, brief: Brief) -> bool:
    sketches = (sketch for ask in feature.functions[:20] for sketch in blocks(ask.text, feature.name, brief.language))
    return any(sketches)


def _interfaces(brief: Brief) -> list[str]:
    """What the product is used through. "Exposes an API" is the point of a first line, and a detail further down."""
    opening = "\n".join(one.text[:600] for one in brief.statements[:3])
    text = "\n".join(one.text for one in brief.statements if one.form != "code")[:20_000]
    counts = {name: sum(1 for _ in THINGS[name].find_all(text)) for name in ("cli", "library", "api", "screen")}
    screens = counts.pop("screen")
    counts["cli"] += sum(
        is_command(line.strip()) for one in brief.statements[:400] for line in one.text.split("\n")[:40]
    )
    routes = len(re.findall(r"\b(?:GET|POST|PUT|PATCH|DELETE) /", text))
    named = [name for name in counts if THINGS[name].find(opening) or (name == "api" and routes > 1)]
    named = named or [
        name for name, count in counts.items() if count > 1 and count >= (2 if name == "cli" else 4) * screens
    ]
    if not named:
        return ["screen"]
    return ["screen", named[0]] if screens >= (1 if named[0] == "api" else max(2, counts[named[0]])) else named[:1]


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
