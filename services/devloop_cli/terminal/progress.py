"""A run, shown in a terminal."""

import shlex
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from typing import Any, NamedTuple

from pydantic_core import to_jsonable_python
from rich.console import Console, Group, RenderableType
from rich.live import Live
from rich.spinner import Spinner
from rich.text import Text

from devloop.contracts.design import Unit
from devloop.contracts.design_views import Mismatch
from devloop.contracts.runs import DesignOutput, Intervention, PMOutput, TodoItem, Usage
from devloop.text.counts import counted
from devloop_cli.exit_codes import FAILED, NEEDS_A_PERSON
from devloop_cli.terminal.text import describe_left_out, printable

MOST_LISTED = 10


class Place(NamedTuple):
    sites: str
    """The folder or the address that holds prd/ and sdd/."""
    flags: str
    """What a further command needs to reach the same project."""


class Outcome(NamedTuple):
    results: Sequence[PMOutput | DesignOutput]
    """Of the run that was asked for, and of the Architect's that followed it."""
    waiting: Sequence[Intervention]
    units: Sequence[Unit]
    """Those that the latest design changed or added."""
    warnings: Sequence[Mismatch]

    @property
    def exit_code(self) -> int:
        if not all(result.ok for result in self.results):
            return FAILED
        waits = any(result.intervention or result.outcome == "awaiting_draft" for result in self.results)
        return NEEDS_A_PERSON if waits else 0

    def to_data(self) -> Any:
        first, *then = self.results
        design = {"design": then[0] if then else None} if isinstance(first, PMOutput) else {}
        return to_jsonable_python({**dict(first), **design})


@contextmanager
def show_progress() -> Iterator[Callable[[Sequence[TodoItem], Usage], None]]:
    """On standard error: the todo list redrawn in place, or without a terminal, a line for each finished step."""
    console = Console(stderr=True)
    printed: set[str] = set()

    def print_finished(todos: Sequence[TodoItem], _: Usage) -> None:
        for todo in todos:
            if todo.status == "done" and todo.id not in printed:
                printed.add(todo.id)
                console.print(_line(todo))

    def redraw(todos: Sequence[TodoItem], usage: Usage) -> None:
        live.update(Group(*map(_line, todos), *[Text(f"  {_paid(usage)}", "dim")] * (usage.tokens > 0)))

    if not console.is_terminal:
        yield print_finished
        return
    with Live(Spinner("dots"), console=console, refresh_per_second=10) as live:
        yield redraw


def _line(todo: TodoItem) -> RenderableType:
    text = printable(todo.description)
    if todo.status == "doing":
        return Spinner("dots", Text(text), style="cyan")
    return Text.assemble(("✓ ", "green"), text) if todo.status == "done" else Text(f"· {text}", "dim")


def describe(outcome: Outcome, place: Place) -> str:
    out, waiting = place.flags, outcome.waiting
    lines: list[str] = []
    for result in outcome.results:
        lines += [""] * bool(lines)
        if result.error:
            again = f"resume {result.resume_token}" if isinstance(result, PMOutput) else "design"
            lines.append(f"The run stopped. {result.error.message}")
            lines += (f"  {one}" for one in result.validation.issues[1:MOST_LISTED])
            lines.append(f"To try again: devloop {again}{out}")
        elif result.outcome == "awaiting_draft":
            lines.append("The run waits for a coding agent's draft, which only a server takes.")
            lines.append(
                f"Run `devloop up --data-dir {shlex.quote(place.sites)}`, and have the agent run `devloop next`."
            )
        else:
            lines += _drafted(result, place) if isinstance(result, PMOutput) else _designed(result, outcome, place)
        if isinstance(result, PMOutput):
            lines += describe_left_out(result.left_out)
    if isinstance(first := outcome.results[0], PMOutput) and first.unsure and first.ok:
        lines += ["", f"The engine is unsure of {counted(first.unsure, 'statement')}. Until sorted, none orders work."]
        lines.append(f"  devloop statements sort{out}")
    for one in waiting[:MOST_LISTED]:
        asked = " ".join(one.questions)
        matter = f"{asked} Proposed: {one.detail}" if one.reason == "assumption" else one.detail or asked
        lines += ["", f"{one.id} waits for you: {matter}"]
        widest = max([10, *(len(option.id) for option in one.options)])
        lines += (f"  {option.id:<{widest}} {option.label}" for option in one.options)
        lines.append(f"  devloop decide {one.id} OPTION_OR_ANSWER{out}")
    if len(waiting) > MOST_LISTED:
        lines += ["", f"{len(waiting) - MOST_LISTED:,} more wait on the site's overview."]
    # A brief or a model must not be able to drive the terminal.
    return printable("\n".join(lines))


def _drafted(result: PMOutput, place: Place) -> Iterator[str]:
    if result.diff.sections_added or not result.intervention:
        yield result.change_summary
    yield f"Revision {result.prd_rev}, {_cost(result)}"
    if result.partial:
        yield "The search index or the folder is incomplete; a running `devloop up` retries it."
    if result.prd_rev:
        yield f"Open {place.sites}/prd/index.html"


def _designed(result: DesignOutput, outcome: Outcome, place: Place) -> Iterator[str]:
    yield result.change_summary
    if result.mode == "patch" and result.outcome == "published":
        for unit in outcome.units[:MOST_LISTED]:
            yield f"  {'redo' if unit.id in result.diff.changed else 'new':<5}{unit.id} {unit.title}"
    yield from (one.message for one in outcome.warnings[:MOST_LISTED])
    yield f"Design {result.design_rev}, {_cost(result)}"
    yield f"Open {place.sites}/sdd/index.html"


def _cost(result: PMOutput | DesignOutput) -> str:
    paid = f", {_paid(result.usage)}" if result.tokens_used else ""
    return f"{result.engine} engine, {result.duration_ms / 1000:.1f} s{paid}"


def _paid(usage: Usage) -> str:
    return f"{usage.tokens:,} tokens, ${usage.cost_usd:.2f}" + (" at an assumed price" if usage.price_assumed else "")
