"""The text of a diff, a file at a time."""

from collections.abc import Iterator, Sequence
from pathlib import Path

from devloop_indexer.code.git import git
from devloop_indexer.code.impact.changes import diff_command, ends_of
from devloop_indexer.code.impact.model import Change
from devloop_indexer.code.redaction import holds_secrets, redacted


def patches(root: Path, span: str | None, changes: Sequence[Change], paths: Sequence[str]) -> Iterator[tuple[str, str]]:
    """Empty for a file that git does not track, and for one that holds or held a private key."""
    ends = ends_of(root, span)
    command = diff_command(root, "--no-color", "-M", "-U3", *ends, "--")
    before = {change.path: change.old_path or change.path for change in changes}
    for path in paths:
        # A hunk can start in the middle of a key, where nothing marks it as one.
        keyed = git(root, "grep", "-q", "-F", "PRIVATE KEY", *ends, "--", f":(literal){before[path]}") is not None
        printed = (
            None
            if keyed or holds_secrets(before[path])
            else git(root, *command, *(f":(literal){one}" for one in (before[path], path)))
        )
        yield path, redacted((printed or b"").decode(errors="replace").replace("\r\n", "\n"), path)
