"""A project's folder as a zip. The same project always gives the same bytes."""

import asyncio
import io
import zipfile

from devloop.bus.blobs import BlobStore
from devloop.project.state import Project
from devloop.tree.files import project_files, read_file


async def export_zip(blobs: BlobStore, project: Project) -> bytes:
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w") as archive:
        for path, file in sorted((await project_files(project)).items()):
            entry = zipfile.ZipInfo(path)
            entry.external_attr = 0o100644 << 16
            content = await read_file(blobs, project.key, file)
            await asyncio.to_thread(archive.writestr, entry, content, zipfile.ZIP_DEFLATED)
    return packed.getvalue()
