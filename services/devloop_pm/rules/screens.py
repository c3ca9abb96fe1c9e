"""Plans a view for each way in which the product is used: its screens, its API or its command line."""

import re
from collections.abc import Sequence

from devloop.contracts.prd import ViewKind
from devloop_pm import drafts
from devloop_pm.material import Brief
from devloop_pm.rules.lexicon import say

_INTERFACES = {
    "cli": re.compile(r"(?ia)\b(?:cli|command.line)\b|命令行"),
    "library": re.compile(r"(?ia)\b(?:(?:python|java|javascript|rust|go) (?:library|package)|sdk)\b|类库"),
    "api": re.compile(r"(?ia)\b(?:api|microservice)\b"),
}
_SCREEN = re.compile(
    r"(?ia)\b(?:pages?|screens?|front.?end|web.?(?:app|site)|buttons?|click)\b|页面|界面|前端|小程序|按钮|点击"
)
_KINDS: dict[str, ViewKind] = {"screens": "screen", "api": "api", "library": "api", "cli": "cli"}
"""Of the views that stand for a whole interface, and not for one screen."""


def views_of(brief: Brief, features: Sequence[object]) -> list[drafts.PlannedView]:
    """Each covers all of the plan's features. The chapter adds a view for each screen that the text spells out."""
    places = list(range(1, len(features) + 1))
    if brief.known:
        general = (view for view in brief.known.views if view.slug in _KINDS)
        return [drafts.PlannedView(name=view.name, slug=view.slug, kind=view.kind, features=places) for view in general]
    opening = "\n".join(said.text[:600] for said in brief.statements[:4])
    named = [slug for slug, pattern in _INTERFACES.items() if pattern.search(opening)][:1]
    has_screens = not named or _SCREEN.search(brief.text[:20_000] if named == ["api"] else opening)
    return [
        drafts.PlannedView(name=say(brief.language, slug), slug=slug, kind=_KINDS[slug], features=places)
        for slug in (["screens", *named] if has_screens else named)
    ]
