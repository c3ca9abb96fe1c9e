"""Tells a company's receiver when something comes to wait for a person, as Standard Webhooks specifies."""

import asyncio
import hmac
import logging
import time
from base64 import b64encode
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from datetime import UTC, datetime, timedelta

from devloop.bus.blobs import digest
from devloop.bus.connection import Bus
from devloop.bus.deliveries import Delivery, Duty, NotYet
from devloop.bus.disputes import with_sides
from devloop.contracts.events import Envelope
from devloop.contracts.inbox import Arrivals, Notice
from devloop.contracts.status import Check, Checks, CheckWebhook
from devloop.project.inbox import RAISING, raised_by
from devloop.runtime.receivers import Receiver
from devloop.runtime.settings import Settings

logger = logging.getLogger(__name__)

PAUSES = (1, 5, 30, 300, 1800, 7200, 18_000, 36_000)
# Longer than all the pauses together. It keeps a webhook that is turned on again from telling of last month.
NEWS_FOR = timedelta(days=1)
TIMEOUT = 15
SLOTS = 2
MOST_ITEMS = 20
GONE = 410


@asynccontextmanager
async def webhooks(bus: Bus, settings: Settings) -> AsyncIterator[None]:
    senders = {one.company: Sender(bus, one) for one in settings.receivers}

    async def check(query: CheckWebhook) -> Checks:
        unset = Check(name="webhook", status="ok", detail="None is set for this company.")
        return Checks(checks=(senders[query.cid].health if query.cid in senders else unset,))

    await bus.answer(CheckWebhook, check)
    for sender in senders.values():
        await sender.start(settings.ack_wait)
    try:
        yield
    finally:
        await asyncio.gather(*(sender.close() for sender in senders.values()))


class Sender:
    """Each has a consumer of its own, so a dead receiver holds up no other company's."""

    def __init__(self, bus: Bus, receiver: Receiver) -> None:
        # Imported late, so that a start with no webhook does not pay for the HTTP library.
        import httpx2

        self._bus, self._receiver = bus, receiver
        self._client = httpx2.AsyncClient(headers={"User-Agent": "DevLoop"}, timeout=None, follow_redirects=False)
        self._turned_on = datetime.now(UTC)
        self.health = Check(name="webhook", status="ok", detail="It is set, and has sent nothing since the start.")

    async def start(self, ack_wait: float) -> None:
        duty = Duty(lambda kind: kind.startswith(RAISING), self._follow, SLOTS)
        await self._bus.consume("indexer", name := f"webhook-{self._receiver.company}", duty, ack_wait=ack_wait)
        self._turned_on = await self._bus.consuming_since("indexer", name)

    async def close(self) -> None:
        await self._client.aclose()

    async def _follow(self, delivery: Delivery) -> None:
        if (key := delivery.key).cid != self._receiver.company:
            return
        envelope = Envelope.model_validate_json(delivery.body)
        # By the event's own time, which a restore keeps.
        if envelope.time < max(self._turned_on, datetime.now(UTC) - NEWS_FOR):
            return
        project = await self._bus.log.load(key)
        if not (items := raised_by(project, delivery.seq, envelope.data)):
            return
        shown = tuple(await with_sides(self._bus.blobs, project, items[:MOST_ITEMS]))
        arrivals = Arrivals(company_id=key.cid, pid=key.pid, items=shown, more=len(items) - len(shown))
        body = Notice(timestamp=envelope.time.isoformat(), data=arrivals).model_dump_json().encode()
        name = f"msg_{digest(f'{key} {delivery.seq} {envelope.time}'.encode())[:32]}"
        answer = await self._post(name, body)
        if isinstance(answer, int) and 200 <= answer < 300:
            self.health = Check(name="webhook", status="ok", detail="Its last delivery was accepted.")
            return
        cause = f"answered {answer}" if isinstance(answer, int) else f"did not answer ({answer})"
        remedy = "Check that the receiver is up, its secret, and its address: redirects are not followed."
        self.health = Check(name="webhook", status="warning", detail=f"The receiver last {cause}.", remedy=remedy)
        again = answer != GONE and delivery.number <= len(PAUSES)
        logger.warning("The webhook of %s %s. %s is %s", key.cid, cause, name, "sent again" if again else "given up")
        if again:
            raise NotYet(PAUSES[delivery.number - 1])

    async def _post(self, name: str, body: bytes) -> int | str:
        """The status, or the kind of error: its message may hold the address."""
        now = str(int(time.time()))
        signature = hmac.digest(self._receiver.key, f"{name}.{now}.".encode() + body, "sha256")
        headers = {
            "content-type": "application/json",
            "webhook-id": name,
            "webhook-timestamp": now,
            "webhook-signature": f"v1,{b64encode(signature).decode()}",
        }
        url = self._receiver.url.get_secret_value()
        try:
            # Streamed, so that the answer's body is never read.
            async with (
                asyncio.timeout(TIMEOUT),
                self._client.stream("POST", url, content=body, headers=headers) as reply,
            ):
                return reply.status_code
        except Exception as error:
            return type(error).__name__
