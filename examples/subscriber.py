"""Prints a company's events as they happen. It needs nats-py, and the right to subscribe to devloop.events.COMPANY.>

NATS_URL=nats://USER:PASSWORD@localhost:4222 python subscriber.py COMPANY
"""

import asyncio
import json
import os
import sys
from contextlib import suppress

import nats
from nats.aio.msg import Msg

REMEMBERED = 10_000


async def follow(url: str, company: str) -> None:
    # A repeat may come after later events, so the highest sequence alone would not tell it from a late one.
    seen: dict[str, None] = {}
    refused: asyncio.Queue[Exception] = asyncio.Queue()

    async def show(message: Msg) -> None:
        if (sequence := message.headers["Devloop-Sequence"]) in seen:
            return
        seen[sequence] = None
        if len(seen) > REMEMBERED:
            del seen[next(iter(seen))]
        envelope = json.loads(message.data)
        event = json.dumps(envelope["data"], ensure_ascii=False)
        print(sequence, envelope["subject"], envelope["type"], event, flush=True)

    async def complain(error: Exception) -> None:
        print(f"NATS: {error!r}", file=sys.stderr)
        if "violation" in str(error).lower():
            refused.put_nowait(error)

    async def listen() -> None:
        client = await nats.connect(url, error_cb=complain, max_reconnect_attempts=-1)
        await client.subscribe(f"devloop.events.{company}.>", cb=show)
        await client.flush()
        print(f"Following {company}.", file=sys.stderr)

    async with asyncio.TaskGroup() as tasks:
        listening = tasks.create_task(listen())
        await refused.get()
        listening.cancel()


if __name__ == "__main__":
    if len(sys.argv) != 2 or not os.environ.get("NATS_URL"):
        sys.exit(__doc__)
    with suppress(KeyboardInterrupt):
        asyncio.run(follow(os.environ["NATS_URL"], sys.argv[1]))
        sys.exit("NATS refused this user. Check NATS_URL, and that the user may subscribe to that company's events.")
