"""What every contract is made of."""

from typing import Literal

from pydantic import BaseModel, ConfigDict

Language = Literal["en", "zh"]
EngineName = Literal["rules", "agent", "claude", "openai"]
ProjectEngine = Literal["rules", "agent"]
"""The engines that a request may choose: neither spends the operator's key."""


class Model(BaseModel):
    # Schemas are built on first use: most processes need few of them, and start-up time counts.
    model_config = ConfigDict(frozen=True, defer_build=True)
