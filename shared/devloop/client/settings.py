"""Which server and project a client speaks to, as `DEVLOOP_*` variables."""

from pydantic import SecretStr
from pydantic_settings import BaseSettings, SettingsConfigDict

from devloop.contracts.fields import Id


class ClientSettings(BaseSettings):
    model_config = SettingsConfigDict(env_prefix="DEVLOOP_", env_ignore_empty=True, frozen=True)

    url: str = "http://127.0.0.1:3010"
    token: SecretStr | None = None
    company: Id | None = None
    """Only a caller with no token needs to say."""
    project: Id | None = None
