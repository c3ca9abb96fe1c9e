"""Follows a name through re-exports, to the file that defines it."""

from collections import deque
from collections.abc import Callable
from functools import cache

from devloop_indexer.code.outline import Reference
from devloop_indexer.code.resolving.tree import Place, Tree


class Barrels:
    def __init__(self, tree: Tree, module: Callable[[str, str], str | None]) -> None:
        """`module` gives the file that an import in a file names."""
        self._outlines, self._module = tree.outlines, module
        self.definition = cache(self._definition)
        self._starred = cache(self._gather_starred)

    def _definition(self, path: str, name: str) -> Place:
        """The last place that the trail reaches. The name there is empty if it stands for the whole module."""
        seen = set()
        while name and path in self._outlines and (path, name) not in seen:
            seen.add((path, name))
            surface = self._outlines[path].surface
            export: Reference | None = surface.exports.get(name)
            if export is None:
                path = self._starred(path).get(name, path) if surface.stars and name != "default" else path
            elif not export.source:
                return path, export.name or name
            elif target := self._module(path, export.source):
                path, name = target, export.name
        return path, name

    def _gather_starred(self, barrel: str) -> dict[str, str]:
        holders: dict[str, str] = {}
        waiting, seen = deque([barrel]), {barrel}
        while waiting:
            surface = self._outlines[path := waiting.popleft()].surface
            for name in surface.exports:
                holders.setdefault(name, path)
            for star in surface.stars:
                if (target := self._module(path, star)) and target in self._outlines and target not in seen:
                    seen.add(target)
                    waiting.append(target)
        return holders
