from typing import NamedTuple


class Orders(NamedTuple):
    """What the person asked for. It is the only source of commands."""

    run: str
    verify: str
    jobs: int
    attempts: int
    timeout: float
    lease: float
    base: str | None
    keep_env: tuple[str, ...]
    watch: bool
    pull_request: bool
    reviewers: tuple[str, ...]
    labels: tuple[str, ...]
    remote: str
    as_json: bool
