"""What changed lately in a file, and how near to a line."""

import re
from difflib import SequenceMatcher
from functools import cached_property
from typing import Literal

from msgspec import Struct

from devloop_indexer.code.analysis import Analysis
from devloop_indexer.code.git import git
from devloop_indexer.code.reading import Unread, decode

RECENT = 3
_BLAME = re.compile(r"^([0-9a-f]{40,64}) \d+ (\d+)", re.MULTILINE)
_LOG = ("log", "--no-ext-diff", "--no-textconv", "--no-patch", "--format=%H%x00%cs%x00%an%x00%s")

Reach = Literal["line", "function", "file"]


class Change(Struct, frozen=True):
    path: str
    touches: Reach
    commit: str
    """Empty for a change that is not committed."""
    date: str = ""
    author: str = ""
    subject: str = ""


class FileHistory:
    """Reads only git's objects: comparing the working tree through git would run the repository's filters."""

    def __init__(self, analysis: Analysis, path: str) -> None:
        self._analysis, self._path = analysis, path
        self._older: dict[str, list[list[str]]] = {}

    def changes(self, line: int, function: range) -> list[Change]:
        """The nearest first; of those equally near, the newest."""
        origins = self._origins

        def reach(commit: str) -> Reach:
            if line and origins.get(line) == commit:
                return "line"
            return "function" if any(origins.get(number) == commit for number in function) else "file"

        commits = list(self._recent)
        if (last := origins.get(line)) and all(last != each[0] for each in commits):
            if last not in self._older:
                self._older[last] = self._log("-1", last)
            commits += self._older[last]
        found = [Change(self._path, reach(""), "")] if "" in origins.values() else []
        found += [Change(self._path, reach(commit), commit[:12], *rest) for commit, *rest in commits]
        return sorted(found, key=lambda each: ("line", "function", "file").index(each.touches))

    @cached_property
    def _recent(self) -> list[list[str]]:
        return self._log(f"-{RECENT}", "--", f":(literal){self._path}")

    @cached_property
    def _origins(self) -> dict[int, str]:
        """Line → the commit that wrote it, or an empty one. A line stands for those deleted just before it."""
        now = self._analysis.text(self._path).split("\n")
        try:
            before = decode(self._git("cat-file", "blob", f"HEAD:./{self._path}")).split("\n")
        except Unread:
            before = []
        blame = self._git("blame", "--porcelain", "--no-textconv", "HEAD", "--", self._path).decode(errors="replace")
        commits = {int(number): commit for commit, number in _BLAME.findall(blame)}
        if before == now:
            return commits
        origins: dict[int, str] = {}
        for kind, old, _, start, end in SequenceMatcher(None, before, now).get_opcodes():
            if kind != "equal":
                origins |= dict.fromkeys(range(start + (end > start), end + 1), "")
            else:
                origins |= {start + at: commits[old + at] for at in range(1, end - start + 1) if old + at in commits}
        return origins

    def _log(self, *arguments: str) -> list[list[str]]:
        rows = (row.split("\0") for row in self._git(*_LOG, *arguments).decode(errors="replace").split("\n"))
        return [row for row in rows if len(row) == 4]

    def _git(self, *arguments: str) -> bytes:
        return git(self._analysis.root, *arguments, timeout=20) or b""
