"""One unit, from its worktree to its result.

A unit passes only on a commit that holds the whole product so far, and that commit becomes the product.
"""

import time
from collections.abc import Sequence
from pathlib import Path
from typing import Literal

from devloop.contracts.base import Model
from devloop.contracts.context import Claim
from devloop.contracts.queue import Evidence
from devloop.project.errors import Invalid
from devloop.project.markdown import one_line, quiet
from devloop.text.phrases import shorten
from devloop_cli.terminal.output import say
from devloop_cli.terminal.text import printable
from devloop_cli.work.briefing import briefing
from devloop_cli.work.journal import Failure, Journal, Standing
from devloop_cli.work.processes import TAIL_CHARACTERS
from devloop_cli.work.repository import name_of
from devloop_cli.work.waiting import to_the_end
from devloop_cli.work.workshop import Workshop
from devloop_cli.work.worktree import BLOCKED, UNCHANGED, Worktree

NOT_A_COMMAND = (126, 127)
# The gateway keeps this much of a report for the next executor.
DETAIL_OUTPUT = 1_500


class Result(Model):
    id: str
    title: str
    status: Literal["passed", "blocked", "exhausted", "lost", "given_back"]
    detail: str = ""
    evidence: Evidence | None = None


class _Failed(Exception):
    def __init__(self, cause: str, output: str = "", *, of_command: bool = False) -> None:
        self.failure = Failure(cause=printable(cause), output=output, of_command=of_command)


class _Blocked(Exception):
    pass


class Attempts:
    def __init__(self, shop: Workshop, claim: Claim, journal: Journal) -> None:
        self._shop, self._claim, self._journal = shop, claim, journal
        self._unit, self._name = claim.unit, name_of(claim.unit.id)
        self._folder = shop.repository.home / self._name
        self._needs: list[str] = []
        self._absent: list[str] = []
        self._has_resolved = False
        begun = journal.standing(claim.unit.contract_hash)
        self.is_first = begun is None
        """Whatever the unit's branch holds was done for another contract, or has passed."""
        self.standing = begun or Standing(contract_hash=claim.unit.contract_hash)

    async def run(self, tree: Worktree) -> Result:
        self._journal.keep(self.standing)
        await self._find_needs()
        limit = self._shop.orders.attempts
        while self.standing.last is None or self.standing.failures < limit:
            try:
                return await self._attempt(tree)
            except _Blocked as question:
                return await self._result(tree, "blocked", str(question))
            except _Failed as failed:
                self._note(failures=self._number, last=failed.failure, coded=False, unchanged=None)
                self._say(f"attempt {self.standing.failures} of {limit} failed. {failed.failure.cause}")
        last = self.standing.last
        ending = self._shop.redacted(last.output)[-DETAIL_OUTPUT:]
        return await self._result(tree, "exhausted", f"{last.cause}\n{ending}", last.output)

    async def _attempt(self, tree: Worktree) -> Result:
        repository = self._shop.repository
        if marked := await self._markers(tree):
            await self._resolve(tree, marked)
        await self._catch_up(tree)
        if not self.standing.coded:
            self._say(f"running the agent, attempt {self._number}")
            await self._code(tree)
            if self.standing.unchanged is None and not await self._has_own_work(tree):
                raise _Failed(f"The agent changed nothing, and did not say why in {UNCHANGED}.", of_command=True)
            self._note(coded=True)
        output = await self._verify(tree, "verifying")
        # Conflicts are resolved within the turn, or a slow unit would meet new ones for ever.
        async with repository.turn():
            if await self._catch_up(tree):
                output = await self._verify(tree, "verifying with the work that passed meanwhile")
            await self._shop.gateway.renew(self._claim)
            await to_the_end(repository.advance(await tree.head()))
        return await self._result(tree, "passed", self.standing.unchanged or "", output)

    async def _find_needs(self) -> None:
        """Its dependencies' commits and its own earlier one, which another executor may have made."""
        gateway = self._shop.gateway
        # A claim that was taken up again may be older than the design.
        units = [await gateway.unit(key) for key in (await gateway.unit(self._unit.id)).depends_on]
        wanted = [unit for unit in units if unit.status == "passed"] + [self._unit] * bool(self._unit.redo)
        found = await self._shop.repository.find(wanted, fetch=True)
        self._needs = [commit for commit in found.values() if commit]
        self._absent = [unit.id for unit in units if unit.status == "passed" and not found.get(unit.id)]
        if self._absent:
            self._say(f"builds on {', '.join(self._absent)}, which passed with no commit that this repository has")

    async def _sources(self) -> list[str]:
        return [*await self._shop.repository.foundations(), *self._needs]

    async def _catch_up(self, tree: Worktree) -> bool:
        """Whether there was anything to merge."""
        sources = await self._sources()
        lacking = await self._shop.repository.beyond(sources, await tree.head())
        for commit in filter(lacking.__contains__, sources):
            if conflicts := await tree.merge(commit):
                await self._resolve(tree, conflicts)
                if not await tree.git.holds("HEAD", commit):
                    raise _Failed("The agent aborted the merge, and did not resolve its conflict.")
        return bool(lacking)

    async def _resolve(self, tree: Worktree, conflicts: Sequence[str]) -> None:
        self._say(f"resolving a merge conflict in {_listed(conflicts)}")
        await self._code(tree, conflicts)
        self._has_resolved = True
        await self._refuse_markers(tree)

    async def _code(self, tree: Worktree, conflicts: Sequence[str] = ()) -> None:
        orders, context = self._shop.orders, self._folder / "context.md"
        text = briefing(self._claim.markdown, orders.verify, self._absent, conflicts, self.standing.last)
        context.write_text(text, encoding="utf-8", errors="replace")
        log = self._log("agent")
        ended = await tree.code(orders.run, self._environment(for_agent=True), orders.timeout, context, log)
        question, unchanged = tree.take_note(BLOCKED), tree.take_note(UNCHANGED)
        await tree.save(f"{self._name}: {shorten(quiet(one_line(printable(self._unit.title))), 100)}")
        if question is not None:
            raise _Blocked(question or "The agent said that it is blocked, and asked nothing.")
        if ended.code in NOT_A_COMMAND:
            remedy = "It runs in a worktree, which has only committed files: give a script's full path."
            raise Invalid(f"The --run command could not be started: {ended.output[-300:]}.", remedy=remedy)
        if ended.code != 0:
            raise _Failed(f"The agent {ended.how}.", ended.output, of_command=True)
        if unchanged is not None and not conflicts:
            self._note(unchanged=f"The agent found nothing to change. {unchanged}".strip())

    async def _has_own_work(self, tree: Worktree) -> bool:
        """Whether a commit that has not passed changes a file. Tests that passed before say nothing about the unit."""
        own = ("--max-count=1", "--no-merges", "--full-history", "HEAD", "--not", *await self._sources())
        return self._has_resolved or bool(await tree.git("rev-list", "--ignore-missing", *own, "--", "."))

    async def _markers(self, tree: Worktree) -> list[str]:
        return await tree.markers((await self._sources())[0])

    async def _refuse_markers(self, tree: Worktree) -> None:
        if marked := await self._markers(tree):
            raise _Failed(f"Conflict markers are left in {_listed(marked)}.")

    async def _verify(self, tree: Worktree, step: str) -> str:
        await self._refuse_markers(tree)
        orders = self._shop.orders
        self._say(step)
        ended = await tree.verify(
            orders.verify, self._environment(for_agent=False), orders.timeout, self._log("verify")
        )
        if ended.code != 0:
            unseen = f" It ran without what git ignores: {_listed(tree.ignored)}." * bool(tree.ignored)
            raise _Failed(
                f"The verification {ended.how}.{unseen}", ended.output, of_command=ended.code in NOT_A_COMMAND
            )
        return ended.output

    async def _result(self, tree: Worktree, status: str, detail: str, output: str = "") -> Result:
        branch, attempts = self._shop.repository.branch(self._name), self._number - (status == "exhausted")
        detail, output = self._shop.redacted(detail), self._shop.redacted(output)[-TAIL_CHARACTERS:]
        evidence = Evidence(branch=branch, commit=await tree.head(), attempts=attempts, output=output)
        unit = self._unit
        return Result(id=unit.id, title=unit.title, status=status, detail=detail.strip(), evidence=evidence)

    @property
    def _number(self) -> int:
        return self.standing.failures + 1

    def _environment(self, *, for_agent: bool) -> dict[str, str]:
        own = {"UNIT": self._name, "ATTEMPT": self._number, "CONTEXT": self._folder / "context.md"}
        return self._shop.environment(for_agent=for_agent) | {f"DEVLOOP_{name}": str(own[name]) for name in own}

    def _log(self, step: str) -> Path:
        stamp = time.strftime("%Y%m%d-%H%M%S")
        return self._folder / f"{stamp}-{len(list(self._folder.glob(f'{stamp}-*')))}-{step}.log"

    def _note(self, **fields: object) -> None:
        self.standing = self.standing.model_copy(update=fields)
        self._journal.keep(self.standing)

    def _say(self, text: str) -> None:
        say(f"{self._name} {text}")


def _listed(paths: Sequence[str]) -> str:
    return shorten(", ".join(paths), 500)
