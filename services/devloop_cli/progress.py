"""A run, shown in a terminal."""

import re
import shlex
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

from rich.console import Console, Group, RenderableType
from rich.live import Live
from rich.spinner import Spinner
from rich.text import Text

from devloop.contracts.runs import Intervention, PMOutput, RunView, TodoItem

MOST_LISTED = 10
_CONTROL = re.compile(r"[\x00-\x09\x0b-\x1f\x7f-\x9f]")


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


def describe(result: PMOutput, waiting: Sequence[Intervention], root: Path) -> str:
    out = f"--out {shlex.quote(str(root))}"
    if result.error:
        lines = [f"The run stopped. {result.error.message}", *(f"  {one}" for one in result.validation.issues[1:10])]
        lines.append(f"To try again: devloop resume {result.resume_token} {out}")
    else:
        cost = f", {result.tokens_used:,} tokens, ${result.usage.cost_usd:.2f}" if result.tokens_used else ""
        lines = [] if result.intervention and not result.diff.sections_added else [result.change_summary]
        lines.append(f"Revision {result.prd_rev}, {result.engine} engine, {result.duration_ms / 1000:.1f} s{cost}")
        lines += ["The search index or the folder is incomplete; `devloop up` there retries it."] * result.partial
        lines += [f"Open {root / 'prd/index.html'}"] * (result.prd_rev > 0)
    for one in waiting[:MOST_LISTED]:
        lines += ["", f"{one.id} waits for you: {one.detail or ' '.join(one.questions)}"]
        lines += (f"  {option.id:<10} {option.label}" for option in one.options)
        lines.append(f"  devloop decide {one.id} OPTION_OR_ANSWER {out}")
    if len(waiting) > MOST_LISTED:
        lines += ["", f"{len(waiting) - MOST_LISTED:,} more wait on the site's overview."]
    # A brief or a model must not be able to drive the terminal.
    return _CONTROL.sub("", "\n".join(lines))
