"""The CPU that an agent's commands cost in the client, after `devloop init`. Run: python -m bench.client"""

import json
import subprocess
import tempfile
from collections import defaultdict
from pathlib import Path
from statistics import median

from bench.table import Row, show
from bench.usage import command_cpu
from tests.support.author import reply_to
from tests.support.devloop import DEVLOOP, command

LIMIT_MS = 150
BRIEFS = ("Members can book a class.", "Coaches can publish a timetable.", "Owners can export invoices.") * 2


def rows() -> list[Row]:
    samples: dict[str, list[float]] = defaultdict(list)
    with tempfile.TemporaryDirectory() as name:
        root, reply = Path(name, "gym"), Path(name, "reply.json")

        def measure(*arguments: object) -> None:
            samples[str(arguments[0])].append(1000 * command_cpu([DEVLOOP, *arguments], cwd=root))

        subprocess.run(["git", "init", "-q", root], check=True)
        command("init", cwd=root).check_returncode()
        try:
            for brief in BRIEFS:
                measure("send", brief)
                while draft := json.loads(command("next", "--json", cwd=root).stdout)["draft"]:
                    reply.write_text(json.dumps(reply_to(draft)))
                    measure("next")
                    measure("answer", draft["id"], reply)
                measure("inbox")
        finally:
            command("stop", cwd=root)
    medians = {name: median(taken) for name, taken in samples.items()}
    quick = ("next", "answer", "send")
    return [
        *(Row(f"`devloop {name}`: CPU", medians[name], LIMIT_MS, "ms", "the limit") for name in quick),
        Row("`devloop next`: CPU", medians["next"], medians["inbox"], "ms", "`devloop inbox`"),
    ]


if __name__ == "__main__":
    show(rows())
