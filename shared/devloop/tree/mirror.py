"""A project's folder on disk, brought up to date by writing only what differs."""

import asyncio
import os
from collections.abc import Mapping
from contextlib import suppress
from itertools import count
from pathlib import Path
from typing import NamedTuple

from pydantic import ValidationError

from devloop.bus.blobs import BlobStore, digest
from devloop.contracts.base import Model
from devloop.contracts.fields import Hash
from devloop.openspec.folder import locked
from devloop.project.state import Project
from devloop.tree.files import Lines, fingerprint, project_files, read_file

MANIFEST = ".mirror.json"
EDITED = "edited"
"""The folder that keeps a person's version of a file that the mirror replaces or removes."""
MOST_NAMED = 5
ARCHIVES = 10
"""How many revisions' replaced pages stay on disk. The export and HTTP assemble all of them."""


class Extent(NamedTuple):
    rows: int
    size: int


class Manifest(Model):
    """What the mirror wrote. It touches no other file."""

    created: str = ""
    """When the project was created, which tells it from an earlier one that had its name."""
    event_count: int = 0
    files: dict[str, Hash] = {}  # noqa: RUF012
    extents: dict[str, Extent] = {}  # noqa: RUF012
    """Of the files that only grow."""
    digests: dict[str, Hash] = {}  # noqa: RUF012
    """Of the Markdown and YAML files' bytes, which tell whether a person has edited one."""
    unfinished: dict[str, Hash] = {}  # noqa: RUF012
    """The digests that those files were being given when the mirror was stopped."""


def read_manifest(folder: Path) -> Manifest:
    """Less the files that have been deleted since."""
    return _survey(folder)[1]


async def write_mirror(blobs: BlobStore, project: Project, folder: Path) -> None:
    created, event_count = project.timeline[0].ts, project.event_count
    files = await project_files(project, ARCHIVES)

    stored, before = await asyncio.to_thread(_survey, folder)
    if before.created == created and before.event_count >= event_count:
        return
    marks = await asyncio.to_thread(lambda: {path: fingerprint(file) for path, file in files.items()})
    wanted = Manifest(created=created, event_count=event_count, files=marks)
    changed = {
        path: file if isinstance(file := files[path], Lines) else await read_file(blobs, project.key, file)
        for path, mark in wanted.files.items()
        if before.files.get(path) != mark
    }
    if not await asyncio.to_thread(_write, folder, stored, before, wanted, changed):
        await write_mirror(blobs, project, folder)


def edited_notes(folder: Path) -> list[str]:
    """A sentence on the people's files that were replaced or removed, for as long as their copies are there."""
    copies = [copy for copy in (folder / EDITED).rglob("*") if _is_prose(copy.name) and copy.is_file()]
    newest_first = sorted(copies, key=lambda copy: -copy.stat().st_mtime)
    if not (paths := [copy.relative_to(folder).as_posix() for copy in newest_first]):
        return []
    named = ", ".join(paths[:MOST_NAMED]) + f" and {len(paths) - MOST_NAMED} more" * (len(paths) > MOST_NAMED)
    return [
        f"DevLoop replaced or removed what you edited in the project's folder. Your text is in {named}. "
        f"To have it in the project, send it as feedback; then delete {EDITED}/."
    ]


def remove_mirror(folder: Path) -> None:
    """Leaves the files that people put there, and the folders that hold them."""
    with suppress(OSError, ValidationError):
        written = Manifest.model_validate_json((folder / MANIFEST).read_bytes()).files
        for path in (*filter(_is_inside, written), MANIFEST):
            for file in (_draft_of(folder / path), folder / path):
                # One that cannot be removed must not keep the rest.
                with suppress(OSError):
                    file.unlink()
        for inner in sorted({parent for path in (*written, "history/x") for parent in Path(path).parents})[::-1]:
            with suppress(OSError):
                (folder / inner).rmdir()


def distrust_mirror(folder: Path) -> None:
    """The manifest goes on naming its files and vouches for none, so each is replaced, and none is ever missing."""
    with suppress(FileNotFoundError), locked(folder):
        known = read_manifest(folder)
        unknown = Manifest(files=dict.fromkeys(known.files, ""), digests=known.digests, unfinished=known.unfinished)
        replace_file(folder / MANIFEST, unknown.model_dump_json().encode())


def write_folder(folder: Path, files: Mapping[str, bytes]) -> None:
    """For a flat folder of Markdown that is all ours."""
    if files:
        folder.mkdir(parents=True, exist_ok=True)
    elif not folder.exists():
        return
    with locked(folder):
        for name, content in files.items():
            if not (folder / name).exists() or (folder / name).read_bytes() != content:
                replace_file(folder / name, content)
        for stale in folder.glob("*.md"):
            if stale.name not in files:
                stale.unlink()


def _is_inside(path: str) -> bool:
    return not path.startswith("/") and ".." not in path


def _stored_manifest(folder: Path) -> bytes:
    try:
        return (folder / MANIFEST).read_bytes()
    except OSError:
        return b""


def _survey(folder: Path) -> tuple[bytes, Manifest]:
    return (stored := _stored_manifest(folder)), _still_true(folder, stored)


def _still_true(folder: Path, stored: bytes) -> Manifest:
    """To list each inner folder costs far less than to ask after each file."""
    try:
        manifest = Manifest.model_validate_json(stored)
    except ValidationError:
        return Manifest()
    found: set[str] = set()
    for inner in filter(_is_inside, {path[: path.rfind("/") + 1] for path in manifest.files}):
        with suppress(FileNotFoundError, NotADirectoryError), os.scandir(folder / inner) as entries:
            found.update([inner + entry.name for entry in entries if entry.is_file()])
    if found.issuperset(manifest.files):
        return manifest
    files = {path: mark for path, mark in manifest.files.items() if path in found}
    return Manifest(files=files, digests=manifest.digests, unfinished=manifest.unfinished)


def _write(folder: Path, stored: bytes, before: Manifest, wanted: Manifest, changed: dict[str, bytes | Lines]) -> bool:
    """False if another replica wrote meanwhile, so that `changed` may not be all that differs."""
    (folder / "history").mkdir(parents=True, exist_ok=True)
    with locked(folder):
        if _stored_manifest(folder) != stored:
            return False
        gone = before.files.keys() - wanted.files.keys()
        written = {path: digest(text) for path, text in changed.items() if _is_prose(path) and isinstance(text, bytes)}
        # An earlier release kept no digests, but most of its fingerprints are those of the bytes.
        ours = (before.digests, before.unfinished, before.files, written)
        found = {
            path: _keep_if_edited(folder, path, {digests.get(path) for digests in ours})
            for path in (*written, *filter(_is_prose, gone))
        }
        # If we are killed from here on, the next sync must know that these files are ours, and trust none of them.
        doubted = before.files | dict.fromkeys(changed, "0" * 64)
        meanwhile = {"files": doubted, "digests": before.digests | found, "unfinished": written}
        replace_file(folder / MANIFEST, before.model_copy(update=meanwhile).model_dump_json().encode())
        extents = dict(before.extents)
        for path, content in changed.items():
            if isinstance(content, Lines):
                extents[path] = _extend(folder / path, content, extents.get(path))
            else:
                replace_file(folder / path, content)
        for path in gone:
            (folder / path).unlink(missing_ok=True)
            # OpenSpec takes an empty folder for a change. This stops at the first that holds anything.
            with suppress(OSError):
                for inner in Path(path).parents[:-2]:
                    (folder / inner).rmdir()
        digests = {path: own for path, own in sorted((before.digests | written).items()) if path in wanted.files}
        manifest = wanted.model_copy(update={"extents": extents, "digests": digests})
        replace_file(folder / MANIFEST, manifest.model_dump_json().encode())
        return True


def _is_prose(path: str) -> bool:
    return path.endswith((".md", ".yaml"))


def _keep_if_edited(folder: Path, path: str, ours: set[Hash | None]) -> Hash:
    """Gives the digest of the file, which it is now safe to replace."""
    file, first = folder / path, folder / EDITED / path
    content = file.read_bytes() if file.is_file() and not file.is_symlink() else b""
    if content and digest(content) not in ours:
        copies = (first.with_stem(f"{first.stem}-{number}") if number > 1 else first for number in count(1))
        replace_file(next(copy for copy in copies if not copy.exists() or copy.read_bytes() == content), content)
    return digest(content)


def _extend(path: Path, lines: Lines, written: Extent | None) -> Extent:
    """Appends, if the file still ends where and as it did. Otherwise it is written anew."""
    if written and 0 < written.rows <= len(lines.rows) and not path.is_symlink():
        last = lines.between(written.rows - 1, written.rows)
        with suppress(FileNotFoundError), path.open("r+b") as file:
            file.seek(max(written.size - len(last), 0))
            if file.read() == last:
                file.write(lines.between(written.rows))
                return Extent(len(lines.rows), file.tell())
    replace_file(path, content := lines.between(0))
    return Extent(len(lines.rows), len(content))


def _draft_of(path: Path) -> Path:
    """A full disk or a crash leaves it behind."""
    return path.with_name(f".{path.name}.new")


def replace_file(path: Path, content: bytes) -> None:
    """A reader sees the old file or the new, never half of one."""
    draft = _draft_of(path)
    # In a repository, a commit could have put a link there.
    draft.unlink(missing_ok=True)
    try:
        draft.write_bytes(content)
    except FileNotFoundError:
        path.parent.mkdir(parents=True, exist_ok=True)
        draft.write_bytes(content)
    draft.replace(path)
