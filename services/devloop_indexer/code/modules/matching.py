"""Which module of a map each file belongs to."""

import re
from collections import defaultdict
from collections.abc import Container, Iterator, Mapping, Sequence
from fnmatch import fnmatchcase
from posixpath import normpath, splitext

from devloop_indexer.code.model import Package


def tidy(path: str) -> str:
    return normpath(path.strip().replace("\\", "/").lstrip("/") or ".")


def owners_of(files: Sequence[str], paths: Mapping[str, Sequence[str]]) -> tuple[dict[str, str], set[str]]:
    """File → module, and the paths that match a file. The path that spells out most of a file's name wins."""
    plain: dict[str, str] = {}
    globs = defaultdict(list)
    for module, patterns in paths.items():
        for pattern in patterns:
            plain.setdefault(pattern, module)
            if wildcard := re.search(r"[^/]*[*?]", pattern):
                globs[pattern[: wildcard.start()].rstrip("/") or "."].append(pattern)
    owners, used = {}, set()
    for path in files:
        places = [".", *_prefixes(path)]
        found = [place for place in places if place in plain]
        found += [glob for place in places for glob in globs.get(place, ()) if _matches(glob, path)]
        if found:
            used.update(found)
            owners[path] = plain[max(found, key=lambda one: len(re.sub(r"\*+/?|^\.$", "", one)))]
    return owners, used


def paths_by_name(
    names: Sequence[str], files: Sequence[str], packages: Sequence[Package], owned: Container[str]
) -> dict[str, list[str]]:
    """The folders and packages called like each module; failing those, such files as no other module has `owned`."""
    folders, single = defaultdict(set), defaultdict(set)
    for folder in {folder for path in files for folder in list(_prefixes(path))[:-1]}:
        folders[_key(folder.rpartition("/")[2])].add(folder)
        folders[_key(folder)].add(folder)
    for package in packages:
        if package.path != ".":
            folders[_key(package.name)].add(package.path)
    for path in (path for path in files if path not in owned):
        single[_key(splitext(path)[0].rpartition("/")[2])].add(path)
    found = {name: sorted(folders[_key(name)] or single[_key(name)]) if _key(name) else [] for name in names}
    claimed = {path for paths in found.values() for path in paths}
    # orders/users is a part of Orders, unless Users has no other home.
    return {
        name: [path for path in paths if claimed.isdisjoint(list(_prefixes(path))[:-1])] or paths
        for name, paths in found.items()
    }


def _key(name: str) -> str:
    return re.sub(r"(ies|y|e?s|e)$", "", re.sub(r"[\W_]+", "", name.casefold()))


def _prefixes(path: str) -> Iterator[str]:
    yield from (path[: slash.start()] for slash in re.finditer("/", path))
    yield path


def _matches(glob: str, path: str) -> bool:
    """Of the file or a folder above it. Brackets are literal, as in `app/[id]`. No glob makes this backtrack."""
    names, reached = path.split("/"), {0}
    for part in glob.replace("[", "[[]").split("/"):
        if part == "**":
            reached = set(range(min(reached), len(names) + 1))
        else:
            reached = {at + 1 for at in reached if at < len(names) and fnmatchcase(names[at], part)}
        if not reached:
            return False
    return True
