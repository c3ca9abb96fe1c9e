"""A worktree that lasts for one job. What is worth keeping goes onto its branch."""

import asyncio
import shutil
from collections.abc import AsyncIterator, Iterable, Mapping
from contextlib import asynccontextmanager
from pathlib import Path
from secrets import token_hex
from typing import BinaryIO

from devloop.project.errors import Refused
from devloop_cli.terminal.text import printable
from devloop_cli.work import processes
from devloop_cli.work.git import GitFailed
from devloop_cli.work.repository import Repository
from devloop_cli.work.waiting import locked, to_the_end

BLOCKED, UNCHANGED = "DEVLOOP_BLOCKED.md", "DEVLOOP_UNCHANGED.md"
"""Files in which an agent says something. They are in the worktree, because a sandbox lets it write nowhere else."""
LONGEST_NOTE = 4_000
# Merges are by commit id, so these are the runner's own markers, and not a manual's examples.
_MARKER = "^(<{7,} HEAD[[:space:]:]|<{7,} HEAD$|>{7,} [0-9a-f]{40})"


class Worktree:
    def __init__(self, repository: Repository, path: Path, branch: str | None, lock: BinaryIO) -> None:
        self._repository, self._branch, self._lock = repository, branch, lock
        self.path, self.git = path, repository.git.within(path)
        self._unsaved, self._aside = path.with_suffix(".unsaved"), path.with_suffix(".aside")
        self._has_coded = False
        self.ignored: list[str] = []
        """What the agent left that git ignores, and the last verification therefore did not see."""

    async def head(self) -> str:
        return await self.git("rev-parse", "HEAD")

    async def merge(self, commit: str) -> list[str]:
        """The paths in conflict. If there are any, the merge is left open."""
        message = f"Merge {commit[:10]} into {self._branch or 'the product'}"
        try:
            await self.git("merge", "--ff", "--commit", "--no-squash", "--no-edit", "--message", message, commit)
        except GitFailed:
            if conflicts := await self.git.paths("diff", "--diff-filter=U"):
                return conflicts
            raise
        return []

    async def markers(self, since: str) -> list[str]:
        """The changed files that hold conflict markers."""
        touched = await self.git.paths("diff", "--no-renames", "--text", f"-G{_MARKER}", since, "HEAD", "--")
        found = touched and await self.git.ask("grep", "-lzE", _MARKER, "--", *touched)
        return found.split("\0")[:-1] if found else []

    async def code(
        self, command: str, environment: Mapping[str, str], seconds: float, context: Path, log: Path
    ) -> processes.Ended:
        self._unsaved.touch()
        self._has_coded = True
        return await self._run(command, environment, seconds, log, context)

    async def verify(self, command: str, environment: Mapping[str, str], seconds: float, log: Path) -> processes.Ended:
        """It sees nothing of the agent's but the commit. What it writes is dropped, unless git ignores it."""
        head, self.ignored = await self.head(), await self._ignored() if self._has_coded else []
        self._has_coded = False
        await asyncio.to_thread(_move, self.ignored, self.path, self._aside)
        ended = await self._run(command, environment, seconds, log, Path("/dev/null"))
        await self.git("reset", "--hard", "--quiet", head)
        await self.git("clean", "-ffdq")
        if ended.code != 0 and self.ignored:
            await self.git("clean", "-ffdxq")
            await asyncio.to_thread(_move, self.ignored, self._aside, self.path)
        await asyncio.to_thread(shutil.rmtree, self._aside, ignore_errors=True)
        return ended

    def take_note(self, name: str) -> str | None:
        text = None
        for path in (self.path / name, self.path / self._repository.subfolder / name):
            if path.is_file() and not path.is_symlink():
                with path.open(encoding="utf-8-sig", errors="replace") as file:
                    text = printable(file.read(LONGEST_NOTE))
                path.unlink()
        return text

    async def save(self, message: str) -> None:
        """Commits what the agent left, wherever it left HEAD."""
        for name in (BLOCKED, UNCHANGED):
            self.take_note(name)
        own = Path(await self.git("rev-parse", "--absolute-git-dir"))
        # The agent has ended, perhaps in the middle of a git command.
        (own / "index.lock").unlink(missing_ok=True)
        if await self.git.ask("symbolic-ref", "HEAD") != (ref := f"refs/heads/{self._branch}"):
            await self.git("update-ref", ref, "HEAD")
            await self.git("symbolic-ref", "HEAD", ref)
        await self._flatten()
        await self.git("add", "--all")
        if (own / "MERGE_HEAD").exists():
            await self.git("commit", "--quiet", "--no-edit", "--cleanup=strip")
        elif await self.git.ask("diff", "--cached", "--quiet") is None:
            await self.git("commit", "--quiet", "--file=-", stdin=message)
        self._unsaved.unlink(missing_ok=True)

    async def close(self) -> None:
        if self._unsaved.exists() and self.path.exists():
            try:
                await self.save("Keep what an interrupted agent left")
            except GitFailed as error:
                remedy = f"Mend that, or take what you want from {self.path} and delete it."
                raise Refused(f"An agent's work cannot be committed. {error.cause}", remedy=remedy) from None
        for folder in (self.path, self._aside):
            await asyncio.to_thread(shutil.rmtree, folder, ignore_errors=True)
        async with self._repository.arranging():
            await self._repository.git.ask("worktree", "remove", "--force", "--force", str(self.path))
        self._unsaved.unlink(missing_ok=True)

    async def _flatten(self) -> None:
        """Of a repository inside this one, as a scaffolder makes, git would commit a pointer and none of the files."""
        listed = await self.git.ask("config", "-z", "--file=.gitmodules", "--get-regexp", r"\.path$") or ""
        submodules = {one.partition("\n")[2] for one in listed.split("\0")}
        staged = (await self.git("ls-files", "--stage", "-z")).split("\0")
        pointers = {one.partition("\t")[2] for one in staged if one.startswith("160000 ")} - submodules
        if pointers := {one for one in pointers if (self.path / one / ".git").exists()}:
            await self.git("update-index", "--force-remove", "--", *pointers)
        while True:
            untracked = (await self.git("ls-files", "--others", "--exclude-standard", "-z")).split("\0")
            if not (inner := [self.path / one / ".git" for one in untracked if one.endswith("/")]):
                return
            for history in inner:
                history.rename(self.path.with_suffix(f".git-{token_hex(4)}"))

    async def _ignored(self) -> list[str]:
        listed = await self.git("status", "--porcelain", "-z", "--ignored=matching", "--untracked-files=normal")
        return [one[3:] for one in listed.split("\0") if one.startswith("!! ")]

    async def _run(
        self, command: str, environment: Mapping[str, str], seconds: float, log: Path, stdin: Path
    ) -> processes.Ended:
        folder = self.path / self._repository.subfolder
        folder.mkdir(parents=True, exist_ok=True)
        line = ("/bin/sh", "-c", command)
        return await processes.run(
            line, folder=folder, environment=environment, seconds=seconds, stdin=stdin, log=log, lock=self._lock
        )


def _move(paths: Iterable[str], source: Path, target: Path) -> None:
    for path in paths:
        (target / path).parent.mkdir(parents=True, exist_ok=True)
        (source / path).rename(target / path)


@asynccontextmanager
async def worktree(
    repository: Repository, name: str, *, detached: bool = False, afresh: bool = False
) -> AsyncIterator[Worktree]:
    """Waits for the commands of a killed runner to end, and keeps their work. `afresh` starts the branch again.

    Each worktree has a new path, so that not even a process that left its group can write into the next.
    """
    git, branch = repository.git, None if detached else repository.branch(name)
    latest = repository.records / name / "worktree"
    async with locked(latest.with_name("commands.lock")) as lock:
        if latest.is_symlink():
            await to_the_end(Worktree(repository, latest.readlink(), branch, lock).close())
            latest.unlink()
        tree = Worktree(repository, repository.home / name / f"tree-{token_hex(4)}", branch, lock)
        latest.symlink_to(tree.path)
        foundations = await repository.foundations()
        if branch is None:
            where: tuple[str, ...] = ("--detach", str(tree.path), foundations[0])
        elif not afresh and await git.commit_of(f"refs/heads/{branch}"):
            where = (str(tree.path), branch)
        else:
            await repository.set_aside(name, foundations)
            where = ("-B", branch, str(tree.path), foundations[0])
        try:
            async with repository.arranging():
                await git("worktree", "add", "--quiet", *where)
            yield tree
        finally:
            await to_the_end(tree.close())
            latest.unlink()
