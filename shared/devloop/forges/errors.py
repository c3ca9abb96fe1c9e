from devloop.project.errors import Unavailable


class ForgeError(Unavailable):
    """Safe to store and show: it holds no address, no token, and nothing that the forge said."""

    def __init__(self, cause: str, *, remedy: str, transient: bool = False, wait: float | None = None) -> None:
        super().__init__(cause, remedy=remedy)
        self.transient = transient
        self.wait = wait
        """The seconds that the forge asked for before the next request."""


class Rejected(ForgeError):
    """The forge would not take what was sent. Each forge has its own status for "that exists already"."""
