"""Repeats each event on a subject that names its type, so that outside subscribers can filter."""

from devloop.bus import subjects
from devloop.bus.connection import Bus
from devloop.bus.deliveries import Delivery


async def relay(bus: Bus, event: Delivery) -> None:
    headers = {subjects.TYPE_HEADER: event.type, subjects.SEQUENCE_HEADER: str(event.seq)}
    await bus.client.publish(f"{subjects.EVENTS}.{event.key}.{event.type}", event.body, headers=headers)
