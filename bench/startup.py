"""How soon commands and a server are ready, and what an idle server holds. Run: python -m bench.startup"""

import re
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from statistics import median

from bench.table import Row, show
from bench.usage import command_cpu, family, settled_cpu
from bench.varied import Backlog
from tests.support.devloop import DEVLOOP, checked, running

ROUNDS = 5
PROJECTS = 1000
# Starts differ by this much from one to the next.
NOISE = 1.1


def start(folder: Path) -> tuple[float, float]:
    """Seconds until /readyz answers, and resident megabytes, nats-server's included, once it is idle."""
    began = time.perf_counter()
    with running(folder) as server:
        checked(server.http.get(f"{server.url}/readyz"))
        ready = time.perf_counter() - began
        settled_cpu(server)
        statuses = (Path(f"/proc/{pid}/status").read_text() for pid in family(server.process.popen.pid))
        return ready, sum(int(re.search(r"VmRSS:\s*(\d+)", status)[1]) for status in statuses) / 1024


def fill(folder: Path) -> None:
    with running(folder) as server, ThreadPoolExecutor(8) as pool:
        briefs = (Backlog(5, seed=seed).markdown for seed in range(PROJECTS))
        list(pool.map(lambda brief: server.project(company="default").say(brief), briefs))
        settled_cpu(server)


def rows() -> list[Row]:
    with tempfile.TemporaryDirectory() as name:
        empty, full = Path(name, "empty"), Path(name, "full")
        fill(full)
        starts = [(*start(empty), *start(full)) for _ in range(ROUNDS)]
    ready, idle, ready_full, idle_full = map(median, zip(*starts, strict=True))
    helped = median(command_cpu([DEVLOOP, "--help"]) for _ in range(ROUNDS))
    return [
        Row("`devloop up`: ready", ready, 2, "s", "the limit"),
        Row("`devloop up`: idle", idle, 250, "MB", "the limit"),
        Row(f"`devloop up` with {PROJECTS:,} projects: ready", ready_full, ready, "s", "with none", "at most", NOISE),
        Row(f"`devloop up` with {PROJECTS:,} projects: idle", idle_full, 250, "MB", "the limit"),
        Row("`devloop --help`: CPU", 1000 * helped, 150, "ms", "the limit"),
    ]


if __name__ == "__main__":
    show(rows())
