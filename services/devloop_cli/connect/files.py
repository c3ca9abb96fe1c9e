"""Works out every change before it makes one, so that a refused file leaves all of them as they were."""

import difflib
import os
import re
import shutil
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import Literal, NamedTuple

from devloop.project.errors import Invalid

BOM = "\ufeff"
_KEPT = "a person wrote or edited its DevLoop part; to have that written anew, delete it and run this again"


class Edited(Exception):
    """A person wrote, or changed, the part that would be ours."""


class Unreadable(Exception):
    """The message completes a sentence that begins with the file's name."""


class Pointer(NamedTuple):
    path: Path
    update: Callable[[str], str]
    fresh: str = ""
    """What a new file begins with."""


@dataclass(frozen=True)
class Edit:
    name: str
    target: Path
    action: Literal["created", "updated", "unchanged", "kept"]
    before: str
    after: str

    @property
    def diff(self) -> str:
        """With no context, since a neighbouring line may hold another server's secret."""
        before, after = self.before.splitlines(), self.after.splitlines()
        return "\n".join(difflib.unified_diff(before, after, self.name, self.name, n=0, lineterm=""))


def line_end(text: str) -> str:
    found = re.search(r"\r\n?|\n", text)
    return found[0] if found else "\n"


def plan(root: Path, pointers: Iterable[Pointer]) -> list[Edit]:
    edits: dict[Path, Edit] = {}
    for pointer in pointers:
        try:
            # CLAUDE.md is often a link to AGENTS.md, which then gets one block.
            target = Path(os.path.realpath(pointer.path))
            if not target.is_relative_to(root):
                raise Unreadable("is a link to a place outside the repository")
            if ".git" in target.relative_to(root).parts:
                raise Unreadable("is a link into git's own folder")
            edits[target] = _edit(target.relative_to(root).as_posix(), target, pointer)
        except Unreadable as error:
            remedy = "Nothing was changed. Mend it, or leave its editor out with --for."
            raise Invalid(f"{pointer.path} {error}.", remedy=remedy) from None
    return list(edits.values())


def listing(edits: Iterable[Edit]) -> list[str]:
    return [f"  {edit.action:<10}{edit.name}" + (f" ({_KEPT})" if edit.action == "kept" else "") for edit in edits]


def write(edits: Iterable[Edit]) -> None:
    for edit in edits:
        if edit.after == edit.before:
            continue
        target = edit.target
        target.parent.mkdir(parents=True, exist_ok=True)
        # Replacing a file would cut its hard links.
        if edit.action == "created" or target.stat().st_nlink > 1:
            target.write_bytes(edit.after.encode())
            continue
        draft = target.with_name(f".{target.name}.{os.getpid()}")
        try:
            draft.touch(0o600, exist_ok=False)
            draft.write_bytes(edit.after.encode())
            shutil.copymode(target, draft)
            draft.replace(target)
        finally:
            draft.unlink(missing_ok=True)


def _edit(name: str, target: Path, pointer: Pointer) -> Edit:
    if (before := _read(target)) is None:
        _check_writable(next(one for one in target.parents if one.exists()))
        return Edit(name, target, "created", "", pointer.update(pointer.fresh))
    try:
        after = BOM * before.startswith(BOM) + pointer.update(before.removeprefix(BOM))
    except Edited:
        return Edit(name, target, "kept", before, before)
    except RecursionError:
        raise Unreadable("is nested too deeply") from None
    if after != before:
        _check_writable(target, target.parent)
    return Edit(name, target, "unchanged" if after == before else "updated", before, after)


def _read(target: Path) -> str | None:
    try:
        text = target.read_bytes().decode()
    except FileNotFoundError:
        return None
    except OSError as error:
        raise Unreadable(f"cannot be read: {error.strerror}") from None
    except UnicodeDecodeError:
        text = "\0"
    if "\0" in text:
        raise Unreadable("is not saved as UTF-8, which is what editors read")
    return text


def _check_writable(*paths: Path) -> None:
    if not all(os.access(one, os.W_OK) for one in paths):
        raise Unreadable("is read-only, or its folder is")
