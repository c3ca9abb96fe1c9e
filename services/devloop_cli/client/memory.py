"""`devloop memory`."""

from typing import Annotated

from cyclopts import App, Parameter

from devloop_cli.client.options import HERE, Server
from devloop_cli.terminal.output import Fields

LISTED: Fields = {"id": "id", "topic": "topic", "said in": "projects", "text": "text"}

app = App(name="memory")


@app.default
@app.command(name="list")
async def list_memory(*, server: Server = HERE) -> None:
    """List the company's conventions, newest first."""
    async with server.open(project=False) as company:
        company.table(await company.items("memory"), LISTED, "The company's memory is empty.")


@app.command
async def forget(
    key: Annotated[str, Parameter(name="id", help="As list prints it.")], /, *, server: Server = HERE
) -> None:
    """Erase a convention. Projects that were given it keep their copy."""
    async with server.open(project=False) as company:
        await company.call("DELETE", "memory", key)
        company.tell({"id": key, "forgotten": True}, f"Forgot {key}.")
