"""What every client command takes. `devloop --help` imports this, so it imports nothing heavy."""

import shlex
from contextlib import AbstractAsyncContextManager
from dataclasses import dataclass
from typing import TYPE_CHECKING, Annotated

from cyclopts import Group, Parameter

if TYPE_CHECKING:
    from devloop.client.settings import ClientSettings
    from devloop_cli.client.session import Session

COMMON = Group("Server and output", sort_key=1)

Yes = Annotated[bool, Parameter(name=("--yes", "-y"), negative=(), help="Do not ask first.")]
CostOnly = Annotated[bool, Parameter(negative=(), help="Show what it would cost, and change nothing.")]
Origin = Annotated[str, Parameter(help="Who it is from. With a token, always the token's user.")]


@Parameter(name="*", group=COMMON, negative=())
@dataclass(frozen=True, kw_only=True)
class Server:
    """There is no option for the token, since other users of a machine can read its command lines."""

    url: Annotated[
        str | None, Parameter(help="By default DEVLOOP_URL, the repository's, or http://127.0.0.1:3010.")
    ] = None
    company: Annotated[str | None, Parameter(help="By default DEVLOOP_COMPANY, or that of DEVLOOP_TOKEN.")] = None
    project: Annotated[str | None, Parameter(help="By default DEVLOOP_PROJECT, or else the only one.")] = None
    as_json: Annotated[bool, Parameter(name="--json", help="Print JSON.")] = False

    @property
    def flags(self) -> str:
        """To end a suggested command with, so that it reaches the same project."""
        named = {"url": self.url, "company": self.company, "project": self.project}
        return "".join(f" --{name} {shlex.quote(value)}" for name, value in named.items() if value)

    def settings(self) -> "ClientSettings":
        from devloop.client.settings import ClientSettings

        return ClientSettings.given(url=self.url, company=self.company, project=self.project)

    def open(self, *, project: bool = True) -> AbstractAsyncContextManager["Session"]:
        """A session whose paths are under the project, or with `project=False`, under the company."""
        from devloop_cli.client.session import open_session

        return open_session(self, project)


HERE = Server()
