"""A project's repository, as callers see it. It has a name here, and never a path on the server."""

from typing import Literal

from devloop.contracts.base import Model
from devloop.contracts.commands import Call
from devloop.contracts.fields import Label


class RepositoryName(Model):
    name: str


class LinkRepository(Call):
    name: Label
    """One of GET /repositories."""


class Link(Model):
    name: str
    by: str
    ts: str


class CodeFile(Model):
    path: str
    kind: Literal["source", "test"]
    found_by: Literal["commit", "search"]
    """`commit`: the unit's passed work changed it. `search`: it only has the requirement's words."""


class RelevantFile(Model):
    path: str
    why: str
    symbols: tuple[str, ...] = ()
