"""Each command's steps, from the installation that it names to what it reports."""

from pathlib import Path
from typing import NamedTuple

from devloop.bus.connection import Bus
from devloop.bus.provision import raise_format
from devloop.client import local
from devloop.client.checkout import Checkout
from devloop.client.own_files import kept_notes
from devloop.contracts.access import DEFAULT_COMPANY
from devloop.project.errors import Problem, Refused
from devloop.text.counts import counted
from devloop.tree.mirror import MANIFEST
from devloop_cli.backups import rebuilding, restoring, saving
from devloop_cli.backups.file import Reader
from devloop_cli.backups.mark import check_whole
from devloop_cli.backups.places import STANDARD, Destination, source
from devloop_cli.backups.summary import Summary
from devloop_cli.server.installation import Installation


class Report(NamedTuple):
    text: str
    data: dict[str, object]
    faults: tuple[str, ...] = ()


async def backup(installation: Installation, path: Path, force: bool) -> Report:
    folder = installation.existing().folder
    with Destination(path, force) as destination:
        async with installation.reached("Nothing was saved. Check the bus, and try again.") as bus:
            file, summary = await saving.save(bus.client, destination.draft, bool(folder and folder.is_drafted))
        size = destination.deliver(file)
    where = "standard output" if path == STANDARD else path
    return Report(f"Saved {summary}, to {where} ({size:,} bytes).", summary.to_data() | {"bytes": size})


async def restore(installation: Installation, path: Path, only_check: bool) -> Report:
    name, folder = "Standard input" if path == STANDARD else str(path), installation.folder
    with source(path) as file:
        summary = Summary((whole := Reader(file, name)).opening)
        for entry in whole.entries():
            summary.count(entry)
        if only_check:
            return Report(f"{name} is whole. It holds {summary}.", summary.to_data())
        if installation.checkout:
            return await _restore_in_repository(installation, installation.checkout, Reader(file, name), summary)
        if folder and summary.opening.drafted and not (folder.root / MANIFEST).exists():
            folder.check_free_for_draft("--data-dir")
        async with (
            installation.reached(f"The restore is not finished. {restoring.AGAIN}", to_restore=True) as bus,
            restoring.restored(bus, Reader(file, name), summary, str(installation)),
        ):
            if folder is None:
                then = "Start the services. If an indexer has kept its folders, then run `devloop rebuild`."
                return Report(f"Restored {summary}. {then}", summary.to_data())
            if summary.opening.drafted:
                folder.claim_for_draft()
            # Folders that outlived their log may be ahead of the backup, and the mirror never goes back by itself.
            faults = (await rebuilding.rebuild(bus, installation)).faults
    return Report(f"Restored {summary}, in {installation}.", summary.to_data() | {"faults": faults}, faults)


async def _restore_in_repository(
    installation: Installation, checkout: Checkout, backup: Reader, summary: Summary
) -> Report:
    """The backup's one project becomes the repository's. A log that has had no brief yet makes way for it."""
    if [key.cid for key in summary.projects] != [DEFAULT_COMPANY]:
        cause = f"A repository has one project, of the default company. The backup holds {summary}."
        raise Refused(cause, remedy="Restore it with --data-dir DIR, and serve that with `devloop up`.")
    (key,), unfinished = summary.projects, f"The restore is not finished. {restoring.AGAIN}"
    with local.stopped(checkout.project() or checkout.record_project(key.pid)):
        async with installation.reached(unfinished, to_restore=True) as bus:
            await _check_unused(bus, checkout)
        checkout.record_project(key.pid)
        async with (
            (installation := Installation.at(installation.settings, None)).reached(unfinished, to_restore=True) as bus,
            restoring.restored(bus, backup, summary, str(installation), replace=True),
        ):
            faults = (await rebuilding.rebuild(bus, installation)).faults
    text = "\n".join([f"Restored {summary}, in {installation}.", *kept_notes(checkout.data_dir)])
    return Report(text, summary.to_data() | {"faults": faults}, faults)


async def _check_unused(bus: Bus, checkout: Checkout) -> None:
    try:
        check_whole(bus)
    except Problem:
        return  # It is what an unfinished restore left.
    for key in await bus.log.event_counts():
        if (await bus.log.load(key)).runs:
            remedy = (
                f"To replace it, save it with `devloop backup`, delete {checkout.data_dir / '.devloop'}, and restore."
            )
            raise Refused(f"This repository already has a log, of the project {key.pid}.", remedy=remedy)


async def rebuild(installation: Installation) -> Report:
    async with installation.existing().reached("Check the bus and the indexer, and try again.") as bus:
        await raise_format(bus.client.jetstream())
        done = await rebuilding.rebuild(bus, installation)
    text = f"Rebuilt {counted(done.projects, 'project')} and the memory of their companies, from the log."
    return Report(text, done._asdict(), done.faults)
