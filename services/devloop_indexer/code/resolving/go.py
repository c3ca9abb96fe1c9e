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
        """A method is `Type.Method`."""
        self.methods: dict[str, list[str]] = defaultdict(list)
        self.gives: dict[str, list[tuple[str, Reference]]] = defaultdict(list)
        members = defaultdict(set)
        for path in files:
            surface = tree.outlines[path].surface
            for defined in surface.defines:
                self.names[defined].append(path)
                if "." in defined:
                    self.methods[defined.rpartition(".")[2]].append(path)
            for name, types in surface.gives.items():
                self.gives[name] += [(path, each) for each in types]
            for owner, dot, member in (name.partition(".") for name in (*surface.defines, *surface.gives)):
                members[owner].add(dot + member)
        self.members = dict(members)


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
        outline, own = self._tree.outlines[path], self._own(path)
        members = {use for use in outline.uses if use.startswith(".")}
        by_qualifier: dict[str, list[str]] = defaultdict(list)
        for qualifier, _, name in (use.rpartition(".") for use in outline.uses if use not in members):
            by_qualifier[qualifier].append(name)
        taken: list[tuple[Import, str | None, _Package, list[str]]] = []
        for written in outline.imports:
            folder, namespace = self._imported(folder_of(path), written.text)
            package = own if folder is None else self._package(folder, namespace, False)
            alias = outline.renamed.get(written.text, namespace)
            names = (
                [name for name in by_qualifier[""] if name in package.names] if alias == "." else by_qualifier[alias]
            )
            taken.append((written, folder, package, [] if folder is None else names))
        named = [(package, name) for _, _, package, names in taken for name in names]
        methods = self._methods([*((own, name) for name in by_qualifier[""]), *named], members)
        for written, folder, package, names in taken:
            if folder is None:
                yield replace(written, resolution="external")
                continue
            found = [file for name in names for file in package.names.get(name, ())]
            found += [file for file, _ in methods.pop(package, ())]
            if not found:
                is_used = outline.renamed.get(written.text) != "_"
                found = [self._unread[folder]] if folder in self._unread and is_used else package.files
            yield self._tree.linked(replace(written, names=tuple(names)), found, "unresolved")
        used = [(file, name) for name in by_qualifier[""] for file in own.names.get(name, ())]
        yield from implicit(path, outline, [*used, *(place for places in methods.values() for place in places)])

    def _methods(self, named: Iterable[tuple[_Package, str]], members: set[str]) -> dict[_Package, list[Place]]:
        """Expressions are not typed. A method counts if a name in the file leads to its type through declarations."""
        found: dict[_Package, list[Place]] = defaultdict(list)
        waiting = list(dict.fromkeys(named))
        seen = set(waiting)
        for package, name in waiting:
            if "." in name:
                found[package] += [(file, name[name.index(".") :]) for file in package.names.get(name, ())]
            more = [(package, name + member) for member in sorted(package.members.get(name, set()) & members)]
            for file, given in package.gives.get(name, ()):
                if holder := self._holder(file, given) if given.source else package:
                    more.append((holder, given.name))
            for each in more:
                if each not in seen:
                    seen.add(each)
                    waiting.append(each)
        return found

    def _holder(self, path: str, reference: Reference) -> _Package | None:
        folder, namespace = self._imported(folder_of(path), reference.source)
        return None if folder is None else self._package(folder, namespace, False)

    def locate(self, path: str, reference: Reference) -> Place | None:
        if (package := self._holder(path, reference) if reference.source else self._own(path)) is None:
            return None
        name = reference.name.rpartition(".")[2]
        if "." not in reference.name:
            return next(((file, name) for file in package.names.get(name, ())), None)
        # A method, on a value of unknown type: accept it if only one file in sight has such a method.
        imported = [self._imported(folder_of(path), each.text) for each in self._tree.outlines[path].imports]
        packages = [package, *(self._package(folder, space, False) for folder, space in imported if folder is not None)]
        files = {file for each in packages for file in each.methods.get(name, ())}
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
