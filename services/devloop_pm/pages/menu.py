"""The site's one config: its three-level menu, and the words that its script needs."""

import json

from devloop_pm.pages import contents
from devloop_pm.pages.edition import Edition

SHELL_WORDS = (
    *("search", "search_hint", "no_hits", "no_index", "menu", "theme", "previous", "next", "pages"),
    *("show_history", "show_current", "history_note", "only_revision", "replaced", "pinned", "show_latest"),
)


def site_config(edition: Edition) -> str:
    def entry(series: str) -> dict[str, object]:
        first, *further = edition.layout.paths[series]
        own = edition.features if series == contents.TREE else ()
        marks = {
            "further": further,
            "area": series in edition.features and edition.features[series].area,
            "retired": edition.retired(series),
            "children": [entry(one) for one in own if edition.layout.paths.get(one)],
        }
        return {"title": edition.title(series), "path": first} | {name: mark for name, mark in marks.items() if mark}

    groups = {
        name: list(map(entry, own)) for name, own in (contents.MENU | {"prototype": tuple(edition.views)}).items()
    }
    config = {
        "menu": [{"title": edition.say(f"group_{name}"), "children": children} for name, children in groups.items()],
        "words": {key: edition.say(key) for key in SHELL_WORDS},
    }
    return f"window.DEVLOOP_SITE = {json.dumps(config, ensure_ascii=False, separators=(',', ':'))};\n"
