"""JavaScript, TypeScript and Vue: from a specifier to a file."""

import re
from bisect import bisect_left
from collections.abc import Iterator
from fnmatch import fnmatchcase
from functools import cache, cached_property
from posixpath import splitext

from devloop_indexer.code.model import Import, Resolution
from devloop_indexer.code.outline import Reference
from devloop_indexer.code.resolving.barrels import Barrels
from devloop_indexer.code.resolving.script_config import ScriptConfig
from devloop_indexer.code.resolving.tree import Place, Tree, folder_of, implicit, join

_ENDINGS = (".ts", ".tsx", ".js", ".jsx", ".vue", ".mjs", ".cjs", ".mts", ".cts", ".d.ts", ".json")
_COMPILED_FROM = {".js": (".ts", ".tsx", ".jsx", ".d.ts"), ".jsx": (".tsx",), ".mjs": (".mts",), ".cjs": (".cts",)}
_BRACES = re.compile(r"\{([^{}]*)\}")


class Scripts:
    def __init__(self, tree: Tree) -> None:
        self._tree, self._config = tree, ScriptConfig(tree)
        self._barrels = Barrels(tree, self._module)
        self._search = cache(self._search_from)
        self._files_at = cache(self._find_files_at)

    def link(self, path: str) -> Iterator[Import]:
        for written in self._tree.outlines[path].imports:
            found, otherwise = self._resolve(path, written.text)
            behind = [self._barrels.definition(found[0], name)[0] for name in written.names if len(found) == 1]
            yield self._tree.linked(written, found, otherwise, behind)
        if tags := (outline := self._tree.outlines[path]).uses:
            home = self._config.home(folder_of(path))
            used = ((file, tag) for tag in tags if (file := self._components.get((home, _squashed(tag)))))
            yield from implicit(path, outline, used)

    def locate(self, path: str, reference: Reference) -> Place | None:
        if not reference.source:
            return path, reference.name
        if (module := self._module(path, reference.source)) is None:
            return None
        name, _, member = reference.name.partition(".")
        module, name = self._barrels.definition(module, name or "default")
        return (module, name) if name else self._barrels.definition(module, member or "default")

    def _module(self, path: str, specifier: str) -> str | None:
        return next(iter(self._resolve(path, specifier)[0]), None)

    def _resolve(self, path: str, specifier: str) -> tuple[tuple[str, ...], Resolution]:
        # Bundlers put loaders before a specifier and options after it.
        specifier = specifier.rpartition("!")[2].partition("?")[0]
        folder = folder_of(path)
        return self._search(folder if specifier.startswith(".") else self._config.scope(folder), specifier)

    def _search_from(self, folder: str, specifier: str) -> tuple[tuple[str, ...], Resolution]:
        if specifier.startswith((".", "/")):
            bases = [folder] if specifier[0] == "." else [home := self._config.home(folder), join(home, "public")]
            paths = [join(base, specifier) for base in bases]
            places = [(each, not each.startswith("..") and "node_modules" not in each) for each in paths]
            if specifier.endswith(("/", ".")):
                places.insert(0, (join(paths[0], "index"), False))
        else:
            places = list(self._config.places(folder, specifier))
        for place, _ in places:
            if found := self._files_at(place):
                return found, "resolved"
        return (), "unresolved" if any(is_inside for _, is_inside in places) else "external"

    def _find_files_at(self, place: str) -> tuple[str, ...]:
        if "*" in place:
            return self._glob(place)
        found = self._file(place) or next(filter(None, map(self._file, self._config.entries(place, "."))), None)
        found = found or self._file(join(place, "index"))
        return (found,) if found else ()

    def _file(self, place: str) -> str | None:
        if self._tree.has(place):
            return place
        stem, ending = splitext(place)
        candidates = [stem + each for each in _COMPILED_FROM.get(ending, ())] + [place + each for each in _ENDINGS]
        return next(filter(self._tree.has, candidates), None)

    @cached_property
    def _components(self) -> dict[tuple[str, str], str]:
        """Those that need no import, by package and tag. Nuxt puts the names of the folders before the file's."""
        found = {}
        for path in self._tree.outlines:
            if not path.endswith(".vue") or "/components/" not in f"/{path}":
                continue
            if self._config.imports_components_itself(home := self._config.home(folder_of(path))):
                inside = path.rpartition("components/")[2].removesuffix(".vue").removesuffix("/index")
                found[home, _squashed(inside)] = path
                found.setdefault((home, _squashed(inside.rpartition("/")[2])), path)
        return found

    @cached_property
    def _paths(self) -> list[str]:
        return sorted([*self._tree.outlines, *self._tree.skipped])

    def _glob(self, pattern: str) -> tuple[str, ...]:
        start, star, rest = pattern.partition("*")
        below = self._paths[bisect_left(self._paths, start) : bisect_left(self._paths, start + "\U0010ffff")]
        rest = star + rest
        choices = _BRACES.search(rest)
        variants = [rest.replace(choices[0], each) for each in choices[1].split(",")] if choices else [rest]
        return tuple(
            path
            for path in below
            if "**" in rest or path.count("/") == pattern.count("/")
            if any(fnmatchcase(path[len(start) :], each.replace("**/", "*")) for each in variants)
        )


def _squashed(name: str) -> str:
    return re.sub(r"[-/_]", "", name).lower()
