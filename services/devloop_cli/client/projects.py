"""`devloop projects`."""

from contextlib import suppress
from dataclasses import replace
from typing import Annotated, Any, Literal

from cyclopts import App, Parameter

from devloop.client.own_files import kept_notes
from devloop.client.settings import LocalSettings
from devloop.project.errors import NotFound
from devloop.text.counts import counted
from devloop_cli.client.options import HERE, Server, Yes
from devloop_cli.client.session import Session
from devloop_cli.terminal.output import Fields, confirm

Pid = Annotated[str | None, Parameter(help="The project. By default, as for --project.")]

LISTED: Fields = {
    "id": "pid",
    "status": "status",
    "prd": "prd_rev",
    "design": "design_status",
    "inbox": "waiting",
    "name": "name",
}
SHOWN: Fields = {
    "Project": "pid",
    "Name": "name",
    "Status": "status",
    "Language": "language",
    "PRD": lambda one: _site(one, "prd", one["prd_rev"]) or "none",
    "Design": lambda one: [one["design_status"], _site(one, "sdd", one["design_rev"])],
    "Units": lambda one: ", ".join(f"{count:,} {status}" for status, count in one["queue"]["units"].items() if count),
    "Held for": lambda one: ", ".join(f"{why}: {count:,}" for why, count in one["queue"]["waiting"].items() if count),
    "Repository": "repository.name",
    "Inbox": "waiting",
    "Dashboard": lambda view: view.get("dashboard"),
    "Notes": lambda view: view.get("notes"),
}

app = App(name="projects")


@app.default
@app.command(name="list")
async def list_projects(*, server: Server = HERE) -> None:
    """List the company's projects, less the abandoned ones."""
    async with server.open(project=False) as company:
        company.table(await company.items("projects"), LISTED, "No projects. Make one: devloop projects create ID")


@app.command
async def create(
    pid: Annotated[str, Parameter(help="Its id: letters, digits, - and _.")],
    /,
    *,
    name: Annotated[str | None, Parameter(help="By default, the title of its brief.")] = None,
    language: Annotated[Literal["en", "zh"] | None, Parameter(help="By default, that of its brief.")] = None,
    handoff: Annotated[Literal["manual", "auto"], Parameter(help="With auto, a design follows the brief.")] = "manual",
    server: Server = HERE,
) -> None:
    """Create an empty project."""
    async with server.open(project=False) as company:
        made = await company.post("projects", pid=pid, name=name, language=language, handoff=handoff)
        flags = replace(server, project=pid).flags
        company.tell(made, f"Created {pid}. To send its brief: devloop send TEXT_OR_FILE{flags}")


@app.command
async def show(pid: Pid = None, /, *, server: Server = HERE) -> None:
    """Show a project's revisions, sites and units."""
    async with _naming(server, pid).open() as project:
        view = await project.get() | {"address": project.address, "queue": await project.get("queue")}
        project.record(view | {"repository": await _repository(project)} | _on_disk(project), SHOWN)


@app.command
async def sign_off(pid: Pid = None, /, *, yes: Yes = False, server: Server = HERE) -> None:
    """Close a project as shipped. This is final."""
    async with _naming(server, pid).open() as project:
        left = sum(count for status, count in (await project.get("queue"))["units"].items() if status != "passed")
        unfinished = f" {counted(left, 'unit has', 'units have')} not passed." * (left > 0)
        confirm(f"Signing off {project.pid} is final: it takes no more feedback.{unfinished}", yes)
        view = await project.post("sign-off")
        project.tell(view, f"Signed off {project.pid} at revision {view['prd_rev']}.")


@app.command
async def abandon(pid: Pid = None, /, *, yes: Yes = False, server: Server = HERE) -> None:
    """Close a project and cancel its runs. This is final, and deletes nothing."""
    async with _naming(server, pid).open() as project:
        await project.get()
        confirm(f"Abandoning {project.pid} is final: it takes no more feedback.", yes)
        project.tell(await project.post("abandon"), f"Abandoned {project.pid}. Its files are kept.")


@app.command
async def purge(
    pid: Annotated[str, Parameter(help="It has no default.")],
    /,
    *,
    yes: Yes = False,
    server: Server = HERE,
) -> None:
    """Erase a project's log, files and folder, and the memory that only it gave."""
    async with server.open(project=False) as company:
        confirm(f"Purging {pid} erases all of it, and cannot be undone.", yes, word=pid)
        await company.within(pid).call("DELETE", confirm=pid)
        company.tell({"pid": pid, "purged": True}, f"Purged {pid}.")


@app.command
async def link(
    name: Annotated[str | None, Parameter(help="Leave it out to list those that the server offers.")] = None,
    /,
    *,
    server: Server = HERE,
) -> None:
    """Link a repository, so that the design starts from its modules."""
    async with server.open(project=name is not None) as at:
        if name is None:
            none = "The server offers none. Start it with --repo FOLDER, or set DEVLOOP_CODE_DIR."
            at.table(await at.items("repositories"), {"repository": "name"}, none)
        else:
            at.tell(await at.call("PUT", "repository", body={"name": name}), f"Linked {name} to {at.pid}.")


@app.command
async def unlink(*, server: Server = HERE) -> None:
    """Unlink the repository. The modules keep their paths."""
    async with server.open() as project:
        await project.call("DELETE", "repository")
        project.tell({"pid": project.pid, "repository": None}, f"{project.pid} has no repository.")


def _site(view: dict[str, Any], site: str, rev: int) -> str | None:
    return f"revision {rev}, {view.get('folder') or view['address']}/{site}/index.html" if rev else None


def _on_disk(project: Session) -> dict[str, Any]:
    """A repository's server comes and goes, so its sites are opened as files."""
    if not isinstance(settings := project.settings, LocalSettings):
        return {}
    data_dir = settings.checkout.data_dir
    folder = data_dir / "companies" / (settings.company or "default") / "projects" / project.pid
    return {"folder": str(folder), "dashboard": f"{settings.address()}/", "notes": kept_notes(data_dir)}


def _naming(server: Server, pid: str | None) -> Server:
    return server if pid is None else replace(server, project=pid)


async def _repository(project: Session) -> Any:
    with suppress(NotFound):
        return await project.get("repository")
    return None
