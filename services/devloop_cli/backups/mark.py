"""The mark that the log stream carries from before a restore's first write until after its last."""

from devloop.bus.connection import Bus
from devloop.project.errors import Refused

RESTORING = "devloop.restoring"


def check_whole(bus: Bus) -> None:
    """Before anything is served or read: a service that saw half of a log would do again what the rest records."""
    if RESTORING in bus.marks:
        raise Refused("A restore into this installation has not finished.", remedy="Let it finish, or run it again.")
