"""The repository as the resolvers see it, and the arithmetic of its paths."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property
from posixpath import commonprefix, normpath
from typing import Protocol

from devloop_indexer.code.model import Import, Resolution
from devloop_indexer.code.outline import Manifest, Outline, Reference

Place = tuple[str, str]
"""A file, and a name in it."""


class Resolver(Protocol):
    def link(self, path: str) -> Iterable[Import]:
        """The file's imports with their targets, and the implicit ones."""

    def locate(self, path: str, reference: Reference) -> Place | None:
        """Where something that the file names is defined."""


@dataclass
class Tree:
    name: str
    """The root folder's."""
    outlines: dict[str, Outline]
    skipped: set[str]

    @cached_property
    def manifests(self) -> list[Manifest]:
        return [each.surface.manifest for each in self.outlines.values() if each.surface.manifest]

    def has(self, path: str) -> bool:
        return path in self.outlines or path in self.skipped

    def linked(
        self, written: Import, found: Iterable[str], otherwise: Resolution, behind: Iterable[str] = ()
    ) -> Import:
        unique = dict.fromkeys(found)
        passed_on = tuple(path for path in dict.fromkeys(behind) if path in self.outlines and path not in unique)
        targets = tuple(path for path in unique if path in self.outlines) + passed_on
        resolution: Resolution = "resolved" if targets else "skipped" if unique else otherwise
        return Import(written.text, written.line, written.kind, written.names, resolution, targets, passed_on)


def folder_of(path: str) -> str:
    """Empty for the root."""
    return path.rpartition("/")[0]


def join(folder: str, relative: str) -> str:
    path = normpath(f"./{folder}/{relative}")
    return "" if path == "." else path


def upwards(folder: str) -> Iterator[str]:
    while folder:
        yield folder
        folder = folder_of(folder)
    yield ""


def nearest(path: str, candidates: Iterable[str]) -> list[str]:
    """Those that share the most folders with the path come first."""
    return sorted(candidates, key=lambda each: -commonprefix([path, each + "/"]).count("/"))


def implicit(path: str, outline: Outline, used: Iterable[Place]) -> Iterator[Import]:
    """One import for each other file whose names are used with no import statement."""
    by_file: dict[str, list[str]] = {}
    for file, name in used:
        if file != path:
            by_file.setdefault(file, []).append(name)
    for file, uses in by_file.items():
        first = min(uses, key=outline.uses.__getitem__)
        names = tuple(dict.fromkeys(use.lstrip(".") for use in uses))
        yield Import(first.lstrip("."), outline.uses[first], "implicit", names, "resolved", (file,))
