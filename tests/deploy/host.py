"""Runs containers' commands as processes on loopback. Only host names, ports and paths are changed."""

import os
import re
import shutil
import subprocess
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from subprocess import DEVNULL
from types import SimpleNamespace

import pytest

from devloop_cli.server.nats_binary import find_server
from tests.support.cluster import reserved_port
from tests.support.devloop import DEVLOOP, PATIENCE, Server, eventually

ROOT = Path(__file__).parents[2]
PORTS = "3010|4222|6222|8080|8222"
ITSELF = ("0.0.0.0", "127.0.0.1")


def tool(name):
    return shutil.which(name) or pytest.skip(f"{name} is not on PATH")


def documented(pattern):
    """The first match in the operator's manual, so that what is tested is what is printed there."""
    return re.search(pattern, (ROOT / "docs/deploy.md").read_text(), re.MULTILINE)[1]


@dataclass
class Container:
    name: str
    command: list[str]
    environment: dict[str, str]
    files: dict[str, str] = field(default_factory=dict)
    """Path → text."""
    folders: dict[str, Path | None] = field(default_factory=dict)
    """Path → what is mounted there, or None for an empty volume."""
    checks: list[list[str]] = field(default_factory=list)


class Host:
    def __init__(self, folder, stack):
        self.folder, self._stack = folder, stack
        self.processes, self._ports = {}, {}
        programs = (DEVLOOP, find_server(None), *map(tool, ("curl", "git", "sh", "wget")))
        self._path = os.pathsep.join(str(Path(program).parent) for program in programs)

    def address(self, name, port):
        if (name, port) not in self._ports:
            self._ports[name, port] = reserved_port(self._stack)
        return f"127.0.0.1:{self._ports[name, port]}"

    def start(self, *containers):
        """Returns once each has passed its own health checks."""
        for container in containers:
            self._mount(container)
            with (self.folder / f"{container.name}.log").open("ab") as log:
                process = subprocess.Popen(**self._launch(container, container.command), stdout=DEVNULL, stderr=log)
            self.processes[container.name] = process
            self._stack.callback(process.wait)
            self._stack.callback(process.kill)
        for container in containers:
            eventually(lambda container=container: self.is_healthy(container))

    def restart(self, container):
        self.processes[container.name].kill()
        self.processes[container.name].wait()
        self.start(container)

    def is_healthy(self, container):
        assert self.processes[container.name].poll() is None, self.log(container.name)
        return all(self._run(container, check).returncode == 0 for check in container.checks)

    def run(self, container, *command, stdin=b""):
        self._mount(container)
        return self._run(container, command, stdin)

    def output(self, container, *command, stdin=b""):
        done = self.run(container, *command, stdin=stdin)
        assert done.returncode == 0, done.stderr.decode()
        return done.stdout

    def log(self, name):
        return (self.folder / f"{name}.log").read_text()

    def gateway(self, name):
        server = Server(SimpleNamespace(greeting=f"http://{self.address(name, 3010)}"), self.folder / "indexer/data")
        self._stack.enter_context(server.http)
        return server

    def _run(self, container, command, stdin=b""):
        return subprocess.run(**self._launch(container, command), input=stdin, capture_output=True, timeout=PATIENCE)

    def _mount(self, container):
        root = self.folder / container.name
        root.mkdir(exist_ok=True)
        for path, text in container.files.items():
            (file := root / path[1:]).parent.mkdir(parents=True, exist_ok=True)
            file.write_text(self._mapped(container, text) if path.endswith(".conf") else text)
        for path, source in container.folders.items():
            if not (place := root / path[1:]).exists():
                place.symlink_to(source) if source else place.mkdir()

    def _launch(self, container, command):
        root = self.folder / container.name
        environment = {"PATH": self._path, "HOME": str(root / "tmp"), "TMPDIR": str(root / "tmp")}
        environment |= {name: self._mapped(container, value) for name, value in container.environment.items()}
        return {"args": [self._mapped(container, word) for word in command], "env": environment, "cwd": root}

    def _mapped(self, container, text):
        def address(match):
            return self.address(container.name if match[1] in ITSELF else match[1].split(".")[0], int(match[2]))

        if re.fullmatch(PORTS, text):
            return self.address(container.name, int(text)).partition(":")[2]
        text = re.sub(rf"([\w.-]+):({PORTS})\b", address, text).replace("0.0.0.0", "127.0.0.1")
        return re.sub(r'(?:^|(?<="))(?=/(?:data|code|etc)\b)', str(self.folder / container.name), text)


@contextmanager
def host(folder):
    folder.mkdir()
    with ExitStack() as stack:
        yield Host(folder, stack)
