"""Typed requests to the Architect, which alone knows the forges. Neither they nor their answers are stored."""

from devloop.contracts.base import Model
from devloop.contracts.fields import ProjectKey
from devloop.contracts.queries import Query


class LocatePullRequest(Query):
    subject = "devloop.query.pull_request"
    project: ProjectKey
    number: int


class Location(Model):
    url: str | None
    """None if no repository serves the project."""
