"""The files that a git range, or the working tree, changes. Git is handed commit ids, never the person's text."""

import re
from pathlib import Path

from devloop.project.errors import Invalid, NotFound, Refused
from devloop_indexer.code.git import git
from devloop_indexer.code.impact.model import Change

_RANGES = "Give a range such as main...HEAD, HEAD~3..HEAD or 1a2b3c4^!, or none for the working tree's changes."


def changes_of(root: Path, span: str | None) -> list[Change]:
    """As `git diff` reads it: `A..B`, `A...B`, `A^!`, or `A` for all that differs from A, untracked files included."""
    if git(root, "rev-parse", "--show-toplevel") is None:
        raise NotFound(
            f"{root} is in no repository that git can read, so it has no diff.",
            remedy="Describe a requirement instead.",
        )
    ends, command = ends_of(root, span), diff_command(root, "--name-status", "-z")
    printed = git(root, *command, "-M", *ends, "--")
    if printed is None and (printed := git(root, *command, "--no-renames", *ends, "--")) is None:
        raise Refused(f"git could not compare {span or 'the working tree'}.", remedy="Run `git diff` to see why.")
    changes = {change.path: change for change in changes_in(printed.decode(errors="replace"))}
    if len(ends) == 1:
        untracked = (git(root, "ls-files", "-z", "--others", "--exclude-standard") or b"").decode(errors="replace")
        changes |= {path: Change(path, "added") for path in untracked.split("\0") if path}
    return [changes[path] for path in sorted(changes)]


def changes_in(printed: str) -> list[Change]:
    """Reads `--name-status -z`."""
    fields = iter(printed.split("\0"))
    changes = []
    for status in filter(None, fields):
        path = next(fields, "")
        if status[0] == "R":
            changes.append(Change(next(fields, ""), "renamed", path))
        else:
            changes.append(Change(path, "added" if status == "A" else "deleted" if status == "D" else "modified"))
    return changes


def diff_command(root: Path, *options: str) -> list[str]:
    """One that runs nothing of the repository's, and sees nothing above `root`."""
    safe = ["--relative", "--no-ext-diff", "--no-textconv", "--ignore-submodules=dirty"]
    return [*_without_filters(root), "diff", *safe, *options]


def ends_of(root: Path, span: str | None) -> list[str]:
    """Two ids, or one to compare the working tree with."""

    def commit(name: str) -> str:
        if found := _commit(root, name or "HEAD"):
            return found
        raise Invalid(f"{name or 'HEAD'!r} is no commit of this repository.", remedy=_RANGES)

    if not span:
        return [_commit(root, "HEAD") or _empty_tree(root)]
    if span.endswith("^!"):
        only = commit(span[:-2])
        parent = _commit(root, f"{only}^")
        if not parent and b"\nparent " in (git(root, "cat-file", "commit", only) or b"").partition(b"\n\n")[0]:
            raise Invalid(f"This shallow clone lacks the parent of {span[:-2]}.", remedy="Run `git fetch --deepen=1`.")
        return [parent or _empty_tree(root), only]
    first, *rest = re.split(r"(\.\.\.?)", span, maxsplit=1)
    if not rest:
        return [commit(first)]
    start, end = commit(first), commit(rest[1])
    if rest[0] == "..":
        return [start, end]
    if (base := git(root, "merge-base", start, end)) is None:
        raise Invalid(f"The ends of {span!r} share no commit.", remedy="Use two dots, or deepen a shallow clone.")
    return [base.decode().strip(), end]


def _commit(root: Path, name: str) -> str:
    if name.startswith(("-", "^")) or not name.isprintable():
        return ""
    found = git(root, "rev-parse", "--verify", "--quiet", "--end-of-options", f"{name}^{{commit}}")
    return (found or b"").decode().strip()


def _empty_tree(root: Path) -> str:
    return (git(root, "hash-object", "-t", "tree", "--stdin") or b"").decode().strip()


def _without_filters(root: Path) -> list[str]:
    """A diff against the working tree would run the clean filters that the repository's configuration names."""
    keys = (git(root, "config", "-z", "--name-only", "--get-regexp", r"^filter\.") or b"").split(b"\0")
    names = {key.decode(errors="surrogateescape").rpartition(".")[0] for key in keys if key}
    if any("=" in name for name in names):
        raise Refused("A git filter has = in its name, so it cannot be switched off.", remedy="Rename the filter.")
    return [
        word for name in names for off in ("clean=", "process=", "required=false") for word in ("-c", f"{name}.{off}")
    ]
