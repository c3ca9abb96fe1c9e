"""Git's ignore rules, from the files in which they are written."""

import os
import re
from contextlib import suppress
from functools import cached_property
from pathlib import Path

from devloop_indexer.code.reading import read_text

_END = "\0"
"""Put after both pattern and path. pathspec lets a pattern match all that is below a folder; git asks at each level."""


class _Patterns:
    """One ignore file. `folder` is cut from the front of a path, and `prefix` put there, to make it relative to it."""

    def __init__(self, source: Path, folder: str = "", prefix: str = "") -> None:
        self.source, self.folder, self.prefix = source, folder, prefix

    @cached_property
    def _compiled(self) -> list[tuple[re.Pattern[str], bool, bool]]:
        """Last first: each pattern, whether it ignores, and whether it is for folders only."""
        from pathspec.patterns.gitignore.spec import GitIgnoreSpecPattern

        compiled = []
        for line in read_text(self.source).split("\n"):
            line = line if line.endswith("\\ ") else line.rstrip(" ")
            glob = line.removesuffix("/")
            with suppress(ValueError, re.error):
                pattern = GitIgnoreSpecPattern(glob + ("/*" if glob.endswith("/**") else "") + _END)
                if pattern.regex is not None:
                    compiled.append((pattern.regex, bool(pattern.include), glob != line))
        return compiled[::-1]

    def verdict(self, path: str) -> bool | None:
        relative = self.prefix + path[len(self.folder) :]
        is_folder, marked = relative.endswith("/"), relative.removesuffix("/") + _END
        for regex, ignores, folders_only in self._compiled:
            if (is_folder or not folders_only) and regex.search(marked):
                return ignores
        return None


class Rules:
    def __init__(self, files: tuple[_Patterns, ...] = (), *, everything: bool = False) -> None:
        self._files, self._everything = files, everything

    def below(self, folder: str, source: Path) -> "Rules":
        return Rules((_Patterns(source, folder), *self._files), everything=self._everything)

    def ignore(self, path: str) -> bool:
        """A folder's path ends in a slash. The nearest file's last matching pattern decides."""
        verdicts = (file.verdict(path) for file in self._files)
        return self._everything or next((verdict for verdict in verdicts if verdict is not None), False)


def rules_above(root: Path) -> Rules:
    """The user's own rules, and those of the repository that holds the folder, down to its parent."""
    top = next((folder for folder in (root, *root.parents) if os.path.lexists(folder / ".git")), root)
    personal = Path(os.environ.get("XDG_CONFIG_HOME") or os.path.expanduser("~/.config"), "git/ignore")  # noqa: PTH111
    sources = [(folder / ".gitignore", folder) for folder in root.parents if folder.is_relative_to(top)]
    sources += [(top / ".git/info/exclude", top), (Path(os.path.realpath(personal)), top)]
    files = tuple(
        _Patterns(source, prefix="" if folder == root else f"{root.relative_to(folder)}/")
        for source, folder in sources
        if os.path.lexists(source)
    )
    # Someone who names an ignored folder wants it read.
    return Rules() if top != root and Rules(files).ignore("") else Rules(files)
