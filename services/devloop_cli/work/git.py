"""Git, with no shell, no hook and no prompt."""

import asyncio
import os
import subprocess
from collections.abc import Mapping
from dataclasses import dataclass, replace
from pathlib import Path

from devloop.project.errors import Unavailable
from devloop_cli.terminal.text import printable
from devloop_cli.work import processes
from devloop_cli.work.waiting import to_the_end

SECONDS = 600
# Set inside a hook, these would point every command at the person's own index.
_PLACES = ("GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE", "GIT_COMMON_DIR", "GIT_PREFIX")
_SETTINGS = ("core.hooksPath=/dev/null", "core.fsmonitor=false", "gc.auto=0", "maintenance.auto=false")
_LINE = ("git", "--literal-pathspecs", "--no-optional-locks", *(word for one in _SETTINGS for word in ("-c", one)))


class GitFailed(Unavailable):
    def __init__(self, command: str, said: str) -> None:
        super().__init__(
            f"git {command} failed: {printable(said)[-600:].rstrip('.')}.", remedy="Mend that, and run again."
        )


@dataclass(frozen=True)
class Git:
    folder: Path
    environment: Mapping[str, str]

    @classmethod
    def here(cls) -> "Git":
        kept = {name: value for name, value in os.environ.items() if name not in _PLACES}
        return cls(Path.cwd(), kept | {"GIT_TERMINAL_PROMPT": "0"})

    def within(self, worktree: Path) -> "Git":
        """If the worktree has lost its `.git`, git must fail, and not find a repository further up."""
        return Git(worktree, {**self.environment, "GIT_CEILING_DIRECTORIES": str(worktree.parent)})

    async def with_identity(self) -> "Git":
        stand_ins: dict[str, str] = {}
        for role in ("AUTHOR", "COMMITTER"):
            if not await self.ask("-c", "user.useConfigOnly=true", "var", f"GIT_{role}_IDENT"):
                stand_ins |= {f"GIT_{role}_NAME": "DevLoop", f"GIT_{role}_EMAIL": "devloop@localhost"}
        return replace(self, environment={**self.environment, **stand_ins})

    async def __call__(self, *arguments: str, stdin: str = "") -> str:
        try:
            ended = await to_the_end(asyncio.to_thread(self._run, arguments, stdin.encode(errors="surrogateescape")))
        except subprocess.TimeoutExpired:
            raise GitFailed(arguments[0], f"it took over {SECONDS} s") from None
        except FileNotFoundError as error:
            raise GitFailed(arguments[0], f"{error.filename} is not there") from None
        if ended.returncode:
            raise GitFailed(arguments[0], os.fsdecode(ended.stderr or ended.stdout))
        return os.fsdecode(ended.stdout).removesuffix("\n")

    async def ask(self, *arguments: str) -> str | None:
        """None if git says no."""
        try:
            return await self(*arguments)
        except GitFailed:
            return None

    async def paths(self, command: str, *arguments: str) -> list[str]:
        return (await self(command, "--name-only", "-z", *arguments)).split("\0")[:-1]

    async def commit_of(self, name: str) -> str | None:
        return await self.ask("rev-parse", "--verify", "--quiet", "--end-of-options", f"{name}^{{commit}}")

    async def holds(self, tip: str, commit: str) -> bool:
        return await self.ask("merge-base", "--is-ancestor", commit, tip) is not None

    async def abroad(self, *arguments: str) -> None:
        """A push or a fetch: it runs the person's hooks, and Ctrl+C need not wait for it."""
        line = ("git", *arguments)
        ended = await processes.run(line, folder=self.folder, environment=self.environment, seconds=SECONDS)
        if ended.code != 0:
            raise GitFailed(arguments[0], ended.output or f"it {ended.how}")

    def _run(self, arguments: tuple[str, ...], stdin: bytes) -> subprocess.CompletedProcess[bytes]:
        # In a session of its own, so that Ctrl+C does not stop it half-way.
        return subprocess.run(
            [*_LINE, *arguments],
            cwd=self.folder,
            env=self.environment,
            input=stdin,
            capture_output=True,
            timeout=SECONDS,
            start_new_session=True,
        )
