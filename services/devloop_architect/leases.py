"""Frees a unit whose executor has gone silent, and tells subscribers of one that waits for a person."""

from contextlib import suppress
from datetime import UTC, datetime
from functools import partial

from nats.aio.msg import Msg

from devloop.bus import subjects
from devloop.bus.connection import Bus
from devloop.bus.worker import NotYet
from devloop.contracts.events import Envelope, InterventionNeeded, UnitClaimed, UnitReported
from devloop.project import queue
from devloop.project.errors import Superseded
from devloop.project.state import Project


async def watch_units(bus: Bus, message: Msg) -> None:
    """A claim's delivery is put off until its lease is due, which makes a timer that outlives any process."""
    if (message.headers or {})[subjects.TYPE_HEADER] not in ("unit.claimed", "unit.reported"):
        return
    key, seq = subjects.key_of(message.subject), message.metadata.sequence.stream
    with suppress(Superseded):
        match event := Envelope.model_validate_json(message.data).data:
            case UnitReported(status="blocked" | "exhausted"):
                await bus.log.execute("architect", key, f"asked/{seq}", partial(_still_asked, key=f"i-{seq}"))
            case UnitClaimed():
                while (lease := (await bus.log.load(key)).work.progress(event.unit_id).lease) and lease.seq == seq:
                    if (left := (lease.expires_at - (now := datetime.now(UTC))).total_seconds()) > 0:
                        raise NotYet(left)
                    with suppress(Superseded):
                        rule = partial(queue.expire, key=event.unit_id, now=now)
                        await bus.log.execute("architect", key, f"expired/{seq}", rule)


def _still_asked(project: Project, key: str) -> InterventionNeeded:
    if key not in project.interventions:
        raise Superseded("The unit has moved on.")
    return project.interventions[key]
