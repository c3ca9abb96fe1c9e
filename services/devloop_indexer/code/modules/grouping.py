"""Where one module ends and the next begins, from the folders and the manifests."""

import re
from collections import Counter, defaultdict
from collections.abc import Collection, Iterator, Sequence
from posixpath import basename, splitext
from typing import NamedTuple

MOST = 60
WORKSPACE = 4
"""From this many packages on, the packages are the modules."""
_CONTAINERS = {"src", "source", "packages", "apps", "libs", "services", "internal", "pkg", "cmd", "features", "modules"}
_COLLECTIONS = {"components", "utils", "hooks", "icons", "assets", "locales", "examples", "docs", "migrations", "views"}
_UNTELLING = re.compile(r"(^|/)(src|source)(/main(/(java|kotlin)(/(com|org))?)?)?(?=/|$)")


class Group(NamedTuple):
    folder: tuple[str, ...]
    files: list[str]
    paths: tuple[str, ...]
    suffix: str = ""
    """`root` for the files that stand beside other modules' folders, `other` for folders too small to list."""


def grouped(files: Sequence[str], packages: Collection[str]) -> dict[str, Group]:
    """By name. `packages` are the folders with a manifest."""
    if not files:
        return {}
    roots = {tuple(path.split("/")) for path in packages if path != "."}
    above = {root[:depth] for root in roots for depth in range(len(root))}
    whole = roots if len(roots) >= WORKSPACE else set()

    def divides(group: Group) -> bool:
        name = group.folder[-1].lstrip("_") if group.folder else ""
        if group.suffix or group.folder in whole or name in _COLLECTIONS:
            return False
        folders = [part for part in _parts(group) if not part.suffix]
        if not group.folder or group.folder in above:
            return bool(folders)
        dominant = len(group.files) * 3 > len(files) and (len(files) >= 30 or len(group.files) == len(files))
        contains = name in _CONTAINERS and sum(len(part.files) for part in folders) * 2 > len(group.files)
        return (contains or dominant) and sum(len(part.files) for part in folders) * 3 > len(group.files)

    groups, waiting = [], [Group((), list(files), (".",))]
    while waiting:
        if divides(group := waiting.pop()):
            waiting += _parts(group)
        else:
            groups.append(group)
    if len(groups) == 1 and not files[0].endswith(".go") and len(files) > 1:
        groups = [Group(tuple(splitext(path)[0].split("/")), [path], (path,)) for path in files]
    return _named(sorted(_few(groups)))


def _parts(group: Group) -> Iterator[Group]:
    below = defaultdict(list)
    for path in group.files:
        name, _, rest = path.split("/", len(group.folder))[-1].partition("/")
        below[name if rest else ""].append(path)
    for name, files in below.items():
        if name:
            yield Group((*group.folder, name), files, ("/".join((*group.folder, name)),))
        else:
            globs = sorted({"/".join((*group.folder, f"*{splitext(basename(path))[1]}")) for path in files})
            yield Group(group.folder, files, tuple(globs), "root")


def _few(groups: list[Group]) -> list[Group]:
    if len(groups) <= MOST:
        return groups
    groups = sorted(groups, key=lambda group: (-len(group.files), group.folder))
    small = sorted(groups[MOST - 1 :])
    files, paths = [path for one in small for path in one.files], [path for one in small for path in one.paths]
    return [*groups[: MOST - 1], Group((), files, tuple(paths), "other")]


def _named(groups: Sequence[Group]) -> dict[str, Group]:
    """The folder's name, with as many of the folders above it as tell it from its namesakes."""

    def names(group: Group) -> list[str]:
        telling = _UNTELLING.sub("", "/".join(group.folder)).strip("/").split("/")
        telling = telling if telling[0] else list(group.folder[-1:])
        short = [telling[-1:], telling[-2:], telling, list(group.folder)]
        return ["-".join(filter(None, [*parts, group.suffix])) or "root" for parts in short]

    choices = [names(group) for group in groups]
    taken = [Counter(each[level].casefold() for each in choices) for level in range(4)]
    named: dict[str, Group] = {}
    for group, each in zip(groups, choices, strict=True):
        name = next((one for level, one in enumerate(each) if taken[level][one.casefold()] == 1), group.paths[0])
        named[group.paths[0] if name in named else name] = group
    return named
