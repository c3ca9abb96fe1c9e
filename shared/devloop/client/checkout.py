"""The git repository that a command runs in, and the project that `devloop init` made for it.

All that a command acts on is kept in the git directory. No commit can put a file there, and `git clean` leaves it.
"""

import json
import os
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from devloop.client.own_files import has_skills
from devloop.project.errors import NotFound, Refused

NO_LOG = "This repository has DevLoop's files, but this clone has no log of the project: git does not carry it."
NO_LOG_REMEDY = (
    "To go on with a teammate's project, have them run `devloop backup FILE`, and run `devloop restore FILE` here. "
    "To use a shared server, set DEVLOOP_URL. "
    "To begin a new log, run `devloop init --new`; the committed PRD and openspec/ are kept."
)


class LocalProject(NamedTuple):
    pid: str
    root: Path
    """The checkout that the project is linked to. It gets the PRD and `openspec/`."""
    data_dir: Path


class Checkout(NamedTuple):
    root: Path
    git_dir: Path
    """The one that all of the repository's worktrees share."""

    @property
    def data_dir(self) -> Path:
        return self.git_dir / "devloop"

    def project(self) -> LocalProject | None:
        record = self.data_dir / "project.json"
        try:
            owner, content = record.stat().st_uid, record.read_bytes()
        except (FileNotFoundError, NotADirectoryError):
            return None
        if owner != os.geteuid():
            raise Refused(f"{self.data_dir} belongs to another user.", remedy="Run DevLoop as that user.")
        try:
            stored = json.loads(content)
            pid, root = str(stored["pid"]), Path(os.path.normpath(self.git_dir / stored["checkout"]))
        except (ValueError, KeyError, TypeError):
            raise Refused(f"{record} is damaged.", remedy="Delete it, and run `devloop init`.") from None
        # The worktree in which `init` ran may have been removed since.
        still_there = _git_dir_of(root) == self.git_dir
        return LocalProject(pid, root if still_there else self.root, self.data_dir)

    def required_project(self) -> LocalProject:
        if project := self.project():
            return project
        if has_skills(self.root):
            raise NotFound(NO_LOG, remedy=NO_LOG_REMEDY)
        raise NotFound(f"{self.root} has no DevLoop project.", remedy="Run `devloop init` there.")

    def record_project(self, pid: str) -> LocalProject:
        self.data_dir.mkdir(mode=0o700, exist_ok=True)
        draft = self.data_dir / f"project.{os.getpid()}"
        # A relative path still holds after the repository is moved.
        draft.write_text(json.dumps({"pid": pid, "checkout": os.path.relpath(self.root, self.git_dir)}) + "\n")
        draft.replace(self.data_dir / "project.json")
        return self.required_project()


def find_checkout(folder: Path = Path()) -> Checkout | None:
    """The nearest repository around the folder. It reads git's files, since starting git would cost more."""
    with suppress(FileNotFoundError):
        folder = folder.resolve()
        for root in (folder, *folder.parents):
            if git_dir := _git_dir_of(root):
                return Checkout(root, git_dir)
    return None


def devloop_checkout(folder: Path = Path()) -> Checkout | None:
    """The repository around the folder, if `devloop init` was run in it or in the one that it was cloned from."""
    checkout = find_checkout(folder)
    if checkout is None or checkout.project() or has_skills(checkout.root):
        return checkout
    is_submodule = "modules" in checkout.git_dir.parts and not checkout.git_dir.is_relative_to(checkout.root)
    return devloop_checkout(checkout.root.parent) if is_submodule else None


def _git_dir_of(root: Path) -> Path | None:
    git_dir = root / ".git"
    with suppress(OSError, ValueError):
        if git_dir.is_file():
            git_dir = root / os.fsdecode(git_dir.read_bytes()).removeprefix("gitdir:").strip()
        if not (git_dir / "HEAD").exists():
            return None
        with suppress(FileNotFoundError):
            git_dir /= os.fsdecode((git_dir / "commondir").read_bytes()).strip()
        return git_dir.resolve()
    return None
