"""Which repository serves which projects. An address is as secret as a token, so no message here repeats a value."""

import re
from collections.abc import Sequence
from contextlib import suppress
from typing import Literal, Self
from urllib.parse import urlsplit

from pydantic import BaseModel, ConfigDict, SecretStr, field_validator, model_validator

from devloop.contracts.fields import ProjectKey
from devloop.contracts.patterns import ID_PATTERN

ForgeKind = Literal["github", "gitlab", "gitea"]

_KINDS: dict[str, ForgeKind] = {"github.com": "github", "gitlab.com": "gitlab", "gitea.com": "gitea"}
_ADDRESS = re.compile(r"https?://([\w.-]+|\[[\da-f:]+\])(:\d{1,5})?(/(?!\.+(/|$))[\w.-]+)*", re.ASCII | re.IGNORECASE)
_ID = ID_PATTERN.strip("^$")


class Repository(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid", hide_input_in_errors=True)

    url: SecretStr
    """The repository's page, as in a browser."""
    token: SecretStr
    """It must be able to push a branch and open a pull request."""
    kind: ForgeKind | None = None
    """Known for github.com, gitlab.com and gitea.com."""
    base: str | None = None
    """The branch that pull requests go to. By default, the repository's default branch."""
    projects: str = "default/*"
    """Whom it serves: `COMPANY/PROJECT` or `COMPANY/*`."""
    root: SecretStr | None = None
    """The front page of a GitLab that is installed under a path, which would be taken for a group."""

    @field_validator("url", "root")
    @classmethod
    def _address(cls, value: SecretStr | None) -> SecretStr | None:
        if value is None:
            return None
        address = value.get_secret_value().strip().rstrip("/").removesuffix(".git")
        # The parser's own messages would repeat the host.
        with suppress(ValueError):
            if _ADDRESS.fullmatch(address) and (parts := urlsplit(address)).port != 0:
                return SecretStr(f"{parts.scheme}://{parts.netloc.lower()}{parts.path}")
        raise ValueError("should read like https://HOST/OWNER/NAME, with no user, password or query")

    @field_validator("token")
    @classmethod
    def _token(cls, value: SecretStr) -> SecretStr:
        if not re.fullmatch(r"[!-~]+", token := value.get_secret_value().strip()):
            raise ValueError("should be the token alone: ASCII, with no spaces")
        return SecretStr(token)

    @field_validator("projects")
    @classmethod
    def _projects(cls, value: str) -> str:
        if not re.fullmatch(rf"{_ID}/({_ID}|\*)", value):
            raise ValueError("should be COMPANY/PROJECT or COMPANY/*; a repository serves one company")
        return value

    @model_validator(mode="after")
    def _whole(self) -> Self:
        if not self.url.get_secret_value().startswith(f"{self.front_page}/"):
            raise ValueError("url should end in OWNER/NAME, and begin with root if that is set")
        if "/" not in self.path:
            raise ValueError("url should end in OWNER/NAME")
        return self

    @property
    def forge(self) -> ForgeKind:
        if kind := self.kind or _KINDS.get(urlsplit(self.url.get_secret_value()).netloc):
            return kind
        raise ValueError("kind is needed for this host: github, gitlab or gitea")

    @property
    def front_page(self) -> str:
        parts = urlsplit(self.url.get_secret_value())
        # Only GitLab nests groups, so elsewhere all before OWNER/NAME is the forge's own.
        prefix = "" if self.forge == "gitlab" else "/".join(parts.path.split("/")[:-2])
        return self.root.get_secret_value() if self.root else f"{parts.scheme}://{parts.netloc}{prefix}"

    @property
    def path(self) -> str:
        return self.url.get_secret_value().removeprefix(f"{self.front_page}/")

    @property
    def identity(self) -> str:
        """The same for two spellings of one repository."""
        return re.sub(r"^https?://([^/]+?)(:80|:443)?/", r"\1/", self.url.get_secret_value().lower())


def check_apart(repositories: Sequence[Repository]) -> None:
    served: set[str] = set()
    owners: dict[str, str] = {}
    for one in repositories:
        if one.projects in served:
            raise ValueError(f"{one.projects} is given two repositories; keep one")
        served.add(one.projects)
        company = one.projects.partition("/")[0]
        if (first := owners.setdefault(one.identity, company)) != company:
            raise ValueError(f"the companies {first} and {company} are given the same repository; give each its own")


def serving(repositories: Sequence[Repository], key: ProjectKey) -> Repository | None:
    """The project's own, else its company's."""
    wanted = (f"{key.cid}/{key.pid}", f"{key.cid}/*")
    return next((one for projects in wanted for one in repositories if one.projects == projects), None)
