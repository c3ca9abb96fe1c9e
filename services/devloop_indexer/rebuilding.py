"""Makes what is on this replica's disk again, trusting none of it.

The search indexes and the project list are not on disk. They are drawn from the log when they are asked for.
"""

import asyncio
import logging
from collections.abc import Iterable, Mapping
from pathlib import Path
from secrets import token_hex

import nats.errors
from nats.aio.msg import Msg

from devloop.bus.connection import Bus
from devloop.contracts.fields import ProjectKey
from devloop.contracts.rebuilding import ROLL_CALL, Rebuild, Rebuilt
from devloop.project.errors import Problem
from devloop.tree.files import memory_files
from devloop.tree.mirror import distrust_mirror, remove_mirror, write_folder, write_mirror
from devloop.tree.repository_files import write_repository_files
from devloop_indexer.linked.allowed import Allowed
from devloop_indexer.linked.copies import drop_cache, drop_copy
from devloop_indexer.mirror import Folders

logger = logging.getLogger(__name__)


async def answer_rebuilds(bus: Bus, folders: Folders, allowed: Allowed) -> None:
    own = f"{ROLL_CALL}.{token_hex(8)}"

    async def present(message: Msg) -> None:
        await bus.client.publish(message.reply, own.encode())

    async def reply(message: Msg) -> None:
        answer = await rebuild(bus, folders, allowed, Rebuild.model_validate_json(message.data))
        await bus.client.publish(message.reply, answer.model_dump_json().encode())

    await bus.serve(own, reply)
    await bus.client.subscribe(ROLL_CALL, cb=present)


async def rebuild(bus: Bus, folders: Folders, allowed: Allowed, query: Rebuild) -> Rebuilt:
    """A failure is reported, so that it stops no other project."""
    try:
        roots = (await asyncio.to_thread(allowed.of, query.cid)).values()
        if query.pid:
            return Rebuilt(has_folder=await _project(bus, folders, ProjectKey(query.cid, query.pid), roots))
        files = memory_files(await bus.memory.all(query.cid))
        await asyncio.to_thread(_company, folders.memory(query.cid), files, roots)
        return Rebuilt()
    except OSError as error:
        cause = f"{error.filename2 or error.filename}: {error.strerror}. Mend that, and rebuild again."
    except (Problem, nats.errors.Error) as error:
        cause = f"{str(error).rstrip('.')}. See `devloop doctor`."
    except Exception:
        logger.exception("%s could not be rebuilt", query)
        cause = "The indexer's log has the cause."
    return Rebuilt(fault=f"{query.cid}/{query.pid or 'memory'} was not rebuilt. {cause}")


async def _project(bus: Bus, folders: Folders, key: ProjectKey, roots: Iterable[Path]) -> bool:
    for root in roots:
        await asyncio.to_thread(drop_copy, root, key)
    if local := folders.repository(key):
        await write_repository_files(bus.blobs, await bus.log.load(key), local, force=True)
    for folder in folders.mirrors(key):
        if (project := await bus.log.load(key)).created:
            await asyncio.to_thread(distrust_mirror, folder)
            await write_mirror(bus.blobs, project, folder)
        # Also for a purge that came while the folder was being written.
        if not (project := await bus.log.load(key)).created:
            await asyncio.to_thread(remove_mirror, folder)
    return project.created is not None


def _company(memory: Path, files: Mapping[str, bytes], roots: Iterable[Path]) -> None:
    write_folder(memory, files)
    for root in roots:
        drop_cache(root)
