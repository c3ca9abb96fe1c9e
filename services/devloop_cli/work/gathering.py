"""Brings into the product what no job here put there: others' passed units, and people's commits."""

from collections.abc import Sequence

from devloop.contracts.base import Model
from devloop.contracts.design_views import UnitView
from devloop_cli.terminal.output import say
from devloop_cli.work.git import GitFailed
from devloop_cli.work.repository import PRODUCT
from devloop_cli.work.workshop import Workshop
from devloop_cli.work.worktree import Worktree, worktree


class Product(Model):
    branch: str
    commit: str | None
    """The verification has passed on it."""
    is_on_branch: bool
    """False while a person has the branch checked out."""
    holds: tuple[str, ...]
    lacks: dict[str, str]
    """A passed unit, or a commit of the base → why it could not be merged."""
    untraced: tuple[str, ...]
    """Units that passed with no commit that this repository has. They may have been squashed into the base."""


async def gather(shop: Workshop, units: Sequence[UnitView]) -> Product:
    repository, passed = shop.repository, [unit for unit in units if unit.status == "passed"]
    commits = {key: one for key, one in (await repository.find(passed, fetch=True)).items() if one}

    async def lacking() -> list[str]:
        wanted = list(dict.fromkeys([*await repository.foundations(), *commits.values()])) if commits else []
        tip = await repository.product()
        return list(filter((await repository.beyond(wanted, tip)).__contains__, wanted)) if tip else wanted

    refused: dict[str, str] = {}
    if await lacking():
        async with repository.turn():
            if merges := await lacking():
                say("Merging work from elsewhere into the product")
                async with worktree(repository, PRODUCT, detached=True) as tree:
                    refused = await _merge(shop, tree, merges)
    owners = {commit: key for key, commit in commits.items()}
    return Product(
        branch=repository.branch(PRODUCT),
        commit=await repository.product(),
        is_on_branch=await repository.show_product(),
        holds=tuple(key for key, commit in commits.items() if commit not in refused),
        lacks={owners.get(commit, commit[:10]): why for commit, why in refused.items()},
        untraced=tuple(unit.id for unit in passed if unit.id not in commits),
    )


async def _merge(shop: Workshop, tree: Worktree, commits: Sequence[str]) -> dict[str, str]:
    """Commit → why it stays out."""
    refused, start = {}, await tree.head()
    for commit in commits:
        try:
            if conflicts := await tree.merge(commit):
                await tree.git("merge", "--abort")
                refused[commit] = f"Merging {commit[:10]} conflicts in {', '.join(conflicts[:10])}."
        except GitFailed as error:
            refused[commit] = error.cause
    if not (merged := [one for one in commits if one not in refused]):
        return refused
    orders, log = shop.orders, tree.path.with_name("verify.log")
    if marked := await tree.markers(start):
        why = f"Conflict markers are left in {', '.join(marked[:10])}."
    elif (ended := await tree.verify(orders.verify, shop.environment(for_agent=False), orders.timeout, log)).code != 0:
        why = f"Once merged, the verification {ended.how}: {log}"
    else:
        await shop.repository.advance(await tree.head())
        return refused
    return refused | dict.fromkeys(merged, why)
