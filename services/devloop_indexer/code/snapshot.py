"""What the cache keeps between two runs, and how a run brings it up to date."""

import os
from contextlib import suppress
from functools import cache
from importlib.util import find_spec
from pathlib import Path

import msgspec
from msgspec import Raw, Struct, field

from devloop_indexer.code.cache import digest
from devloop_indexer.code.languages import is_test, language_of
from devloop_indexer.code.model import Doc, File, Package
from devloop_indexer.code.outline import Outline
from devloop_indexer.code.parsing.readers import outline_of
from devloop_indexer.code.reading import Unread, decode, read_bytes
from devloop_indexer.code.screening import why_unwanted

CLOCK_GRAIN_NS = 2_000_000_000
"""The coarsest in use, FAT's. A file touched this recently can change again and keep its times."""

_SOURCES = ("model", "outline", "snapshot", "reading", "screening", "languages", "parsing/*", "resolving/*")
_GRAMMARS = ("", "_typescript", "_javascript", "_python", "_go", "_java")


class Snapshot(Struct):
    stamps: dict[str, str] = field(default_factory=dict)
    """For each file that has been still for long enough, what `stat` said when it was read."""
    files: dict[str, File] = field(default_factory=dict)
    unread: dict[str, str] = field(default_factory=dict)
    """Why, by path."""
    packages: tuple[Package, ...] = ()
    docs: tuple[Doc, ...] = ()
    outlines: Raw = Raw(msgspec.msgpack.encode({}))
    """Decoded only when something has changed."""


@cache
def version() -> str:
    """Changes with the code that fills a snapshot, and with the installed grammars."""
    here = Path(__file__).parent
    parts = [path.read_bytes() for pattern in _SOURCES for path in sorted(here.glob(f"{pattern}.py"))]
    for grammar in _GRAMMARS:
        if (spec := find_spec(f"tree_sitter{grammar}")) and spec.origin:
            with suppress(OSError):
                parts.append(str(Path(spec.origin).stat().st_mtime_ns).encode())
    return digest(b"".join(parts))


def refresh(root: Path, old: Snapshot, listed: dict[str, os.stat_result], listed_at: int) -> tuple[Snapshot, list[str]]:
    """The snapshot of the listed files, which is `old` itself if all is as it was, and the files that were parsed."""
    new = Snapshot(packages=old.packages, docs=old.docs, outlines=old.outlines)
    parsed: dict[str, Outline] = {}
    for path, status in listed.items():
        stamp = f"{status.st_size} {status.st_mtime_ns} {status.st_ctime_ns} {status.st_ino}"
        if max(status.st_mtime_ns, status.st_ctime_ns) < listed_at - CLOCK_GRAIN_NS:
            new.stamps[path] = stamp
        if old.stamps.get(path) != stamp or old.unread.get(path, "").startswith("unreadable"):
            try:
                new.files[path] = _read(root, path, old.files.get(path), parsed)
            except Unread as why:
                new.unread[path] = str(why)
        elif path in old.files:
            new.files[path] = old.files[path]
        else:
            new.unread[path] = old.unread[path]
    same_paths = new.files.keys() == old.files.keys() and new.unread.keys() == old.unread.keys()
    if parsed or not same_paths:
        _relink(root, new, parsed, same_paths)
    elif new.stamps == old.stamps and new.unread == old.unread:
        return old, []
    return new, list(parsed)


def _read(root: Path, path: str, known: File | None, parsed: dict[str, Outline]) -> File:
    data = read_bytes(f"{root}/{path}")
    content = digest(data)
    if known and known.hash == content:
        return known
    text = decode(data)
    if why := why_unwanted(path, text):
        raise Unread(why)
    outline = parsed[path] = outline_of(path, text)
    # The file keeps these, and linking does not need them.
    symbols, components, outline.symbols, outline.components = outline.symbols, outline.components, [], []
    return File(
        path,
        language_of(path),
        len(data),
        content,
        lines=text.count("\n") + (text[-1:] not in ("", "\n")),
        is_test=is_test(path),
        has_syntax_errors=outline.has_syntax_errors,
        symbols=tuple(symbols),
        components=tuple(components),
    )


def _relink(root: Path, snapshot: Snapshot, parsed: dict[str, Outline], same_paths: bool) -> None:
    from devloop_indexer.code.resolving.linking import link
    from devloop_indexer.code.resolving.tree import Tree

    before = msgspec.msgpack.decode(snapshot.outlines, type=dict[str, Outline])
    outlines = {path: parsed.get(path) or before[path] for path in snapshot.files}
    is_local = same_paths and all(outline.surface == before[path].surface for path, outline in parsed.items())
    tree = Tree(root.name.encode(errors="replace").decode(), outlines, set(snapshot.unread))
    snapshot.files, snapshot.packages = link(tree, snapshot.files, parsed if is_local else outlines)
    snapshot.docs = tuple(outline.doc for outline in outlines.values() if outline.doc)
    snapshot.outlines = Raw(msgspec.msgpack.encode(outlines))
