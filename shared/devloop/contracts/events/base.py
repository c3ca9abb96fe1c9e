"""What every event is made of."""

from typing import ClassVar, Literal

from devloop.contracts.base import Model
from devloop.contracts.runs import Agent

Service = Literal["gateway", "pm", "architect", "validator", "indexer"]


class BaseEvent(Model):
    owner: ClassVar[Service]

    @property
    def writer(self) -> Service:
        """The one service that may write it."""
        return self.owner


class RunEvent(BaseEvent):
    call_id: str


class AgentEvent(RunEvent):
    """Each agent writes it of its own runs."""

    agent: Agent = "pm"

    @property
    def writer(self) -> Service:
        return self.agent
