"""Git, kept from running anything that a repository's own configuration names."""

import os
import subprocess
from pathlib import Path

_SETTINGS = ("core.fsmonitor=false", f"core.hooksPath={os.devnull}", "log.showSignature=false", "core.quotePath=false")
_ENVIRONMENT = {
    # A partial clone fetches what it lacks, through a command that its configuration can choose.
    "GIT_NO_LAZY_FETCH": "1",
    "GIT_ALLOW_PROTOCOL": "",
    "GIT_OPTIONAL_LOCKS": "0",
    "GIT_TERMINAL_PROMPT": "0",
    "LC_ALL": "C",
}


def git(folder: Path, *arguments: str, timeout: float = 60) -> bytes | None:
    """What git printed, or None if it failed, hung or is not installed.

    Give `diff`, `log` and `show` `--no-ext-diff --no-textconv`. `status`, and a `diff` against the working tree, run
    the repository's clean filters all the same.
    """
    # Inside a hook, GIT_DIR and its like would point git at another repository.
    inherited = {name: value for name, value in os.environ.items() if not name.startswith("GIT_")}
    settings = [word for setting in _SETTINGS for word in ("-c", setting)]
    try:
        return subprocess.run(
            ["git", "--no-pager", "-C", folder, *settings, *arguments],
            env=inherited | _ENVIRONMENT,
            stdin=subprocess.DEVNULL,
            capture_output=True,
            timeout=timeout,
            check=True,
        ).stdout
    except (OSError, subprocess.SubprocessError):
        return None
