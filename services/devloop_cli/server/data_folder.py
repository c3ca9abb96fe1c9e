"""The folder that `up` and `draft` keep everything in."""

import asyncio
import fcntl
import math
import os
import time
from collections.abc import AsyncIterator, Iterator
from contextlib import asynccontextmanager, contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path

from devloop.client.checkout import LocalProject
from devloop.contracts.access import DEFAULT_COMPANY
from devloop.contracts.fields import ProjectKey
from devloop.project.errors import NotFound, Refused

DRAFT = ProjectKey("default", "draft")
"""The project of `devloop draft`. Its tree is the folder itself."""
TREE = (
    *("prd", "sdd", "openspec", "units.json", "module-map.json"),
    *("history", "inputs", "agent-state", "timeline.ndjson", "changelog.ndjson"),
)
DRAFTED = "drafted"
NATS_URL = "nats.url"
CHECKOUT = "checkout"
OWNER_SECONDS, LEAVING_SECONDS = 2, 60


@dataclass(frozen=True)
class DataFolder:
    root: Path
    drafting: bool = False
    repos: tuple[Path, ...] = ()
    """What the command line allows the default company to link."""
    local: LocalProject | None = None
    """Set if `devloop init` made the folder."""

    @classmethod
    def of_repository(cls, project: LocalProject) -> "DataFolder":
        return cls(project.data_dir, repos=(project.root,), local=project)

    @property
    def private(self) -> Path:
        """The log, the locks and the server's password."""
        return self.root / ".devloop"

    @property
    def is_drafted(self) -> bool:
        return (self.private / DRAFTED).exists()

    @property
    def is_visited(self) -> bool:
        """True while a command such as `backup` uses the folder's bus."""
        with self._opened("visit") as turn:
            return not _took(turn)

    def mirrors(self, key: ProjectKey) -> list[Path]:
        own = self.root / "companies" / key.cid / "projects" / key.pid
        if key == DRAFT and self.drafting:
            return [self.root]
        return [own, self.root] if key == DRAFT and self.is_drafted else [own]

    def repository(self, key: ProjectKey) -> LocalProject | None:
        return self.local if self.local and key == key_of(self.local) else None

    def memory(self, cid: str) -> Path:
        return self.root / "companies" / cid / "memory" / "devloop" / "pm"

    def checkouts(self) -> list[Path]:
        """With the one that the last `draft --repo` named, which later commands in this folder go on reading."""
        with suppress(FileNotFoundError):
            kept = Path(os.fsdecode((self.private / CHECKOUT).read_bytes()))
            if kept.name not in {one.name for one in self.repos}:
                return [*self.repos, kept]
        return list(self.repos)

    def keep_checkout(self, checkout: Path) -> None:
        (self.private / CHECKOUT).write_bytes(os.fsencode(checkout))

    def check_free_for_draft(self, option: str = "--out") -> None:
        taken = [name for name in TREE if (self.root / name).exists()]
        if taken and not self.is_drafted:
            raise Refused(
                f"{self.root / taken[0]} exists and is not DevLoop's.", remedy=f"Choose another folder with {option}."
            )

    def check_drafted(self) -> None:
        if not self.is_drafted:
            raise NotFound(
                f"Nothing was drafted in {self.root}.", remedy="Name the folder of `devloop draft` in --out."
            )

    def claim_for_draft(self) -> None:
        """Before the first file is written, so that a draft that is killed can go on."""
        (self.private / DRAFTED).touch()

    @asynccontextmanager
    async def locked(self) -> AsyncIterator[int]:
        """Gives the descriptor of the store's lock, which stands for as long as any process holds that."""
        with self._opened("owner") as owner, self._opened("lock") as store:
            # A repository's server may be on its way out, or a backup may have the folder for a moment.
            if not await _took_within(LEAVING_SECONDS if self.local else OWNER_SECONDS, owner):
                raise Refused(f"Another DevLoop is using {self.root}.", remedy="Stop it, or choose another folder.")
            (self.private / NATS_URL).unlink(missing_ok=True)
            # After a crash, the last nats-server needs a while to notice, write its store out and leave.
            if not await _took_within(LEAVING_SECONDS, store):
                cause = f"The nats-server of an earlier DevLoop is still using {self.root}."
                raise Refused(cause, remedy="End it, and try again.")
            yield store

    @asynccontextmanager
    async def visited(self) -> AsyncIterator[str | None]:
        """Gives the address of the folder's server, if one runs.

        Visitors take turns, so that none comes to lean on a server that another started for a moment.
        """
        with self._opened("visit") as turn:
            await _took_within(math.inf, turn)
            yield await self._running_server()

    async def _running_server(self) -> str | None:
        while True:
            with self._opened("owner") as owner:
                if _took(owner):
                    return None
            with suppress(FileNotFoundError):
                if url := (self.private / NATS_URL).read_text().strip():
                    return url
            await asyncio.sleep(0.05)

    @contextmanager
    def _opened(self, name: str) -> Iterator[int]:
        self.root.mkdir(parents=True, exist_ok=True)
        self.private.mkdir(mode=0o700, exist_ok=True)
        (self.private / ".gitignore").write_text("*\n")
        descriptor = os.open(self.private / name, os.O_CREAT | os.O_RDWR, 0o600)
        try:
            yield descriptor
        finally:
            os.close(descriptor)


def key_of(project: LocalProject) -> ProjectKey:
    return ProjectKey(DEFAULT_COMPANY, project.pid)


async def _took_within(seconds: float, lock: int) -> bool:
    deadline = time.monotonic() + seconds
    while not _took(lock):
        if time.monotonic() > deadline:
            return False
        await asyncio.sleep(0.05)
    return True


def _took(lock: int) -> bool:
    try:
        fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
    except BlockingIOError:
        return False
    return True
