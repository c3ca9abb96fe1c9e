"""What a company prefers, whatever the project."""

from datetime import datetime

from devloop.contracts.base import Model


class Memory(Model):
    id: str
    """The same for the same words."""
    topic: str
    text: str
    projects: tuple[str, ...]
    """Those in which someone said it."""
    time: datetime
    """When it was last said."""
