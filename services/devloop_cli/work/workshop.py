from collections.abc import Mapping
from dataclasses import dataclass

from devloop_cli.work.command import Orders
from devloop_cli.work.gateway import Gateway
from devloop_cli.work.repository import Repository


@dataclass(frozen=True)
class Workshop:
    """What all the jobs of a runner share."""

    orders: Orders
    gateway: Gateway
    repository: Repository
    environment: Mapping[str, str]
    """For the person's two commands."""
