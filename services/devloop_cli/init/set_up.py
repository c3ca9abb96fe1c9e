"""The steps of `devloop init`. Each may be repeated, so a second run finishes an interrupted one."""

import re
import sys
import unicodedata
from pathlib import Path
from typing import NamedTuple

from devloop.client import local
from devloop.client.checkout import NO_LOG, NO_LOG_REMEDY, Checkout, LocalProject, find_checkout
from devloop.client.own_files import PRD, SECOND_PRD, has_our_prd, kept_notes
from devloop.contracts.commands import CreateProject
from devloop.contracts.repository import LinkRepository
from devloop.project.errors import Invalid, Refused
from devloop.runtime.settings import Settings
from devloop.tree.repository_files import prd_path, write_repository_files
from devloop_cli.connect import files
from devloop_cli.connect.editors import chosen, next_steps
from devloop_cli.connect.link import local_link, stamp
from devloop_cli.options import load_settings
from devloop_cli.server.assembly import folder_bus, run_until_signalled
from devloop_cli.server.data_folder import DataFolder, key_of
from devloop_cli.server.nats_binary import find_or_install_server
from devloop_gateway.desk import Desk

LONGEST_PID = 48


class SetUp(NamedTuple):
    project: LocalProject
    created: bool
    has_brief: bool
    prd: str
    edits: list[files.Edit]
    editor_steps: list[str]
    notes: list[str]


def set_up(editor_names: str, new: bool) -> SetUp | None:
    """None if a signal ended it."""
    settings, editors, checkout = load_settings(), chosen(editor_names), _checkout(new)
    link = local_link(checkout.root)
    # Planned first, so that a file that cannot be read stops everything before anything has changed.
    edits = files.plan(link.root, [pointer for editor in editors for pointer in editor.pointers(link)])
    find_or_install_server(settings.nats_server, sys.stderr)
    known = checkout.project()
    pid = known.pid if known else pid_from(checkout.root.name)
    project = known if known and known.root != checkout.root else checkout.record_project(pid)
    local.address(project)
    if (state := run_until_signalled(_create_and_link(settings, project))) is None:
        return None
    files.write(edits)
    prd, notes = prd_path(project.root), kept_notes(project.data_dir)
    if prd != PRD:
        notes.append(f"{PRD} is yours, and is kept. To start from it: devloop send {PRD}")
    return SetUp(project, *state, prd, edits, next_steps(link, editors), notes)


def pid_from(folder_name: str) -> str:
    """An id takes only ASCII, so a name in another script gets a short hash."""
    unaccented = "".join(char for char in unicodedata.normalize("NFKD", folder_name) if not unicodedata.combining(char))
    words = re.sub(r"[^a-z0-9_]+", "-", unaccented.lower())[:LONGEST_PID].strip("-_")
    return words or f"project-{stamp(ascii(folder_name))[:6]}"


def _checkout(new: bool) -> Checkout:
    if (checkout := find_checkout()) is None:
        raise Invalid(f"{Path.cwd()} is not in a git repository.", remedy="Run `git init` first.")
    if checkout.root == Path.home().resolve():
        cause = "The nearest git repository is your home folder, where settings hold for all your work."
        raise Invalid(cause, remedy="Run `git init` in the product's own folder first.")
    if not (checkout.root.name.isprintable() and checkout.root.name == " ".join(checkout.root.name.split())):
        cause = f"The folder name {checkout.root.name!r} has extra spaces or a character that cannot be seen."
        raise Invalid(cause, remedy="Rename the folder.")
    if not (new or checkout.project()) and any(has_our_prd(checkout.root, name) for name in (PRD, SECOND_PRD)):
        raise Refused(NO_LOG, remedy=NO_LOG_REMEDY)
    return checkout


async def _create_and_link(settings: Settings, project: LocalProject) -> tuple[bool, bool]:
    """Gives whether the project is new, and whether it has had a brief."""
    async with folder_bus(settings, DataFolder.of_repository(project)) as bus:
        desk, key = await Desk.open(bus), key_of(project)
        created = not (await bus.log.load(key)).created
        await desk.ensure(key.cid, CreateProject(pid=key.pid, engine="agent", handoff="auto"))
        state = await desk.project(key)
        if state.link is None and state.status in ("active", "archived"):
            await desk.link(key, LinkRepository(name=project.root.name))
        await write_repository_files(bus.blobs, state, project, force=True)
        return created, bool(state.runs)
