"""`devloop up`, `serve` and `setup`. Each imports what it needs when it runs."""

import sys
from pathlib import Path
from typing import Annotated, Literal

from cyclopts import Parameter, validators

from devloop_cli.options import load_settings, repositories

LOOPBACK = "127.0.0.1"

Port = Annotated[int, Parameter(validator=validators.Number(gte=0, lte=65535))]
Repos = Annotated[tuple[Path, ...], Parameter(name="--repo", negative=(), show_default=False)]
Flag = Annotated[bool, Parameter(negative=())]


def up(
    *,
    host: str = LOOPBACK,
    port: Port = 3010,
    require_tokens: Flag = False,
    data_dir: Path = Path("data"),
    repos: Repos = (),
) -> None:
    """Run every service, with a nats-server of their own.

    Parameters
    ----------
    host
        The gateway's address. On any but loopback, every request needs a token.
    port
        The gateway's port; 0 takes a free one.
    require_tokens
        Ask for tokens on loopback too, as a gateway behind a reverse proxy must.
    data_dir
        Where the log and the projects' folders are kept.
    repos
        A checkout that the default company's projects may link, under its folder's name. It can be repeated.
    """
    from devloop_cli.server import serving
    from devloop_cli.server.assembly import run_until_signalled
    from devloop_cli.server.data_folder import DataFolder
    from devloop_cli.server.listening import Address

    address = Address(host, port, require_tokens)
    run_until_signalled(
        serving.up(load_settings(), DataFolder(data_dir.absolute(), repos=repositories(*repos)), address)
    )


def serve(
    service: Literal["gateway", "pm", "architect", "validator", "indexer"],
    /,
    *,
    host: str = LOOPBACK,
    port: Port = 3010,
    require_tokens: Flag = False,
    data_dir: Path = Path("data"),
    repos: Repos = (),
    health_port: Annotated[int | None, Parameter(validator=validators.Number(gte=1, lte=65535))] = None,
) -> None:
    """Run one service against DEVLOOP_NATS_URL.

    Parameters
    ----------
    service
        Which one.
    host
        The gateway's address. On any but loopback, every request needs a token.
    port
        The gateway's port; 0 takes a free one.
    require_tokens
        Ask for tokens on loopback too, as a gateway behind a reverse proxy must.
    data_dir
        Where the indexer writes the projects' folders.
    repos
        For the indexer: a checkout that the default company's projects may link. It can be repeated.
    health_port
        A port on that address which answers GET /healthz and /readyz, for a container's health check.
    """
    from devloop_cli.server import serving
    from devloop_cli.server.assembly import run_until_signalled
    from devloop_cli.server.data_folder import DataFolder
    from devloop_cli.server.listening import Address

    address = Address(host, port, require_tokens)
    folder = DataFolder(data_dir.absolute(), repos=repositories(*repos))
    run_until_signalled(serving.serve(load_settings(), folder, service, address, health_port), f"devloop-{service}")


def setup() -> None:
    """Install nats-server, unless one that is new enough is there."""
    from devloop_cli.server.nats_binary import find_or_install_server

    print(f"nats-server is ready: {find_or_install_server(load_settings().nats_server, sys.stdout)}")
