"""Durable commands with no worker running, beside a bare POST to JetStream. Run: python -m bench.commands"""

import json
import random
import tempfile
from collections.abc import Iterator
from itertools import count
from pathlib import Path

from bench.load import CONNECTIONS, compare, request, without_workers
from bench.table import Row, show
from bench.varied import Backlog
from devloop.contracts.limits import FEEDBACK_CHARACTERS
from tests.support.access import bearer, issue
from tests.support.devloop import Project

PROJECTS = 200


def feedback() -> Iterator[str]:
    """Half are a line or two, and one in twenty is a page or more. No two are the same."""
    dice = random.Random(1)
    backlogs = [[text for _, text in Backlog(1000, language).requirements] for language in ("en", "zh")]
    for number in count():
        lines = dice.choices(dice.choice(backlogs), k=1 + int(dice.lognormvariate(0.7, 1.5)))
        yield "\n".join([f"From call {number}:", *lines])[:FEEDBACK_CHARACTERS]


def commands(headers: dict[Project, dict[str, str]], texts: Iterator[str]) -> Iterator[bytes]:
    dice, projects = random.Random(1), list(headers)
    for text in texts:
        body, project = json.dumps({"text": text}, ensure_ascii=False).encode(), dice.choice(projects)
        yield request(f"/projects/{project.pid}/requirement", headers[project], body)


def rows() -> list[Row]:
    with tempfile.TemporaryDirectory() as name, without_workers(Path(name)) as (server, gateway, baseline):
        plain = {(project := server.project()): project.headers for _ in range(PROJECTS)}
        tokens = {project: bearer(issue(server, "developer", project.cid)) for project in plain}
        cases = (("", plain, CONNECTIONS), (", with a token each", tokens, CONNECTIONS), (", one connection", plain, 1))
        our_texts, same_texts = feedback(), feedback()
        return [
            compare(
                f"Durable commands, over {PROJECTS} projects{how}",
                (gateway, commands(headers, our_texts)),
                (baseline, commands(headers, same_texts)),
                "a bare POST to JetStream",
                connections,
            )
            for how, headers, connections in cases
        ]


if __name__ == "__main__":
    show(rows())
