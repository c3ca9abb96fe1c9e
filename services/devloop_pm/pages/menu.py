"""The site's one config: its three-level menu, and the words that its script needs."""

import json

from devloop_pm.pages import contents
from devloop_pm.pages.edition import Edition

SHELL_WORDS = (
    *("search", "search_hint", "no_hits", "no_index", "menu", "theme", "previous", "next"),
    *("show_history", "show_current", "history_note", "only_revision"),
)


def site_config(edition: Edition) -> str:
    def pages(series: str, **marks: object) -> list[dict[str, object]]:
        marks = {name: mark for name, mark in marks.items() if mark}
        paths = edition.layout.paths.get(series, ())
        return [{"title": edition.title(series, path), "path": path, **marks} for path in paths]

    def branch(series: str, **marks: object) -> dict[str, object]:
        first, *further = pages(series, **marks)
        if series == contents.TREE:
            for own, feature in edition.features.items():
                further += pages(own, area=feature.area, retired=not edition.sizes[feature.id])
        return first | ({"children": further} if further else {})

    groups = {name: [branch(series) for series in own] for name, own in contents.MENU.items()}
    groups["prototype"] = [branch(series, retired=view.status == "removed") for series, view in edition.views.items()]
    config = {
        "menu": [{"title": edition.say(f"group_{name}"), "children": children} for name, children in groups.items()],
        "words": {key: edition.say(key) for key in SHELL_WORDS},
    }
    return f"window.DEVLOOP_SITE = {json.dumps(config, ensure_ascii=False, separators=(',', ':'))};\n"
