"""The request that has one indexer replica make its projections again."""

from devloop.contracts.base import Model
from devloop.contracts.fields import Id

ROLL_CALL = "devloop.query.rebuild"
"""Every replica answers it with the subject on which it takes `Rebuild`."""


class Rebuild(Model):
    cid: Id
    pid: Id | None = None
    """Without it, the company's memory folder and the caches of its repositories."""


class Rebuilt(Model):
    has_folder: bool = False
    """It is a project, and not a purged one."""
    fault: str | None = None
