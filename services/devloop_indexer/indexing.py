"""After a revision is published: its search index, then its folder."""

import asyncio
from collections.abc import Mapping
from functools import partial

from devloop.site.search import index_files, page_entries

from devloop.bus.blobs import digest
from devloop.bus.connection import Bus
from devloop.contracts.events import PrdIndexed, PrdIndexFailed
from devloop.project.decide import report_index
from devloop.project.state import Project
from devloop_indexer.mirror import Mirror


async def index_revision(bus: Bus, mirror: Mirror, project: Project) -> None:
    key, rev, files = project.key, project.prd_rev, dict(project.files)
    try:
        pages = {path: await bus.blobs.join(key, parts) for path, parts in files.items() if path.endswith(".html")}
        index = await asyncio.to_thread(_index, pages)
        await mirror.sync(key)
    except Exception as error:
        # The run ends as partial, and the delivery comes again.
        cause = error.strerror if isinstance(error, OSError) else type(error).__name__
        failed = PrdIndexFailed(prd_rev=rev, message=f"The search index or the folder could not be written: {cause}.")
        await bus.log.execute("indexer", key, f"index/{rev}/failed", partial(report_index, report=failed))
        raise
    indexed = PrdIndexed(prd_rev=rev, files={path: digest(content) for path, content in index.items()})
    await bus.log.execute("indexer", key, f"index/{rev}", partial(report_index, report=indexed), index.values())


def _index(pages: Mapping[str, bytes]) -> dict[str, bytes]:
    entries = [entry for path, html in pages.items() for entry in page_entries(path, html.decode())]
    return {path: text.encode() for path, text in index_files(entries).items()}
