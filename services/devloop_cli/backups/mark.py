"""The marks on the log stream: the stored format, and a restore that has begun and not finished."""

import logging

import nats.errors

from devloop.bus.connection import Bus
from devloop.bus.provision import FORMAT, marked_format, raise_format
from devloop.project.errors import Refused

logger = logging.getLogger(__name__)

RESTORING = "devloop.restoring"


def check_whole(bus: Bus) -> None:
    """Before anything is served or read: a service that saw half of a log would do again what the rest records."""
    if RESTORING in bus.marks:
        raise Refused("A restore into this installation has not finished.", remedy="Let it finish, or run it again.")


async def mark_format(bus: Bus) -> None:
    """Before a service writes. Where the bus forbids services to change a stream, it leaves the request unanswered."""
    if (found := marked_format(bus.marks)) < FORMAT:
        try:
            await raise_format(bus.client.jetstream())
        except nats.errors.Error:
            logger.warning(
                "The store is still marked as format %s, so an older DevLoop would not refuse it. "
                "Run `devloop rebuild` once, as the bus's admin.",
                found,
            )
