"""CPU time from real user stories to their site, beside StrictDoc. Run: python -m bench.stories FOLDER

The folder has a text file for each backlog, with a story a line. The first 1,000 stories are used.
"""

import sys
import tempfile
from pathlib import Path
from statistics import median

from bench.strictdoc import StrictDoc
from bench.table import Row, show
from bench.usage import cpu_of, settled_cpu
from tests.support.devloop import running

MOST, ROUNDS, REACH = 1000, 3, 8


def read_stories(folder: Path) -> list[tuple[str, str]]:
    """Each with its backlog's name."""
    lines = (
        (file.stem, line.strip())
        for file in sorted(folder.glob("*.txt"))
        for line in file.read_text("utf-8-sig", "replace").splitlines()
    )
    return [(name, story) for name, story in lines if story][:MOST]


def served(folder: Path, stories: list[tuple[str, str]]) -> float:
    """CPU seconds of a new server's first document, which is a plain list."""
    with running(folder) as server:
        project = server.project()
        settled_cpu(server)
        seconds = cpu_of(server, lambda: project.upload("backlog.txt", "\n".join(story for _, story in stories)))
        assert len(project.items("/requirements")) >= 0.95 * len(stories), "Stories were left out."
    return seconds


def compare(folder: Path, stories: list[tuple[str, str]]) -> Row:
    rounds = [
        (served(folder / f"server-{turn}", stories), StrictDoc(folder / f"peer-{turn}", stories).export())
        for turn in range(ROUNDS)
    ]
    ours, peer = map(median, zip(*rounds, strict=True))
    return Row(f"{len(stories):,} real user stories to a site, REST", ours, peer, "s", "StrictDoc", "times less", REACH)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        show([compare(Path(scratch), read_stories(Path(sys.argv[1])))])
