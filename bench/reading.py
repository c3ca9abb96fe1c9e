"""Reading a PRD page and a project, beside a bare route that gives the same bytes. Run: python -m bench.reading"""

import random
import tempfile
import threading
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from pathlib import Path

from bench.load import CONNECTIONS, Target, bare, compare, request
from bench.sites import upload
from bench.table import Row, show
from bench.usage import settled_cpu
from bench.varied import Backlog
from tests.support.access import bearer, issue
from tests.support.devloop import Project, Server, checked, running

PROJECTS = 100
LARGE = 5000
MOST_PAGES = 100
WRITES_A_SECOND = 50


def stored(server: Server, size: int, seed: int = 0) -> Project:
    upload(project := server.project(), Backlog(size, ("en", "zh")[seed % 2], seed))
    return project


def pages(project: Project) -> list[str]:
    paths = sorted(f"/{page.relative_to(project.folder)}" for page in project.folder.glob("prd/**/*.html"))
    return random.Random(1).sample(paths, min(len(paths), MOST_PAGES))


@contextmanager
def being_written(server: Server) -> Iterator[None]:
    """Other projects are created meanwhile, so that the log does not stand still."""
    ended = threading.Event()

    def write() -> None:
        while not ended.wait(1 / WRITES_A_SECOND):
            server.project()

    with ThreadPoolExecutor(1) as pool:
        writing = pool.submit(write)
        try:
            yield
        finally:
            ended.set()
            writing.result()


def measure(server: Server, folder: Path) -> Iterator[Row]:
    with ThreadPoolExecutor(4) as pool:
        many = list(pool.map(lambda seed: stored(server, 12, seed), range(PROJECTS)))
    small, large, dice = many[0], stored(server, LARGE), random.Random(1)
    tokens = {one: bearer(issue(server, "viewer", one.cid)) for one in many}
    spread = f"over {PROJECTS} projects"
    reads = {
        "A page, of 12 requirements": [(small, path) for path in pages(small)],
        f"A page, of {LARGE:,} requirements": [(large, path) for path in pages(large)],
        f"A page, {spread}": [(one, dice.choice(pages(one))) for one in many],
        "A project, of 12 requirements": [(small, "")],
        f"A project, of {LARGE:,} requirements": [(large, "")],
        f"A project, {spread}": [(one, "") for one in many],
    }
    names = {read: str(number) for number, read in enumerate(read for some in reads.values() for read in some)}
    folder.mkdir()
    for (project, path), name in names.items():
        (folder / name).write_bytes(checked(project.request("GET", path)).content)
    settled_cpu(server)

    with bare(folder) as baseline:

        def row(work: str, how: str = "", headers: dict | None = None, connections: int = CONNECTIONS) -> Row:
            sent = [(one, path, headers[one] if headers else one.headers) for one, path in reads[work]]
            ours = [request(f"/projects/{one.pid}{path}", given) for one, path, given in sent]
            same = [request(f"/files/{names[one, path]}", given) for one, path, given in sent]
            gateway = Target(server.url, (server.process,))
            return compare(work + how, (gateway, ours), (baseline, same), "a bare route", connections)

        yield from map(row, reads)
        for work in (f"A page, {spread}", f"A project, {spread}"):
            yield row(work, ", with a token each", tokens)
            yield row(work, ", one connection", connections=1)
        with being_written(server):
            yield row(f"A page, {spread}", ", while others are written")


def rows() -> list[Row]:
    with tempfile.TemporaryDirectory() as name, running(Path(name, "data")) as server:
        return list(measure(server, Path(name, "files")))


if __name__ == "__main__":
    show(rows())
