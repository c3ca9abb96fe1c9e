"""Full routes: each under the prefixes at which its router is mounted, and those that a file's place implies."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterator

from msgspec.structs import replace

from devloop_indexer.code.languages import is_test
from devloop_indexer.code.model import Package, Route
from devloop_indexer.code.outline import Mount, Outline, Reference, join_route
from devloop_indexer.code.resolving.tree import Place, Tree

MOST_PREFIXES = 16
"""Routers that each mount the next one twice would double the list at every step."""

_METHODS = ("GET", "POST", "PUT", "PATCH", "DELETE", "HEAD", "OPTIONS")
_NEXT_APP = re.compile(r"(?:src/)?app/((?:[^_/][^/]*/)*)(page|route)\.(?:[jt]sx?|mdx)")
_NEXT_PAGES = re.compile(r"(?:src/)?pages/([^_].*?)(?<!\.d)\.(?:[jt]sx?|mdx)")
_NUXT_PAGES = re.compile(r"(?:src/|app/)?pages/(.+)\.vue")
_NUXT_SERVER = re.compile(r"server/(?:routes/|(?=api/))(.+?)(?:\.(get|post|put|patch|delete))?\.[jt]s")


class Routes:
    def __init__(self, tree: Tree, locate: Callable[[str, Reference], Place | None]) -> None:
        self._outlines, self._locate = tree.outlines, locate
        self._mounts: dict[Place, list[tuple[str, Mount]]] = defaultdict(list)
        self._known: dict[Place, list[str]] = {}
        for path, outline in tree.outlines.items():
            for mount in outline.mounts if outline.mounts and not is_test(path) else ():
                if child := locate(path, mount.child):
                    self._mounts[child].append((path, mount))

    def declared_in(self, path: str) -> Iterator[Route]:
        for endpoint in self._outlines[path].endpoints:
            handler = self._locate(path, endpoint.handler) if endpoint.handler else None
            target = handler[0] if handler and handler[0] != path and handler[0] in self._outlines else ""
            for prefix in self._prefixes(self._router(path, endpoint.router)):
                full = join_route(prefix, endpoint.route.path)
                yield replace(
                    endpoint.route, path=full if full.startswith(("/", "*", "${")) else f"/{full}", target=target
                )

    def _router(self, path: str, name: str) -> Place:
        """Flask's views usually import their blueprint."""
        imported = self._outlines[path].imported_routers.get(name)
        return (imported and self._locate(path, imported)) or (path, name)

    def _prefixes(self, router: Place, depth: int = 0) -> list[str]:
        if router not in self._known:
            outline = self._outlines.get(router[0])
            base = outline.bases.get(router[1], "") if outline else ""
            # Set first, so that routers which mount each other come to an end.
            self._known[router] = [base]
            prefixes = [
                join_route(join_route(above, mount.prefix), "" if mount.replaces_base else base)
                for path, mount in (self._mounts.get(router, ()) if depth < 100 else ())
                for above in self._prefixes(self._router(path, mount.router), depth + 1)
            ]
            self._known[router] = list(dict.fromkeys(prefixes))[:MOST_PREFIXES] or [base]
        return self._known[router]


def implied_by_place(path: str, outline: Outline, package: Package) -> list[Route]:
    """Next's and Nuxt's routes."""
    inside = path.removeprefix(package.path + "/")
    if "next" in package.frameworks:
        if found := _NEXT_APP.fullmatch(inside):
            methods = ["PAGE"] if found[2] == "page" else [each for each in _METHODS if each in outline.surface.exports]
            return [Route(_address(found[1]), method, "next", 1) for method in methods]
        if found := _NEXT_PAGES.fullmatch(inside):
            return [Route(_address(found[1]), "ANY" if found[1].startswith("api/") else "PAGE", "next", 1)]
    if "nuxt" in package.frameworks:
        if found := _NUXT_PAGES.fullmatch(inside):
            return [Route(_address(re.sub(r"(^|/)_(?=\w)", r"\1:", found[1])), "PAGE", "nuxt", 1)]
        if found := _NUXT_SERVER.fullmatch(inside):
            return [Route(_address(found[1]), (found[2] or "any").upper(), "nuxt", 1)]
    return []


def _address(place: str) -> str:
    """`(shop)/items/[id]/index` is `/items/:id`."""
    parts = [part for part in place.split("/") if part and not re.fullmatch(r"\(.*\)|@.*", part)]
    path = "/".join(parts[:-1] if parts[-1:] == ["index"] else parts)
    return "/" + re.sub(r"\[+(\.\.\.)?([^\]]*)\]+", lambda found: f":{found[2]}{'*' if found[1] else ''}", path)
