"""The REST API, narrowed to one project."""

from dataclasses import dataclass
from typing import Any

from devloop.client.api import Api

AGENT = "coding agent"
"""Who is recorded as having spoken, unless a token names a user."""


@dataclass(frozen=True)
class Scope:
    api: Api
    pid: str

    async def get(self, *path: str, **query: Any) -> Any:
        return await self.api.call("GET", "projects", self.pid, *path, **query)

    async def post(self, *path: str, body: object = None, **query: Any) -> Any:
        return await self.api.call("POST", "projects", self.pid, *path, body=body, **query)

    async def items(self, *path: str, **query: Any) -> list[Any]:
        return await self.api.items("projects", self.pid, *path, **query)
