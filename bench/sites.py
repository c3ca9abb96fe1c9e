"""CPU time from a backlog to its site, and of one change, beside StrictDoc. Run: python -m bench.sites"""

import tempfile
from itertools import islice
from pathlib import Path
from statistics import mean

from bench.interfaces import published
from bench.strictdoc import StrictDoc
from bench.table import Row, show
from bench.usage import command_cpu, cpu_of, settled_cpu
from bench.varied import Backlog
from tests.support.devloop import DEVLOOP, running

CASES = ((1000, "en"), (1000, "zh"), (5000, "en"))
CHANGES = 10
DRAFTED = (0, 3)
"""The second says that the site is published, with a conflict to decide."""


def upload(project, backlog):
    assert project.upload("backlog.md", backlog.markdown)["ok"]


def check_site(project, backlog):
    """A quick run that left something out would prove nothing."""
    made = len(project.items("/requirements"))
    assert made >= 0.95 * len(backlog.requirements), f"Only {made} requirements were made."
    assert f"R-{made}" in (project.folder / "prd/assets/search-index.js").read_text("utf-8")


def compare(folder: Path, size: int, language: str) -> list[Row]:
    backlog, name = Backlog(size, language), f"{size:,} requirements ({language})"
    peer = StrictDoc(folder / "strictdoc", backlog.requirements)
    export = peer.export()
    with running(folder / "server") as server:
        project = server.project()
        settled_cpu(server)
        served = cpu_of(server, lambda: upload(project, backlog))
        lines = list(islice(backlog.changes(), CHANGES))
        changes = [cpu_of(server, lambda line=line: published(project.say(line))) for line in lines]
        check_site(project, backlog)
        second, other = server.project(), Backlog(size, language, seed=2)
        again = cpu_of(server, lambda: upload(second, other))
    (folder / "backlog.md").write_text(backlog.markdown, "utf-8")
    drafted = command_cpu([DEVLOOP, "draft", folder / "backlog.md", "--out", folder / "draft"], statuses=DRAFTED)
    rows = [
        Row(f"{name} to a site, REST, a server's first", served, export, "s", "StrictDoc", "times less", 5),
        Row(f"{name} to a site, REST, its second", again, export, "s", "StrictDoc", "times less", 5),
        Row(f"{name} to a site and a design, `draft` from cold", drafted, export, "s", "StrictDoc", "times less", 5),
    ]
    if (size, language) == CASES[-1]:
        peer.add(lines[0])
        rows.append(
            Row(f"One change at {name}, REST", mean(changes), peer.export(), "s", "StrictDoc", "times less", 10)
        )
    return rows


def sites(folder: Path) -> list[Row]:
    return [row for size, language in CASES for row in compare(folder / f"{language}-{size}", size, language)]


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        show(sites(Path(scratch)))
