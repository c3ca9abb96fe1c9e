"""How the command line asks for the next step, and prints it."""

from typing import Any

from devloop_cli.exit_codes import FAILED, NEEDS_A_PERSON
from devloop_cli.terminal.output import print_json, print_text

# An agent's shell commonly gives up after two minutes.
WAIT_SECONDS = 90
_EXIT_CODES = {"failed": FAILED, "conflict": NEEDS_A_PERSON, "clarification": NEEDS_A_PERSON}


def step_query(flags: str, **more: Any) -> dict[str, Any]:
    return {"via": "cli", "options": flags or None, "seconds": WAIT_SECONDS, **more}


def print_step(step: dict[str, Any], as_json: bool) -> None:
    if as_json:
        print_json(step)
    else:
        print_text(step["text"])


def print_step_after(step: dict[str, Any], result: dict[str, Any] | None) -> int:
    """For a command that started a run. With --json, `result` is the run's. Gives the exit code."""
    print_step(step if result is None else {**result, "next": step}, as_json=result is not None)
    return _EXIT_CODES.get(step["outcome"], 0)


def result_of(run: dict[str, Any]) -> dict[str, Any]:
    """A run that is still working has only its id to show."""
    return dict(run["result"] or {"call_id": run["call_id"]})
