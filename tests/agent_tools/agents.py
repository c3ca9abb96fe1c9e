"""The official MCP client, on each way to the tools."""

from contextlib import asynccontextmanager

import httpx2
from mcp import Client, StdioServerParameters
from mcp.client.streamable_http import streamable_http_client

from devloop.client.api import connect
from devloop.client.settings import ClientSettings
from devloop.mcp_tools.server import Tools, create_server
from tests.support.devloop import DEVLOOP

LOCKOUT = "Lock the account after 5 failed sign-in attempts."


class Agent:
    def __init__(self, client):
        self.client = client

    async def call(self, tool, **arguments):
        result = await self.client.call_tool(tool, arguments)
        assert not result.is_error, result.content[0].text
        return result.structured_content

    async def text(self, tool, **arguments):
        """Of a tool that answers in Markdown."""
        result = await self.client.call_tool(tool, arguments)
        assert not result.is_error, result.content[0].text
        return result.content[0].text

    async def error(self, tool, **arguments):
        """What the tool refused with, or None."""
        result = await self.client.call_tool(tool, arguments)
        return result.content[0].text if result.is_error else None


def holding(claimed):
    return {name: claimed[name] for name in ("unit_id", "lease", "contract_hash")}


def approved(server, *lines, **fields):
    project = server.project(*lines, **fields)
    project.accept()
    project.approve_change()
    return project


@asynccontextmanager
async def over_http(url, company=None, token=None, project=None, mode="auto"):
    headers = {"Authorization": f"Bearer {token}"} if token else {"X-Company-Id": company}
    address = f"{url}/api/devloop/mcp" + (f"?project={project}" if project else "")
    async with (
        httpx2.AsyncClient(headers=headers, trust_env=False, timeout=120) as http,
        Client(streamable_http_client(address, http_client=http), mode=mode) as client,
    ):
        yield Agent(client)


@asynccontextmanager
async def over_stdio(url, mode="auto", **settings):
    variables = {f"DEVLOOP_{name.upper()}": value for name, value in settings.items()}
    process = StdioServerParameters(command=DEVLOOP, args=["mcp", "--url", url], env=variables)
    async with Client(process, mode=mode) as client:
        yield Agent(client)


@asynccontextmanager
async def in_process(url, project=None, patience=120, **settings):
    """What `devloop mcp` serves, without the seconds that a process takes to start."""
    async with (
        connect(ClientSettings(url=url, **settings)) as api,
        Client(create_server(Tools(api, lambda: project, patience))) as client,
    ):
        yield Agent(client)
