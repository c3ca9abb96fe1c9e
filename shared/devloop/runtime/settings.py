"""What an operator can set, as `DEVLOOP_*` variables."""

import json
from typing import Annotated, Any, Literal, TypeVar

from pydantic import (
    BaseModel,
    DirectoryPath,
    Field,
    FilePath,
    SecretStr,
    ValidationError,
    ValidationInfo,
    field_validator,
)
from pydantic_settings import BaseSettings, NoDecode, SettingsConfigDict

from devloop.contracts.base import EngineName
from devloop.runtime.receivers import Receiver, check_one_each
from devloop.runtime.repositories import Repository, check_apart

M = TypeVar("M", bound=BaseModel)


class Settings(BaseSettings):
    model_config = SettingsConfigDict(
        env_prefix="DEVLOOP_",
        env_ignore_empty=True,
        env_nested_delimiter="_",
        env_nested_max_split=1,
        hide_input_in_errors=True,
        frozen=True,
    )

    engine: EngineName = "rules"
    """What drafts."""
    model: str = "claude-sonnet-5-6"
    """The model's name."""
    effort: Literal["low", "medium", "high", "xhigh", "max", "omit"] | None = None
    """How hard the model thinks, at every step. Unset, each step asks for medium; `omit` sends no effort."""
    input_price: float | None = Field(default=None, ge=0)
    """US dollars for a million tokens. Known models have their own; for others a high price is assumed."""
    output_price: float | None = Field(default=None, ge=0)
    """The same, for what the model writes."""
    model_concurrency: int = Field(default=16, ge=1)
    """A run's model calls at once."""
    token_budget: int = Field(default=2_000_000, ge=1)
    """Tokens after which a run pauses."""
    cost_budget: float = Field(default=20, gt=0)
    """US dollars a run."""
    openai_url: str | None = None
    """The `openai` engine's server, such as http://127.0.0.1:8080/v1. It has no default."""
    openai_key: SecretStr | None = None
    """That server's key, if it has one."""

    nats_url: SecretStr | None = None
    """The bus, for `devloop serve`: nats://USER@HOST:4222, or tls://…; several with commas."""
    nats_password: SecretStr | None = None
    """That user's password, if the address does not hold it."""
    nats_creds: FilePath | None = None
    """A NATS .creds file, instead of a user and a password."""
    nats_ca: FilePath | None = None
    """The authority that signed the bus's certificate, in PEM. With it, TLS is required."""
    nats_cert: FilePath | None = None
    """A client certificate, in PEM."""
    nats_key: FilePath | None = None
    """Its key."""
    nats_replicas: int = Field(default=1, ge=1, le=5)
    """Copies of each stream: 3 on a cluster. It counts when the streams are first created."""
    nats_server: str | None = None
    """The `nats-server` program. By default it is looked for, first on PATH."""
    ack_wait: float = Field(default=10, ge=1)
    """Seconds of silence after which a worker's job goes to another."""
    stop_seconds: float = Field(default=20, ge=0)
    """How long `devloop serve` lets its jobs finish once it is told to stop."""
    idle_seconds: float = Field(default=600, ge=1)
    """A server that started by itself in a repository stops after this long with no request and no work."""

    idle_days: float = Field(default=30, gt=0)
    """A project is archived after this long without a word from a person."""

    forge: Annotated[Repository | None, NoDecode] = None
    """One repository: DEVLOOP_FORGE_URL, DEVLOOP_FORGE_TOKEN and so on."""
    forges: Annotated[tuple[Repository, ...], NoDecode] = ()
    """More of them, as a JSON list."""
    pull_request_poll: float = Field(default=60, ge=0.1)
    """Seconds between looks at the open pull requests."""

    webhook: Annotated[Receiver | None, NoDecode] = None
    """Told of what waits for a person: DEVLOOP_WEBHOOK_URL, DEVLOOP_WEBHOOK_SECRET, DEVLOOP_WEBHOOK_COMPANY."""
    webhooks: Annotated[tuple[Receiver, ...], NoDecode] = ()
    """Those of further companies, as a JSON list."""

    code_dir: DirectoryPath | None = None
    """Its subfolder COMPANY/NAME is a repository that the company may link."""

    log_level: Literal["DEBUG", "INFO", "WARNING", "ERROR"] = "WARNING"
    """How much DevLoop logs."""
    log_format: Literal["text", "json"] = "text"
    """`json` is one object a line, with the trace's id."""

    @property
    def repositories(self) -> tuple[Repository, ...]:
        return (self.forge, *self.forges) if self.forge else self.forges

    @property
    def receivers(self) -> tuple[Receiver, ...]:
        return (self.webhook, *self.webhooks) if self.webhook else self.webhooks

    @field_validator("webhook", mode="before")
    @classmethod
    def _one_receiver(cls, value: Any) -> Receiver | None:
        return _one(Receiver, value, "DEVLOOP_WEBHOOK_URL and DEVLOOP_WEBHOOK_SECRET")

    @field_validator("webhooks", mode="before")
    @classmethod
    def _more_receivers(cls, value: Any, info: ValidationInfo) -> list[Receiver]:
        more = _several(Receiver, value, '{"company": "acme", "url": "…", "secret": "…"}')
        check_one_each([one for one in (info.data.get("webhook"), *more) if one])
        return more

    @field_validator("forge", mode="before")
    @classmethod
    def _one_repository(cls, value: Any) -> Repository | None:
        return _one(Repository, value, "DEVLOOP_FORGE_URL and DEVLOOP_FORGE_TOKEN")

    @field_validator("forges", mode="before")
    @classmethod
    def _more_repositories(cls, value: Any, info: ValidationInfo) -> list[Repository]:
        more = _several(Repository, value, '{"projects": "acme/*", "url": "…", "token": "…"}')
        check_apart([one for one in (info.data.get("forge"), *more) if one])
        return more


def _one(model: type[M], value: object, variables: str) -> M | None:
    if isinstance(value, str):
        raise ValueError(f"is not a setting; set {variables}")
    return None if value is None else _checked(model, value, "")


def _several(model: type[M], value: object, example: str) -> list[M]:
    wanted = f"should be a JSON list, such as [{example}]"
    try:
        entries = json.loads(value) if isinstance(value, str) else value
    except json.JSONDecodeError as error:
        raise ValueError(f"is not JSON: {error}; it {wanted}") from None
    if not isinstance(entries, list | tuple):
        raise ValueError(wanted)
    return [_checked(model, entry, f"entry {number}: ") for number, entry in enumerate(entries, 1)]


def _checked(model: type[M], fields: object, place: str) -> M:
    """Names the field in the message, unless it is unknown: a misplaced secret would be its name."""
    try:
        return model.model_validate(fields)
    except ValidationError as error:
        fault = error.errors()[0]
        if fault["type"] == "extra_forbidden":
            raise ValueError(f"{place}the only fields are {', '.join(model.model_fields)}") from None
        named = (*map(str, fault["loc"]), fault["msg"].removeprefix("Value error, "))
        raise ValueError(place + ": ".join(named)) from None
