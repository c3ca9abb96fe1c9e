"""A project as one file: its folder as a zip, or its PRD as a handout. The same project always gives the same bytes."""

import asyncio
import io
import zipfile
from typing import Literal

from devloop.bus.blobs import BlobStore
from devloop.project.errors import NotFound
from devloop.project.state import Project
from devloop.tree.files import project_files, read_file
from devloop.tree.handout.chapters import Handout
from devloop.tree.handout.formats import as_csv, as_html, as_markdown

Format = Literal["zip", "html", "markdown", "csv"]
_HANDOUTS = {"html": as_html, "markdown": as_markdown, "csv": as_csv}


async def export(blobs: BlobStore, project: Project, form: Format) -> bytes:
    if form == "zip":
        return await export_zip(blobs, project)
    if not project.prd_rev:
        raise NotFound(f"{project.key.pid} has no PRD to export.", remedy="Send a brief first.")
    handout = Handout(project)
    return await asyncio.to_thread(lambda: _HANDOUTS[form](handout).encode())


async def export_zip(blobs: BlobStore, project: Project) -> bytes:
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w") as archive:
        for path, file in sorted((await project_files(project)).items()):
            entry = zipfile.ZipInfo(path)
            entry.external_attr = 0o100644 << 16
            content = await read_file(blobs, project.key, file)
            await asyncio.to_thread(archive.writestr, entry, content, zipfile.ZIP_DEFLATED)
    return packed.getvalue()
