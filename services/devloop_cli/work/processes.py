"""Runs a command so that nothing of it outlives its time limit, its job or the runner."""

import asyncio
import os
import signal
from collections.abc import Awaitable, Mapping, Sequence
from contextlib import ExitStack, suppress
from pathlib import Path
from typing import BinaryIO, NamedTuple, TypeVar

from devloop_cli.terminal.text import printable
from devloop_cli.work.waiting import to_the_end

T = TypeVar("T")

GRACE_SECONDS = 2
TAIL_CHARACTERS = 6_000
LOG_BYTES = 10 * 1024 * 1024
_TAIL_BYTES = 4 * TAIL_CHARACTERS
_READ_BYTES = 1024 * 1024

# Standard input is a pipe that only the runner can write to, so it ends when the runner does, even by `kill -9`. The
# subshell then ends the group. Standard error is a lock, which the subshell alone keeps for as long as the group lives.
_GUARD = f"""
exec 3<&0
(trap '' TERM; (read _ <&3; kill -TERM 0; sleep {GRACE_SECONDS}; kill -KILL 0) >/dev/null &)
input=$1; shift
exec "$@" 2>&1 <"$input" 3<&-
"""


class Ended(NamedTuple):
    code: int | None
    """None if it ran out of time."""
    output: str
    """The end of it."""

    @property
    def how(self) -> str:
        if self.code is None:
            return "ran out of time"
        return f"was ended by signal {-self.code}" if self.code < 0 else f"exited with {self.code}"


async def run(
    line: Sequence[str],
    *,
    folder: Path,
    environment: Mapping[str, str],
    seconds: float,
    stdin: Path = Path(os.devnull),
    log: Path = Path(os.devnull),
    lock: BinaryIO | None = None,
) -> Ended:
    with ExitStack() as stack:
        (lifeline, _), (reading, writing) = _pipe(stack), _pipe(stack)
        output = _Output(reading.fileno(), stack.enter_context(log.open("wb", buffering=0)))
        process = await asyncio.create_subprocess_exec(
            *("/bin/sh", "-c", _GUARD, "devloop", str(stdin), *line),
            cwd=folder,
            env={**environment, "PWD": str(folder)},
            stdin=lifeline,
            stdout=writing,
            stderr=lock or asyncio.subprocess.DEVNULL,
            start_new_session=True,
        )
        writing.close()
        loop = asyncio.get_running_loop()
        loop.add_reader(reading, output.read)
        stack.callback(loop.remove_reader, reading)
        try:
            code = await _within(seconds, process.wait())
        finally:
            await to_the_end(_end_group(process, output))
        return Ended(code, output.finish())


class _Output:
    """Memory holds only the end. The log has the start, and the end."""

    def __init__(self, pipe: int, log: BinaryIO) -> None:
        os.set_blocking(pipe, False)
        self._pipe, self._log, self._size, self._tail = pipe, log, 0, b""
        self.closed = asyncio.Event()

    def read(self) -> None:
        with suppress(BlockingIOError):
            if not (chunk := os.read(self._pipe, _READ_BYTES)):
                asyncio.get_running_loop().remove_reader(self._pipe)
                self.closed.set()
            room, self._size = max(0, LOG_BYTES - self._size), self._size + len(chunk)
            self._tail = (self._tail + chunk)[-_TAIL_BYTES:]
            self._log.write(chunk[:room])

    def finish(self) -> str:
        if (over := self._size - LOG_BYTES) > 0:
            self._log.write(b"\n[The middle is left out.]\n" * (over > _TAIL_BYTES) + self._tail[-over:])
        return printable(self._tail.decode(errors="replace"))[-TAIL_CHARACTERS:]


def _pipe(stack: ExitStack) -> tuple[BinaryIO, BinaryIO]:
    reading, writing = os.pipe()
    return stack.enter_context(os.fdopen(reading, "rb")), stack.enter_context(os.fdopen(writing, "wb"))


async def _within(seconds: float, step: Awaitable[T]) -> T | None:
    with suppress(TimeoutError):
        async with asyncio.timeout(seconds):
            return await step
    return None


async def _end_group(process: asyncio.subprocess.Process, output: _Output) -> None:
    for number in (signal.SIGTERM, signal.SIGKILL):
        with suppress(ProcessLookupError, PermissionError):
            os.killpg(process.pid, number)
        # The shell dies at once. The output closes when its children have tidied up too.
        await _within(GRACE_SECONDS, output.closed.wait())
    await process.wait()
