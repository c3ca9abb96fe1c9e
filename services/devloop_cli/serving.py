"""`devloop up` and `devloop serve`."""

import asyncio
import shlex
from contextlib import nullcontext

from devloop.bus.connection import connect
from devloop.contracts.events import Service
from devloop.project.errors import Invalid
from devloop.runtime.settings import Settings
from devloop_cli.assembly import WORKERS, own_bus, services
from devloop_cli.data_folder import DataFolder
from devloop_cli.listening import Address, Listener, listen


async def up(settings: Settings, folder: DataFolder, address: Address) -> None:
    with listen(address) as listener:
        async with own_bus(settings, folder) as bus, services([*WORKERS, "gateway"], bus, settings, folder, listener):
            print(f"DevLoop is ready at {listener.url}")
            print(f"  dashboard {listener.url}/")
            print(f"  engine    {settings.engine}")
            print(f"  API       {listener.url}/api/devloop/openapi.json")
            if places := [*folder.checkouts(), *filter(None, [settings.code_dir])]:
                print(f"  code      {', '.join(map(str, places))}")
            print(f"  projects  {folder.root / 'companies'}", flush=True)
            _explain_tokens(listener, f" --data-dir {shlex.quote(str(folder.root))}")
            await asyncio.Event().wait()


async def serve(settings: Settings, folder: DataFolder, name: Service, address: Address) -> None:
    if settings.nats_url is None:
        raise Invalid("DEVLOOP_NATS_URL is not set.", remedy="Set it, or use `devloop up`, which brings its own NATS.")
    with listen(address) if name == "gateway" else nullcontext() as listener:
        async with (
            connect(settings.nats_url.get_secret_value()) as bus,
            services([name], bus, settings, folder, listener),
        ):
            print(f"The {name} is ready" + (f" at {listener.url}" if listener else ""), flush=True)
            if listener:
                _explain_tokens(listener, "  # with the same DEVLOOP_NATS_URL")
            await asyncio.Event().wait()


def _explain_tokens(listener: Listener, where: str) -> None:
    if listener.require_tokens:
        print(f"It listens on {listener.socket.getsockname()[0]}, without TLS, and needs a token. To make the first:")
        print(f"  devloop token create YOUR_NAME --role owner{where}", flush=True)
