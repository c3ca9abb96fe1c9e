"""Processes that read code. Parsing holds the interpreter's lock, so in a thread it would slow every other service."""

import asyncio
import os
import signal
import threading
from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from concurrent.futures import ProcessPoolExecutor
    from multiprocessing.connection import Connection

PROCESSES = 2


class Workers:
    """They start when they are first needed, and end with this process, however it ends."""

    def __init__(self) -> None:
        self._pool: ProcessPoolExecutor | None = None
        self._lifeline: tuple[Connection, Connection] | None = None

    async def call(self, name: str, *arguments: object) -> Any:
        """A function of `reading`, which only they import."""
        import multiprocessing
        from concurrent.futures.process import BrokenProcessPool, ProcessPoolExecutor

        if self._pool is None:
            context = multiprocessing.get_context("spawn")
            self._lifeline = context.Pipe(duplex=False)
            self._pool = ProcessPoolExecutor(PROCESSES, context, _start, self._lifeline[:1])
        pool = self._pool
        try:
            return await asyncio.wrap_future(pool.submit(_call, name, *arguments))
        except BrokenProcessPool:
            if pool is self._pool:
                self.close()
            raise

    def close(self) -> None:
        if self._pool and self._lifeline:
            self._pool.shutdown(wait=False, cancel_futures=True)
            for end in self._lifeline:
                end.close()
        self._pool = self._lifeline = None


def _start(lifeline: "Connection") -> None:
    def leave() -> None:
        lifeline.poll(None)
        os._exit(0)

    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=leave, daemon=True).start()


def _call(name: str, *arguments: object) -> object:
    return getattr(import_module("devloop_indexer.linked.reading"), name)(*arguments)
