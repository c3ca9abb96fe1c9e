"""A git repository, used as a person and their agent would use it."""

import json
import os
import subprocess
from contextlib import contextmanager
from types import SimpleNamespace

import httpx

from devloop.client import local
from devloop.client.checkout import find_checkout
from devloop.client.settings import ClientSettings
from tests.support.author import reply_to
from tests.support.devloop import PATIENCE, Project, command, eventually

BRIEF = "# Gym\n\nA member can book a class.\nA member can cancel a booking up to 2 hours before the class.\n"
MORE = "A trainer can export the attendance list."


class Repository:
    def __init__(self, root):
        self.root = root

    def git(self, *arguments):
        line = ["git", "-c", "user.name=Ada", "-c", "user.email=ada@localhost", *map(str, arguments)]
        environment = os.environ | {"GIT_CONFIG_GLOBAL": os.devnull}
        return subprocess.run(line, cwd=self.root, env=environment, check=True, capture_output=True, text=True).stdout

    def commit(self):
        self.git("add", "-A")
        self.git("commit", "-m", "Save")

    def run(self, *arguments, folder=".", **settings):
        return command(*arguments, cwd=self.root / folder, **settings)

    def json(self, *arguments, **options):
        done = self.run(*arguments, "--json", **options)
        assert done.returncode == 0, done.stderr
        return json.loads(done.stdout)

    def write(self, name, text):
        (self.root / name).parent.mkdir(parents=True, exist_ok=True)
        (self.root / name).write_text(text)

    def read(self, name):
        return (self.root / name).read_text()

    @property
    def local(self):
        return find_checkout(self.root).project()

    @property
    def server(self):
        return local.running_server(self.local)

    def stop(self):
        if self.root.exists() and find_checkout(self.root) and self.local:
            with local.stopped(self.local):
                pass

    @contextmanager
    def project(self):
        url = f"{ClientSettings.given(self.root).address()}/api/devloop"
        with httpx.Client(base_url=url, timeout=PATIENCE, trust_env=False) as http:
            yield Project(SimpleNamespace(http=http, data=self.local.data_dir), "default", self.local.pid)

    def send(self, text):
        """Sends it, and answers every draft until the design has caught up."""
        with self.project() as project:
            call_id = project.start(text)

            def designed():
                for draft in project.items("/drafts"):
                    project.post(f"/drafts/{draft['id']}", reply=reply_to(draft))
                view = project.get()
                published = project.get(f"/runs/{call_id}")["status"] == "done"
                return published and view["design_rev"] and project.get("/architecture")["prd_rev"] == view["prd_rev"]

            eventually(designed)
            # A request that waits returns only once the files are written.
            project.say(text, call_id=call_id)
