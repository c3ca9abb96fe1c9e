"""The PRD and `openspec/` in a person's repository. A file is replaced or deleted only if DevLoop wrote its content."""

import asyncio
import os
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path

from pydantic import BaseModel, ValidationError

from devloop.bus.blobs import BlobStore, digest
from devloop.client.checkout import LocalProject
from devloop.client.own_files import PRD, PRD_NOTICE, SECOND_PRD, WRITTEN, has_our_prd
from devloop.openspec.folder import locked
from devloop.project.state import Project
from devloop.tree.design_files import snapshot
from devloop.tree.files import read_file
from devloop.tree.handout.chapters import Handout
from devloop.tree.handout.formats import as_markdown
from devloop.tree.mirror import replace_file
from devloop.tree.openspec.folder import repository_openspec_files

EDITED = "DevLoop keeps a file that a person made or edited. To get DevLoop's, delete it and run `devloop init`."
LINKED = "DevLoop writes through no symbolic link."
# A repository that already uses OpenSpec has its own of these, and they serve as well as ours.
_SCAFFOLD = ("config.yaml", ".gitkeep")


class Written(BaseModel):
    created: str = ""
    """When the project was created. What an earlier project wrote is not this one's to replace."""
    event_count: int = 0
    versions: dict[str, list[str]] = {}
    """Path → the hash of each content that was written there, since a change of branch brings old ones back."""
    kept: dict[str, str] = {}


async def write_repository_files(
    blobs: BlobStore, project: Project, local: LocalProject, *, force: bool = False
) -> None:
    """Without `force`, a project that has not changed writes nothing, so to read it never disturbs another branch."""
    if not project.prd_rev:
        return
    created, event_count = project.timeline[0].ts, project.event_count
    handout, still = Handout(project, history=False), snapshot(project)
    before = await asyncio.to_thread(_read_record, local, created)
    if before.event_count == event_count and not before.kept and not force:
        return
    files = await asyncio.to_thread(repository_openspec_files, still)
    wanted = {path: await read_file(blobs, project.key, file) for path, file in files.items()}
    prd = f"{PRD_NOTICE}\n\n{await asyncio.to_thread(as_markdown, handout)}".encode()
    await asyncio.to_thread(_write, local, created, event_count, prd, wanted)


def prd_path(root: Path) -> str:
    return SECOND_PRD if os.path.lexists(root / PRD) and not has_our_prd(root, PRD) else PRD


def _write(local: LocalProject, created: str, event_count: int, prd: bytes, specs: Mapping[str, bytes]) -> None:
    with locked(local.data_dir):
        written, wanted = _read_record(local, created), {prd_path(local.root): prd, **specs}
        for path, content in wanted.items():
            if (mark := _hash(content)) not in written.versions.setdefault(path, []):
                written.versions[path].append(mark)
        # Saved first: after a kill, the files that were already replaced must not look like a person's.
        _save_record(local, written)
        written.event_count, written.kept = event_count, {}
        for path, versions in written.versions.items():
            try:
                why = _update(local.root, path, wanted.get(path), versions)
            except OSError as error:
                why = f"Writing failed: {error.strerror}."
            if why:
                written.kept[path] = why
        _save_record(local, written)


def _update(root: Path, path: str, content: bytes | None, versions: list[str]) -> str | None:
    """Writes the file, or deletes it if `content` is None. Gives the reason if it was left as it is."""
    file = root / path
    if content is None and not os.path.lexists(file):
        return None
    if os.path.realpath(file) != os.fspath(file):
        return LINKED
    if file.exists():
        found = _hash(file.read_bytes())
        if content is not None and found == _hash(content):
            return None
        if found not in versions:
            # A person's own document may stand where an earlier PRD of ours did.
            return None if file.name in _SCAFFOLD or (content is None and path == PRD) else EDITED
    if content is not None:
        replace_file(file, content)
        return None
    file.unlink()
    # OpenSpec takes an empty folder for a change. This stops at the first that holds anything.
    with suppress(OSError):
        for folder in Path(path).parents[:-2]:
            (root / folder).rmdir()
    return None


def _hash(content: bytes) -> str:
    """Git may change the line ends as it checks a file out."""
    return digest(content.replace(b"\r\n", b"\n"))[:16]


def _read_record(local: LocalProject, created: str) -> Written:
    with suppress(FileNotFoundError, ValidationError):
        if (written := Written.model_validate_json((local.data_dir / WRITTEN).read_bytes())).created == created:
            return written
    return Written(created=created)


def _save_record(local: LocalProject, written: Written) -> None:
    replace_file(local.data_dir / WRITTEN, written.model_dump_json().encode())
