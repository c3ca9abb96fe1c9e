"""Each command's steps, from the installation that it names to what it reports."""

from pathlib import Path
from typing import NamedTuple

from devloop.text.counts import counted
from devloop.tree.mirror import MANIFEST
from devloop_cli.backups import rebuilding, restoring, saving
from devloop_cli.backups.file import Reader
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


async def rebuild(installation: Installation) -> Report:
    async with installation.existing().reached("Check the bus and the indexer, and try again.") as bus:
        done = await rebuilding.rebuild(bus, installation)
    text = f"Rebuilt {counted(done.projects, 'project')} and the memory of their companies, from the log."
    return Report(text, done._asdict(), done.faults)
