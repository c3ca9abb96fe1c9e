"""Whether an installation is in order. Each service answers for what only it knows, and nothing of it is stored."""

from typing import Literal

from devloop.contracts.base import EngineName, Model
from devloop.contracts.queries import Query

Health = Literal["ok", "warning", "failed"]


class Check(Model):
    name: str
    """`bus`, a service's name, `engine`, `forge`, `webhook`, `projects` or `storage`."""
    status: Health
    detail: str
    remedy: str = ""


class Status(Model):
    version: str
    engine: EngineName | None
    """None if the PM does not answer."""
    status: Health
    """The worst of the checks."""
    checks: tuple[Check, ...]


class Checks(Model):
    checks: tuple[Check, ...]
    engine: EngineName | None = None


class CheckQuery(Query):
    cid: str


class CheckEngine(CheckQuery):
    subject = "devloop.query.check_engine"


class CheckForges(CheckQuery):
    subject = "devloop.query.check_forges"


class CheckStore(CheckQuery):
    subject = "devloop.query.check_store"


class CheckWebhook(CheckQuery):
    subject = "devloop.query.check_webhook"
