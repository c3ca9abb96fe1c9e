"""Server-sent events to 1,000 clients of one project, beside a bare fan-out. Run: python -m bench.streams"""

import asyncio
import re
import resource
import tempfile
import time
from contextlib import suppress
from pathlib import Path
from statistics import median, quantiles

import httpx
import uvloop

from bench.load import ROUNDS, Connection, Target, connected, request, without_workers
from bench.table import Row, show

CLIENTS = 1000
EVENTS = 20
PATIENCE = 20
PACES = {"10 events a second": (1, 0.1), "bursts of 10 events": (10, 0.5)}
"""How many are sent together, and the seconds until the next."""
PID = "followed"
# The bare event is its request's body, so this makes it as long as ours.
PADDING = "Export the list of orders. " * 22
_NUMBER = re.compile(rb"Event (\d+)\.")


class _Listener(Connection):
    def __init__(self) -> None:
        self.pieces: list[tuple[float, bytes]] = []

    def on_body(self, body: bytes) -> None:
        self.pieces.append((time.perf_counter(), body))

    def heard(self) -> list[tuple[int, float]]:
        """Each event's number, and when its frame was whole."""
        heard, rest = [], b""
        for moment, piece in self.pieces:
            *frames, rest = (rest + piece).split(b"\n\n")
            heard += [(int(found[1]), moment) for frame in frames if (found := _NUMBER.search(frame))]
        return heard


async def _until_all(listeners: list[_Listener], reached) -> None:
    with suppress(TimeoutError):
        async with asyncio.timeout(PATIENCE):
            await asyncio.sleep(0.3)
            while not all(map(reached, listeners)):  # noqa: ASYNC110
                await asyncio.sleep(0.3)


async def _round(target: Target, together: int, pause: float) -> tuple[float, float, int]:
    """The p99 in milliseconds, the server's microseconds of CPU a delivery, and the clients that missed something."""
    listeners = [await connected(target, _Listener) for _ in range(CLIENTS)]
    for one in listeners:
        one.transport.write(request(f"/projects/{PID}/events"))
    await _until_all(listeners, lambda one: one.pieces)
    sent: dict[int, float] = {}

    async def send(number: int) -> None:
        await asyncio.sleep(number // together * pause)
        sent[number] = time.perf_counter()
        (await http.post("/requirement", json={"text": f"Event {number}. {PADDING}"})).raise_for_status()

    async with httpx.AsyncClient(base_url=f"{target.url}/api/devloop/projects/{PID}", trust_env=False) as http:
        used = target.cpu()
        await asyncio.gather(*map(send, range(EVENTS)))
    await _until_all(listeners, lambda one: sum(piece.count(b"\nevent: ") for _, piece in one.pieces) >= EVENTS)
    used = target.cpu() - used
    for one in listeners:
        one.transport.close()
    heard = [one.heard() for one in listeners]
    delays = [moment - sent[number] for some in heard for number, moment in some]
    missed = sum(sorted(number for number, _ in some) != list(range(EVENTS)) for some in heard)
    # The server is left to see its clients go.
    await asyncio.sleep(0.5)
    return 1000 * quantiles(delays, n=100)[-1], 1e6 * used / len(delays), missed


def rows() -> list[Row]:
    soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
    resource.setrlimit(resource.RLIMIT_NOFILE, (max(soft, 2 * CLIENTS), hard))
    found, missed = [], 0
    with tempfile.TemporaryDirectory() as name, without_workers(Path(name)) as (server, *targets):
        server.project(company="default", pid=PID)
        for pace, timing in PACES.items():
            rounds = [[x for target in targets for x in uvloop.run(_round(target, *timing))] for _ in range(ROUNDS)]
            p99, cost, _, bare_p99, bare_cost, _ = map(median, zip(*rounds, strict=True))
            missed += sum(one[2] for one in rounds)
            work = f"SSE to {CLIENTS:,} clients, {pace}: p99 ({cost:.0f} µs of CPU a delivery)"
            found.append(Row(work, p99, bare_p99, "ms", f"a bare fan-out ({bare_cost:.0f} µs)", "at most", 2))
    streams = CLIENTS * ROUNDS * len(PACES)
    return [*found, Row("SSE: streams with every event, once", streams - missed, streams, "streams", "all", "at least")]


if __name__ == "__main__":
    show(rows())
