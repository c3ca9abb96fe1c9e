"""Go: an import reaches the files of its package that define the names used."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from functools import cache

from msgspec.structs import replace

from devloop_indexer.code.model import Import
from devloop_indexer.code.outline import Reference
from devloop_indexer.code.resolving.tree import Place, Tree, folder_of, implicit, join, nearest, upwards


class _Package:
    def __init__(self, tree: Tree, files: list[str]) -> None:
        self.files = files
        self.names: dict[str, list[str]] = defaultdict(list)
        self.methods: dict[str, list[tuple[str, str]]] = defaultdict(list)
        for path in files:
            for defined in tree.outlines[path].surface.defines:
                receiver, _, name = defined.rpartition(".")
                if receiver:
                    self.methods[f".{name}"].append((receiver, path))
                else:
                    self.names[name].append(path)

    def definitions(self, names: Iterable[str], members: Iterable[str]) -> Iterator[Place]:
        """Types are not inferred, so a method counts only where its type is named too."""
        named = dict.fromkeys(names)
        yield from ((path, name) for name in named for path in self.names.get(name, ()))
        for member in members:
            yield from ((path, member) for receiver, path in self.methods.get(member, ()) if receiver in named)


class Go:
    def __init__(self, tree: Tree) -> None:
        self._tree = tree
        self._modules = defaultdict(list)
        for package in (each.package for each in tree.manifests if each.package.ecosystem == "go"):
            self._modules[package.name].append(folder_of(package.manifest))
        self._folders = defaultdict(list)
        for path in tree.outlines:
            if path.endswith(".go"):
                self._folders[folder_of(path)].append(path)
        self._unread = {folder_of(path): path for path in tree.skipped if path.endswith(".go")}
        self._package = cache(self._gather)
        self._imported = cache(self._find)

    def link(self, path: str) -> Iterator[Import]:
        outline = self._tree.outlines[path]
        members = [use for use in outline.uses if use.startswith(".")]
        by_qualifier: dict[str, list[str]] = defaultdict(list)
        for qualifier, _, name in (use.rpartition(".") for use in outline.uses if not use.startswith(".")):
            by_qualifier[qualifier].append(name)
        for written in outline.imports:
            folder, namespace = self._imported(folder_of(path), written.text)
            if folder is None:
                yield replace(written, resolution="external")
                continue
            package = self._package(folder, namespace, False)
            alias = outline.renamed.get(written.text, namespace)
            names = (
                [name for name in by_qualifier[""] if name in package.names] if alias == "." else by_qualifier[alias]
            )
            found = [file for file, _ in package.definitions(names, members)]
            if not found:
                found = [self._unread[folder]] if folder in self._unread and alias != "_" else package.files
            yield self._tree.linked(replace(written, names=tuple(names)), found, "unresolved")
        used = self._own(path).definitions(by_qualifier[""], members)
        yield from implicit(path, outline, used)

    def locate(self, path: str, reference: Reference) -> Place | None:
        package, name = self._own(path), reference.name.rpartition(".")[2]
        if reference.source:
            folder, namespace = self._imported(folder_of(path), reference.source)
            if folder is None:
                return None
            package = self._package(folder, namespace, False)
        if "." not in reference.name:
            return next(((file, name) for file in package.names.get(name, ())), None)
        # A method, on a value of unknown type: accept it if only one file in sight has such a method.
        imported = [self._imported(folder_of(path), each.text) for each in self._tree.outlines[path].imports]
        packages = [package, *(self._package(folder, space, False) for folder, space in imported if folder is not None)]
        files = {file for each in packages for _, file in each.methods.get(f".{name}", ())}
        return (files.pop(), name) if len(files) == 1 else None

    def _own(self, path: str) -> _Package:
        return self._package(folder_of(path), self._tree.outlines[path].surface.namespace, path.endswith("_test.go"))

    def _gather(self, folder: str, namespace: str, with_tests: bool) -> _Package:
        files = [path for path in self._folders.get(folder, ()) if with_tests or not path.endswith("_test.go")]
        return _Package(
            self._tree, [each for each in files if self._tree.outlines[each].surface.namespace == namespace]
        )

    def _find(self, importer: str, module: str) -> tuple[str | None, str]:
        """The folder of an import, or None outside the repository's modules, and the name of the package there."""
        name = next((start for start in upwards(module) if start in self._modules), None)
        if name is None:
            return None, ""
        folder = join(nearest(importer + "/", self._modules[name])[0], module[len(name) :])
        files = [path for path in self._folders.get(folder, ()) if not path.endswith("_test.go")]
        if not files and folder not in self._unread and self._is_required(module, name):
            return None, ""
        names = (self._tree.outlines[path].surface.namespace for path in files)
        return folder, next((each for each in names if each != "main"), "main")

    def _is_required(self, module: str, own: str) -> bool:
        """`example.com/app/plugins` can be a module of its own, kept in another repository."""
        longer = [start for start in upwards(module) if len(start) > len(own)]
        return any(start in each.package.dependencies for each in self._tree.manifests for start in longer)
