"""Finds a nats-server that is new enough, or installs one from the system's package source."""

import os
import re
import shutil
import subprocess
import tempfile
from pathlib import Path
from typing import TextIO

from devloop.project.errors import Unavailable

OLDEST = (2, 10)
# The first Debian release whose package is new enough. Its binary runs on the release before it too.
DEBIAN_SUITE = "trixie"
BY_HAND = (
    "Install nats-server 2.10 or newer (https://docs.nats.io/running-a-nats-service/introduction/installation), "
    "and put it on PATH or name it in DEVLOOP_NATS_SERVER."
)


def own_copy() -> Path:
    return Path(os.environ.get("XDG_DATA_HOME") or Path.home() / ".local/share") / "devloop/bin/nats-server"


def version_of(binary: str | Path) -> tuple[int, ...] | None:
    try:
        said = subprocess.run([binary, "--version"], capture_output=True, text=True, timeout=10, check=False).stdout
    except (OSError, subprocess.TimeoutExpired):
        return None
    found = re.search(r"v(\d+)\.(\d+)\.(\d+)", said)
    return tuple(map(int, found.groups())) if found else None


def find_server(chosen: str | None) -> str:
    # Debian puts it in /usr/sbin, which is not on an ordinary user's PATH.
    places = [chosen] if chosen else [shutil.which("nats-server"), str(own_copy()), "/usr/sbin/nats-server"]
    cause = f"DEVLOOP_NATS_SERVER names {chosen}, which is no nats-server." if chosen else "nats-server was not found."
    for place in filter(None, places):
        if version := version_of(place):
            if version >= OLDEST:
                return str(Path(shutil.which(place) or place).absolute())
            cause = f"{place} is version {'.'.join(map(str, version))}; DevLoop needs 2.10 or newer."
    unset = "Unset DEVLOOP_NATS_SERVER and run" if chosen else "Run"
    raise Unavailable(cause, remedy=f"{unset} `devloop setup`.")


def find_or_install_server(chosen: str | None, progress: TextIO) -> str:
    try:
        return find_server(chosen)
    except Unavailable:
        if chosen:
            raise
    print("Installing nats-server from this system's package source…", file=progress, flush=True)
    return install_server()


def install_server() -> str:
    if shutil.which("apt-get"):
        _unpack_from_apt(own_copy())
    elif shutil.which("brew"):
        _run("brew", "install", "nats-server")
    else:
        raise Unavailable("This system has neither apt nor Homebrew.", remedy=BY_HAND)
    return find_server(None)


def _unpack_from_apt(target: Path) -> None:
    """Needs no root, and leaves the system's sources and package lists as they are."""
    with tempfile.TemporaryDirectory() as name:
        work = Path(name)
        for folder in ("lists/partial", "cache/archives/partial", "no-sources"):
            (work / folder).mkdir(parents=True)
        apt = ["apt-get", "-qq", f"-oDir::State::Lists={work}/lists", f"-oDir::Cache={work}/cache"]
        if mirror := _old_debian_mirror():
            (work / "sources.list").write_text(f"deb {mirror} {DEBIAN_SUITE} main\n")
            apt += [f"-oDir::Etc::SourceList={work}/sources.list", f"-oDir::Etc::SourceParts={work}/no-sources"]
        _run(*apt, "update", cwd=work)
        _run(*apt, "download", "nats-server", cwd=work)
        _run("dpkg", "-x", str(next(work.glob("nats-server*.deb"))), str(work / "root"))
        binary = next(work.glob("root/usr/*bin/nats-server"))
        if (version_of(binary) or ()) < OLDEST:
            raise Unavailable("This system's nats-server package is older than 2.10, or does not run.", remedy=BY_HAND)
        target.parent.mkdir(parents=True, exist_ok=True)
        Path(shutil.copy(binary, target.with_suffix(f".{os.getpid()}"))).replace(target)


def _old_debian_mirror() -> str | None:
    """Debian 12 has only 2.9, so the next release's package is taken from the same mirror."""
    targets = _run("apt-get", "indextargets", "--no-release-info", "--format", "$(RELEASE) $(REPO_URI) $(COMPONENT)")
    mirrors = re.findall(r"^bookworm (\S+) main$", targets, re.MULTILINE)
    return next((mirror for mirror in mirrors if mirror.rstrip("/").endswith("/debian")), next(iter(mirrors), None))


def _run(*command: str, cwd: Path | None = None) -> str:
    done = subprocess.run(command, cwd=cwd, capture_output=True, text=True, check=False)
    if done.returncode:
        raise Unavailable(f"{command[0]} failed: {done.stderr.strip()[-500:]}", remedy=BY_HAND)
    return done.stdout
