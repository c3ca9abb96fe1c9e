"""A run, shown in a terminal."""

import re
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

from rich.console import Console, Group, RenderableType
from rich.live import Live
from rich.spinner import Spinner
from rich.text import Text

from devloop.contracts.runs import PMOutput, RunView, TodoItem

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


def describe(result: PMOutput, root: Path) -> str:
    if result.error:
        lines = [f"The run failed. {result.error.message}", *(f"  {issue}" for issue in result.validation.issues[1:10])]
    elif result.intervention:
        questions = (f"  {question}" for question in result.intervention.questions)
        lines = ["Nothing was drafted yet:", *questions, "Run `devloop draft` again, with the answers in the brief."]
    else:
        cost = f", {result.tokens_used:,} tokens, ${result.usage.cost_usd:.2f}" if result.tokens_used else ""
        lines = [
            result.change_summary,
            f"{result.engine} engine, {result.duration_ms / 1000:.1f} s{cost}",
            *(["The search index or the folder is incomplete; `devloop up` there retries it."] * result.partial),
            f"Open {root / 'prd/index.html'}",
        ]
    # A brief or a model must not be able to drive the terminal.
    return _CONTROL.sub("", "\n".join(lines))
