"""`modules_of`: the modules that a repository has, and how they depend on each other."""

from collections import Counter
from collections.abc import Mapping, Sequence
from posixpath import basename

from msgspec import Struct

from devloop.project.graph import reachable
from devloop.text.counts import counted
from devloop_indexer.code.analysis import Analysis
from devloop_indexer.code.model import File
from devloop_indexer.code.modules.grouping import grouped
from devloop_indexer.code.modules.sources import crossings, source_files

_SPELLINGS = {"typescript": "TypeScript", "javascript": "JavaScript", "php": "PHP"}


class Module(Struct, frozen=True):
    name: str
    paths: tuple[str, ...]
    """Folders, files and globs, as a module map takes them."""
    description: str
    stack: tuple[str, ...]
    depends_on: tuple[str, ...]
    """What its files import, the most used first. These can form cycles."""
    acyclic_depends_on: tuple[str, ...]
    files: tuple[str, ...]


class Dependency(Struct, frozen=True):
    module: str
    on: str
    imports: int


class Modules(Struct, frozen=True):
    modules: tuple[Module, ...]
    dependencies: tuple[Dependency, ...]
    dropped: tuple[Dependency, ...]
    """The weakest dependency of each cycle, which `acyclic_depends_on` leaves out."""


def modules_of(analysis: Analysis) -> Modules:
    sources = source_files(analysis)
    groups = grouped(sources, {analysis.files[path].package for path in sources} - {""})
    owners = {path: name for name, group in groups.items() for path in group.files}
    counts = Counter((each.module, each.target_module) for each in crossings(analysis, owners))
    dependencies = sorted(
        (Dependency(module, on, count) for (module, on), count in counts.items()),
        key=lambda one: (-one.imports, one.module, one.on),
    )
    kept: dict[str, list[str]] = {name: [] for name in groups}
    dropped = []
    for each in dependencies:
        if each.module in reachable(kept, [each.on]):
            dropped.append(each)
        else:
            kept[each.module].append(each.on)
    modules = []
    for name, group in groups.items():
        files = [analysis.files[path] for path in group.files]
        needs = tuple(each.on for each in dependencies if each.module == name)
        description = _description(analysis, files, group.paths, owners)
        stack = _stack(analysis, files)
        modules.append(Module(name, group.paths, description, stack, needs, tuple(kept[name]), tuple(group.files)))
    return Modules(tuple(modules), tuple(dependencies), tuple(dropped))


def _stack(analysis: Analysis, files: Sequence[File]) -> tuple[str, ...]:
    """Its languages, and those of its packages' frameworks that its own files use."""
    languages = [name for name, _ in Counter(file.language for file in files).most_common()]
    found = {each.framework for file in files for each in file.routes}
    found |= {each.framework for file in files for each in file.components}
    external = " ".join({each.text.lower() for file in files for each in file.imports if each.resolution == "external"})
    holders = {file.package for file in files}
    declared = {name for package in analysis.packages if package.path in holders for name in package.frameworks}
    used = sorted(found | {name for name in declared if name.lower() in external})
    stack: dict[str, str] = {}
    for name in [*(_SPELLINGS.get(name, name.capitalize()) for name in languages), *used]:
        stack.setdefault(name.lower(), name)
    return tuple(stack.values())


def _description(analysis: Analysis, files: Sequence[File], paths: Sequence[str], owners: Mapping[str, str]) -> str:
    def outside_users(file: File) -> int:
        own = owners[file.path]
        return sum(owners.get(user, own) != own for user in analysis.importers[file.path])

    parts = {"route": sum(len(file.routes) for file in files), "component": sum(len(file.components) for file in files)}
    place = ", ".join(paths) if len(paths) <= 3 else counted(len(paths), "path")
    holds = " and ".join(counted(count, noun) for noun, count in parts.items() if count)
    used = sorted(filter(outside_users, files), key=outside_users, reverse=True)
    chief = used or sorted(files, key=lambda file: -file.lines)
    named = ", ".join(_short(file.path, files) for file in chief[:3])
    return (
        f"{counted(len(files), 'file')} in {place}{f', with {holds}' if holds else ''}."
        f"{'' if paths[0] == files[0].path else f' Most used: {named}.' if used else f' Largest: {named}.'}"
    )


def _short(path: str, files: Sequence[File]) -> str:
    name = basename(path)
    shared = name.startswith(("index.", "__init__.")) or sum(basename(file.path) == name for file in files) > 1
    return "/".join(path.split("/")[-2:]) if shared else name
