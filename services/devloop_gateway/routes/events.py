from collections.abc import AsyncIterator
from contextlib import aclosing, suppress
from typing import Annotated

import nats.errors
from litestar import get
from litestar.params import HeaderParameter, QueryParameter
from litestar.response import Stream

from devloop.bus.log import Stored
from devloop_gateway.routes.common import FROM_ZERO, GivenDesk, Loaded

PING_SECONDS = 15
LAST_SEQUENCE = 2**62


@get("/events", operation_id="follow_events", media_type="text/event-stream", opt={"place": "streams"})
async def follow_events(
    desk: GivenDesk,
    project: Loaded,
    last_event_id: Annotated[int | None, HeaderParameter(name="Last-Event-ID", le=LAST_SEQUENCE, **FROM_ZERO)] = None,
    after: Annotated[int | None, QueryParameter(le=LAST_SEQUENCE, **FROM_ZERO)] = None,
) -> Stream:
    """Server-sent events after `Last-Event-ID` (or `after`, for a browser's first request), or else from now on."""
    start = next(seq for seq in (last_event_id, after, project.seq) if seq is not None)

    async def frames() -> AsyncIterator[bytes]:
        yield b": connected\n\n"
        # If the bus fails, the stream ends, and the client comes back with its last id.
        with suppress(nats.errors.Error):
            async with aclosing(desk.live.follow(project.key, start, quiet=PING_SECONDS)) as events:
                async for some in events:
                    yield b"".join(map(_frame, some)) or b": ping\n\n"

    return Stream(frames(), headers={"cache-control": "no-cache", "x-accel-buffering": "no"})


def _frame(event: Stored) -> bytes:
    """A stored event is one line of JSON, so it is framed as it is."""
    return b"id: %d\nevent: %s\ndata: %s\n\n" % (event.seq, event.type.encode(), event.body)
