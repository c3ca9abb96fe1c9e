"""Where the project stands when a runner has nothing more to do."""

from collections import Counter
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from devloop.contracts.base import Model
from devloop.contracts.design_views import UnitView
from devloop.contracts.queries import ProjectView
from devloop.contracts.queue import QueueView, Wait
from devloop.project.markdown import one_line
from devloop.text.counts import counted
from devloop.text.phrases import shorten
from devloop_cli.exit_codes import FAILED, INTERRUPTED, NEEDS_A_PERSON
from devloop_cli.terminal.text import printable
from devloop_cli.work.attempts import Result
from devloop_cli.work.gathering import Product
from devloop_cli.work.pull_request import Proposed

EXIT_CODES = {"interrupted": INTERRUPTED, "failed": FAILED, "needs_a_person": NEEDS_A_PERSON, "waiting": 4, "done": 0}
"""The first that applies is the outcome."""
MOST_LISTED = 10

_WAITS: dict[Wait, tuple[str, str]] = {
    "approval": ("needs_a_person", "Waiting for approval: {}. Validate and approve the change."),
    "conflict": ("needs_a_person", "Waiting for a decision on a conflict: {}."),
    "design": ("waiting", "Waiting for the design to catch up: {}."),
    "dependencies": ("waiting", "Waiting for other units: {}."),
}
_DESIGNS = {
    "none": ("needs_a_person", "The project has no PRD yet. Send it a brief."),
    "offered": ("needs_a_person", "The project has no design yet. Accept its handoff."),
    "held": ("needs_a_person", "The design is behind the PRD, until a conflict is decided."),
    "failed": ("failed", "The design is behind the PRD: the Architect's last run failed."),
}


class Reason(NamedTuple):
    outcome: str
    text: str


class Summary(Model):
    outcome: str
    """A key of EXIT_CODES."""
    reasons: tuple[str, ...]
    worked: tuple[Result, ...]
    logs: str
    queue: QueueView | None = None
    product: Product | None = None
    outdated: tuple[str, ...] = ()
    """Units that passed before one of their dependencies changed."""
    pull_request: Proposed | None = None


def summarise(reasons: Sequence[Reason], **fields: object) -> Summary:
    outcomes = {one.outcome for one in reasons}
    outcome = next((one for one in EXIT_CODES if one in outcomes), "done")
    return Summary(outcome=outcome, reasons=[one.text for one in reasons], **fields)


def reasons_for(
    project: ProjectView, queue: QueueView, units: Sequence[UnitView], product: Product
) -> Iterator[Reason]:
    if project.design_status in _DESIGNS:
        yield Reason(*_DESIGNS[project.design_status])
    for unit in units:
        name, detail = f"{unit.id} {shorten(unit.title, 60)}", shorten(one_line(unit.detail), 300)
        if unit.status == "blocked":
            yield Reason("needs_a_person", f"{name} is blocked until a person answers or retries it: {detail}")
        elif unit.status == "failed":
            yield Reason("failed", f"{name} has failed, and waits to be retried: {detail}")
        elif unit.status == "running":
            yield Reason("waiting", f"{name} is with {unit.executor or 'another executor'}.")
    for wait, number in queue.waiting.items():
        yield Reason(_WAITS[wait][0], _WAITS[wait][1].format(counted(number, "unit")))
    if queue.claimable:
        yield Reason("waiting", f"Free to be claimed: {counted(queue.claimable, 'unit')}.")
    for name, why in product.lacks.items():
        yield Reason("failed", f"{name} is not in the product. {why} Merge it into {product.branch}, and run again.")


def describe(summary: Summary) -> str:
    return "\n".join(one_line(printable(line)) for line in _lines(summary))


def _lines(summary: Summary) -> Iterator[str]:
    if worked := Counter(one.status.replace("_", " ") for one in summary.worked):
        yield f"This run: {', '.join(f'{number:,} {status}' for status, number in worked.items())}."
    if summary.queue and (total := sum(summary.queue.units.values())):
        yield f"Passed: {summary.queue.units.get('passed', 0):,} of {counted(total, 'unit')}."
    yield from summary.reasons[:MOST_LISTED]
    if len(summary.reasons) > MOST_LISTED:
        yield f"--json gives {len(summary.reasons) - MOST_LISTED:,} more reasons."
    if product := summary.product:
        yield from _about(product)
    if summary.outdated:
        yield f"Passed before a dependency changed, and not redone: {_ids(summary.outdated)}."
    if request := summary.pull_request:
        yield f"Pull request, {request.state}: {request.url}"
        if unknown := (*request.unknown_reviewers, *request.unknown_labels):
            yield f"The forge did not take these reviewers or labels: {', '.join(unknown)}."
    if summary.worked and summary.outcome != "done":
        yield f"Logs: {summary.logs}"


def _about(product: Product) -> Iterator[str]:
    if product.commit:
        held, commit = counted(len(product.holds), "unit"), product.commit[:10]
        if product.is_on_branch:
            yield f"{product.branch} ({commit}) holds {held}, verified together. To take it: git merge {product.branch}"
        else:
            yield f"{commit} holds {held}, verified together. {product.branch} is in use, so on it: git merge {commit}"
    if product.untraced:
        yield f"Passed with no commit that this repository has: {_ids(product.untraced)}."


def _ids(ids: Sequence[str]) -> str:
    return shorten(", ".join(ids), 200)
