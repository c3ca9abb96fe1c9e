"""A repository's own server: finding it, starting it and stopping it. Every command imports this, so it is light.

The server locks its address file before the file appears, and holds the lock until it has stopped. So a locked file
names a port that is the server's, and a file that a crash left behind is never believed. The server stops when the
file is deleted, so no process id is needed. Whoever starts or stops a server holds the start lock.
"""

import fcntl
import json
import os
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import IO, Any

from devloop.client.checkout import LocalProject
from devloop.project.errors import Unavailable

ADDRESS_FILE, START_LOCK, SERVER_LOG = "server.json", "start.lock", "server.log"
PATIENCE_SECONDS = 180
POLL_SECONDS = 0.02


def address(project: LocalProject) -> str:
    """The server's base URL. It is started if none runs, and replaced if it runs an older DevLoop."""
    if not (server := running_server(project)):
        with _start_lock(project):
            server = running_server(project) or _start(project)
    return str(server["url"])


def running_server(project: LocalProject) -> dict[str, Any] | None:
    """What the address file says, if it can be believed."""
    with suppress(FileNotFoundError), (project.data_dir / ADDRESS_FILE).open("rb") as file:
        if not _took(file, fcntl.LOCK_SH) and not _is_outdated(server := json.load(file)):
            return dict(server)
    return None


@contextmanager
def stopped(project: LocalProject) -> Iterator[bool]:
    """No server runs during the block. Gives whether one had to be stopped."""
    with _start_lock(project):
        yield _stop(project)


@contextmanager
def published(project: LocalProject, url: str) -> Iterator[Path]:
    """For the server: gives the address file, which clients believe until the block ends."""
    from importlib.metadata import version

    draft = project.data_dir / f"{ADDRESS_FILE}.new"
    server = {"url": url, "pid": os.getpid(), "version": version("devloop"), "code": __file__}
    with draft.open("w") as file:
        fcntl.flock(file, fcntl.LOCK_EX)
        json.dump(server | {"installed": _installed(__file__)}, file)
        file.flush()
        yield draft.replace(project.data_dir / ADDRESS_FILE)


@contextmanager
def _start_lock(project: LocalProject) -> Iterator[None]:
    with _opened_start_lock(project) as lock:
        _wait_for(lock, project, "Another command is still starting this repository's server.")
        yield


@contextmanager
def start_lock_if_free(project: LocalProject) -> Iterator[bool]:
    with _opened_start_lock(project) as lock:
        yield _took(lock, fcntl.LOCK_EX)


def _opened_start_lock(project: LocalProject) -> IO[bytes]:
    try:
        return (project.data_dir / START_LOCK).open("ab")
    except OSError as error:
        cause = f"DevLoop cannot start its server, since {project.data_dir} cannot be written: {error.strerror}."
        remedy = "In an agent's sandbox, use DevLoop's MCP tools, or run the command outside the sandbox."
        raise Unavailable(cause, remedy=remedy) from None


def _start(project: LocalProject) -> dict[str, Any]:
    import subprocess
    from threading import Thread

    _stop(project)
    log = project.data_dir / SERVER_LOG
    with suppress(FileNotFoundError):
        log.replace(log.with_suffix(".old.log"))
    # In a git hook, GIT_DIR and its like would point the server's own git commands at the hook's worktree.
    environment = {name: value for name, value in os.environ.items() if not name.startswith("GIT_")}
    # -P and the working folder keep Python from importing a file of the repository.
    command = [sys.executable, "-P", "-m", "devloop_cli.server.on_demand", str(project.root)]
    with log.open("ab") as output:
        process = subprocess.Popen(
            command,
            cwd=project.data_dir,
            env=environment,
            stdin=subprocess.DEVNULL,
            stdout=output,
            stderr=output,
            start_new_session=True,
        )
    # `devloop mcp` outlives the servers that it starts, and must not collect dead processes.
    Thread(target=process.wait, daemon=True).start()
    deadline = time.monotonic() + PATIENCE_SECONDS
    while not (server := running_server(project)) and process.returncode is None and time.monotonic() < deadline:
        time.sleep(POLL_SECONDS)
    # The server that an interrupted command was starting may have come up instead of ours.
    if not server or server["pid"] != process.pid:
        process.terminate()
    if server:
        return server
    last_line = log.read_text(errors="replace").strip().rpartition("\n")[2]
    raise Unavailable(f"This repository's server did not start. {last_line}".strip(), remedy=f"Its log is {log}.")


def _stop(project: LocalProject) -> bool:
    path = project.data_dir / ADDRESS_FILE
    with suppress(FileNotFoundError), path.open("rb") as file:
        running = not _took(file, fcntl.LOCK_SH)
        path.unlink()
        _wait_for(file, project, "This repository's server does not stop.", fcntl.LOCK_SH)
        return running
    return False


def _is_outdated(server: dict[str, Any]) -> bool:
    """True if DevLoop was installed anew under the server, or if this command is from a later version."""
    if _installed(server["code"]) != server["installed"]:
        return True
    if server["code"] == __file__:
        return False
    from importlib.metadata import version

    return _release(server["version"]) < _release(version("devloop"))


def _installed(code: str) -> list[int] | None:
    """It differs after each installation, and costs far less than reading a version."""
    with suppress(OSError):
        status = Path(code).stat()
        return [status.st_ino, status.st_mtime_ns]
    return None


def _release(version: str) -> list[int]:
    return [int(part) for part in version.split(".") if part.isdigit()]


def _wait_for(lock: IO[bytes], project: LocalProject, cause: str, kind: int = fcntl.LOCK_EX) -> None:
    deadline = time.monotonic() + PATIENCE_SECONDS
    while not _took(lock, kind):
        if time.monotonic() > deadline:
            raise Unavailable(cause, remedy=f"See {project.data_dir / SERVER_LOG}.")
        time.sleep(POLL_SECONDS)


def _took(lock: IO[bytes], kind: int) -> bool:
    try:
        fcntl.flock(lock, kind | fcntl.LOCK_NB)
    except BlockingIOError:
        return False
    return True
