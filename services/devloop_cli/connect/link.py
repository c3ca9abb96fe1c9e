"""Which folder belongs to which project, and how an editor starts its MCP server."""

import hashlib
import os
import re
import shutil
import sys
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from devloop.client.settings import ClientSettings
from devloop.project.errors import Invalid

# No user, password or query, which could hold a secret, and no `${…}`, which an editor would expand.
_PLAIN_URL = re.compile(r"https?://([\w.-]+|\[[\da-f:]+\])(:\d{1,5})?(/[\w.~%/-]*)?", re.IGNORECASE)
# Editors put a server's name before each tool's, and some allow only 60 characters for both.
_LONGEST_SUFFIX = 24


@dataclass(frozen=True)
class Link:
    root: Path
    """The repository's top, which is where editors look."""
    folder: str
    """From the root; `.` for all of it."""
    project: str | None
    """None for the one that `devloop init` made, which `devloop mcp` finds by itself."""
    command: str
    arguments: list[str]

    @property
    def server(self) -> str:
        """Each folder has its own, so that a call cannot land in a neighbour's project."""
        if self.folder == ".":
            return "devloop"
        suffix = re.sub(r"[^a-z0-9]+", "-", self.folder.lower()).strip("-")
        if suffix.replace("-", "/") != self.folder or len(suffix) > _LONGEST_SUFFIX:
            suffix = f"{suffix[5 - _LONGEST_SUFFIX :]}_{stamp(self.folder)[:4]}".lstrip("-_")
        return f"devloop-{suffix}"


def link_of(directory: Path, settings: ClientSettings, only_project: Callable[[], str]) -> Link:
    folder, home = directory.resolve(), Path.home().resolve()
    if not folder.is_dir():
        raise Invalid(f"{directory} is not a folder.", remedy="Give --dir the folder that holds the project's code.")
    if folder == home:
        raise Invalid("Settings in the home folder hold for all your work.", remedy="Give --dir the project's folder.")
    if not _PLAIN_URL.fullmatch(settings.url):
        remedy = "Give one such as https://devloop.example.com, with no user, password or query."
        raise Invalid("The gateway's URL is not a plain address.", remedy=remedy)
    root = next((one for one in (folder, *folder.parents) if one != home and (one / ".git").exists()), folder)
    if not (within := folder.relative_to(root).as_posix()).isprintable():
        raise Invalid(f"The folder {within!r} has a character that cannot be seen.", remedy="Rename it.")
    project = settings.project or only_project()
    company = ["--company", settings.company] if settings.company else []
    return Link(root, within, project, _command(), ["mcp", "--url", settings.url, "--project", project, *company])


def local_link(root: Path) -> Link:
    return Link(root, ".", None, _command(), ["mcp"])


def stamp(text: str) -> str:
    """Written beside our text, it shows later whether a person has edited that."""
    return hashlib.sha256(text.encode()).hexdigest()[:8]


def _command() -> str:
    """The bare name serves a whole team, but an editor's PATH lacks a virtual environment that a shell activated."""
    found, activated = shutil.which("devloop"), os.environ.get("VIRTUAL_ENV")
    if found and not (activated and Path(found).is_relative_to(activated)):
        return "devloop"
    return found or str(Path(sys.argv[0]).absolute())
