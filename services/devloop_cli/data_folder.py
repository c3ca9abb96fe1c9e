"""The folder that `up` and `draft` keep everything in."""

import fcntl
import os
import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from devloop.contracts.fields import ProjectKey
from devloop.project.errors import NotFound, Refused

DRAFT = ProjectKey("default", "draft")
"""The project of `devloop draft`. Its tree is the folder itself."""
TREE = ("prd", "sdd", "units.json", "history", "inputs", "agent-state", "timeline.ndjson", "changelog.ndjson")
DRAFTED = "drafted"
LOCK_SECONDS = 2


@dataclass(frozen=True)
class DataFolder:
    root: Path
    drafting: bool = False

    @property
    def private(self) -> Path:
        """The log, the lock and the server's password."""
        return self.root / ".devloop"

    def mirrors(self, key: ProjectKey) -> list[Path]:
        own = self.root / "companies" / key.cid / "projects" / key.pid
        if key == DRAFT and self.drafting:
            return [self.root]
        return [own, self.root] if key == DRAFT and (self.private / DRAFTED).exists() else [own]

    def memory(self, cid: str) -> Path:
        return self.root / "companies" / cid / "memory" / "devloop" / "pm"

    def check_free_for_draft(self) -> None:
        taken = [name for name in TREE if (self.root / name).exists()]
        if taken and not (self.private / DRAFTED).exists():
            raise Refused(
                f"{self.root / taken[0]} exists and is not DevLoop's.", remedy="Choose another folder with --out."
            )

    def check_drafted(self) -> None:
        if not (self.private / DRAFTED).exists():
            raise NotFound(
                f"Nothing was drafted in {self.root}.", remedy="Name the folder of `devloop draft` in --out."
            )

    def claim_for_draft(self) -> None:
        """Before the first file is written, so that a draft that is killed can go on."""
        (self.private / DRAFTED).touch()

    @contextmanager
    def locked(self) -> Iterator[int]:
        """Gives the lock's descriptor. The folder stays locked for as long as any process holds that."""
        self.root.mkdir(parents=True, exist_ok=True)
        self.private.mkdir(mode=0o700, exist_ok=True)
        (self.private / ".gitignore").write_text("*\n")
        lock = os.open(self.private / "lock", os.O_CREAT | os.O_RDWR, 0o600)
        try:
            self._acquire(lock)
            yield lock
        finally:
            os.close(lock)

    def _acquire(self, lock: int) -> None:
        # After a crash, the last server needs a moment to notice and leave.
        deadline = time.monotonic() + LOCK_SECONDS
        while True:
            try:
                return fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
            except BlockingIOError:
                if time.monotonic() > deadline:
                    raise Refused(
                        f"Another DevLoop is using {self.root}.", remedy="Stop it, or choose another folder."
                    ) from None
                time.sleep(0.05)
