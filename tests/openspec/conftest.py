import json

import pytest

from devloop_cli.spec.commands import app
from tests.support.openspec import SHOP, lay_out, snapshot


class Project:
    """The shop's folder, and `devloop spec` run in this process."""

    def __init__(self, path, capsys):
        self.path, self.root, self._capsys = path, path / "openspec", capsys
        self.write(SHOP)

    def write(self, files):
        lay_out(self.path, files)

    def files(self):
        return snapshot(self.path)

    def run(self, *arguments):
        code = app([*arguments, "--dir", str(self.path), "--json"], result_action="return_value")
        return code, json.loads(self._capsys.readouterr().out)

    def refusal(self, change, code=1):
        """The one reason for which archiving it changes nothing."""
        before = self.files()
        exited, report = self.run("archive", change)
        assert (exited, self.files()) == (code, before)
        [issue] = report["issues"]
        return issue


@pytest.fixture
def shop(tmp_path, capsys):
    return Project(tmp_path / "shop", capsys)
