"""NATS nodes and service replicas on loopback, which can be killed and come back at the same address."""

import asyncio
import json
import socket
import subprocess
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, contextmanager, suppress

import httpx
import nats

from devloop_cli.server.nats_binary import find_server
from tests.support.devloop import PATIENCE, Process, eventually

SERVICES = ("gateway", "pm", "architect", "validator", "indexer")
LOG = "DEVLOOP_LOG"
JOIN_SECONDS = 4
READ_AT_ONCE = 100


def reserved_port(stack):
    """A server can listen on it, and no other program is given it while that server is down."""
    holder = stack.enter_context(socket.socket())
    holder.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
    holder.bind(("127.0.0.1", 0))
    return holder.getsockname()[1]


def nats_pid(data):
    """Of the server that `devloop up` supervises. None while it is being replaced."""
    return next((int(ports.stem.rpartition("_")[2]) for ports in (data / ".devloop").glob("*.ports")), None)


class Node:
    def __init__(self, name, folder, binary, stack):
        self.name, self.folder, self.binary = name, folder / name, binary
        port, monitor, route = (f"127.0.0.1:{reserved_port(stack)}" for _ in range(3))
        self.url, self.route = f"nats://{port}", route
        self.http = stack.enter_context(httpx.Client(base_url=f"http://{monitor}", trust_env=False))
        self.config = {
            "server_name": name,
            "listen": port,
            "http": monitor,
            "jetstream": {"store_dir": ".", "sync_interval": "always"},
        }
        self.folder.mkdir(parents=True)
        self.popen = None
        stack.callback(self.kill)

    def start(self):
        (self.folder / "nats.conf").write_text(json.dumps(self.config, indent=2))
        with (self.folder / "nats.log").open("ab") as log:
            self.popen = subprocess.Popen([self.binary, "-c", "nats.conf"], cwd=self.folder, stdout=log, stderr=log)

    def kill(self):
        if self.popen:
            self.popen.kill()
            self.popen.wait()

    def ask(self, path):
        """What its monitoring port says, or nothing if it is down or unwell."""
        with suppress(httpx.HTTPError):
            return self.http.get(path).raise_for_status().json()
        return {}

    def streams(self):
        accounts = self.ask("/jsz?streams=true").get("account_details", ())
        return {one["name"]: one for account in accounts for one in account.get("stream_detail", ())}

    def leads(self, stream):
        return self.streams().get(stream, {}).get("cluster", {}).get("leader") == self.name


class Nats:
    def __init__(self, nodes):
        self.nodes = nodes
        self.url = ",".join(node.url for node in nodes)

    def leader(self, stream=LOG):
        return eventually(lambda: next((node for node in self.nodes if node.leads(stream)), None))

    def wait_until_whole(self):
        """Every node is up, and has caught up with every stream and consumer."""
        eventually(lambda: all(node.ask("/healthz") for node in self.nodes))

    def read(self, stream=LOG, after=0):
        """The leader's messages, as the API gives them."""
        return asyncio.run(_read(self.url, stream, after))

    def copies(self, stream):
        """Node → its messages. Only a leader answers, so the lead is passed on until each has had it."""
        copies = {}

        def read_one():
            leader = self.leader(stream)
            if leader.name not in copies:
                messages = self.read(stream)
                if leader.leads(stream):
                    copies[leader.name] = messages
            if len(copies) < len(self.nodes):
                asyncio.run(_step_down(leader.url, stream))
            return len(copies) == len(self.nodes)

        eventually(read_one)
        return copies


async def _call(client, operation, **request):
    async with asyncio.timeout(PATIENCE):
        while True:
            with suppress(nats.errors.Error):
                reply = await client.request(f"$JS.API.STREAM.{operation}", json.dumps(request).encode(), timeout=2)
                if (answer := json.loads(reply.data)).get("error", {}).get("code") != 503:
                    return answer
            await asyncio.sleep(0.1)


async def _read(url, stream, after):
    async with await nats.connect(url.split(",")) as client:
        last, answers = (await _call(client, f"INFO.{stream}"))["state"]["last_seq"], []
        for first in range(after + 1, last + 1, READ_AT_ONCE):
            batch = range(first, min(first + READ_AT_ONCE, last + 1))
            answers += await asyncio.gather(*(_call(client, f"MSG.GET.{stream}", seq=seq) for seq in batch))
    return [answer["message"] for answer in answers if "message" in answer]


async def _step_down(url, stream):
    async with await nats.connect(url) as client:
        await _call(client, f"LEADER.STEPDOWN.{stream}")


@contextmanager
def nats_nodes(folder, count, binary=None, **jetstream):
    """One server, or a cluster, with every write synced to disk."""
    with ExitStack() as stack:
        nodes = [Node(f"nats-{number}", folder, find_server(binary), stack) for number in range(1, count + 1)]
        for node in nodes:
            node.config["jetstream"] |= jetstream
            if count > 1:
                routes = [f"nats://{other.route}" for other in nodes]
                node.config["cluster"] = {"name": "devloop", "listen": node.route, "routes": routes}
            node.start()
        bus = Nats(nodes)
        bus.wait_until_whole()
        if count > 1:
            let_all_join(nodes, lambda node: node.ask("/jsz"), lambda node: (node.kill(), node.start()))
            bus.wait_until_whole()
        yield bus


def let_all_join(nodes, jsz, restart):
    """About one new cluster in thirty on nats-server 2.10 leaves a node out, until that node is restarted."""

    def joined():
        groups = {node.name: jsz(node).get("meta_cluster", {}) for node in nodes}
        led = (group for name, group in groups.items() if group.get("leader") == name)
        return {
            name for group in led for name in (group["leader"], *(one["name"] for one in group.get("replicas", ())))
        }

    def all_joined():
        deadline = time.monotonic() + JOIN_SECONDS
        while len(names := eventually(joined)) < len(nodes) and time.monotonic() < deadline:
            time.sleep(0.1)
        for node in (node for node in nodes if node.name not in names):
            restart(node)
        return len(names) == len(nodes)

    eventually(all_joined)


class Replica:
    """One `devloop serve`. What its processes log is kept in a file."""

    def __init__(self, service, number, folder, settings, stack):
        self.service, self.name, self.settings = service, f"{service}-{number}", settings
        self.arguments = ("serve", service, "--port", reserved_port(stack), "--data-dir", folder / "data")
        self.log = folder / f"{self.name}.log"
        self.process = None
        self.failed_starts = 0
        stack.callback(self.kill)

    def start(self):
        """Like an orchestrator, it tries again if the process gives up on a bus that has no leader."""
        eventually(self._started)

    def _started(self):
        try:
            self.process = Process(*self.arguments, **self.settings)
        except AssertionError as refusal:
            self.failed_starts += 1
            self._record(f"{refusal}\n-- did not start\n")
        return self.process

    @property
    def alive(self):
        return self.process.popen.poll() is None

    def kill(self):
        if self.process:
            with self.process as process:
                process.kill()
                self._record(f"{process.log}-- killed\n")
            self.process = None

    def _record(self, text):
        with self.log.open("a") as log:
            log.write(text)


@contextmanager
def replicas(bus, folder, count, **settings):
    """`count` of each service. The indexers share `folder/data`."""
    settings |= {"DEVLOOP_NATS_URL": bus.url, "DEVLOOP_NATS_REPLICAS": str(len(bus.nodes))}
    with ExitStack() as stack:
        fleet = [Replica(name, number + 1, folder, settings, stack) for name in SERVICES for number in range(count)]
        with ThreadPoolExecutor(len(fleet)) as pool:
            list(pool.map(Replica.start, fleet))
        yield fleet
