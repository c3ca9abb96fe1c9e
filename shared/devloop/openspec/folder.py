"""An `openspec/` folder on disk. No link is followed out of it."""

import fcntl
import os
from collections.abc import Iterator, Mapping
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

from devloop.openspec.findings import Blocked, Place


def find_root(start: Path) -> Path | None:
    """The nearest `openspec/` at or above `start`, or `start` itself if it is such a folder under another name."""
    start = start.resolve()
    if not start.is_dir():
        return None
    for folder in (start, *start.parents):
        if _is_root(folder / "openspec"):
            return (folder / "openspec").resolve()
        if folder == start and (start / "specs").is_dir() and (start / "changes").is_dir():
            return start
    return None


def _is_root(folder: Path) -> bool:
    return any((folder / name).exists() for name in ("specs", "changes", "config.yaml", "project.md"))


class Folder(Mapping[str, str]):
    """Lists the files at once, and reads each when it is first asked for, with its line ends and BOM."""

    def __init__(self, root: Path, *, archived: bool = False) -> None:
        self.root = root.resolve()
        self._texts: dict[str, str | None] = {}
        self._links: set[str] = set()
        self._unlisted = () if archived else ("changes/archive",)
        for top in ("specs", "changes", "schemas"):
            if self.locate(top).is_dir():
                self._list(top)
        self._texts |= {name: None for name in ("config.yaml", "config.yml") if (self.root / name).is_file()}

    def __iter__(self) -> Iterator[str]:
        return iter(self._texts)

    def __len__(self) -> int:
        return len(self._texts)

    def __contains__(self, path: object) -> bool:
        return path in self._texts

    def __getitem__(self, path: str) -> str:
        linked = path.startswith("config.") or any(f"{path}/".startswith(f"{link}/") for link in self._links)
        file = self.locate(path) if linked else self.root / path
        if path not in self._texts and not (linked and file.is_file()):
            raise KeyError(path)
        if (text := self._texts.get(path)) is None:
            text = self._texts[path] = "" if path.endswith("/") else _read(file, Place(path))
        return text

    def locate(self, path: str) -> Path:
        if not (file := Path(os.path.realpath(self.root / path))).is_relative_to(self.root):
            message = "A link on this path leads out of the OpenSpec folder."
            raise Blocked(Place(path).error("link", None, message, "Replace the link with what it points to."))
        return file

    def check(self, writes: Mapping[str, str | None], move: tuple[str, str] | None = None) -> None:
        """Raises what `commit` would raise before it writes anything."""
        seen: set[Path] = set()
        for path in (*writes, *(move or ())):
            file = self.locate(path)
            if file in seen or (writes.get(path, "") is None and file != self.root / path):
                message = "A link makes this the same file as another."
                raise Blocked(Place(path).error("link", None, message, "Replace the link with a copy."))
            seen.add(file)
            if (text := self._texts.get(path)) is not None and _read(file, Place(path)) != text:
                raise Blocked(Place(path).error("edited", None, "This was edited just now.", "Run the command again."))

    def commit(self, writes: Mapping[str, str | None], move: tuple[str, str] | None = None) -> None:
        """Writes or deletes each file, then moves a folder. A failure or an interrupt undoes what was done."""
        self.check(writes, move)
        with ExitStack() as undo:
            for path, text in writes.items():
                file = self.locate(path)
                _make_parents(file, undo)
                before = file.read_bytes() if file.exists() else None
                mode = None if before is None else file.stat().st_mode
                undo.callback(_put, file, before, mode)
                _put(file, None if text is None else text.encode(), mode)
            if move:
                source, destination = map(self.locate, move)
                _make_parents(destination, undo)
                source.rename(destination)
            undo.pop_all()
        for path in (path for path, text in writes.items() if text is None):
            with suppress(OSError):
                for emptied in Path(path).parents[:-2]:
                    (self.root / emptied).rmdir()

    def _list(self, folder: str) -> None:
        self._texts[f"{folder}/"] = None
        with os.scandir(self.root / folder) as entries:
            for entry in entries:
                path = f"{folder}/{entry.name}"
                if entry.is_symlink():
                    self._links.add(path)
                if entry.is_dir(follow_symlinks=False):
                    if path not in self._unlisted:
                        self._list(path)
                elif entry.is_symlink() or entry.is_file():
                    self._texts[path] = None


@contextmanager
def locked(root: Path) -> Iterator[None]:
    """One writer at a time, from its first read to its last write."""
    descriptor = os.open(root, os.O_RDONLY)
    try:
        fcntl.flock(descriptor, fcntl.LOCK_EX)
        yield
    finally:
        os.close(descriptor)


def _read(file: Path, place: Place) -> str:
    try:
        return file.read_bytes().decode()
    except UnicodeDecodeError as error:
        at = error.object.count(b"\n", 0, error.start)
        raise Blocked(place.error("encoding", at, "This file is not UTF-8.", "Save it as UTF-8.")) from None
    except OSError as error:
        raise Blocked(place.error("unreadable", None, f"{error.strerror}.", "Make it a readable file.")) from None


def _make_parents(file: Path, undo: ExitStack) -> None:
    for parent in reversed(file.parents):
        if not parent.is_dir():
            parent.mkdir()
            undo.callback(parent.rmdir)


def _put(file: Path, content: bytes | None, mode: int | None) -> None:
    if content is None:
        file.unlink(missing_ok=True)
    elif not file.exists() or file.read_bytes() != content:
        draft = file.with_name(f".{file.name}.{os.urandom(4).hex()}")
        try:
            with draft.open("xb") as stream:
                stream.write(content)
                stream.flush()
                os.fsync(stream.fileno())
            if mode is not None:
                draft.chmod(mode)
            draft.replace(file)
        finally:
            draft.unlink(missing_ok=True)
