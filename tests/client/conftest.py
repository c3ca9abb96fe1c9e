import json
import sys
from concurrent.futures import ThreadPoolExecutor
from typing import NamedTuple

import pytest

from devloop_cli.app import main


class Said(NamedTuple):
    code: int
    out: str
    err: str

    @property
    def rows(self):
        return [line.split("\t") for line in self.out.splitlines()]


class Cli:
    """`devloop` in this process, with no terminal."""

    def __init__(self, monkeypatch, capsys):
        self._monkeypatch, self._capsys = monkeypatch, capsys

    def at(self, project):
        self._monkeypatch.setenv("DEVLOOP_URL", project.server.url)
        self._monkeypatch.setenv("DEVLOOP_COMPANY", project.cid)
        return project

    def __call__(self, *arguments, code=0):
        self._monkeypatch.setattr(sys, "argv", ["devloop", *map(str, arguments)])
        # A command makes and closes an event loop, which must not displace that of the async tests.
        with ThreadPoolExecutor(1) as apart:
            ended = apart.submit(main).exception()
        if ended and not isinstance(ended, SystemExit):
            raise ended
        status, (out, err) = (ended and ended.code) or 0, self._capsys.readouterr()
        said = Said(1, out, err + status) if isinstance(status, str) else Said(status, out, err)
        assert said.code == code, said
        return said

    def json(self, *arguments, code=0):
        return json.loads(self(*arguments, "--json", code=code).out)


@pytest.fixture
def devloop(monkeypatch, capsys):
    return Cli(monkeypatch, capsys)


@pytest.fixture
def shop(server, devloop):
    """A designed project, the only one of its company."""
    project = server.project(
        "Lock an account after 5 failed logins.", "Customers can export their orders.", "Data is stored in PostgreSQL."
    )
    project.accept()
    return devloop.at(project)
