"""CPU time and memory of ten times the requirements, revisions and projects. Run: python -m bench.scaling"""

import tempfile
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from itertools import count, islice
from pathlib import Path
from statistics import median

from bench.interfaces import published
from bench.sites import upload
from bench.table import Row, show
from bench.usage import cpu_of, peak_megabytes, settled_cpu
from bench.varied import Backlog
from tests.support.devloop import Server, running

REQUIREMENTS, REVISIONS, PROJECTS = 1000, 100, 20
REVISED_SIZE, PROJECT_SIZE = 500, 20
CHANGES = 7


class Meter:
    """Adds up what jobs cost a server that has done one small run, so that no first use is in the smaller figure."""

    def __init__(self, server: Server) -> None:
        self.server = server
        upload(server.project(), Backlog(PROJECT_SIZE, seed=0))
        self.restart()

    def restart(self) -> None:
        settled_cpu(self.server)
        self.seconds, self._idle = 0.0, peak_megabytes(self.server)

    def after(self, job: Callable[[], object]) -> tuple[float, float]:
        self.seconds += cpu_of(self.server, job)
        return self.seconds, peak_megabytes(self.server) - self._idle


@contextmanager
def metered(folder: Path) -> Iterator[Meter]:
    with running(folder) as server:
        yield Meter(server)


def tenfold(things: str, number: int, few: tuple[float, float], many: tuple[float, float]) -> list[Row]:
    return [
        Row(f"{10 * number:,} {things}: {figure}", ours, beside, unit, f"for {number:,}", "at most", 12)
        for figure, unit, ours, beside in zip(("CPU", "memory added"), ("s", "MB"), many, few, strict=True)
    ]


def requirements(folder: Path) -> list[Row]:
    def used(size: int) -> tuple[float, float]:
        with metered(folder / str(size)) as meter:
            return meter.after(lambda: upload(meter.server.project(), Backlog(size)))

    return tenfold("requirements", REQUIREMENTS, used(REQUIREMENTS), used(10 * REQUIREMENTS))


def revisions(folder: Path) -> list[Row]:
    """Each revision rewords a requirement or puts it back, so the PRD keeps its size."""
    backlog = Backlog(REVISED_SIZE)
    with metered(folder) as meter:
        server = meter.server
        young, old = server.project(), server.project()
        for project in (young, old):
            upload(project, backlog)
        texts = list(old.texts.items())
        turns = {young: count(), old: count()}

        def revise(project, last: int) -> None:
            while project.rev < last:
                lap, place = divmod(next(turns[project]), len(texts))
                key, text = texts[place]
                assert project.edit(key, text=text if lap % 2 else f"{text[:-1]} on campus.")["ok"]

        revise(young, 10)
        meter.restart()
        few, many = (meter.after(lambda last=last: revise(old, last)) for last in (REVISIONS, 10 * REVISIONS))
        # In turn, so that a busy moment of the machine falls on both.
        changes = [
            [cpu_of(server, lambda line=line, one=one: published(one.say(line))) for one in (old, young)]
            for line in islice(backlog.changes(), CHANGES)
        ]
    late, early = map(median, zip(*changes, strict=True))
    change = Row(f"One change at revision {10 * REVISIONS:,}: CPU", late, early, "s", "at revision 10", "at most", 1.5)
    return [*tenfold("revisions", REVISIONS, few, many), change]


def projects(folder: Path) -> list[Row]:
    with metered(folder) as meter:

        def create(seeds: range) -> None:
            for seed in seeds:
                upload(meter.server.project(company="one"), Backlog(PROJECT_SIZE, seed=seed + 1))

        few = meter.after(lambda: create(range(PROJECTS)))
        return tenfold("projects", PROJECTS, few, meter.after(lambda: create(range(PROJECTS, 10 * PROJECTS))))


def scaling(folder: Path) -> list[Row]:
    return [row for part in (requirements, revisions, projects) for row in part(folder / part.__name__)]


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        show(scaling(Path(scratch)))
