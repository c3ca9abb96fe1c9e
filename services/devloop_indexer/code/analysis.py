"""`analyze`: what is in a folder of code, read again only where it changed."""

import time
from collections import Counter
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from devloop.project.errors import NotFound
from devloop_indexer.code.cache import cache_folder, cache_home, digest, load, save
from devloop_indexer.code.listing import list_files
from devloop_indexer.code.model import Doc, File, Package, Skipped
from devloop_indexer.code.reading import read_text
from devloop_indexer.code.snapshot import Snapshot, refresh, version

_SNAPSHOT = "analysis.msgpack"


@dataclass(frozen=True)
class Analysis:
    root: Path
    """Absolute, with links resolved. It may be a subfolder of a git repository, or in none."""
    cache: Path
    """This repository's cache folder. It exists and can be written; other indexes live in it too."""
    files: dict[str, File]
    """Every text file, parsed or not, by path and in order."""
    packages: tuple[Package, ...]
    docs: tuple[Doc, ...]
    """Every Markdown and Mermaid file."""
    skipped: tuple[Skipped, ...]
    refreshed: tuple[str, ...]
    """The files whose content was new to this run. Another command may have seen a change first: compare hashes."""
    warnings: tuple[str, ...]

    @cached_property
    def imports(self) -> dict[str, tuple[str, ...]]:
        """For every file, the files that it uses."""
        return {
            path: tuple(dict.fromkeys(target for each in file.imports for target in each.targets if target != path))
            for path, file in self.files.items()
        }

    @cached_property
    def importers(self) -> dict[str, tuple[str, ...]]:
        """For every file, the files that use it."""
        importers: dict[str, list[str]] = {path: [] for path in self.files}
        for path, targets in self.imports.items():
            for target in targets:
                importers[target].append(path)
        return {path: tuple(users) for path, users in importers.items()}

    @cached_property
    def frameworks(self) -> tuple[str, ...]:
        declared = {name for package in self.packages for name in package.frameworks}
        return tuple(sorted(declared | {each.framework for file in self.files.values() for each in file.routes}))

    @property
    def languages(self) -> dict[str, int]:
        """How many files each has, the most first."""
        return dict(Counter(file.language for file in self.files.values()).most_common())

    @property
    def counts(self) -> dict[str, int]:
        files = self.files.values()
        return {
            "symbols": sum(len(file.symbols) for file in files),
            "components": sum(len(file.components) for file in files),
            "routes": sum(len(file.routes) for file in files),
            "tests": sum(file.is_test for file in files),
        }

    @cached_property
    def fingerprint(self) -> str:
        """Changes whenever a file comes, goes or changes, and with the analyser."""
        return digest("\0".join([version(), *(path + file.hash for path, file in self.files.items())]).encode())

    def text(self, path: str) -> str:
        """A file's text as it is now, with `\\n` line ends. Empty for any path that is not in `files`, or is gone."""
        return read_text(self.root / path) if path in self.files else ""


def analyze(root: Path) -> Analysis:
    if not root.is_dir():
        raise NotFound(f"{root} is not a folder.", remedy="Name the repository's folder with --repo.")
    root = root.resolve()
    cache, warning = cache_folder(root)
    listed_at = time.time_ns()
    listed, skipped = list_files(root, cache_home())
    old = load(cache / _SNAPSHOT, version(), Snapshot) or Snapshot()
    new, parsed = refresh(root, old, listed, listed_at)
    if new is not old and not save(cache / _SNAPSHOT, version(), new):
        warning = f"The analysis could not be saved in {cache}. Free some space there, or set XDG_CACHE_HOME."
    skipped += [Skipped(path, why) for path, why in new.unread.items()]
    skipped.sort(key=lambda each: each.path)
    warnings = (warning,) if warning else ()
    return Analysis(root, cache, new.files, new.packages, new.docs, tuple(skipped), tuple(parsed), warnings)
