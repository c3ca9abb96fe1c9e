"""`devloop mcp`."""

import asyncio
from pathlib import Path
from typing import Annotated

from cyclopts import Parameter


def mcp(
    *,
    url: str | None = None,
    project: str | None = None,
    company: str | None = None,
    directory: Annotated[Path, Parameter(name="--dir")] = Path(),
) -> None:
    """Serve DevLoop's tools to a coding agent, over standard input and output. A token comes from DEVLOOP_TOKEN.

    Parameters
    ----------
    url
        The gateway. By default DEVLOOP_URL, or the repository's own, or else http://127.0.0.1:3010.
    project
        For calls that name none. By default DEVLOOP_PROJECT, or else the only one.
    company
        Needed only without a token. By default DEVLOOP_COMPANY.
    directory
        A folder of the repository that `devloop init` set up.
    """
    from devloop.client.api import connect
    from devloop.client.settings import ClientSettings
    from devloop.mcp_tools.server import Tools, create_server

    settings = ClientSettings.given(directory, url=url, project=project, company=company)

    async def serve() -> None:
        async with connect(settings) as api:
            await create_server(Tools(api, lambda: settings.project)).run_stdio_async()

    asyncio.run(serve())
