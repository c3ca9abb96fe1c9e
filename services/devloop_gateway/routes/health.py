import asyncio

from litestar import get

from devloop.contracts.access import CALLER
from devloop.contracts.events import Service
from devloop.project.errors import Unavailable
from devloop_gateway.desk import Desk
from devloop_gateway.routes.common import GivenDesk

SERVICES: tuple[Service, ...] = ("pm", "architect", "validator", "indexer")


@get("/healthz", operation_id="alive")
async def alive() -> dict[str, str]:
    """The process is alive."""
    return {"status": "ok"}


@get("/readyz", operation_id="ready")
async def ready(desk: GivenDesk) -> dict[str, str]:
    """The bus is reached and every service answers. Only a known caller is told what is down."""
    try:
        await _check_parts(desk)
    except Unavailable:
        if CALLER.get():
            raise
        raise Unavailable("Not ready.", remedy="Ask with a token to learn why.") from None
    return {"status": "ready"}


async def _check_parts(desk: Desk) -> None:
    if not desk.bus.client.is_connected:
        raise Unavailable("The bus is not reached.", remedy="Start NATS; the gateway reconnects by itself.")
    answers = await asyncio.gather(*map(desk.bus.is_answering, SERVICES))
    if silent := [service for service, answered in zip(SERVICES, answers, strict=True) if not answered]:
        raise Unavailable(f"No answer from: {', '.join(silent)}.", remedy="Start each with `devloop serve SERVICE`.")
