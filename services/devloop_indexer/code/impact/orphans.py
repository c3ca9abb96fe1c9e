"""Who still imports a file that was deleted or renamed. The import graph cannot say, as it holds only what exists."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from posixpath import basename, dirname, join, normpath, splitext

from devloop_indexer.code.analysis import Analysis
from devloop_indexer.code.languages import SCRIPTS, language_of
from devloop_indexer.code.model import File, Import

_ALIAS = re.compile(r"^(@[\w-]*|[~#$]\w*)/")


def orphans(analysis: Analysis, gone: Iterable[str]) -> dict[str, list[str]]:
    """For each file that is gone, the files with an import that finds nothing and fits its old path."""
    folders = {dirname(path) for path, file in analysis.files.items() if file.language == "go"}
    by_name = defaultdict(list)
    users: dict[str, dict[str, None]] = defaultdict(dict)
    for path in gone:
        if path in analysis.files:
            continue
        for module in _modules(path, folders):
            by_name[basename(module)].append((f"/{module}", path))
        if language_of(path) == "java":
            users[path] = dict.fromkeys(_neighbours(analysis, path))
    for file in analysis.files.values() if by_name else ():
        for each in file.imports:
            for wanted in _wanted(file, each):
                for module, path in by_name.get(basename(wanted), ()):
                    if _fits(file, each, wanted, module, path):
                        users[path][file.path] = None
    return {path: list(found) for path, found in users.items() if found}


def _modules(path: str, go_folders: set[str]) -> list[str]:
    """The paths that it could be imported by."""
    if language_of(path) == "go":
        return [] if dirname(path) in go_folders else [dirname(path)]
    bare = splitext(path)[0]
    return [path, bare, *([dirname(path)] if basename(bare) in {"index", "__init__"} else [])]


def _wanted(file: File, each: Import) -> Iterator[str]:
    """A whole path starts with a slash; any other is the end of one."""
    if file.language == "python":
        module = each.text.lstrip(".").replace(".", "/")
        if dots := len(each.text) - len(each.text.lstrip(".")):
            module = normpath(join("/", dirname(file.path), *[".."] * (dots - 1), module))
        # `from shop import cart` still finds the package when `cart.py` is gone.
        yield from (join(module, name) for name in each.names)
        if not each.targets:
            yield module
    elif each.targets or each.resolution == "skipped":
        return
    elif file.language == "java":
        yield each.text.replace(".", "/")
        yield dirname(each.text.replace(".", "/"))
    elif each.text.startswith("."):
        yield re.sub(r"\.[cm]?jsx?$", "", normpath(join("/", dirname(file.path), each.text)))
    elif each.resolution == "unresolved":
        yield _ALIAS.sub("", each.text)


def _fits(file: File, each: Import, wanted: str, module: str, path: str) -> bool:
    if file.language not in SCRIPTS and file.language != language_of(path):
        return False
    if file.language == "go":
        return wanted.endswith(module) or module == f"/{basename(wanted)}"
    if wanted.startswith("/"):
        return module == wanted
    if each.resolution == "external" and "/" not in wanted:
        return module in {f"/{wanted}", f"/src/{wanted}", join("/", dirname(file.path), wanted)}
    return module.endswith(f"/{wanted}")


def _neighbours(analysis: Analysis, path: str) -> Iterator[str]:
    """A class is used inside its own package with no import."""
    name = re.compile(rf"\b{re.escape(splitext(basename(path))[0])}\b")
    package = dirname(path).rpartition("/java/")[2]
    for other, file in analysis.files.items():
        if file.language == "java" and dirname(other).rpartition("/java/")[2] == package:
            yield from [other] if name.search(analysis.text(other)) else ()
