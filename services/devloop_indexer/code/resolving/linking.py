"""Gives each file its package, its resolved imports and its full routes."""

from collections import defaultdict
from collections.abc import Callable, Container
from functools import cache

from msgspec.structs import replace

from devloop_indexer.code.languages import language_of
from devloop_indexer.code.model import File, Package
from devloop_indexer.code.outline import Reference
from devloop_indexer.code.resolving.go import Go
from devloop_indexer.code.resolving.java import Java, implemented
from devloop_indexer.code.resolving.python import Python
from devloop_indexer.code.resolving.routes import Routes, implied_by_place
from devloop_indexer.code.resolving.scripts import Scripts
from devloop_indexer.code.resolving.tree import Place, Resolver, Tree, folder_of, upwards

_RESOLVERS: dict[str, Callable[[Tree], Resolver]] = {"python": Python, "go": Go, "java": Java}
_RESOLVERS |= dict.fromkeys(("typescript", "javascript", "vue"), Scripts)


def link(tree: Tree, files: dict[str, File], stale: Container[str]) -> tuple[dict[str, File], tuple[Package, ...]]:
    """Imports are resolved again only in the `stale` files."""
    packages = _packages(tree)
    by_folder = defaultdict(list)
    for package in packages:
        by_folder[folder_of(package.manifest)].append(package)

    @cache
    def owners(folder: str) -> list[Package]:
        return next((by_folder[each] for each in upwards(folder) if each in by_folder), [])

    @cache
    def resolver(kind: Callable[[Tree], Resolver]) -> Resolver:
        return kind(tree)

    def locate(path: str, reference: Reference) -> Place | None:
        return resolver(_RESOLVERS[language_of(path)]).locate(path, reference)

    routes = Routes(tree, locate)
    linked = {}
    for path, file in files.items():
        above, imports = owners(folder_of(path)), file.imports
        if path in stale and file.language in _RESOLVERS:
            imports = tuple(resolver(_RESOLVERS[file.language]).link(path))
        served = [] if file.is_test else [*routes.declared_in(path)]
        if not file.is_test:
            served += [route for package in above for route in implied_by_place(path, tree.outlines[path], package)]
        linked[path] = replace(
            file,
            package=above[0].path if above else "",
            imports=imports,
            routes=tuple(served),
            implements=implemented(tree.outlines[path], imports),
        )
    return linked, packages


def _packages(tree: Tree) -> tuple[Package, ...]:
    """One for each folder and ecosystem, although Python may have three manifests there."""
    merged: dict[tuple[str, str], Package] = {}
    for package in (manifest.package for manifest in tree.manifests):
        first = merged.setdefault(key := (package.path, package.ecosystem), package)
        is_named = first.name != folder_of(first.manifest).rpartition("/")[2]
        merged[key] = replace(
            first,
            name=first.name if is_named else package.name,
            dependencies=tuple(sorted({*first.dependencies, *package.dependencies})),
            frameworks=tuple(sorted({*first.frameworks, *package.frameworks})),
        )
    return tuple(replace(package, name=package.name or tree.name) for _, package in sorted(merged.items()))
