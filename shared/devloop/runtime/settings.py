"""What an operator can set, as `DEVLOOP_*` variables."""

from typing import Literal

from pydantic import Field, SecretStr
from pydantic_settings import BaseSettings, SettingsConfigDict

from devloop.contracts.base import EngineName


class Settings(BaseSettings):
    model_config = SettingsConfigDict(env_prefix="DEVLOOP_", env_ignore_empty=True, frozen=True)

    engine: EngineName = "rules"
    model: str = "claude-sonnet-5-6"
    input_price: float | None = Field(default=None, ge=0)
    """US dollars for a million tokens. Known models have their own."""
    output_price: float | None = Field(default=None, ge=0)
    model_concurrency: int = Field(default=16, ge=1)
    token_budget: int = Field(default=2_000_000, ge=1)
    cost_budget: float = Field(default=20, gt=0)
    """US dollars a run."""
    openai_url: str | None = None
    """The `openai` engine's server, such as http://127.0.0.1:8080/v1. It has no default."""
    openai_key: SecretStr | None = None

    nats_url: SecretStr | None = None
    nats_server: str | None = None
    ack_wait: float = Field(default=10, ge=1)
    """Seconds of silence after which a worker's job goes to another."""

    idle_days: float = Field(default=30, gt=0)
    """A project is archived after this long without a word from a person."""

    log_level: Literal["DEBUG", "INFO", "WARNING", "ERROR"] = "WARNING"
