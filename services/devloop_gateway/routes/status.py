"""What `devloop doctor` asks."""

import asyncio
from contextlib import suppress
from importlib.metadata import version
from typing import get_args

import nats.errors
from litestar import get

from devloop.bus.connection import Bus
from devloop.contracts.events import Service
from devloop.contracts.status import (
    Check,
    CheckEngine,
    CheckForges,
    CheckQuery,
    Checks,
    CheckStore,
    CheckWebhook,
    Health,
    Status,
)
from devloop.project.errors import Unavailable
from devloop_gateway.routes.common import GivenCompany, GivenDesk
from devloop_gateway.routes.health import SERVICES

_ASKED: dict[Service, dict[type[CheckQuery], tuple[str, ...]]] = {
    "pm": {CheckEngine: ("engine",)},
    "architect": {CheckForges: ("forge",)},
    "indexer": {CheckStore: ("projects", "storage"), CheckWebhook: ("webhook",)},
}


@get("/status", operation_id="get_status")
async def get_status(desk: GivenDesk, cid: GivenCompany) -> Status:
    """The bus, the services, the engine, and this company's forge, webhook and stored data. 200 even if some fail."""
    bus = desk.bus
    if bus.client.is_connected:
        server = bus.client.connected_server_version
        reached = Check(
            name="bus", status="ok", detail=f"NATS {server.major}.{server.minor}.{server.patch} is reached."
        )
        found = await asyncio.gather(*(_service(bus, one, cid) for one in SERVICES))
    else:
        remedy = "Start NATS; the gateway reconnects by itself."
        reached, found = Check(name="bus", status="failed", detail="It is not reached.", remedy=remedy), []
    checks = (
        reached,
        *(own[0].checks[0] for own in found),
        *(c for own in found for one in own[1:] for c in one.checks),
    )
    return Status(
        version=version("devloop"),
        engine=next((one.engine for own in found for one in own if one.engine), None),
        status=max((one.status for one in checks), key=get_args(Health).index),
        checks=checks,
    )


async def _service(bus: Bus, service: Service, cid: str) -> list[Checks]:
    """Whether it answers, and then what only it knows."""
    answering = await bus.is_answering(service)

    async def ask(query: type[CheckQuery], names: tuple[str, ...]) -> Checks:
        if answering:
            with suppress(nats.errors.Error, Unavailable):
                return await bus.ask(query(cid=cid), Checks)
        detail, remedy = f"Not checked: the {service} did not say.", "Check that it runs, and its log."
        return Checks(checks=tuple(Check(name=name, status="warning", detail=detail, remedy=remedy) for name in names))

    own = Check(name=service, status="ok", detail="It answers.")
    if not answering:
        remedy = f"Start it with `devloop serve {service}`."
        own = Check(name=service, status="failed", detail="It does not answer.", remedy=remedy)
    return [Checks(checks=(own,)), *await asyncio.gather(*(ask(*one) for one in _ASKED.get(service, {}).items()))]
