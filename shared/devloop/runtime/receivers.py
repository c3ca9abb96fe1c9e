"""Where a company's webhooks go. An address is as secret as its key, so no message here repeats a value."""

import re
from base64 import b64decode
from collections.abc import Sequence
from contextlib import suppress
from urllib.parse import urlsplit

from pydantic import BaseModel, ConfigDict, SecretStr, field_validator

from devloop.contracts.patterns import ID_PATTERN

SECRET_PREFIX = "whsec_"
SHORTEST_KEY = 24


class Receiver(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid", hide_input_in_errors=True)

    url: SecretStr
    """Where to post what waits for a person."""
    secret: SecretStr
    """What each message is signed with."""
    company: str = "default"
    """Whose projects it is told of."""

    @property
    def key(self) -> bytes:
        return _key(self.secret)

    @field_validator("url")
    @classmethod
    def _address(cls, value: SecretStr) -> SecretStr:
        address = value.get_secret_value().strip()
        with suppress(ValueError):
            parts = urlsplit(address)
            if (
                parts.scheme in ("http", "https")
                and parts.hostname
                and parts.port != 0
                and re.fullmatch("[!-~]+", address)
            ):
                return SecretStr(address)
        raise ValueError("should read like https://HOST/PATH, in ASCII and with no spaces")

    @field_validator("secret")
    @classmethod
    def _secret(cls, value: SecretStr) -> SecretStr:
        with suppress(ValueError):
            if len(_key(value)) >= SHORTEST_KEY:
                return value
        made = f"echo {SECRET_PREFIX}$(openssl rand -base64 32)"
        raise ValueError(f"should be {SHORTEST_KEY} or more random bytes in base64; make one with `{made}`")

    @field_validator("company")
    @classmethod
    def _company(cls, value: str) -> str:
        if not re.fullmatch(ID_PATTERN, value):
            raise ValueError("should be one company's id")
        return value


def check_one_each(receivers: Sequence[Receiver]) -> None:
    companies = [one.company for one in receivers]
    if twice := next((one for one in companies if companies.count(one) > 1), None):
        raise ValueError(f"{twice} is given two webhooks; keep one")


def _key(secret: SecretStr) -> bytes:
    text = secret.get_secret_value().strip().removeprefix(SECRET_PREFIX).rstrip("=")
    return b64decode(text + "=" * (-len(text) % 4), validate=True)
