"""Locks that end with their process, and steps that a cancellation must not cut short."""

import asyncio
import fcntl
from collections.abc import AsyncIterator, Awaitable
from contextlib import asynccontextmanager
from pathlib import Path
from typing import BinaryIO, TypeVar

T = TypeVar("T")


def try_lock(path: Path) -> BinaryIO | None:
    """Held until the file is closed in every process that has it."""
    path.parent.mkdir(parents=True, exist_ok=True)
    file = path.open("wb")
    try:
        fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
    except BlockingIOError:
        file.close()
        return None
    return file


@asynccontextmanager
async def locked(path: Path) -> AsyncIterator[BinaryIO]:
    while (file := try_lock(path)) is None:  # noqa: ASYNC110
        await asyncio.sleep(0.02)
    with file:
        yield file


async def to_the_end(step: Awaitable[T]) -> T:
    """A cancellation takes effect once the step has ended."""
    task, cancelled = asyncio.ensure_future(step), None
    while not task.done():
        try:
            await asyncio.wait([task])
        except asyncio.CancelledError as error:
            cancelled = error
    if cancelled:
        raise cancelled from (None if task.cancelled() else task.exception())
    return task.result()
