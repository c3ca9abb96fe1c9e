"""Kills services and the log's leader under load, then checks that nothing was lost. Run: python -m bench.faults"""

import argparse
import os
import shutil
import sys
import tempfile
import time
from pathlib import Path
from statistics import median

from devloop_cli.server.nats_binary import find_server, version_of
from tests.faults.storm import TARGETS, fault_run

SHOWN_FAULTS = 40


def report(outcome):
    commands = [command for project in outcome.projects for command in project.commands]
    waits = [command.seconds for command in commands if command.acknowledged] or [0]
    events = [name for project in outcome.projects for _, name, _ in project.log]
    return {
        "Kills": f"{outcome.kills.total()}: {', '.join(f'{name} {outcome.kills[name]}' for name in TARGETS)}",
        "Starts that gave up on the bus": outcome.failed_starts,
        "Projects": len(outcome.projects),
        "Commands sent": len(commands),
        "Acknowledged": sum(command.acknowledged for command in commands),
        "Retried": sum(command.retries > 0 for command in commands),
        "Sent to both gateways at once": sum(command.manner == "double" for command in commands),
        "PRD revisions": events.count("prd.updated"),
        "Design revisions": events.count("design.updated"),
        "Events": len(events),
        "SSE streams resumed": outcome.reconnections,
        "Wait for an acknowledgement": f"median {median(waits):.2f} s, longest {max(waits):.1f} s",
    }


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--kills", type=int, default=200, choices=range(1, 901), metavar="1-900")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--ack-wait", default="3", help="DEVLOOP_ACK_WAIT for the services")
    options = parser.parse_args()
    binary = find_server(os.environ.get("DEVLOOP_NATS_SERVER"))
    folder, began = Path(tempfile.mkdtemp(prefix="devloop-faults-")), time.monotonic()

    def tell(news):
        print(f"{time.monotonic() - began:6.1f} s  {news}", file=sys.stderr)

    tell(f"the stores and logs are in {folder}, which is deleted if all is well")
    outcome = fault_run(
        folder, kills=options.kills, seed=options.seed, binary=binary, tell=tell, DEVLOOP_ACK_WAIT=options.ack_wait
    )
    faults = outcome.faults
    rows = report(outcome) | {
        "Wall time": f"{time.monotonic() - began:.0f} s, at a load average of {os.getloadavg()[1]:.1f}",
        "Faults": len(faults),
    }
    print(f"| Seed {options.seed}, nats-server {'.'.join(map(str, version_of(binary)))} | |\n|---|---|")
    print(*(f"| {name} | {value} |" for name, value in rows.items()), *faults[:SHOWN_FAULTS], sep="\n")
    if faults:
        raise SystemExit(1)
    shutil.rmtree(folder)


if __name__ == "__main__":
    main()
