"""CPU time of commands that should start at once, beside a bare interpreter. Run: python -m bench.startup"""

import os
import subprocess
import sys
import tempfile
from statistics import median

from tests.support.devloop import DEVLOOP, clean_environment, running

ROUNDS = 11
HELP_MILLISECONDS = 150
COMMANDS = {
    "python -c pass": [sys.executable, "-c", "pass"],
    "devloop --help": [DEVLOOP, "--help"],
    "devloop units --help": [DEVLOOP, "units", "--help"],
    "devloop units": [DEVLOOP, "units"],
}


def milliseconds(command: list[str], environment: dict[str, str]) -> float:
    """User and system time of the whole process."""
    with subprocess.Popen(command, env=environment, stdout=subprocess.DEVNULL) as process:
        _, status, usage = os.wait4(process.pid, 0)
    if status:
        raise SystemExit(f"{' '.join(command)} failed.")
    return (usage.ru_utime + usage.ru_stime) * 1000


def main() -> None:
    with tempfile.TemporaryDirectory() as folder, running(folder) as server:
        (project := server.project("Users can log in.", "Users can export their orders.")).accept()
        environment = clean_environment(DEVLOOP_URL=server.url, DEVLOOP_COMPANY=project.cid)
        # An installation has its bytecode. The first round, which writes it, is not counted.
        environment.pop("PYTHONDONTWRITEBYTECODE", None)
        rounds = [[milliseconds(one, environment) for one in COMMANDS.values()] for _ in range(ROUNDS + 1)][1:]
    print(f"| CPU, of {ROUNDS} rounds | Median | Least | Most |\n|---|---|---|---|")
    for name, times in zip(COMMANDS, zip(*rounds, strict=True), strict=True):
        print(f"| `{name}` | {median(times):.0f} ms | {min(times):.0f} ms | {max(times):.0f} ms |")
    print(f"\nThe target for `devloop --help` is {HELP_MILLISECONDS} ms. Load average: {os.getloadavg()[0]:.1f}.")


if __name__ == "__main__":
    main()
