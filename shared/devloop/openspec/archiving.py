"""All that archiving or rebasing a change writes, worked out before any of it is written."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from datetime import date

from devloop.openspec.bases import (
    BASE_FILE,
    current_base,
    fingerprint,
    overlay,
    overwritten,
    read_base,
    with_history,
    write_base,
)
from devloop.openspec.contents import Change, Contents, spec_path
from devloop.openspec.findings import Blocked, Finding, Place
from devloop.openspec.parsing import DeltaFile, SpecFile
from devloop.openspec.syncing import Sync, Update, sync
from devloop.openspec.tasks import tasks_of

_DATED = re.compile(r"\d{4}-\d\d-\d\d-")


@dataclass
class Archive:
    source: str
    destination: str
    updates: list[Update]
    findings: list[Finding]
    writes: dict[str, str | None] = field(default_factory=dict)
    """In order, before the move. Bases come first, so that a run that is cut short can be repeated."""


def plan_archive(contents: Contents, change: Change, today: date, *, skip_specs: bool = False) -> Archive:
    folder = change.name if _DATED.match(change.name) else f"{today:%Y-%m-%d}-{change.name}"
    destination = f"changes/archive/{folder}"
    if folder in contents.archived:
        raise Blocked(Place(destination).error("taken", None, "This exists already.", "Rename the open change."))
    synced = Sync() if skip_specs else sync(contents, change, with_history(contents, change, read_base(change)))
    plan = Archive(change.folder, destination, synced.updates, [*synced.findings, *_open_tasks(change)])
    if any(update.removed for update in synced.updates):
        base = overlay(current_base(contents, change), read_base(change))
        plan.writes[change.place(BASE_FILE).path] = write_base(base)
    for other in contents.changes.values():
        if other is not change:
            _pin_base(contents, other, plan)
    plan.writes |= synced.writes
    return plan


def archived_as(contents: Contents, name: str) -> str | None:
    """The folder of the latest archived change of this name."""
    found = [past for folder, past in contents.archived.items() if name in (folder, _DATED.sub("", folder, 1))]
    return found[-1].folder if found else None


def rebase(contents: Contents, change: Change) -> dict[str, str | None]:
    """The write that records the specs, as they are now, as the change's base."""
    return {change.place(BASE_FILE).path: write_base(overlay(read_base(change), current_base(contents, change)))}


def _pin_base(contents: Contents, other: Change, plan: Archive) -> None:
    """Another open change to a requirement that is about to change was written against its present text."""
    shared: dict[str, set[str]] = {}
    for update in plan.updates:
        if (path := spec_path(update.capability)) in other.paths:
            before = {new: old for old, new in update.renamed.items()}
            changing = {*update.removed, *(before.get(name, name) for name in update.modified)}
            names = changing.intersection(overwritten(DeltaFile(other.text(path))))
            if names and update.text:
                # It may have been written on top of this change.
                marks, after = read_base(other).get(update.capability, {}), SpecFile(update.text).named
                names = {name for name in names if name not in after or marks.get(name) != fingerprint(after[name])}
            if names:
                shared[update.capability] = names
                message = f"{other.name} also changes " + ", ".join(f'"{name}"' for name in sorted(names)) + "."
                remedy = f"Bring the new text into it, then run `devloop spec rebase {other.name}`."
                plan.findings.append(other.place(path).warning("stale-base", None, message, remedy))
    if shared:
        now = current_base(contents, other)
        pinned = {capability: {name: now[capability][name] for name in names} for capability, names in shared.items()}
        plan.writes[other.place(BASE_FILE).path] = write_base(overlay(pinned, read_base(other)))


def _open_tasks(change: Change) -> Iterator[Finding]:
    for path, tasks in tasks_of(change).items():
        if undone := [task for task in tasks if not task.done]:
            message = f"Tasks not ticked: {len(undone)} of {len(tasks)}."
            yield change.place(path).warning("open-tasks", undone[0].at, message, "Check that the work is done.")
