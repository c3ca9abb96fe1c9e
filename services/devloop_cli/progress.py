"""A run, shown in a terminal."""

import shlex
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple

from pydantic_core import to_json
from rich.console import Console, Group, RenderableType
from rich.live import Live
from rich.spinner import Spinner
from rich.text import Text

from devloop.contracts.design import Unit
from devloop.contracts.design_views import Mismatch
from devloop.contracts.runs import DesignOutput, Intervention, PMOutput, RunView, TodoItem
from devloop_cli.terminal import printable

MOST_LISTED = 10


class Outcome(NamedTuple):
    results: Sequence[PMOutput | DesignOutput]
    """Of the run that was asked for, and of the Architect's that followed it."""
    waiting: Sequence[Intervention]
    units: Sequence[Unit]
    """Those that the latest design changed or added."""
    warnings: Sequence[Mismatch]

    def to_json(self) -> str:
        first, *then = self.results
        design = {"design": then[0] if then else None} if isinstance(first, PMOutput) else {}
        return to_json({**dict(first), **design}, indent=2).decode()


@contextmanager
def show_progress() -> Iterator[Callable[[RunView], None]]:
    """On standard error: the todo list redrawn in place, or without a terminal, a line for each finished step."""
    console = Console(stderr=True)
    printed: set[str] = set()

    def print_finished(run: RunView) -> None:
        for todo in run.todolist:
            if todo.status == "done" and todo.id not in printed:
                printed.add(todo.id)
                console.print(_line(todo))

    if not console.is_terminal:
        yield print_finished
        return
    with Live(Spinner("dots"), console=console, refresh_per_second=10) as live:
        yield lambda run: live.update(Group(*map(_line, run.todolist)))


def _line(todo: TodoItem) -> RenderableType:
    if todo.status == "doing":
        return Spinner("dots", Text(todo.description), style="cyan")
    return (
        Text.assemble(("✓ ", "green"), todo.description)
        if todo.status == "done"
        else Text(f"· {todo.description}", "dim")
    )


def describe(outcome: Outcome, root: Path) -> str:
    out, waiting = f"--out {shlex.quote(str(root))}", outcome.waiting
    lines: list[str] = []
    for result in outcome.results:
        lines += [""] * bool(lines)
        if result.error:
            again = f"resume {result.resume_token}" if isinstance(result, PMOutput) else "design"
            lines += [
                f"The run stopped. {result.error.message}",
                *(f"  {one}" for one in result.validation.issues[1:10]),
            ]
            lines.append(f"To try again: devloop {again} {out}")
        else:
            lines += _drafted(result, root) if isinstance(result, PMOutput) else _designed(result, outcome, root)
    for one in waiting[:MOST_LISTED]:
        lines += ["", f"{one.id} waits for you: {one.detail or ' '.join(one.questions)}"]
        lines += (f"  {option.id:<10} {option.label}" for option in one.options)
        lines.append(f"  devloop decide {one.id} OPTION_OR_ANSWER {out}")
    if len(waiting) > MOST_LISTED:
        lines += ["", f"{len(waiting) - MOST_LISTED:,} more wait on the site's overview."]
    # A brief or a model must not be able to drive the terminal.
    return printable("\n".join(lines))


def _drafted(result: PMOutput, root: Path) -> Iterator[str]:
    if result.diff.sections_added or not result.intervention:
        yield result.change_summary
    yield f"Revision {result.prd_rev}, {_cost(result)}"
    if result.partial:
        yield "The search index or the folder is incomplete; `devloop up` there retries it."
    if result.prd_rev:
        yield f"Open {root / 'prd/index.html'}"


def _designed(result: DesignOutput, outcome: Outcome, root: Path) -> Iterator[str]:
    yield result.change_summary
    if result.mode == "patch" and result.outcome == "published":
        for unit in outcome.units[:MOST_LISTED]:
            yield f"  {'redo' if unit.id in result.diff.changed else 'new':<5}{unit.id} {unit.title}"
    yield from (one.message for one in outcome.warnings[:MOST_LISTED])
    yield f"Design {result.design_rev}, {_cost(result)}"
    yield f"Open {root / 'sdd/index.html'}"


def _cost(result: PMOutput | DesignOutput) -> str:
    paid = f", {result.tokens_used:,} tokens, ${result.usage.cost_usd:.2f}" if result.tokens_used else ""
    return f"{result.engine} engine, {result.duration_ms / 1000:.1f} s{paid}"
