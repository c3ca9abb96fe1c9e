"""`devloop up` and `devloop serve`."""

import asyncio
import socket
from contextlib import nullcontext

from devloop.bus.connection import connect
from devloop.contracts.events import Service
from devloop.project.errors import Invalid
from devloop.runtime.settings import Settings
from devloop_cli.assembly import WORKERS, listen, own_bus, services
from devloop_cli.data_folder import DataFolder


async def up(settings: Settings, folder: DataFolder, port: int) -> None:
    with listen(port) as listener:
        address = _address(listener)
        async with own_bus(settings, folder) as bus, services([*WORKERS, "gateway"], bus, settings, folder, listener):
            print(f"DevLoop is ready at {address}")
            print(f"  engine    {settings.engine}")
            print(f"  API       {address}/api/devloop/openapi.json")
            print(f"  projects  {folder.root / 'companies'}", flush=True)
            await asyncio.Event().wait()


async def serve(settings: Settings, folder: DataFolder, name: Service, port: int) -> None:
    if settings.nats_url is None:
        raise Invalid("DEVLOOP_NATS_URL is not set.", remedy="Set it, or use `devloop up`, which brings its own NATS.")
    with listen(port) if name == "gateway" else nullcontext() as listener:
        async with (
            connect(settings.nats_url.get_secret_value()) as bus,
            services([name], bus, settings, folder, listener),
        ):
            print(f"The {name} is ready" + (f" at {_address(listener)}" if listener else ""), flush=True)
            await asyncio.Event().wait()


def _address(listener: socket.socket) -> str:
    return f"http://127.0.0.1:{listener.getsockname()[1]}"
