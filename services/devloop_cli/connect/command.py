"""The command line of `devloop connect`."""

import asyncio
import json
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from cyclopts import Parameter

from devloop_cli.options import Json

if TYPE_CHECKING:
    from devloop.client.settings import ClientSettings


def connect(
    *,
    directory: Annotated[Path, Parameter(name="--dir")] = Path(),
    url: str | None = None,
    project: str | None = None,
    company: str | None = None,
    editors: Annotated[str, Parameter(name="--for")] = "claude,cursor,codex",
    dry_run: Annotated[bool, Parameter(negative=())] = False,
    as_json: Json = False,
) -> None:
    """Point Claude Code, Cursor and Codex at a project. What people wrote is kept, and no token is written.

    Parameters
    ----------
    directory
        The folder that holds the project's code: a repository, or a folder in one.
    url
        The gateway. By default DEVLOOP_URL, or else http://127.0.0.1:3010.
    project
        By default DEVLOOP_PROJECT, or else the gateway's only one.
    company
        Needed only without a token. By default DEVLOOP_COMPANY.
    editors
        Which editors, with commas between.
    dry_run
        Show the changes, and write nothing.
    as_json
        Print the result as JSON.
    """
    from devloop.client.settings import ClientSettings, LocalSettings
    from devloop.project.errors import Invalid
    from devloop_cli.connect import files
    from devloop_cli.connect.editors import chosen, next_steps
    from devloop_cli.connect.link import link_of

    settings, wanted = ClientSettings.given(directory, url=url, project=project, company=company), chosen(editors)
    if isinstance(settings, LocalSettings):
        remedy = "To write its settings again, run `devloop init`. To point the editors at another server, give --url."
        raise Invalid("This repository was set up by `devloop init`.", remedy=remedy)
    link = link_of(directory, settings, lambda: asyncio.run(_only_project(settings)))
    edits = files.plan(link.root, [pointer for editor in wanted for pointer in editor.pointers(link)])
    if not dry_run:
        files.write(edits)
    if as_json:
        told = {"root": str(link.root), "folder": link.folder, "project": link.project, "server": link.server}
        listed = [{"path": one.name, "action": one.action, "diff": one.diff} for one in edits]
        print(json.dumps(told | {"dry_run": dry_run, "files": listed}, indent=2))
        return
    print(f"{'A dry run for' if dry_run else 'Project'} {link.project}, as the server {link.server}, in {link.root}:")
    print(*files.listing(edits), sep="\n")
    print("", *([one.diff for one in edits if one.diff] if dry_run else next_steps(link, wanted)), sep="\n")


async def _only_project(settings: "ClientSettings") -> str:
    from devloop.client import api
    from devloop.client.projects import only_project
    from devloop.project.errors import Unavailable

    async with api.connect(settings) as gateway:
        try:
            return await only_project(gateway, "Name one with --project.")
        except Unavailable as error:
            raise Unavailable(error.cause, remedy=f"{error.remedy} With --project, it need not run.") from None
