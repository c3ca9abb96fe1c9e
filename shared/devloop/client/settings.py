"""Which server and project a client speaks to, from its options, `DEVLOOP_*` variables, or its repository.

It does without pydantic, which would add a third to the time of every client command.
"""

import os
import re
from dataclasses import dataclass, field, fields
from pathlib import Path

from devloop.client import local
from devloop.client.checkout import Checkout, devloop_checkout
from devloop.contracts.patterns import ID_PATTERN
from devloop.project.errors import Invalid

API_ROOT = "/api/devloop"


@dataclass(frozen=True)
class ClientSettings:
    url: str = "http://127.0.0.1:3010"
    """The gateway. If it is not set, a repository that `devloop init` set up uses its own."""
    token: str | None = field(default=None, repr=False)
    """What `devloop token create` printed. A gateway on loopback needs none."""
    company: str | None = None
    """Only a caller with no token needs to say."""
    project: str | None = None
    """By default, the repository's, or the company's only one."""

    def __post_init__(self) -> None:
        # An editor may pass `${env:DEVLOOP_TOKEN}` on as it stands when the variable is not set.
        if self.token and self.token.startswith("${"):
            object.__setattr__(self, "token", None)
        for name, value in (("company", self.company), ("project", self.project)):
            if value is not None and not re.fullmatch(ID_PATTERN, value):
                remedy = f"Check --{name} or DEVLOOP_{name.upper()}: an id has 1 to 64 letters, digits, '-' or '_'."
                raise Invalid(f"The {name} {value[:80]!r} is not an id.", remedy=remedy)

    @staticmethod
    def given(folder: Path = Path(), /, **options: str | None) -> "ClientSettings":
        """A command's options, then the variables. If neither names a server, the folder's repository has its own."""
        variables = {
            setting.name: os.environ.get(f"DEVLOOP_{setting.name.upper()}") for setting in fields(ClientSettings)
        }
        found = {name: value for name, value in variables.items() if value}
        found |= {name: value for name, value in options.items() if value is not None}
        if "url" in found or (checkout := devloop_checkout(folder)) is None:
            return ClientSettings(**found)
        project = checkout.project()
        # A token is for some other server: this one would refuse it.
        pid = found.get("project", project.pid if project else None)
        return LocalSettings(company=found.get("company"), project=pid, checkout=checkout)

    def address(self) -> str:
        """The gateway's base URL. Ask before each request, since a repository's server may have moved."""
        return self.url.rstrip("/").removesuffix(API_ROOT)

    @property
    def repository(self) -> Path | None:
        """The root of the checkout in which `devloop init` was run, if the settings came from there."""
        return None


@dataclass(frozen=True, kw_only=True)
class LocalSettings(ClientSettings):
    """For a repository's own server, which is started when it is needed. `url` is not used."""

    checkout: Checkout

    def address(self) -> str:
        return local.address(self.checkout.required_project())

    @property
    def repository(self) -> Path | None:
        project = self.checkout.project()
        return project.root if project else None
