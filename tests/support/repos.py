"""Small repositories for the code commands, each with a cache of its own beside it."""

import json
import os
import subprocess
import sys
from pathlib import Path
from textwrap import dedent

import pytest

from devloop_indexer.code.analysis import analyze


class Repo:
    """`Repo(folder, {"src/a.ts": "…"})`. Text is dedented, bytes are written as they are, and None deletes."""

    def __init__(self, root: Path, files=None, *, git=True):
        self.root = root
        self.cache = root.with_name(f"{root.name}-cache")
        root.mkdir(parents=True, exist_ok=True)
        self.write(files or {})
        if git:
            self.git("init", "-q", "-b", "main")
            self.commit("Start")

    def write(self, files):
        for name, content in files.items():
            path = self.root / name
            if content is None:
                path.unlink()
            else:
                path.parent.mkdir(parents=True, exist_ok=True)
                path.write_bytes(content if isinstance(content, bytes) else dedent(content).lstrip("\n").encode())

    def commit(self, subject, files=None):
        self.write(files or {})
        self.git("add", "-A")
        self.git("commit", "-q", "--allow-empty", "-m", subject)
        return self.git("rev-parse", "HEAD").strip()

    def git(self, *arguments):
        author = ["-c", "user.name=Test", "-c", "user.email=test@example.com"]
        done = subprocess.run(
            ["git", *author, *arguments], cwd=self.root, env=self._environment(), capture_output=True, check=True
        )
        return done.stdout.decode()

    def analyze(self, folder="."):
        with pytest.MonkeyPatch.context() as patch:
            patch.setenv("XDG_CACHE_HOME", str(self.cache))
            return analyze(self.root / folder)

    def run(self, *arguments, stdin=""):
        """`devloop code ARGUMENTS`, in the repository."""
        command = [Path(sys.executable).with_name("devloop"), "code", *arguments]
        return subprocess.run(
            command, cwd=self.root, env=self._environment(), input=stdin, capture_output=True, text=True, check=False
        )

    def json(self, *arguments, stdin=""):
        done = self.run(*arguments, "--json", stdin=stdin)
        assert done.stdout, done.stderr
        return json.loads(done.stdout)

    def _environment(self):
        outside = {name: value for name, value in os.environ.items() if not name.startswith(("GIT_", "ANTHROPIC_"))}
        return outside | {"XDG_CACHE_HOME": str(self.cache), "GIT_CONFIG_GLOBAL": os.devnull}
