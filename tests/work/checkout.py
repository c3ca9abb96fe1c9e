"""A person's git repository, and `devloop work` in it."""

import json
import subprocess
from pathlib import Path

from tests.support.devloop import DEVLOOP, PATIENCE, checked, clean_environment, eventually

BRIEF = (
    "The back end must use PostgreSQL.",
    "Customers can create an order with a product and a quantity.",
    "Customers can cancel an order within 2 hours.",
)
UNITS = ["U-001", "U-002", "U-003"]
# The scripted coder. $SEEN is a folder in which a test's commands leave notes.
CODE = 'echo "$DEVLOOP_UNIT" >> "$SEEN/runs"; ls > "$SEEN/$DEVLOOP_UNIT.files"; cat > "$DEVLOOP_UNIT.txt"'
HANG = 'echo $$ > "$SEEN/pid.new"; mv "$SEEN/pid.new" "$SEEN/pid"; sleep 600'


def designed(server, needs, approve=True, **fields):
    project = server.project(*BRIEF, **fields)
    project.accept()
    assert list(project.units) == UNITS
    for key, unit in project.units.items():
        if unit["depends_on"] != needs.get(key, []):
            edit = {"contract_hash": unit["contract_hash"], "depends_on": needs.get(key, [])}
            checked(project.request("PATCH", f"/units/{key}", json=edit))
    if approve:
        project.approve_change()
    return project


def is_alive(pid):
    state = subprocess.run(["ps", "-o", "stat=", "-p", str(pid)], capture_output=True, text=True).stdout.strip()
    return bool(state) and not state.startswith("Z")


class Checkout:
    def __init__(self, project, root):
        self.project, self.folder, self.seen = project, root / "my shop", root / "seen"
        self.product = f"devloop/{project.pid}/product"
        self.folder.mkdir()
        self.seen.mkdir()
        outside = {name: value for name, value in clean_environment().items() if not name.startswith(("GIT_", "XDG_"))}
        self.environment = outside | {
            "HOME": str(root),
            "GIT_CONFIG_NOSYSTEM": "1",
            "SEEN": str(self.seen),
            "DEVLOOP_URL": project.server.url,
            "DEVLOOP_COMPANY": project.cid,
            "DEVLOOP_PROJECT": project.pid,
        }
        self._started = []
        self.git("init", "--initial-branch=main")
        self.commit({"README.md": "A shop\n"})

    def __enter__(self):
        return self

    def __exit__(self, *_):
        for process in self._started:
            process.kill()
            process.communicate()

    def git(self, *arguments):
        line = ["git", "-c", "user.name=Person", "-c", "user.email=person@example.com", *map(str, arguments)]
        return subprocess.check_output(line, cwd=self.folder, env=self.environment, text=True).strip()

    def commit(self, files):
        for name, text in files.items():
            Path(self.folder, name).parent.mkdir(parents=True, exist_ok=True)
            Path(self.folder, name).write_text(text)
        self.git("add", "--all")
        self.git("commit", "--message", "By a person")
        return self.git("rev-parse", "HEAD")

    def pass_elsewhere(self, key, files):
        """Another executor passes the unit, on a branch of its own."""
        self.git("switch", "--create", f"theirs-{key}", "main")
        commit = self.commit(files)
        self.git("switch", "main")
        self.project.report(self.project.units[key], "passed", evidence={"commit": commit})

    def start(self, *options, run=CODE, verify="true", within="", **settings):
        line = [DEVLOOP, "work", "--run", run, "--verify", verify, "--keep-env", "SEEN", *map(str, options)]
        pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
        self._started.append(subprocess.Popen(line, cwd=self.folder / within, env=self.environment | settings, **pipes))
        return self._started[-1]

    def finish(self, process, code=0):
        out, errors = process.communicate(timeout=PATIENCE)
        self._started.remove(process)
        assert (process.returncode, "Traceback" in errors) == (code, False), out + errors
        return json.loads(out.splitlines()[-1]) if "--json" in process.args else out + errors

    def work(self, *options, code=0, **commands):
        return self.finish(self.start(*options, **commands), code)

    def hanging(self):
        """The process id of the command that has reached HANG."""
        eventually((self.seen / "pid").exists)
        return int(self.note("pid"))

    def note(self, name):
        return (self.seen / name).read_text()

    @property
    def runs(self):
        return self.note("runs").split()

    @property
    def statuses(self):
        return [unit["status"] for unit in self.project.units.values()]

    def branch(self, key):
        return f"devloop/{self.project.pid}/{key}"

    def files(self, branch=None):
        return self.git("ls-tree", "-r", "--name-only", branch or self.product).splitlines()

    def text(self, path, branch=None):
        return self.git("show", f"{branch or self.product}:{path}")
