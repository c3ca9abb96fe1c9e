"""Repeats each event on a subject that names its type, so that outside subscribers can filter."""

from nats.aio.msg import Msg

from devloop.bus import subjects
from devloop.bus.connection import Bus


async def relay(bus: Bus, message: Msg) -> None:
    kind = (message.headers or {})[subjects.TYPE_HEADER]
    headers = {subjects.TYPE_HEADER: kind, subjects.SEQUENCE_HEADER: str(message.metadata.sequence.stream)}
    await bus.client.publish(
        f"{subjects.EVENTS}.{subjects.key_of(message.subject)}.{kind}", message.data, headers=headers
    )
