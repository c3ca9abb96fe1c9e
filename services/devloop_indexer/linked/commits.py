"""The commits that reports name. Git is handed one only if it is hexadecimal, and then only as the id that git gave."""

import re
from collections.abc import Iterable, Sequence
from pathlib import Path

from devloop_indexer.code.git import git
from devloop_indexer.code.impact.changes import changes_in
from devloop_indexer.code.impact.model import Change

_HEX = re.compile("[0-9a-f]{7,64}")
_FILES = ("--name-status", "-z", "--relative", "--no-renames", "--no-ext-diff", "--no-textconv", "--format=")


def lines(root: Path, *arguments: str) -> list[str]:
    return (git(root, *arguments) or b"").decode(errors="surrogateescape").splitlines()


def known(root: Path, reported: Iterable[str | None]) -> dict[str, str]:
    """As reported → the whole id, for those that the repository has. A branch that is named like one is no commit."""
    ids = {one: one.lower() for one in reported if one and _HEX.fullmatch(one.lower())}
    found = lines(root, "rev-list", "--no-walk", "--ignore-missing", *set(ids.values()), "--") if ids else []
    whole = {one[:length]: one for length in set(map(len, ids)) for one in found}
    return {one: whole[short] for one, short in ids.items() if short in whole}


def in_checkout(root: Path, commit: str) -> bool:
    return git(root, "merge-base", "--is-ancestor", commit, "HEAD") is not None


def on_a_branch(root: Path, commit: str) -> bool:
    return bool(lines(root, "for-each-ref", "--count=1", "--contains", commit, "refs/heads", "refs/remotes"))


def ahead(root: Path, reported: Sequence[str | None]) -> str | None:
    """The commit to read instead of the checkout, given the passes in order."""
    commits = known(root, reported)
    if not (last := commits.get(reported[-1] or "") if reported else None):
        return None
    # Parallel units may report out of order.
    later = _holding(root, last, commits.values())
    newest = next((one for one in later if one in commits.values()), last)
    return newest if not in_checkout(root, newest) and on_a_branch(root, newest) else None


def own_changes(root: Path, unit_id: str, commit: str, earlier: Sequence[str]) -> list[Change] | None:
    """What a unit changed: not what it merged, nor what the checkout or an earlier pass had. None if git cannot say."""
    later = set(_holding(root, commit, earlier))
    own = ["log", "--first-parent", "--no-merges", *_FILES, commit, *(f"^{one}" for one in earlier if one not in later)]
    if not in_checkout(root, commit):
        printed = git(root, *own, "^HEAD", "--") if on_a_branch(root, commit) else None
    elif not (printed := git(root, *own, f"--grep=^{unit_id}:", "--")) and commit not in earlier:
        # Nothing marks where the work began, so the commit stands for it.
        printed = git(root, "log", "-1", "--first-parent", "-m", *_FILES, commit, "--")
    if printed is None:
        return None
    latest: dict[str, Change] = {}
    for change in changes_in(printed.decode(errors="replace")):
        latest.setdefault(change.path, change)
    return sorted(latest.values(), key=lambda change: change.path)


def _holding(root: Path, commit: str, others: Iterable[str]) -> list[str]:
    """The commits from `commit` to any of the others, the newest first."""
    return lines(root, "rev-list", "--ancestry-path", "--topo-order", *{commit, *others}, f"^{commit}", "--")
