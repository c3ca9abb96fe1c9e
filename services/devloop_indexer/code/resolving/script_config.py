"""Where a bare specifier may lead, by the bundlers' aliases, tsconfig's paths and the workspaces."""

from collections import defaultdict
from collections.abc import Iterator
from fnmatch import fnmatchcase
from functools import cache, cached_property
from posixpath import basename

from devloop_indexer.code.outline import Manifest
from devloop_indexer.code.resolving.tree import Tree, folder_of, join, nearest, upwards

Paths = dict[str, list[str]]

_BUILT = {"dist", "build", "lib", "out", "es", "esm", "cjs", "types", "dev", "prod"}
_CONVENTIONS = {f"{start}/*": ["src/*", "app/*", "*"] for start in ("@", "~", "@@", "~~", "@site")} | {
    "$lib/*": ["src/lib/*"]
}


class ScriptConfig:
    def __init__(self, tree: Tree) -> None:
        self._tree = tree
        self._packages = {
            folder_of(each.package.manifest): each for each in tree.manifests if each.package.ecosystem == "npm"
        }
        self._named = defaultdict(list)
        for folder, manifest in self._packages.items():
            self._named[manifest.package.name].append(folder)
        self._mappings = self._gather_mappings()
        self.scope = cache(self._scope)

    def _scope(self, folder: str) -> str:
        """The nearest folder with any configuration: a bare specifier means the same everywhere below it."""
        return next((each for each in upwards(folder) if each in self._mappings or each in self._packages), "")

    def places(self, scope: str, specifier: str) -> Iterator[tuple[str, bool]]:
        """Paths to try, in order, each with whether the specifier is surely meant to be in the repository."""
        home = self.home(scope)
        for folder in upwards(scope):
            for base, paths in self._mappings.get(folder, ()):
                for pattern, place in _expand(paths, specifier):
                    yield join(base, place), pattern != "*" and "node_modules" not in place
        if specifier.startswith("#"):
            yield from ((place, True) for place in self.entries(home, specifier))
        elif found := self._workspace(home, specifier):
            folder, subpath = found
            places = [*self.entries(folder, (join("", subpath) and f"./{subpath}") or "."), join(folder, subpath)]
            yield from (
                (place, True) for place in [*places, *_sources(folder, subpath), join(folder, f"src/{subpath}")]
            )
        yield from ((join(home, place), True) for _, place in _expand(_CONVENTIONS, specifier))

    def home(self, folder: str) -> str:
        """The folder of the nearest package.json."""
        return next((each for each in upwards(folder) if each in self._packages), "")

    def imports_components_itself(self, home: str) -> bool:
        needed = self._packages[home].package.dependencies if home in self._packages else ()
        return "nuxt" in needed or "unplugin-vue-components" in needed

    def entries(self, folder: str, subpath: str) -> Iterator[str]:
        """What a package's `exports`, `imports` and `main` give, and the sources that these are built from."""
        if manifest := self._packages.get(folder):
            for _, place in _expand(manifest.entries, subpath):
                yield from (join(folder, place), *_sources(folder, place))

    def _workspace(self, home: str, specifier: str) -> tuple[str, str] | None:
        parts = specifier.split("/")
        length = 2 if specifier.startswith("@") else 1
        name = "/".join(parts[:length])
        user: Manifest | None = self._packages.get(home)
        # A stray package.json, in a fixture say, must not capture imports of the published package of its name.
        for folder in nearest(home + "/", self._named.get(name, ())):
            if folder in self._members or (user and name in user.linked) or folder in upwards(home):
                is_published = folder == home and user and name in user.package.dependencies
                return None if is_published else (folder, "/".join(parts[length:]))
        return None

    @cached_property
    def _members(self) -> set[str]:
        outlines = self._tree.outlines.items()
        patterns = [join(folder_of(path), each) for path, outline in outlines for each in outline.surface.workspaces]
        return {folder for folder in self._packages if any(fnmatchcase(folder, pattern) for pattern in patterns)}

    def _gather_mappings(self) -> dict[str, list[tuple[str, Paths]]]:
        """By the folder in which they hold: the folder that they are relative to, and the patterns."""
        mappings = defaultdict(list)
        for path, outline in self._tree.outlines.items():
            folder = folder_of(path)
            if aliases := outline.surface.aliases:
                # A configuration in build/ or config/ serves its package, and may count from either folder.
                for base in dict.fromkeys((folder, home := self.home(folder))):
                    mappings[home if basename(folder) in ("build", "config", "webpack") else folder].append(
                        (base, aliases)
                    )
            elif outline.surface.compiler and basename(path).startswith(("tsconfig", "jsconfig")):
                place = 0 if basename(path).count(".") == 1 else len(mappings[folder])
                mappings[folder][place:place] = self._compiler_paths(path)
        return dict(mappings)

    def _compiler_paths(self, path: str) -> list[tuple[str, Paths]]:
        base_url, paths = None, None
        waiting, seen = [path], set()
        while waiting:
            config = self._tree.outlines[current := waiting.pop()].surface.compiler
            if config is None or current in seen:
                continue
            seen.add(current)
            folder = folder_of(current)
            if base_url is None and config.base_url is not None:
                base_url = join(folder, config.base_url)
            if paths is None and config.paths is not None:
                paths = (folder, config.paths)
            waiting += filter(None, (self._extended(folder, each) for each in config.extends))
        if base_url is None:
            return [paths] if paths else []
        return [(base_url, paths[1] if paths else {}), (base_url, {"*": ["*"]})]

    def _extended(self, folder: str, specifier: str) -> str | None:
        places = [join(folder, specifier)]
        if not specifier.startswith(".") and (found := self._workspace(self.home(folder), specifier)):
            places = [*self.entries(found[0], f"./{found[1]}"), join(*found)]
        candidates = (place + ending for place in places for ending in ("", ".json", "/tsconfig.json"))
        return next((each for each in candidates if each in self._tree.outlines), None)


def _expand(paths: Paths, specifier: str) -> list[tuple[str, str]]:
    """The places of the pattern that fits best: an exact one, or else the one with the longest start."""
    if specifier in paths:
        return [(specifier, place) for place in paths[specifier]]
    fitting = []
    for pattern in paths:
        start, star, end = pattern.partition("*")
        if star and specifier.startswith(start) and specifier[len(start) :].endswith(end):
            fitting.append((len(start), pattern, specifier[len(start) : len(specifier) - len(end)]))
    if not fitting:
        return []
    _, pattern, middle = max(fitting)
    return [(pattern, place.replace("*", middle)) for place in paths[pattern]]


def _sources(folder: str, built: str) -> list[str]:
    """`dist/esm/a.js` is usually built from `src/a.ts`."""
    parts = join("", built).split("/")
    places = []
    while len(parts) > 1 and parts[0] in _BUILT:
        parts = parts[1:]
        stem = "/".join([*parts[:-1], parts[-1].partition(".")[0]])
        places += [join(folder, f"src/{stem}"), join(folder, stem)]
    return places
