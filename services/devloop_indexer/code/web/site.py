"""`site_files`: every page of the knowledge site, its menu and its search index."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Sequence
from functools import cache
from heapq import nlargest
from itertools import count
from typing import Any, NamedTuple

from markupsafe import Markup
from msgspec.structs import replace

from devloop.contracts.base import Language
from devloop.contracts.site import INDEX_SCRIPT
from devloop.site.diagrams.graph import Box, draw_graph
from devloop.site.places import series_path
from devloop.site.search import Entry, index_file
from devloop.site.shell import shell_assets, site_script, templates
from devloop.text.inline import plain
from devloop.text.phrases import Words, shorten, words_of
from devloop_indexer.code.analysis import Analysis
from devloop_indexer.code.cache import digest
from devloop_indexer.code.impact.model import Impact
from devloop_indexer.code.impact.reach import affected_tests, reach
from devloop_indexer.code.model import Doc
from devloop_indexer.code.modules.existing import modules_of
from devloop_indexer.code.redaction import holds_secrets, redacted, safe_lines
from devloop_indexer.code.web.documents import document_html
from devloop_indexer.code.web.mermaid import draw_flowchart

PAGE_ROWS, HUBS, MOST_BOXES, MOST_IN_MENU = 250, 20, 30, 60
_MENU = {"start": ("index",), "code": ("modules", "routes", "components"), "knowledge": ("sources", "impact")}
_templates = cache(lambda: templates(__package__))


class Page(NamedTuple):
    path: str
    root: str
    title: str
    kind: str
    say: Words
    site_title: str
    rev: int = 0


def site_files(
    analysis: Analysis, language: Language = "en", asked: tuple[str, Impact] | None = None, title: str = ""
) -> dict[str, bytes]:
    """Path → content. `asked` is a requirement or a range, with its impact. The default title is the folder's name."""
    site = _Site(analysis, words_of(language, "devloop.site", __package__), title or analysis.root.name)
    site.modules()
    site.lists()
    site.sources()
    site.impact(asked)
    site.overview()
    return site.files()


class _Site:
    def __init__(self, analysis: Analysis, say: Words, title: str) -> None:
        self._analysis, self._say, self._title = analysis, say, title
        self._found = modules_of(analysis)
        docs = (doc for doc in analysis.docs if doc.is_architecture and not holds_secrets(doc.path))
        self._docs = [
            replace(doc, title=plain(redacted(doc.title[:300])) or doc.path)
            for doc in sorted(docs, key=lambda doc: doc.path.count("/"))
        ]
        self._pages: dict[str, str] = {}
        self._entries: list[Entry] = []
        self._menu: dict[str, dict[str, object]] = {}
        self._children: dict[str, list[dict[str, object]]] = defaultdict(list)
        self._series = {each.name: f"module/{_slug(each.name)}" for each in self._found.modules}
        self._links = {
            path: f"{series_path(self._series[each.name], at // PAGE_ROWS + 1)}#n{at % PAGE_ROWS}"
            for each in self._found.modules
            for at, path in enumerate(each.files)
        }

    def overview(self) -> None:
        analysis, counts = self._analysis, self._analysis.counts
        self._add(
            "index",
            modules=nlargest(12, self._found.modules, key=lambda each: len(each.files)),
            counts={
                "module": len(self._found.modules),
                "route": counts["routes"],
                "component": counts["components"],
                "doc": len(self._docs),
            },
            tests=counts["tests"],
            languages=list(analysis.languages.items()),
            skipped=Counter(each.why for each in analysis.skipped).most_common(),
        )

    def modules(self) -> None:
        found, files = self._found, self._analysis.files
        ties = Counter(name for each in found.dependencies for name in (each.module, each.on))
        drawn = nlargest(MOST_BOXES, (one for one in found.modules if ties[one.name]), key=lambda one: ties[one.name])
        boxes = {
            each.name: Box(
                each.name, self._say.count(len(each.files), "file"), "accent", f"{self._series[each.name]}.html"
            )
            for each in drawn
        }
        arrows = {each.name: each.acyclic_depends_on for each in drawn}
        graph = draw_graph(boxes, arrows, self._say("modules"), "modules") if drawn else None
        self._add("modules", found=found, graph=graph, drawn=len(drawn))
        for each in found.modules:
            entry = self._add(
                "module",
                [files[path] for path in each.files],
                lambda file: (file.path, " ".join([file.path, *(one.name for one in file.symbols[:60])])),
                self._series[each.name],
                each.name,
                module=each,
                needs=[(one.on, one.imports) for one in found.dependencies if one.module == each.name],
                users=[(one.module, one.imports) for one in found.dependencies if one.on == each.name],
            )
            self._children["modules"].append(entry)

    def lists(self) -> None:
        files = [file for file in self._analysis.files.values() if not file.is_test]
        routes = sorted(((one, file) for file in files for one in file.routes), key=lambda row: row[0].path)
        self._add("routes", routes, lambda row: (f"{row[0].method} {row[0].path}", f"{row[0].handler} {row[1].path}"))
        components = [(one, file) for file in files for one in file.components]
        components.sort(key=lambda row: (-len(self._analysis.importers[row[1].path]), row[0].name))
        self._add("components", components, lambda row: (row[0].name, row[1].path))

    def sources(self) -> None:
        series = {doc.path: f"source/{_slug(doc.path)}" for doc in self._docs}
        self._add("sources", self._docs, documents=series)
        for doc in self._docs:
            text = "\n".join(safe_lines(self._analysis, doc.path))
            body = document_html(doc.path, text, self._figure(doc))
            words = f"{doc.path} {' '.join(text[:20_000].split())}"
            entry = self._add("source", (), None, series[doc.path], shorten(doc.title, 80), words, doc=doc, body=body)
            self._children["sources"] += [entry] if len(self._docs) <= MOST_IN_MENU else []

    def impact(self, asked: tuple[str, Impact] | None) -> None:
        self._add("impact", asked=asked, hubs=list(self._hubs()))

    def files(self) -> dict[str, bytes]:
        menu = {
            group: [self._menu[kind] | {"children": self._children[kind]} for kind in kinds]
            for group, kinds in _MENU.items()
        }
        assets = shell_assets() | {"assets/site.js": site_script(self._say, menu)}
        assets[INDEX_SCRIPT] = index_file(INDEX_SCRIPT, self._entries).decode()
        # The mark keeps a site that is written into a repository out of the next analysis.
        texts = self._pages | {path: f"/* @generated */\n{text}" for path, text in assets.items()}
        return {path: text.encode(errors="replace") for path, text in texts.items()}

    def _hubs(self) -> Iterator[dict[str, object]]:
        analysis = self._analysis
        users = {path: [one for one in analysis.importers[path] if one in self._links] for path in self._links}
        for path in nlargest(HUBS, filter(users.get, users), key=lambda path: len(users[path])):
            steps = reach(analysis, [path])
            reached = sum(one in self._links for one in steps) - 1
            yield {"path": path, "users": users[path], "reached": reached, "tests": affected_tests(analysis, steps)}

    def _figure(self, doc: Doc) -> Callable[[str], Markup]:
        numbers, template = count(), _templates().get_template("figure.html")

        def figure(source: str) -> Markup:
            drawing = draw_flowchart(source, doc.title, str(next(numbers)))
            return Markup(template.render(say=self._say, drawing=drawing, source=source))

        return figure

    def _add(
        self,
        kind: str,
        rows: Sequence[Any] = (),
        searched: Callable[[Any], tuple[str, str]] | None = None,
        series: str = "",
        title: str = "",
        words: str = "",
        **values: object,
    ) -> dict[str, object]:
        """Renders as many pages as the rows need, and gives their entry in the menu."""
        series, title, paths = series or kind, title or self._say(kind), []
        values |= {"analysis": self._analysis, "links": self._links, "series": self._series, "total": len(rows)}
        for number, start in enumerate(range(0, len(rows) or 1, PAGE_ROWS), 1):
            path, shown = series_path(series, number), rows[start : start + PAGE_ROWS]
            page = Page(path, "../" * path.count("/"), title, kind, self._say, self._title)
            self._pages[path] = _templates().get_template(f"{kind}.html").render(page=page, rows=shown, **values)
            paths.append(path)
            found = [("", title, words or title)] if number == 1 else []
            found += [(f"n{at}", *searched(row)) for at, row in enumerate(shown) if searched]
            self._entries += [
                {"page": path, "anchor": anchor, "page_title": title, "title": heading, "text": text}
                for anchor, heading, text in found
            ]
        self._menu[series] = {"title": title, "path": paths[0], "further": paths[1:]}
        return self._menu[series]


def _slug(name: str) -> str:
    """Distinct even on a disk that ignores case."""
    words = "-".join(re.findall(r"[a-z0-9]+", name.lower()))[-50:].lstrip("-")
    return "-".join(filter(None, [words, digest(name.encode(errors="replace"))[:8]]))
