"""The site's three-level menu."""

from devloop.site.shell import site_script
from devloop_pm.pages import contents
from devloop_pm.pages.edition import Edition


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
    return site_script(edition.say, groups)
