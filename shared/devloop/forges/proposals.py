"""What is asked of a forge, and what comes of it."""

from dataclasses import dataclass
from typing import NamedTuple

from devloop.contracts.design_views import PullRequest


@dataclass(frozen=True)
class Proposal:
    """`title` and `body` are sent as they are: pass people's words through `devloop.project.markdown` first."""

    branch: str
    title: str
    body: str
    reviewers: tuple[str, ...] = ()
    labels: tuple[str, ...] = ()


class File(NamedTuple):
    path: str
    text: str
    commit_message: str


class Opened(NamedTuple):
    pull_request: PullRequest
    unknown_reviewers: tuple[str, ...] = ()
    """Those whom the forge would not take. The request is open all the same."""
    unknown_labels: tuple[str, ...] = ()
