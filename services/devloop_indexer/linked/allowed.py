"""Which repositories each company may link. A name is looked up in a listing, and is never joined to a path."""

import os
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from devloop.contracts.access import DEFAULT_COMPANY
from devloop.project.errors import Invalid


@dataclass(frozen=True)
class Allowed:
    code_dir: Path | None = None
    checkouts: Sequence[Path] = ()
    """The default company's, each under its folder's name."""

    def __post_init__(self) -> None:
        for checkout in self.checkouts:
            if not _is_name(checkout.name):
                raise Invalid(f"{checkout} has no name to show people.", remedy="Rename it, or name another folder.")
        if len({one.name for one in self.checkouts}) < len(set(self.checkouts)):
            raise Invalid("Two --repo folders have the same name.", remedy="Rename one, or leave it out.")

    def of(self, cid: str) -> dict[str, Path]:
        """Name → folder, as the disk now stands."""
        company = _subfolders(self.code_dir.resolve()).get(cid) if self.code_dir else None
        found = {name: one for name, one in _subfolders(company).items() if _is_own(one)} if company else {}
        if cid == DEFAULT_COMPANY:
            found |= {one.name: one for one in self.checkouts if one.is_dir()}
        return dict(sorted(found.items()))


def _subfolders(folder: Path) -> dict[str, Path]:
    try:
        with os.scandir(folder) as entries:
            real = (one for one in entries if one.is_dir(follow_symlinks=False))
            return {one.name: Path(one.path) for one in real if _is_name(one.name) and one.name[0] != "."}
    except OSError:
        return {}


def _is_name(name: str) -> bool:
    return 0 < len(name) <= 200 and name.isprintable() and name == " ".join(name.split())


def _is_own(folder: Path) -> bool:
    """A `.git` that is a link, or a worktree's pointer, must not lead to another company's history."""
    marker = folder / ".git"
    try:
        if marker.is_file():
            with marker.open("rb") as file:
                marker = folder / os.fsdecode(file.read(8192)).removeprefix("gitdir:").strip()
        return marker.resolve().is_relative_to(folder.parent)
    except (OSError, RuntimeError, ValueError):
        return False
