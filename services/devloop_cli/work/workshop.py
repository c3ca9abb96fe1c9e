from dataclasses import dataclass

from devloop_cli.work.command import Orders
from devloop_cli.work.environment import allowed, redacted
from devloop_cli.work.gateway import Gateway
from devloop_cli.work.repository import Repository


@dataclass(frozen=True)
class Workshop:
    """What all the jobs of a runner share."""

    orders: Orders
    gateway: Gateway
    repository: Repository

    def environment(self, *, for_agent: bool) -> dict[str, str]:
        """For one of the person's two commands."""
        return allowed(self.repository.git.environment, self.orders.keep_env, for_agent=for_agent)

    def redacted(self, output: str) -> str:
        return redacted(output, self.repository.git.environment)
