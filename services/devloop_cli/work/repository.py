"""The person's repository: its base, the product branch, and where the runner keeps things."""

import hashlib
import os
import re
from collections.abc import Iterable, Sequence
from contextlib import AbstractAsyncContextManager
from dataclasses import dataclass
from pathlib import Path
from typing import BinaryIO

from devloop.contracts.design_views import UnitView
from devloop.project.errors import Invalid
from devloop_cli.terminal.output import say
from devloop_cli.work.git import Git, GitFailed
from devloop_cli.work.waiting import locked

PRODUCT = "product"


def name_of(unit_id: str) -> str:
    """For branches and folders. Of the server's text, only a number gets through."""
    return unit_id if re.fullmatch(r"U-[0-9]{1,9}", unit_id) else f"U-x{_digest(unit_id)}"


def commit_named(unit: UnitView) -> str | None:
    commit = unit.passed_commit or ""
    return commit if re.fullmatch(r"[0-9a-f]{7,64}", commit) else None


@dataclass(frozen=True)
class Repository:
    git: Git
    pid: str
    subfolder: Path
    """Where the person started, and so where the commands run."""
    base: str
    remote: str
    records: Path
    """Locks, leases and journals. They are in the git directory, where every runner finds them."""
    home: Path
    """Worktrees, contexts and logs. Agents refuse to write under `.git`, and tools look in every parent folder."""

    @classmethod
    async def open(cls, pid: str, base: str | None, remote: str) -> "Repository":
        git = await Git.here().with_identity()
        try:
            root = Path(await git("rev-parse", "--show-toplevel"))
        except GitFailed as error:
            raise Invalid(error.cause, remedy="Run it in the git repository that the code belongs in.") from None
        common = Path(await git("rev-parse", "--path-format=absolute", "--git-common-dir"))
        records = common / "devloop" / pid
        records.mkdir(mode=0o700, parents=True, exist_ok=True)
        base = await _base(git, base, records / "base")
        home = _state_folder() / f"{root.name}-{_digest(str(common))}" / pid
        home.mkdir(mode=0o700, parents=True, exist_ok=True)
        subfolder = Path(await git("rev-parse", "--show-prefix"))
        return cls(Git(root, git.environment), pid, subfolder, base, remote, records, home)

    def branch(self, name: str) -> str:
        return f"devloop/{self.pid}/{name}"

    def ref(self, name: str) -> str:
        """Out of people's way: nobody can have it checked out."""
        return f"refs/devloop/{self.pid}/{name}"

    def turn(self) -> AbstractAsyncContextManager[BinaryIO]:
        """Only its holder moves the product."""
        return locked(self.records / "turn.lock")

    def arranging(self) -> AbstractAsyncContextManager[BinaryIO]:
        """Git fails if it lists the worktrees while one is being made."""
        return locked(self.records.parent / "worktrees.lock")

    async def product(self) -> str | None:
        return await self.git.commit_of(self.ref("verified"))

    async def foundations(self) -> list[str]:
        """What all work builds on: the product, what people have committed on its branch, and the base."""
        names = (self.ref("verified"), f"refs/heads/{self.branch(PRODUCT)}", self.base)
        return list(dict.fromkeys(one for one in await self._commits(names) if one))

    async def advance(self, commit: str) -> None:
        await self.git("update-ref", self.ref("verified"), commit)
        await self.show_product()

    async def set_aside(self, name: str, foundations: Sequence[str]) -> None:
        """Renames a branch that has commits of its own, so that they are neither built on nor lost."""
        branch = self.branch(name)
        for commit in await self.beyond(await self._commits([f"refs/heads/{branch}"]), *foundations):
            kept = self.branch(f"set-aside/{name}-{commit[:10]}")
            async with self.arranging():
                await self.git("branch", "--move", "--force", branch, kept)
            say(f"{branch} held work on an earlier {'project' if name == PRODUCT else 'contract'}. It is now {kept}.")

    async def start_product_again(self) -> None:
        await self.show_product()
        await self.set_aside(PRODUCT, [self.base])
        await self.git("update-ref", "-d", self.ref("verified"))

    async def show_product(self) -> bool:
        """Brings the branch up to the product. False if a person has it checked out, or has just committed on it."""
        branch = self.branch(PRODUCT)
        product, shown = await self._commits([self.ref("verified"), f"refs/heads/{branch}"])
        if product is None or product == shown:
            return True
        if shown and not await self.git.holds(product, shown):
            return False
        async with self.arranging():
            return await self.git.ask("branch", "--force", "--no-track", branch, product) is not None

    async def find(self, units: Iterable[UnitView], *, fetch: bool = False) -> dict[str, str | None]:
        """Unit id → its commit, for those that name one. None if no branch of this repository has it."""
        named = {unit.id: commit for unit in units if (commit := commit_named(unit))}
        found = dict(zip(named, await self._commits(named.values()), strict=True))
        # A commit that is merely stored here, such as a stranger's pull request, is not merged on the server's word.
        loose = await self.beyond(found.values(), "--branches", "--remotes", f"--glob={self.ref('*')}", self.base)
        found = {key: None if commit in loose else commit for key, commit in found.items()}
        return await self.find(units) if fetch and None in found.values() and await self._fetch() else found

    async def beyond(self, commits: Iterable[str | None], *tips: str) -> set[str]:
        """Those of the commits that none of the tips holds."""
        if not (wanted := {one for one in commits if one}):
            return set()
        listed = await self.git("rev-list", "--stdin", "--not", *tips, "--", stdin="\n".join([*wanted, ""]))
        return wanted.intersection(listed.split())

    async def has_remote(self) -> bool:
        return self.remote in (await self.git("remote")).splitlines()

    async def _fetch(self) -> bool:
        if not await self.has_remote():
            return False
        try:
            async with self.arranging():
                await self.git.abroad("fetch", "--quiet", "--no-tags", "--no-write-fetch-head", "--", self.remote)
        except GitFailed as error:
            say(error.cause)
        return True

    async def _commits(self, names: Iterable[str]) -> list[str | None]:
        if not (asked := "".join(f"{name}^{{commit}}\n" for name in names)):
            return []
        lines = (await self.git("cat-file", "--batch-check=%(objectname)", stdin=asked)).splitlines()
        return [None if " " in line else line for line in lines]


async def _base(git: Git, given: str | None, memo: Path) -> str:
    """It is remembered, or a run started from some feature branch would merge that into the product."""
    remembered = memo.read_text() if memo.exists() else ""  # noqa: ASYNC240
    name = given or (remembered if remembered and await git.commit_of(remembered) else "HEAD")
    if not (commit := await git.commit_of(name)):
        if given:
            raise Invalid(f"--base {given} is no branch or commit here.", remedy="Check it with `git branch --all`.")
        raise Invalid("The repository has no commit.", remedy="Make one: git commit --allow-empty -m Start")
    full = await git.ask("rev-parse", "--symbolic-full-name", "--verify", "--end-of-options", name) or ""
    base = full if full.startswith("refs/") else commit
    if base != remembered:
        memo.write_text(base)  # noqa: ASYNC240
    return base


def _state_folder() -> Path:
    return Path(os.environ.get("XDG_STATE_HOME") or Path.home() / ".local/state").resolve() / "devloop" / "work"


def _digest(text: str) -> str:
    return hashlib.sha256(text.encode(errors="replace")).hexdigest()[:10]
