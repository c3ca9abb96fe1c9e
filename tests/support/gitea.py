"""A real Gitea on loopback, and what a person does on it."""

import os
import pwd
import shutil
import subprocess
import tempfile
from base64 import b64encode
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from secrets import token_hex

import httpx
import pytest

from tests.support.cluster import reserved_port
from tests.support.devloop import checked, eventually
from tests.support.front import Reply

OWNER, REVIEWER = "operator", "reviewer"
CONFIG = """\
WORK_PATH = {home}
[server]
HTTP_ADDR = 127.0.0.1
HTTP_PORT = {port}
ROOT_URL = http://127.0.0.1:{port}/
OFFLINE_MODE = true
DISABLE_SSH = true
[database]
DB_TYPE = sqlite3
SQLITE_JOURNAL_MODE = WAL
SQLITE_TIMEOUT = 60000
[security]
INSTALL_LOCK = true
[cron.update_checker]
ENABLED = false
[actions]
ENABLED = false
[log]
LEVEL = Warn
"""


@contextmanager
def running_gitea():
    if not (binary := shutil.which("gitea")):
        pytest.skip("gitea is not on PATH")
    # Not pytest's folder, which no other user can enter.
    with tempfile.TemporaryDirectory(prefix="gitea-", ignore_cleanup_errors=True) as home, ExitStack() as stack:
        port, config = reserved_port(stack), Path(home, "app.ini")
        config.write_text(CONFIG.format(home=home, port=port))
        options = {"cwd": home, "env": {"HOME": home, "PATH": os.environ["PATH"]}, "text": True}
        if os.geteuid() == 0:
            # Gitea refuses root, and `nobody` may not be able to reach a binary that root installed.
            nobody, binary = pwd.getpwnam("nobody"), shutil.copy(binary, home)
            options |= {"user": nobody.pw_uid, "group": nobody.pw_gid, "extra_groups": []}
            for path in (home, config):
                os.chown(path, nobody.pw_uid, nobody.pw_gid)
        line = [binary, "--config", config]
        subprocess.check_output([*line, "migrate"], **options)
        account = f"--admin --username {OWNER} --email {OWNER}@example.com --random-password --access-token"
        token = subprocess.check_output([*line, "admin", "user", "create", *account.split()], **options).split()[-1]
        with subprocess.Popen([*line, "web"], stdout=subprocess.DEVNULL, **options) as process:
            try:
                yield Gitea(f"http://127.0.0.1:{port}", token, process)
            finally:
                process.kill()


class Gitea:
    def __init__(self, url, token, process):
        self.url, self.token = url, token
        self.http = httpx.Client(base_url=url, timeout=60, trust_env=False)

        def is_up():
            assert process.poll() is None, "Gitea did not start."
            with suppress(httpx.TransportError):
                return self.http.get("/api/healthz").is_success

        eventually(is_up)
        account = {"email": f"{REVIEWER}@example.com", "password": token_hex(12), "must_change_password": False}
        self.api("POST", "/admin/users", username=REVIEWER, **account)

    def request(self, method, path, /, **body):
        headers = {"Authorization": f"token {self.token}"}
        return self.http.request(method, f"/api/v1{path}", json=body or None, headers=headers)

    def api(self, method, path, /, **body):
        reply = checked(self.request(method, path, **body))
        return reply.json() if reply.content else None


class GiteaRepository:
    kind = "gitea"

    def __init__(self, gitea, default_branch="trunk", empty=False):
        self.gitea, self.token, name = gitea, gitea.token, f"shop-{token_hex(4)}"
        self.path = f"{OWNER}/{name}"
        gitea.api("POST", "/user/repos", name=name, private=True, auto_init=not empty, default_branch=default_branch)

    def api(self, method, path, /, **body):
        return self.gitea.api(method, f"/repos/{self.path}{path}", **body)

    def answer(self, call):
        reply = self.gitea.http.request(call.method, call.target, headers=call.headers, content=call.body)
        return Reply(reply.status_code, reply.content)

    @property
    def requests(self):
        return [
            {
                **{name: one[name] for name in ("number", "title", "body")},
                "branch": one["head"]["label"],
                "base": one["base"]["ref"],
                "state": "merged" if one["merged"] else one["state"],
                "reviewers": [user["login"] for user in one["requested_reviewers"] or ()],
                "labels": [label["name"] for label in one["labels"]],
            }
            for one in self.api("GET", "/pulls?state=all&sort=oldest")
        ]

    def text(self, branch, path):
        reply = self.gitea.request("GET", f"/repos/{self.path}/raw/{path}?ref={branch}")
        return reply.text if reply.is_success else None

    def push(self, branch, path, text):
        self.api("POST", f"/contents/{path}", new_branch=branch, content=b64encode(text.encode()).decode())

    def welcome(self, reviewer, label):
        self.api("PUT", f"/collaborators/{reviewer}", permission="write")
        self.api("POST", "/labels", name=label, color="#336699")

    def set_state(self, number, state):
        if state != "merged":
            return self.api("PATCH", f"/pulls/{number}", state=state)
        # It is 405 until Gitea has checked for conflicts.
        path, how = f"/repos/{self.path}/pulls/{number}/merge", {"Do": "merge", "delete_branch_after_merge": True}
        return eventually(lambda: self.gitea.request("POST", path, **how).is_success)
