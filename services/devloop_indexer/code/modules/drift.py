"""`drift`: the imports that a module map does not allow."""

from collections import Counter
from collections.abc import Sequence

import msgspec
from msgspec import Struct

from devloop.project.errors import Invalid
from devloop.project.graph import reachable
from devloop_indexer.code.analysis import Analysis
from devloop_indexer.code.languages import PARSED
from devloop_indexer.code.modules.existing import Modules
from devloop_indexer.code.modules.matching import owners_of, paths_by_name, tidy
from devloop_indexer.code.modules.sources import Crossing, crossings, source_files

_SHAPE = 'Write {"modules": [{"name": "Orders", "depends_on": [], "paths": ["src/orders"]}]}.'


class MappedModule(Struct, frozen=True):
    name: str
    depends_on: tuple[str, ...] = ()
    paths: tuple[str, ...] | None = None
    """Folders, files or globs. Without any, the folders that have the module's name."""


class _Map(Struct):
    modules: list[MappedModule]


class Matched(Struct, frozen=True):
    name: str
    paths: tuple[str, ...]
    files: int


class Drift(Struct, frozen=True):
    ok: bool
    breaches: tuple[Crossing, ...]
    checked: int
    """The imports from one module into another."""
    modules: tuple[Matched, ...]
    unmatched_modules: tuple[str, ...]
    unmatched_paths: tuple[str, ...]
    unmatched_files: tuple[str, ...]
    unchecked_files: tuple[str, ...]
    """In a module, and in a language whose imports are not read."""


def read_map(text: str, source: str = "The module map") -> list[MappedModule]:
    try:
        return msgspec.json.decode(text, type=_Map).modules
    except (msgspec.DecodeError, RecursionError) as error:
        raise Invalid(f"{source} is not a module map: {error}.", remedy=_SHAPE) from None


def starting_map(found: Modules) -> dict[str, object]:
    """In the shape that `read_map` and the server take."""
    return {
        "modules": [
            {
                "name": each.name,
                "responsibility": each.description,
                "stack": each.stack,
                "depends_on": each.acyclic_depends_on,
                "paths": each.paths,
            }
            for each in found.modules
        ]
    }


def drift(analysis: Analysis, modules: Sequence[MappedModule]) -> Drift:
    """A module may import its dependencies, and theirs. Tests may import anything."""
    _check(modules)
    sources = source_files(analysis)
    paths = {each.name: [tidy(path) for path in each.paths] for each in modules if each.paths}
    if nameless := [each.name for each in modules if not each.paths]:
        paths |= paths_by_name(nameless, sources, analysis.packages, owners_of(sources, paths)[0])
    owners, used = owners_of(sources, paths)
    unchecked = tuple(path for path in owners if analysis.files[path].language not in PARSED)
    if len(unchecked) == len(owners):
        raise Invalid(
            "No module of the map matches a file whose imports are read, so nothing was checked.",
            remedy="Give each module `paths` relative to the repository, or start a map with `drift --write-map FILE`.",
        )
    graph = {each.name: each.depends_on for each in modules}
    sizes = Counter(owners.values())
    allowed = {name: reachable(graph, [name]) for name in sizes}
    crossed = list(crossings(analysis, owners))
    breaches = tuple(each for each in crossed if each.target_module not in allowed[each.module])
    return Drift(
        ok=not breaches,
        breaches=breaches,
        checked=len(crossed),
        modules=tuple(Matched(name, tuple(paths[name]), sizes[name]) for name in graph if sizes[name]),
        unmatched_modules=tuple(name for name in graph if not sizes[name]),
        unmatched_paths=tuple(path for name in graph for path in paths[name] if path not in used),
        unmatched_files=tuple(path for path in sources if path not in owners),
        unchecked_files=unchecked,
    )


def _check(modules: Sequence[MappedModule]) -> None:
    names = Counter(each.name for each in modules)
    holders: dict[str, str] = {}
    for each in modules:
        if names[each.name] > 1:
            raise Invalid(f"The map has two modules named {each.name!r}.", remedy="Merge them, or rename one.")
        if unknown := [name for name in each.depends_on if name not in names]:
            raise Invalid(
                f"{each.name!r} depends on {unknown[0]!r}, which is not in the map.",
                remedy="Add that module, or correct the name.",
            )
        for path in each.paths or ():
            if (holder := holders.setdefault(tidy(path), each.name)) != each.name:
                raise Invalid(f"{holder!r} and {each.name!r} both claim {path!r}.", remedy="Leave it to one of them.")
