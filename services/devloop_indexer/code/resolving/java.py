"""Java: from a type's name to its file, by the packages that files declare."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from posixpath import basename

from msgspec.structs import replace

from devloop_indexer.code.model import Import, Resolution
from devloop_indexer.code.outline import Outline, Reference
from devloop_indexer.code.resolving.tree import Place, Tree, implicit, nearest


class Java:
    def __init__(self, tree: Tree) -> None:
        self._tree = tree
        self._types = defaultdict(list)
        self._namespaces = set()
        for path, outline in tree.outlines.items():
            if path.endswith(".java"):
                self._namespaces.add(outline.surface.namespace)
                for name in outline.surface.defines:
                    self._types[f"{outline.surface.namespace}.{name}"].append(path)
        self._unread = {basename(path).removesuffix(".java"): path for path in tree.skipped if path.endswith(".java")}

    def link(self, path: str) -> Iterator[Import]:
        outline = self._tree.outlines[path]
        imported = {each.text.rpartition(".")[2] for each in outline.imports}
        free, used = [], []
        # An import of one type hides the package's own, and those hide what a wildcard brings.
        for name in outline.uses:
            if name not in imported:
                if file := self._type(path, name if "." in name else f"{outline.surface.namespace}.{name}"):
                    used.append((file, name))
                else:
                    free.append(name)
        for written in outline.imports:
            namespace, _, name = written.text.rpartition(".")
            if name == "*" and namespace in self._namespaces:
                taken = {each: file for each in free if (file := self._type(path, f"{namespace}.{each}"))}
                yield replace(
                    written, names=tuple(taken), resolution="resolved", targets=tuple(dict.fromkeys(taken.values()))
                )
            else:
                found = self._holder(path, written.text)
                otherwise: Resolution = "unresolved" if namespace in self._namespaces else "external"
                yield self._tree.linked(replace(written, names=(name,)), [found] if found else [], otherwise)
        yield from implicit(path, outline, used)

    def locate(self, path: str, reference: Reference) -> Place | None:
        return path, reference.name

    def _type(self, path: str, name: str) -> str | None:
        """Modules of one build may each have a type of the same name."""
        files = self._types.get(name)
        return None if not files else files[0] if len(files) == 1 else nearest(path, files)[0]

    def _holder(self, path: str, name: str) -> str | None:
        """The file of a type, a nested type or a static member."""
        while name:
            if file := self._type(path, name):
                return file
            unread = self._unread.get(name.rpartition(".")[2], "")
            if unread.endswith(name.replace(".", "/") + ".java"):
                return unread
            name = name.rpartition(".")[0]
        return None


def implemented(outline: Outline, imports: Sequence[Import]) -> tuple[str, ...]:
    """An interface is in the file of its name. One that is nested in another type is left out."""
    if not (names := {f"{name.rpartition('.')[2]}.java" for name in outline.interfaces}):
        return ()
    return tuple(dict.fromkeys(path for each in imports for path in each.targets if basename(path) in names))
