"""What processes use of the processor and of memory. Those that are still running are read from Linux's /proc."""

import re
import resource
import subprocess
import time
from collections.abc import Callable
from pathlib import Path

from tests.support.devloop import Server, clean_environment

# Longer than the mirror gathers events for.
QUIET_SECONDS = 0.5
IDLE_CPU_SECONDS = 0.01


def command_cpu(line: list, cwd: Path | None = None, statuses: tuple[int, ...] = (0,)) -> float:
    """CPU seconds of a command, and of the processes that it waited for."""
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    ended = subprocess.run(line, cwd=cwd, env=clean_environment(), capture_output=True, text=True)
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    assert ended.returncode in statuses, ended.stdout[-2000:] + ended.stderr[-2000:]
    return after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime


def family(pid: int) -> list[int]:
    children = " ".join(path.read_text() for path in Path(f"/proc/{pid}/task").glob("*/children"))
    return [pid, *(one for child in children.split() for one in family(int(child)))]


def cpu(server: Server) -> float:
    """Seconds so far, nats-server's included."""
    # This is how clock_getcpuclockid(3) names a process's clock, which is finer than the ticks in /proc.
    return sum(time.clock_gettime(~pid << 3 | 2) for pid in family(server.process.popen.pid))


def peak_megabytes(server: Server) -> float:
    statuses = (Path(f"/proc/{pid}/status").read_text() for pid in family(server.process.popen.pid))
    return sum(int(re.search(r"VmHWM:\s*(\d+)", status)[1]) for status in statuses) / 1024


def settled_cpu(server: Server) -> float:
    """Once the server has nothing left to do."""
    before = cpu(server)
    while True:
        time.sleep(QUIET_SECONDS)
        if (now := cpu(server)) - before < IDLE_CPU_SECONDS:
            return now
        before = now


def cpu_of(server: Server, job: Callable[[], object]) -> float:
    """CPU seconds of a job on a quiet server, with all that it leaves for later."""
    before = cpu(server)
    job()
    return settled_cpu(server) - before
