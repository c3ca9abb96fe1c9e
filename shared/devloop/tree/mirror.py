"""A project's folder on disk, brought up to date by writing only what differs."""

import asyncio
import fcntl
import os
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path

from pydantic import ValidationError

from devloop.bus.blobs import BlobStore
from devloop.contracts.base import Model
from devloop.contracts.fields import Hash
from devloop.project.state import Project
from devloop.tree.files import fingerprint, project_files, read_file

MANIFEST = ".mirror.json"
ARCHIVES = 10
"""How many revisions' replaced pages stay on disk. The export and HTTP assemble all of them."""


class Manifest(Model):
    """What the mirror wrote. It touches no other file."""

    created: str = ""
    """When the project was created, which tells it from an earlier one that had its name."""
    event_count: int = 0
    files: dict[str, Hash] = {}  # noqa: RUF012


def read_manifest(folder: Path) -> Manifest:
    """Less the files that have been deleted since."""
    try:
        manifest = Manifest.model_validate_json((folder / MANIFEST).read_bytes())
    except (OSError, ValidationError):
        return Manifest()
    present = {path: mark for path, mark in manifest.files.items() if _is_inside(path) and (folder / path).is_file()}
    return manifest if len(present) == len(manifest.files) else Manifest(files=present)


async def write_mirror(blobs: BlobStore, project: Project, folder: Path) -> None:
    created, event_count = project.timeline[0].ts, project.event_count
    files = await project_files(project, ARCHIVES)
    marks = await asyncio.to_thread(lambda: {path: fingerprint(file) for path, file in files.items()})
    wanted = Manifest(created=created, event_count=event_count, files=marks)
    before = await asyncio.to_thread(read_manifest, folder)
    changed = {
        path: await read_file(blobs, project.key, file)
        for path, file in files.items()
        if before.files.get(path) != wanted.files[path]
    }
    if not await asyncio.to_thread(_write, folder, before, wanted, changed):
        await write_mirror(blobs, project, folder)


def remove_mirror(folder: Path) -> None:
    """Leaves the files that people put there, and the folders that hold them."""
    with suppress(OSError, ValidationError):
        written = Manifest.model_validate_json((folder / MANIFEST).read_bytes()).files
        for path in (*filter(_is_inside, written), MANIFEST):
            (folder / path).unlink(missing_ok=True)
        for inner in sorted({parent for path in (*written, "history/x") for parent in Path(path).parents})[::-1]:
            with suppress(OSError):
                (folder / inner).rmdir()


def write_folder(folder: Path, files: Mapping[str, bytes]) -> None:
    """For a flat folder of Markdown that is all ours."""
    for name, content in files.items():
        if not (folder / name).exists():
            _replace(folder / name, content)
    for stale in folder.glob("*.md"):
        if stale.name not in files:
            stale.unlink(missing_ok=True)


def _is_inside(path: str) -> bool:
    return not path.startswith("/") and ".." not in path


def _write(folder: Path, before: Manifest, wanted: Manifest, changed: dict[str, bytes]) -> bool:
    """False if another replica wrote meanwhile, so that `changed` may not be all that differs."""
    (folder / "history").mkdir(parents=True, exist_ok=True)
    lock = os.open(folder, os.O_RDONLY)
    try:
        fcntl.flock(lock, fcntl.LOCK_EX)
        found = read_manifest(folder)
        if found.created == wanted.created and found.event_count >= wanted.event_count:
            return True
        if found != before:
            return False
        for path, content in changed.items():
            _replace(folder / path, content)
        for path in found.files.keys() - wanted.files.keys():
            (folder / path).unlink()
            # OpenSpec takes an empty folder for a change. This stops at the first that holds anything.
            with suppress(OSError):
                for inner in Path(path).parents[:-2]:
                    (folder / inner).rmdir()
        _replace(folder / MANIFEST, wanted.model_dump_json().encode())
        return True
    finally:
        os.close(lock)


def _replace(path: Path, content: bytes) -> None:
    """A reader sees the old file or the new, never half of one."""
    path.parent.mkdir(parents=True, exist_ok=True)
    draft = path.with_name(f".{path.name}.new")
    draft.write_bytes(content)
    draft.replace(path)
