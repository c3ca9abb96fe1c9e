"""Python: from a module's name to its file, without knowing sys.path."""

import sys
from collections import defaultdict
from collections.abc import Iterator
from functools import cache

from devloop_indexer.code.model import Import
from devloop_indexer.code.outline import Reference
from devloop_indexer.code.resolving.barrels import Barrels
from devloop_indexer.code.resolving.tree import Place, Tree, folder_of, join, nearest, upwards

_ENDINGS = ("/__init__.py", ".py", "/__init__.pyi", ".pyi", ".pyx")


class Python:
    def __init__(self, tree: Tree) -> None:
        self._tree = tree
        self._barrels = Barrels(tree, self._module)
        self._stems = cache(self._find_stems)
        self._file = cache(self._find_file)
        manifests = [each.package for each in tree.manifests if each.package.ecosystem == "python"]
        self._dependencies = {name.replace("-", "_") for each in manifests for name in each.dependencies}
        self._dependencies -= {each.name.replace("-", "_") for each in manifests}
        homes = {"", *(folder_of(each.manifest) for each in manifests)}
        self._source_roots = {join(home, each) for home in homes for each in (".", "src", "lib")}
        # For each top-level name, the folders from which it can be imported.
        self._roots: dict[str, dict[str, None]] = defaultdict(dict)
        modules = [
            path.rpartition(".")[0] for path in (*tree.outlines, *sorted(tree.skipped)) if path.endswith(_ENDINGS)
        ]
        for stem in (*modules, *sorted({each for folder in set(map(folder_of, modules)) for each in upwards(folder)})):
            root, _, name = stem.rpartition("/")
            if root in self._source_roots or not self._is_package(root):
                self._roots[name][root] = None

    def link(self, path: str) -> Iterator[Import]:
        for written in self._tree.outlines[path].imports:
            stems, is_inside = self._stems(folder_of(path), written.text)
            found = next(filter(None, (self._take(path, stem, written) for stem in stems)), [])
            behind = [self._barrels.definition(module, name)[0] for module, name in found if name]
            yield self._tree.linked(written, dict(found), "unresolved" if is_inside else "external", behind)

    def locate(self, path: str, reference: Reference) -> Place | None:
        if not reference.source:
            return path, reference.name
        for stem in self._stems(folder_of(path), reference.source)[0]:
            names = reference.name.split(".")
            while len(names) > 1 and self._file(join(stem, names[0])):
                stem = join(stem, names.pop(0))
            if module := self._file(stem):
                return self._barrels.definition(module, names[0])
        return None

    def _take(self, path: str, stem: str, written: Import) -> list[Place]:
        """A module that is taken whole comes with no name."""
        module = self._file(stem)
        # `import redis` in a file called redis.py means the library.
        if module == path and "." not in written.text and not path.endswith("__init__.py"):
            return []
        found = [] if written.names or not module else [(module, "")]
        for name in written.names:
            if submodule := self._file(f"{stem}/{name}".lstrip("/")):
                found.append((submodule, ""))
            elif module:
                found.append((module, name))
        return found

    def _module(self, path: str, name: str) -> str | None:
        return next(filter(None, map(self._file, self._stems(folder_of(path), name)[0])), None)

    def _find_file(self, stem: str) -> str | None:
        return next(filter(self._tree.has, ((stem + ending).lstrip("/") for ending in _ENDINGS)), None)

    def _is_package(self, folder: str) -> bool:
        return self._tree.has(f"{folder}/__init__.py".lstrip("/"))

    def _find_stems(self, folder: str, module: str) -> tuple[list[str], bool]:
        """Paths without an ending, best first, and whether the module is surely meant to be in the repository."""
        name = module.lstrip(".")
        relative, top = name.replace(".", "/"), name.partition(".")[0]
        if dots := len(module) - len(name):
            stem = join(folder, "../" * (dots - 1) + relative)
            return [stem], not stem.startswith("..")
        if top in sys.stdlib_module_names:
            return [], False
        if top == self._tree.name and self._is_package(""):
            return [relative.partition("/")[2], relative], True
        above = set(upwards(folder))
        roots = [
            root
            for root in nearest(folder + "/", self._roots.get(top, ()))
            if root in above or (top not in self._dependencies and self._is_visible(root, relative, top))
        ]
        return [join(root, relative) for root in roots], any(self._is_package(join(root, top)) for root in roots)

    def _is_visible(self, root: str, relative: str, top: str) -> bool:
        """From elsewhere in the repository. A loose script's name is too likely to be a library's as well."""
        return root in self._source_roots or self._is_package(join(root, top)) or "/" in relative
