"""Frees a unit whose executor has gone silent, and tells subscribers of one that waits for a person."""

from contextlib import suppress
from datetime import UTC, datetime
from functools import partial

from devloop.bus.connection import Bus
from devloop.bus.deliveries import Delivery, Duty, NotYet
from devloop.contracts.events import Envelope, InterventionNeeded, UnitClaimed, UnitReported
from devloop.project import queue
from devloop.project.errors import Superseded
from devloop.project.state import Project

SLOTS = 2
# A replica holds only so many deliveries, so that of a finished unit must not wait out its lease.
LOOK_SECONDS = 60


def watching_units(bus: Bus) -> Duty:
    return Duty(lambda kind: kind in ("unit.claimed", "unit.reported"), partial(_watch, bus), SLOTS)


async def _watch(bus: Bus, delivery: Delivery) -> None:
    """A claim's delivery is put off until its lease is due, which makes a timer that outlives any process."""
    key, seq = delivery.key, delivery.seq
    with suppress(Superseded):
        match event := Envelope.model_validate_json(delivery.body).data:
            case UnitReported(status="blocked" | "exhausted"):
                await bus.log.execute("architect", key, f"asked/{seq}", partial(_still_asked, key=f"i-{seq}"))
            case UnitClaimed():
                while (lease := (await bus.log.load(key)).work.progress(event.unit_id).lease) and lease.seq == seq:
                    if (left := (lease.expires_at - (now := datetime.now(UTC))).total_seconds()) > 0:
                        raise NotYet(min(left, LOOK_SECONDS))
                    with suppress(Superseded):
                        rule = partial(queue.expire, key=event.unit_id, now=now)
                        await bus.log.execute("architect", key, f"expired/{seq}", rule)


def _still_asked(project: Project, key: str) -> InterventionNeeded:
    if key not in project.interventions:
        raise Superseded("The unit has moved on.")
    return project.interventions[key]
