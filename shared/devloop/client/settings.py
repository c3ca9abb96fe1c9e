"""Which server and project a client speaks to, as `DEVLOOP_*` variables."""

from typing import Any, Self

from pydantic import SecretStr, field_validator
from pydantic_settings import BaseSettings, SettingsConfigDict

from devloop.contracts.fields import Id


class ClientSettings(BaseSettings):
    model_config = SettingsConfigDict(env_prefix="DEVLOOP_", env_ignore_empty=True, frozen=True)

    url: str = "http://127.0.0.1:3010"
    """The gateway."""
    token: SecretStr | None = None
    """What `devloop token create` printed. A gateway on loopback needs none."""
    company: Id | None = None
    """Only a caller with no token needs to say."""
    project: Id | None = None
    """By default, the company's only one."""

    @classmethod
    def given(cls, **options: Any) -> Self:
        """With those of a command's options that were given laid over the variables."""
        return cls(**{name: value for name, value in options.items() if value is not None})

    @field_validator("token")
    @classmethod
    def _unless_a_placeholder(cls, token: SecretStr | None) -> SecretStr | None:
        """An editor may pass `${env:DEVLOOP_TOKEN}` on as it stands when the variable is not set."""
        return None if token and token.get_secret_value().startswith("${") else token
