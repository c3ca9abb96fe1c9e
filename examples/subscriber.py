"""Prints a company's events as they happen. It needs nats-py, and the right to subscribe to devloop.events.COMPANY.>

NATS_URL=nats://USER:PASSWORD@localhost:4222 python subscriber.py COMPANY
"""

import asyncio
import json
import os
import re
import sys
from contextlib import suppress

import nats

REMEMBERED = 10_000


async def complain(error: Exception) -> None:
    print(f"NATS: {error!r}", file=sys.stderr)


async def follow(url: str, company: str) -> None:
    client = await nats.connect(url, error_cb=complain, max_reconnect_attempts=-1)
    events = await client.subscribe(f"devloop.events.{company}.>")
    # Twice, since nats-py can send the first ping ahead of the subscription.
    await client.flush()
    await client.flush()
    if "permissions violation" in str(client.last_error):
        sys.exit(f"This user may not subscribe to {events.subject}. Check NATS_URL and the company.")
    print(f"Following {company}.", file=sys.stderr)

    # Not just the highest sequence: across a cluster's nodes, an event can be overtaken by a later one.
    seen: dict[str, None] = {}
    async for message in events.messages:
        if (sequence := message.headers["Devloop-Sequence"]) in seen:
            continue
        seen[sequence] = None
        if len(seen) > REMEMBERED:
            del seen[next(iter(seen))]
        envelope = json.loads(message.data)
        event = json.dumps(envelope["data"], ensure_ascii=False)
        print(sequence, envelope["subject"], envelope["type"], event, flush=True)


if __name__ == "__main__":
    if len(sys.argv) != 2 or not re.fullmatch(r"[\w-]+", sys.argv[1]) or not os.environ.get("NATS_URL"):
        sys.exit(__doc__)
    with suppress(KeyboardInterrupt):
        asyncio.run(follow(os.environ["NATS_URL"], sys.argv[1]))
