"""CPU time of the Architect on the rules engine, as the PRD grows tenfold. Run: python -m bench.designs"""

import tempfile
from functools import partial
from pathlib import Path
from statistics import median

from bench.synthetic import backlog
from bench.table import Row, show
from bench.usage import cpu_of, settled_cpu
from bench.varied import Backlog
from tests.support.devloop import checked, running, until

SMALL, LARGE = 500, 5000
BACKLOGS = {"varied": lambda size: Backlog(size).markdown, "uniform": backlog}
CHANGES = 3
FIRST, LIMIT, ADDITION = "A first design", "A changed limit, to its design", "An addition, to its design"


def undesigned(server, text):
    """With no conflict open, since one would hold every patch back."""
    project = server.project()
    assert project.upload("backlog.md", text)["ok"]
    while waiting := project.items("/interventions"):
        project.decide(waiting[0], "keep")
    settled_cpu(server)
    return project


def to_design(project, change):
    with project.events() as events:
        assert change()["outcome"] == "published"
        until(events, "design.updated")


def changes(project):
    limits = [one for one in project.items("/requirements") if " is kept for " in one["text"]][:CHANGES]
    longer = [(one["id"], f"{one['text'].partition(' for ')[0]} for 900 days.") for one in limits]
    added = list(Backlog(0).changes())[:CHANGES]
    return {
        LIMIT: [partial(project.edit, key, text=text) for key, text in longer],
        ADDITION: [partial(project.say, text) for text in added],
    }


def measure(server, text):
    """Seconds of all our processes, until the folder is written too."""
    project = undesigned(server, text)
    times = {FIRST: cpu_of(server, partial(to_design, project, project.accept))}
    for name, own in changes(project).items():
        times[name] = median(cpu_of(server, partial(to_design, project, change)) for change in own)
    times["An export with a design"] = cpu_of(server, lambda: checked(project.request("GET", "/export")))
    return times


def compare(folder, name):
    with running(folder) as server:
        server.project("Clerks can warm the server up.").accept()
        small, large = (measure(server, BACKLOGS[name](size)) for size in (SMALL, LARGE))
    at, less = f"at {LARGE:,} requirements ({name})", f"at {SMALL:,}"
    rows = [Row(f"{work} {at}", large[work], small[work], "s", less, "at most", 12) for work in large]
    return [*rows, Row(f"{LIMIT} {at}", large[LIMIT], large[FIRST], "s", "the first design", "times less", 10)]


def designs(folder: Path) -> list[Row]:
    return [row for name in BACKLOGS for row in compare(folder / name, name)]


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        show(designs(Path(scratch)))
