"""Which page of a series each item stands on. A full page continues on a further one."""

from collections import defaultdict

from devloop.project.site import Site
from devloop.site.places import series_path
from devloop_pm.pages import contents

ITEMS_A_PAGE = 100
_OTHER_SIZES = {
    contents.SCOPE: 200,
    contents.LEDGER: 300,
    contents.TREE: 300,
    contents.CHANGELOG: 200,
    contents.FLOWS: 20,
}


class Layout:
    def __init__(self, site: Site) -> None:
        self._site = site
        self.paths: dict[str, list[str]] = defaultdict(list)
        """Series → its pages, in order."""
        self.placed: dict[str, list[str]] = defaultdict(list)
        """Path → the items that this revision is the first to show there."""
        self._where: dict[str, dict[str, str]] = {}
        for path, page in site.pages.items():
            self.paths[page.series].append(path)

    def find(self, series: str, key: str) -> str | None:
        return self._places(series).get(key)

    def place(self, series: str, key: str) -> str:
        places = self._places(series)
        if key not in places:
            pages = self.paths[series]
            if not pages or self._count(pages[-1]) >= _OTHER_SIZES.get(series, ITEMS_A_PAGE):
                pages.append(series_path(series, len(pages) + 1))
            self.placed[pages[-1]].append(key)
            places[key] = pages[-1]
        return places[key]

    def _count(self, path: str) -> int:
        return len(self.placed[path]) + (len(self._site.pages[path].items) if path in self._site.pages else 0)

    def _places(self, series: str) -> dict[str, str]:
        if series not in self._where:
            places = self._where[series] = {}
            for path in self.paths.get(series, ()):
                places |= dict.fromkeys(self._site.pages[path].items, path)
        return self._where[series]
