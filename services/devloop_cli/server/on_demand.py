"""The server that a command starts in a repository that `devloop init` set up. It stops when it is idle."""

import asyncio
import sys
from contextlib import ExitStack, suppress
from pathlib import Path

from pydantic import ValidationError

from devloop.bus.connection import Bus
from devloop.client import local
from devloop.client.checkout import LocalProject, find_checkout
from devloop.contracts.repository import LinkRepository
from devloop.project.errors import Problem
from devloop.runtime.settings import Settings
from devloop_cli.options import faults, load_settings
from devloop_cli.server.activity import Activity
from devloop_cli.server.assembly import WORKERS, own_bus, run_until_signalled, services
from devloop_cli.server.commands import LOOPBACK
from devloop_cli.server.data_folder import DataFolder, key_of
from devloop_cli.server.listening import Address, listen
from devloop_gateway.desk import Desk

WATCH_SECONDS = 0.2
# A command that read the address just before it was withdrawn has this long to send its request.
LAST_CALL_SECONDS = 1


async def serve(settings: Settings, project: LocalProject) -> None:
    folder = DataFolder.of_repository(project)
    # The locks are released last, so that the next server finds the log free.
    with ExitStack() as locks, listen(Address(LOOPBACK, 0, require_tokens=False)) as listener:
        async with own_bus(settings, folder) as bus:
            activity = Activity(bus)
            async with services([*WORKERS, "gateway"], bus, settings, folder, listener, middleware=activity.counting):
                await _follow_rename(bus, project)
                address_file = locks.enter_context(local.published(project, listener.url))
                try:
                    while address_file.exists() and not bus.closed.is_set():
                        if activity.idle_seconds() >= settings.idle_seconds and not folder.is_visited:
                            await _withdraw_if_unused(project, address_file, activity, locks)
                        await asyncio.sleep(WATCH_SECONDS)
                finally:
                    address_file.unlink(missing_ok=True)


async def _follow_rename(bus: Bus, project: LocalProject) -> None:
    """A link holds the folder's name, which changes when a person renames the repository or restores into a clone."""
    with suppress(Problem):
        link = (await bus.log.load(key_of(project))).link
        if link and link.name != project.root.name:
            await (await Desk.open(bus)).link(key_of(project), LinkRepository(name=project.root.name, origin="DevLoop"))


async def _withdraw_if_unused(project: LocalProject, address_file: Path, activity: Activity, locks: ExitStack) -> None:
    """Takes the address away, and puts it back if a request still arrives. New commands wait for the start lock."""
    with ExitStack() as attempt:
        if not attempt.enter_context(local.start_lock_if_free(project)):
            return
        withdrawn = address_file.replace(address_file.with_suffix(".withdrawn"))  # noqa: ASYNC240
        await asyncio.sleep(LAST_CALL_SECONDS)
        if activity.idle_seconds() < LAST_CALL_SECONDS:
            withdrawn.replace(address_file)
        else:
            withdrawn.unlink()
            locks.push(attempt.pop_all())


def main(root: Path) -> None:
    """The command that started it shows the last line that it prints."""
    if (checkout := find_checkout(root)) is None:
        sys.exit(f"{root} is not a git repository.")
    try:
        settings = load_settings()
        if "engine" not in settings.model_fields_set:
            settings = settings.model_copy(update={"engine": "agent"})
        run_until_signalled(serve(settings, checkout.required_project()))
    except Problem as problem:
        sys.exit(str(problem))
    except ValidationError as error:
        sys.exit(" ".join(faults(error)))


if __name__ == "__main__":
    main(Path(sys.argv[1]))
