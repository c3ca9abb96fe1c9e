"""The files of a folder, as git would see them, whether or not it is a repository."""

import os
import re
from collections.abc import Iterator
from pathlib import Path
from posixpath import dirname

from devloop.client.own_files import own_paths
from devloop_indexer.code.git import git
from devloop_indexer.code.ignoring import Rules, rules_above
from devloop_indexer.code.model import Skipped

_VERSION_CONTROL = {".git", ".hg", ".svn", ".jj"}
_INSTALLED = {"node_modules", "bower_components", "__pycache__", "site-packages"}
_NOT_UTF8 = re.compile("[\ud800-\udfff]")


def list_files(root: Path, cache: Path) -> tuple[dict[str, os.stat_result], list[Skipped]]:
    """Regular files by path, in order, and whatever else is there and is not ignored."""
    tracked, devloop_paths = _tracked(root), own_paths(root)
    files: dict[str, os.stat_result] = {}
    skipped: list[Skipped] = []
    folders = [("", rules_above(root))]
    while folders:
        folder, rules = folders.pop()
        try:
            with os.scandir(root / folder) as scan:
                entries = {entry.name: entry for entry in scan}
        except OSError as error:
            skipped.append(Skipped(folder or ".", f"unreadable: {error.strerror}"))
            continue
        if folder and (why := _why_foreign(folder, entries, tracked)):
            skipped.append(Skipped(folder, why))
            continue
        if ".gitignore" in entries:
            rules = rules.below(folder, Path(entries[".gitignore"]))
        for path, entry, inner in _kept(folder, entries, rules, tracked):
            try:
                if _NOT_UTF8.search(entry.name):
                    skipped.append(Skipped(os.fsencode(path).decode(errors="backslashreplace"), "name is not UTF-8"))
                elif path in devloop_paths:
                    skipped.append(Skipped(path + "/" * entry.is_dir(), "written by DevLoop"))
                elif entry.is_symlink():
                    skipped.append(Skipped(path, "symbolic link"))
                elif entry.is_file():
                    files[path] = entry.stat(follow_symlinks=False)
                elif not entry.is_dir():
                    skipped.append(Skipped(path, "not a regular file"))
                elif entry.name in _INSTALLED and path not in tracked:
                    skipped.append(Skipped(path + "/", "installed dependencies or build output"))
                elif entry.path != str(cache):
                    folders.append((path + "/", inner))
            except OSError as error:
                skipped.append(Skipped(path, f"unreadable: {error.strerror}"))
    return dict(sorted(files.items())), skipped


def _kept(
    folder: str, entries: dict[str, os.DirEntry[str]], rules: Rules, tracked: set[str]
) -> Iterator[tuple[str, os.DirEntry[str], Rules]]:
    """Each entry that is tracked or not ignored, with the rules that hold inside it."""
    for name, entry in entries.items():
        if name in _VERSION_CONTROL:
            continue
        path = folder + name
        if not entry.is_dir(follow_symlinks=False):
            if path in tracked or not rules.ignore(path):
                yield path, entry, rules
        elif not rules.ignore(path + "/"):
            yield path, entry, rules
        elif path in tracked:
            yield path, entry, Rules(everything=True)


def _why_foreign(folder: str, entries: dict[str, os.DirEntry[str]], tracked: set[str]) -> str | None:
    if ".git" in entries and tracked:
        return "submodule or nested repository"
    if not entries and folder[:-1] in tracked:
        return "submodule or nested repository"
    if "pyvenv.cfg" in entries and folder + "pyvenv.cfg" not in tracked:
        return "installed dependencies or build output"
    if folder.endswith("vendor/") and "modules.txt" in entries:
        return "installed dependencies or build output"
    return None


def _tracked(root: Path) -> set[str]:
    """Tracked files and the folders above them. Git keeps these even where a pattern ignores them."""
    tracked: set[str] = set()
    for path in os.fsdecode(git(root, "ls-files", "-z", "--cached", timeout=10) or b"").split("\0"):
        while path and path not in tracked:
            tracked.add(path)
            path = dirname(path)
    return tracked
