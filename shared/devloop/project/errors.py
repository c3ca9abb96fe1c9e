"""Why a command was not carried out. Each names the cause and the way out."""


class Problem(Exception):
    def __init__(self, cause: str, *, remedy: str) -> None:
        super().__init__(f"{cause} {remedy}")
        self.cause = cause
        self.remedy = remedy


class Invalid(Problem):
    """The input is malformed."""


class Unsound(Problem):
    """The input is well formed, and breaks a rule of the design. `path` is a cycle, or ends in the unknown name."""

    def __init__(self, cause: str, *, remedy: str, path: tuple[str, ...]) -> None:
        super().__init__(cause, remedy=remedy)
        self.path = path


class Faulty(Problem):
    """A reply to a draft was refused, and the draft stays open."""

    def __init__(self, cause: str, *, remedy: str, faults: tuple[str, ...]) -> None:
        super().__init__(cause, remedy=remedy)
        self.faults = faults


class TooLarge(Problem):
    """The input is past a stated limit."""


class Unauthenticated(Problem):
    """The token is missing, unknown, expired or revoked."""


class Forbidden(Problem):
    pass


class NotFound(Problem):
    pass


class Refused(Problem):
    """The project is in no state for it."""


class Unavailable(Problem):
    """Something that DevLoop needs is missing or does not answer."""


class Unreadable(Problem):
    """A project's log holds an event that cannot be folded. Other projects go on."""

    def __init__(self, pid: str, seq: int) -> None:
        super().__init__(
            f"Event {seq} of {pid} cannot be read: it is damaged, or a newer DevLoop wrote it.",
            remedy="Upgrade every service, restore a backup, or purge the project. The services' logs have the cause.",
        )
        self.seq = seq


class Superseded(Exception):
    """A service reported on a run that has moved on without it."""
