"""`devloop up` and `devloop serve`."""

import shlex
from contextlib import nullcontext

from devloop.bus.connection import Bus, connect
from devloop.contracts.events import Service
from devloop.project.errors import Invalid, Unavailable
from devloop.runtime.settings import Settings
from devloop_cli.server.assembly import WORKERS, own_bus, services
from devloop_cli.server.data_folder import DataFolder
from devloop_cli.server.health import probes
from devloop_cli.server.listening import Address, Listener, listen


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
            await _while_connected(bus)


async def serve(
    settings: Settings, folder: DataFolder, name: Service, address: Address, health_port: int | None
) -> None:
    if settings.nats_url is None:
        raise Invalid("DEVLOOP_NATS_URL is not set.", remedy="Set it, or use `devloop up`, which brings its own NATS.")
    with listen(address) if name == "gateway" else nullcontext() as listener:
        async with (
            connect(settings.nats_url.get_secret_value(), settings, name) as bus,
            nullcontext() if health_port is None else probes(bus, address.host, health_port),
            services([name], bus, settings, folder, listener, settings.stop_seconds),
        ):
            print(f"The {name} is ready" + (f" at {listener.url}" if listener else ""), flush=True)
            if listener:
                _explain_tokens(listener, "  # with DEVLOOP_NATS_URL naming the bus's admin")
            await _while_connected(bus)


async def _while_connected(bus: Bus) -> None:
    await bus.closed.wait()
    raise Unavailable(f"NATS closed the connection ({bus.client.last_error}).", remedy="Its log has the cause.")


def _explain_tokens(listener: Listener, where: str) -> None:
    if listener.require_tokens:
        print(f"It listens on {listener.socket.getsockname()[0]}, without TLS, and needs a token. To make the first:")
        print(f"  devloop token create YOUR_NAME --role owner{where}", flush=True)
