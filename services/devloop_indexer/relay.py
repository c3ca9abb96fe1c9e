"""Repeats each event on a subject that names its type, so that outside subscribers can filter."""

import re
from functools import partial

from devloop.bus import subjects
from devloop.bus.connection import Bus
from devloop.bus.deliveries import Delivery, Duty


def relaying(bus: Bus) -> Duty:
    """A damaged type would make no subject, and the relay, which keeps order, would stop for everyone."""
    return Duty(lambda kind: bool(re.fullmatch(r"\w+(\.\w+)*", kind)), partial(_relay, bus))


async def _relay(bus: Bus, event: Delivery) -> None:
    headers = {subjects.TYPE_HEADER: event.type, subjects.SEQUENCE_HEADER: str(event.seq)}
    await bus.client.publish(f"{subjects.EVENTS}.{event.key}.{event.type}", event.body, headers=headers)
