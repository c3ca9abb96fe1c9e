"""`devloop draft`: the same services as a server has, for one run."""

import os
import re
import sys
from pathlib import Path

from devloop.contracts import limits
from devloop.contracts.commands import CreateProject, SendDocument, SendFeedback
from devloop.contracts.runs import PMOutput
from devloop.project.errors import NotFound
from devloop.runtime.settings import Settings
from devloop_cli.assembly import WORKERS, own_bus, services
from devloop_cli.data_folder import DRAFT, DataFolder
from devloop_cli.progress import show_progress
from devloop_gateway.desk import Desk
from devloop_gateway.documents import check_size, read_document

# A mistyped file name must not become the brief of a project.
_LOOKS_LIKE_A_FILE = re.compile(r"[./~]\S*|\S+\.[A-Za-z]{2,8}|\S*/.*\.(md|txt)", re.ASCII)


def read_brief(argument: str, origin: str) -> SendFeedback | SendDocument:
    if argument == "-":
        return _document("stdin", sys.stdin.buffer.read(limits.DOCUMENT_BYTES + 1), origin)
    if os.path.exists(argument):  # noqa: PTH110 - Path.exists raises on a text that is too long for a name.
        path = Path(argument)
        check_size(path.name, path.stat().st_size)
        with path.open("rb") as file:
            return _document(path.name, file.read(limits.DOCUMENT_BYTES + 1), origin)
    if _LOOKS_LIKE_A_FILE.fullmatch(argument):
        raise NotFound(f"There is no file {argument}.", remedy="Check its name, or give the brief as a sentence.")
    return SendFeedback(text=argument, origin=origin)


def _document(filename: str, content: bytes, origin: str) -> SendDocument:
    return SendDocument(filename=filename, text=read_document(filename, content), origin=origin)


async def draft(
    settings: Settings, folder: DataFolder, project: CreateProject, brief: SendFeedback | SendDocument
) -> PMOutput:
    folder.check_free_for_draft()
    async with own_bus(settings, folder) as bus, services(WORKERS, bus, settings, folder):
        desk = await Desk.open(bus)
        await desk.ensure(DRAFT.cid, project)
        await desk.submit(DRAFT, brief)
        with show_progress() as watch:
            return await desk.result(DRAFT, brief.call_id, watch)
