"""Pushes the product and opens its pull request. Each step is safe to repeat, and none merges."""

from collections.abc import Sequence
from contextlib import suppress
from itertools import count

from devloop.contracts.base import Model
from devloop.contracts.design_views import UnitView
from devloop.contracts.fields import ProjectKey
from devloop.forges.directory import Forges
from devloop.forges.errors import ForgeError
from devloop.forges.forge import Forge
from devloop.forges.proposals import Opened, Proposal
from devloop.project.errors import Invalid
from devloop.project.markdown import inline, one_line, quiet
from devloop.runtime.settings import Settings
from devloop.text.phrases import shorten
from devloop_cli.work.repository import PRODUCT
from devloop_cli.work.workshop import Workshop

MOST_LISTED = 100


class Proposed(Model):
    url: str
    number: int
    state: str
    branch: str
    unknown_reviewers: tuple[str, ...]
    unknown_labels: tuple[str, ...]


def forge_for(key: ProjectKey) -> Forge:
    settings = Settings()
    repositories = settings.repositories
    # On a person's own machine, the one repository that is set is meant, whatever their company.
    if settings.forge and not settings.forges and "projects" not in settings.forge.model_fields_set:
        repositories = (settings.forge.model_copy(update={"projects": f"{key.cid}/*"}),)
    if forge := Forges(repositories).of(key):
        return forge
    cause = f"--pull-request has no repository for {key.cid}/{key.pid}."
    raise Invalid(cause, remedy="Set DEVLOOP_FORGE_URL and DEVLOOP_FORGE_TOKEN.")


async def propose(shop: Workshop, forge: Forge, product: str, units: Sequence[UnitView], tip: str) -> Proposed | None:
    """`units` are in `tip`. A request that is merged or closed is left alone: later work gets the next branch."""
    repository, orders = shop.repository, shop.orders
    commits, offered, last = await repository.find(units), [repository.base], None
    for number in count(1):
        fresh = await repository.beyond(commits.values(), *offered)
        name = PRODUCT if number == 1 else f"{PRODUCT}-{number}"
        branch, pushed = repository.branch(name), repository.ref(f"pushed/{name}")
        news = [unit for unit in units if commits.get(unit.id) in fresh]
        if not news:
            break
        proposal = Proposal(branch, *_wording(product, news), orders.reviewers, orders.labels)
        opened: Opened | None = None
        # A branch that was never pushed is an error here. Any other comes again below.
        with suppress(ForgeError):
            opened = await forge.open(proposal)
        if opened is None or opened.pull_request.state == "open":
            async with repository.turn():
                await repository.git.abroad("push", "--quiet", "--", repository.remote, f"{tip}:refs/heads/{branch}")
                await repository.git("update-ref", pushed, tip)
            opened = opened or await forge.open(proposal)
        request, fields = opened.pull_request, opened._asdict()
        last = Proposed(url=forge.page(request.number), branch=branch, **dict(request), **fields)
        if request.state == "open":
            break
        offered += [pushed] if await repository.git.commit_of(pushed) else []
    return last


def _wording(product: str, units: Sequence[UnitView]) -> tuple[str, str]:
    what = units[0].title if len(units) == 1 else f"{len(units):,} units"
    lines = [f"- {quiet(inline(f'{unit.id} {unit.title}'))}" for unit in units[:MOST_LISTED]]
    lines += [f"- and {len(units) - MOST_LISTED:,} more"] * (len(units) > MOST_LISTED)
    body = (
        "A coding agent wrote these units under `devloop work`, and the verification passed on them together.",
        "\n".join(lines),
        "Units that pass while this request is open are pushed to it, and appear among its commits.",
    )
    return shorten(quiet(one_line(f"{product}: {what}")), 200), "\n\n".join(body)
