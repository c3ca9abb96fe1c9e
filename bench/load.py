"""Puts the same load on the gateway and on its baseline, in turns, from a client that costs far less than either."""

import asyncio
import subprocess
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from itertools import cycle
from pathlib import Path
from statistics import median
from types import SimpleNamespace

import httptools
import httpx
import uvloop

from bench.table import Row
from bench.usage import cpu
from tests.support.cluster import nats_nodes
from tests.support.devloop import Process, Server

CONNECTIONS = 32
ROUNDS = 3
SECONDS = 0.7


@dataclass(frozen=True)
class Target:
    url: str
    processes: tuple
    """Those whose CPU counts. Each has a `popen`."""

    def cpu(self) -> float:
        return sum(cpu(SimpleNamespace(process=process)) for process in self.processes)


@contextmanager
def bare(source: Path | str, *beside) -> Iterator[Target]:
    """Serves the files of a folder, or writes to the NATS at a URL."""
    with subprocess.Popen([sys.executable, "-m", "bench.bare", source], stdout=subprocess.PIPE, text=True) as popen:
        try:
            yield Target(popen.stdout.readline().strip(), (SimpleNamespace(popen=popen), *beside))
        finally:
            popen.kill()


@contextmanager
def without_workers(folder: Path) -> Iterator[tuple[Server, Target, Target]]:
    """A gateway, as a server and as a target, and its baseline, on one nats-server that syncs every write."""
    with (
        nats_nodes(folder, 1) as bus,
        Process("serve", "gateway", "--port", 0, DEVLOOP_NATS_URL=bus.url) as process,
        bare(bus.url, *bus.nodes) as baseline,
    ):
        server = Server(process, folder)
        with server.http:
            yield server, Target(server.url, (process, *bus.nodes)), baseline


def request(path: str, headers: dict[str, str] | None = None, body: bytes = b"") -> bytes:
    headers = {"Host": "127.0.0.1", **(headers or {})}
    if body:
        headers |= {"Content-Type": "application/json", "Content-Length": str(len(body))}
    lines = [f"{'POST' if body else 'GET'} /api/devloop{path} HTTP/1.1", *map(": ".join, headers.items())]
    return "\r\n".join([*lines, "", ""]).encode() + body


class Connection(asyncio.Protocol):
    """Subclasses take the parser's calls: `on_body`, `on_message_complete`."""

    def connection_made(self, transport) -> None:
        self.transport, self.parser = transport, httptools.HttpResponseParser(self)

    def data_received(self, data: bytes) -> None:
        self.parser.feed_data(data)


async def connected(target: Target, make: Callable[[], Connection]):
    url = httpx.URL(target.url)
    return (await asyncio.get_running_loop().create_connection(make, url.host, url.port))[1]


class _Caller(Connection):
    def call(self, requests: Iterator[bytes], until: float) -> asyncio.Future[int]:
        """One request after another; gives how many were answered."""
        self._requests, self._until, self._answered = requests, until, 0
        self._done = asyncio.get_running_loop().create_future()
        self.transport.write(next(requests))
        return self._done

    def on_message_complete(self) -> None:
        self._answered += 1
        if (status := self.parser.get_status_code()) not in (200, 202):
            self._done.set_exception(AssertionError(f"A request was answered with {status}."))
        elif time.perf_counter() < self._until:
            self.transport.write(next(self._requests))
        else:
            self._done.set_result(self._answered)

    def connection_lost(self, error) -> None:
        if not self._done.done():
            self._done.set_exception(AssertionError("The server closed a connection."))


async def _round(target: Target, requests: Iterator[bytes], connections: int) -> tuple[float, float]:
    """Requests a second, and the server's microseconds of CPU for each."""
    callers = [await connected(target, _Caller) for _ in range(connections)]
    used, began = target.cpu(), time.perf_counter()
    answered = sum(await asyncio.gather(*(one.call(requests, began + SECONDS) for one in callers)))
    figures = answered / (time.perf_counter() - began), 1e6 * (target.cpu() - used) / answered
    for one in callers:
        one.transport.close()
    return figures


Load = tuple[Target, list[bytes] | Iterator[bytes]]
"""A list is sent round and round."""


def compare(work: str, ours: Load, baseline: Load, name: str, connections: int = CONNECTIONS) -> Row:
    """Medians of rounds that alternate, after one that warms up."""
    sides = [(target, cycle(sent) if isinstance(sent, list) else sent) for target, sent in (ours, baseline)]
    rounds = [[x for side in sides for x in uvloop.run(_round(*side, connections))] for _ in range(1 + ROUNDS)]
    rate, cost, bare_rate, bare_cost = map(median, zip(*rounds[1:], strict=True))
    return Row(f"{work} ({cost:.0f} µs of CPU)", rate, bare_rate, "/s", f"{name} ({bare_cost:.0f} µs)", "at least", 0.5)
