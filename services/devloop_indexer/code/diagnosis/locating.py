"""From a path as another machine spelled it to the repository's own file."""

import re
from collections import defaultdict
from posixpath import basename, commonprefix, normpath
from urllib.parse import unquote

from devloop_indexer.code.analysis import Analysis
from devloop_indexer.code.diagnosis.traces import RawFrame

_INSTALLED = re.compile(r"(?:^|/)(?:site|dist)-packages/")
_LIBRARY = re.compile(
    r"(?:^|/)(?:node_modules|pkg/mod|lib(?:64)?/(?:python|pypy)[\d.]++t?|Python\d*+/(?:[\d.]++/\w++/)?Lib)/"
    r"|/(?:local/go|lib/go[^/]*+|go/go|Go|libexec|go/[\d.]++/\w++|go1[\d.]++)/src/|^(?:node:|<)"
    r"|(?:^|/)vendor/.*\.go$"
)
_URL = re.compile(r"^(?:webpack[\w-]*|file|https?)://[^/]*+(?:/@fs)?")


class Locator:
    def __init__(self, analysis: Analysis) -> None:
        self._analysis = analysis
        self._roots = {"", *(package.path for package in analysis.packages)}
        self._by_name = defaultdict(list)
        for path in analysis.files:
            self._by_name[basename(path).casefold()].append(path)
        self._known: dict[tuple[str, bool], list[str]] = {}

    def candidates(self, frame: RawFrame, test_file: str = "") -> list[str]:
        """The files that fit best: none for a library, and several only if nothing tells them apart."""
        key = frame.path, frame.language == "java"
        if key not in self._known:
            self._known[key] = self._namesakes(*key)
        if len(found := self._known[key]) < 2:
            return found

        def fit(path: str) -> tuple[bool, bool, bool, int]:
            file, name = self._analysis.files[path], frame.function.rpartition(".")[2]
            return (
                path == test_file or path in self._analysis.imports.get(test_file, ()),
                any(each.name == name and each.line <= frame.line <= each.end_line for each in file.symbols),
                frame.line <= file.lines + 1,
                _shared(path.split("/"), test_file.split("/")),
            )

        best = max(map(fit, found))
        return [path for path in found if fit(path) == best]

    def _namesakes(self, spelled: str, exactly: bool) -> list[str]:
        path = spelled.replace("\\", "/")
        if url := _URL.match(path):
            path = unquote(path[url.end() :]).partition("?")[0]
        path = normpath(path).removeprefix(f"{self._analysis.root}/")
        *outside, path = _INSTALLED.split(path)
        if _LIBRARY.search(path):
            return []
        relative = not re.match(r"/|[A-Za-z]:", path)
        # Windows ignores case, and its tools change it.
        fold = str.casefold if "\\" in spelled or path[1:2] == ":" else str
        parts = [fold(part) for part in reversed(path.split("/")) if part != ".."]
        fitting = defaultdict(list)
        for own in self._by_name.get(basename(path).casefold(), ()):
            names = own.split("/")
            shared = _shared(parts, [fold(name) for name in reversed(names)])
            above = "/".join(names[: len(names) - shared])
            whole = relative and shared == len(parts)
            if outside:
                # An installed copy of this very package, as under tox.
                fits = whole and shared > 1 and f"{above}/__init__.py" not in self._analysis.files
            else:
                # A container may mount one package, or its src, as the root.
                mounted = above in self._roots or above.removesuffix("src").rstrip("/") in self._roots
                fits = whole or (not exactly and (shared > 1 or mounted))
            if shared and fits:
                fitting[shared].append(own)
        return fitting[max(fitting)] if fitting else []


def _shared(one: list[str], other: list[str]) -> int:
    return len(commonprefix([one, other]))
