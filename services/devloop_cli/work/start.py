"""Checks all that can be checked before a unit is claimed, and starts the runner."""

import asyncio
import json
import signal
import sys
from contextlib import AsyncExitStack, suppress
from functools import partial

from devloop.client.api import Api, connect
from devloop.client.projects import only_project
from devloop.client.settings import ClientSettings
from devloop.contracts.fields import ProjectKey, check_id
from devloop.contracts.queries import ProjectView
from devloop.project.errors import Invalid
from devloop_cli.terminal.output import say
from devloop_cli.work.command import Orders
from devloop_cli.work.environment import describe_withheld
from devloop_cli.work.gateway import Gateway, promptly
from devloop_cli.work.journal import forget_all
from devloop_cli.work.pull_request import forge_for
from devloop_cli.work.repository import Repository
from devloop_cli.work.runner import Runner
from devloop_cli.work.summary import EXIT_CODES, Summary, describe
from devloop_cli.work.workshop import Workshop


def start(orders: Orders) -> int:
    summary = asyncio.run(_run(orders))
    _show(summary, as_json=orders.as_json)
    return EXIT_CODES[summary.outcome]


async def _run(orders: Orders) -> Summary:
    settings, forge = ClientSettings.given(), None
    async with AsyncExitStack() as stack:
        api = await stack.enter_async_context(connect(settings))
        pid = await _checked(api, orders.project or settings.project)
        project = ProjectView.model_validate(await promptly(api.call("GET", "projects", pid)))
        repository = await Repository.open(pid, orders.base, orders.remote)
        await _leave_earlier_project(repository, project.created)
        if orders.pull_request:
            if not await repository.has_remote():
                raise Invalid(f"The repository has no remote {orders.remote}.", remedy="Add it, or give --remote.")
            forge = forge_for(ProjectKey((await promptly(api.call("GET", "me")))["company_id"], pid))
            stack.push_async_callback(forge.close)
        say(f"Building {pid} on {repository.base.removeprefix('refs/heads/')}. Logs: {repository.home}")
        if await repository.git("status", "--porcelain", "--", str(repository.subfolder)):
            say("You have uncommitted changes, which the agent will not see.")
        say(describe_withheld(repository.git.environment, orders.keep_env))
        gateway = Gateway(api, pid, orders.lease, for_ever=orders.watch)
        shop = Workshop(orders, gateway, repository)
        running = asyncio.create_task(Runner(shop, forge, partial(_show, as_json=orders.as_json)).run())
        for number in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP):
            # `nohup` has asked for a hang-up to be ignored.
            if (number, signal.getsignal(number)) != (signal.SIGHUP, signal.SIG_IGN):
                asyncio.get_running_loop().add_signal_handler(number, lambda: running.cancelling() or running.cancel())
        return await running


async def _checked(api: Api, pid: str | None) -> str:
    """Its id goes into branches and paths, so one that the server gave is checked too."""
    if pid is None:
        pid = await promptly(only_project(api, "Give --project, or set DEVLOOP_PROJECT."))
    try:
        check_id(pid)
    except ValueError as error:
        raise Invalid(f"--project {error}.", remedy="Check it.") from None
    return pid


async def _leave_earlier_project(repository: Repository, created: str | None) -> None:
    """An id is free again after a purge, and on another server. What was built under it is not this project's."""
    memo = repository.records / "created"
    if created is None or (memo.exists() and memo.read_text() == created):
        return
    async with repository.turn():
        if memo.exists() and memo.read_text() not in (created, ""):
            await repository.start_product_again()
            forget_all(repository.records)
        memo.write_text(created)


def _show(summary: Summary, *, as_json: bool) -> None:
    text = json.dumps(summary.model_dump(mode="json")) if as_json else describe(summary)
    with suppress(BrokenPipeError):
        print(text.encode(sys.stdout.encoding, "replace").decode(sys.stdout.encoding), flush=True)
