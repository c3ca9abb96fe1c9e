"""Puts services on a bus. Each is imported only if it is wanted."""

import asyncio
import gc
import signal
from collections.abc import AsyncIterator, Callable, Coroutine, Iterable
from contextlib import AbstractAsyncContextManager, AsyncExitStack, asynccontextmanager, suppress
from typing import TYPE_CHECKING, Any, TypeVar

import uvloop

from devloop.bus.connection import Bus, connect
from devloop.bus.streams import BusDown
from devloop.contracts.events import Service
from devloop.runtime.settings import Settings
from devloop.runtime.telemetry import telemetry
from devloop_cli.backups.mark import check_whole, mark_format
from devloop_cli.server.data_folder import DataFolder
from devloop_cli.server.listening import Listener
from devloop_cli.server.nats_binary import find_server
from devloop_cli.server.nats_server import nats_server

if TYPE_CHECKING:
    from litestar.types import ASGIApp

T = TypeVar("T")
Middleware = Callable[["ASGIApp"], "ASGIApp"]

WORKERS: tuple[Service, ...] = ("pm", "architect", "validator", "indexer")


def run_until_signalled(job: Coroutine[Any, Any, T], name: str = "devloop") -> T | None:
    """None if a signal ended it. The first signal unwinds the job in order, and later ones do not interrupt that."""

    async def main() -> T | None:
        task = asyncio.create_task(job)
        for number in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP):
            if signal.getsignal(number) != signal.SIG_IGN or number != signal.SIGHUP:
                asyncio.get_running_loop().add_signal_handler(number, lambda: task.cancelling() or task.cancel())
        await asyncio.wait([task])
        return None if task.cancelled() else task.result()

    with telemetry(name):
        return uvloop.run(main())


@asynccontextmanager
async def own_bus(settings: Settings, folder: DataFolder) -> AsyncIterator[Bus]:
    binary = find_server(settings.nats_server)
    async with folder.locked() as lock, nats_server(binary, folder.private, lock) as url, connect(url) as bus:
        yield bus


@asynccontextmanager
async def folder_bus(settings: Settings, folder: DataFolder) -> AsyncIterator[Bus]:
    """The bus of whatever is running in the folder, or else one of our own."""
    async with folder.visited() as url, connect(url) if url else own_bus(settings, folder) as bus:
        yield bus


@asynccontextmanager
async def services(
    names: Iterable[Service],
    bus: Bus,
    settings: Settings,
    folder: DataFolder,
    listener: Listener | None = None,
    grace: float = 0,
    middleware: Middleware | None = None,
) -> AsyncIterator[None]:
    check_whole(bus)
    await mark_format(bus)
    async with AsyncExitStack() as stack:
        for name in names:
            await stack.enter_async_context(_service(name, bus, settings, folder, listener, middleware))
        # What was loaded so far lives for ever, so the collector need never look at it.
        gc.freeze()
        await bus.start()
        try:
            # Subscriptions are only buffered. The answer to a later request shows that the server has them.
            with suppress(BusDown):
                await bus.log.last_seq()
            yield
        finally:
            # Workers leave first, or they would see their own service close under them and fail the run.
            await bus.stop(grace)


def _service(
    name: Service,
    bus: Bus,
    settings: Settings,
    folder: DataFolder,
    listener: Listener | None,
    middleware: Middleware | None,
) -> AbstractAsyncContextManager[None]:
    match name:
        case "pm":
            import devloop_pm.app

            return devloop_pm.app.service(bus, settings)
        case "architect":
            import devloop_architect.app

            return devloop_architect.app.service(bus, settings)
        case "validator":
            import devloop_validator.app

            return devloop_validator.app.service(bus, settings)
        case "indexer":
            import devloop_indexer.app

            return devloop_indexer.app.service(bus, settings, folder, folder.checkouts())
        case "gateway":
            import devloop_gateway.app

            assert listener is not None
            return devloop_gateway.app.service(bus, listener.socket, listener.require_tokens, middleware)
