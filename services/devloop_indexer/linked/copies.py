"""A passed commit, as files in the cache. The repository itself is only read: no worktree, ref or index is added."""

import fcntl
import os
import re
import shutil
from contextlib import suppress
from pathlib import Path

from devloop.contracts.fields import ProjectKey
from devloop_indexer.code.cache import cache_folder, digest
from devloop_indexer.code.git import git
from devloop_indexer.linked.commits import lines

# A commit's links become plain files, and its attributes can start no filter.
_ATTRIBUTES = "* -filter -text -ident -working-tree-encoding\n"
_CHECK_OUT = ("-c", "core.symlinks=false", "-c", "core.sparseCheckout=true", "-c", "core.sparseCheckoutCone=false")
_CHECKOUT_SECONDS = 600


def copy_home(root: Path, key: ProjectKey) -> Path:
    return cache_folder(root / digest(os.fsencode(str(key))))[0]


def copy_at(root: Path, commit: str, home: Path) -> Path | None:
    """What `root` is at that commit, or None if git cannot write it out. The caller holds the lock on `home`."""
    facts = lines(root, "rev-parse", "--path-format=absolute", "--git-common-dir", "--show-toplevel", "--show-prefix")
    if len(facts) != 3:
        return None
    source, copy, prefix = Path(facts[0]), home / "copy" / Path(facts[1]).name, facts[2]
    private, inner = copy / ".git", copy / prefix

    def here(*arguments: str) -> bool:
        # Named outright, or a damaged copy would send git up to whatever repository holds the cache.
        return (
            git(copy, f"--git-dir={private}", f"--work-tree={copy}", *arguments, timeout=_CHECKOUT_SECONDS) is not None
        )

    if not (private / "index").exists() or (private / "index.lock").exists():
        shutil.rmtree(copy, ignore_errors=True)
        copy.mkdir(parents=True)
        if not here("init", "--template=", f"--object-format={'sha1' if len(commit) == 40 else 'sha256'}"):
            return None
        _write(private / "objects/info/alternates", os.fsencode(source / "objects"))
        _write(private / "info/attributes", _ATTRIBUTES.encode())
        _write(private / "info/sparse-checkout", os.fsencode("/" + (re.sub(r"([*?[\\])", r"\\\1", prefix) or "*")))
        with suppress(OSError):
            # Indexes go by content, so the checkout's spare the copy a cold start.
            shutil.copytree(cache_folder(root)[0], cache_folder(inner)[0], dirs_exist_ok=True)
    # So that a range can name the repository's branches.
    refs = git(root, "for-each-ref", "--format=%(objectname) %(refname)", "refs/heads", "refs/remotes", "refs/tags")
    _write(private / "packed-refs", refs or b"")
    (private / "shallow").unlink(missing_ok=True)
    with suppress(FileNotFoundError):
        shutil.copyfile(source / "shallow", private / "shallow")
    head = f"{commit}\n".encode()
    if (private / "HEAD").read_bytes() != head:
        # Until the files are all there, HEAD must name no commit.
        _write(private / "HEAD", b"ref: refs/heads/unfinished\n")
        if not here(*_CHECK_OUT, "read-tree", "--reset", "-u", "--no-recurse-submodules", commit):
            shutil.rmtree(copy, ignore_errors=True)
            return None
        _write(private / "HEAD", head)
    return inner if inner.is_dir() else None


def drop_copy(root: Path, key: ProjectKey) -> None:
    """The project's copy of the repository at its last passed commit, and that copy's own cache."""
    home = copy_home(root, key)
    if copies := list(home.glob("copy/*")):
        with (home / "lock").open("w") as lock:
            fcntl.flock(lock, fcntl.LOCK_EX)
            for copy in copies:
                drop_cache(copy.joinpath(*lines(root, "rev-parse", "--show-prefix")))
                shutil.rmtree(copy, ignore_errors=True)
    with suppress(OSError):
        home.rmdir()


def drop_cache(root: Path) -> None:
    shutil.rmtree(cache_folder(root)[0], ignore_errors=True)


def _write(path: Path, content: bytes) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(content)
