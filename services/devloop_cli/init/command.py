"""The command lines of `devloop init` and `devloop stop`. Each imports what it needs when it runs."""

import json
import os
from typing import TYPE_CHECKING, Annotated

from cyclopts import Parameter

from devloop.project.errors import NotFound
from devloop_cli.exit_codes import INTERRUPTED
from devloop_cli.options import Json
from devloop_cli.terminal.text import printable

if TYPE_CHECKING:
    from devloop_cli.init.set_up import SetUp


def init(
    *,
    editors: Annotated[str, Parameter(name="--for")] = "claude,cursor,codex",
    new: Annotated[bool, Parameter(negative=())] = False,
    as_json: Json = False,
) -> int:
    """Set this git repository up: a project, the editors' settings and a skill. It is safe to run again.

    Parameters
    ----------
    editors
        Which editors, with commas between.
    new
        In a clone that has a committed PRD but no log, begin a new log. The committed files are kept.
    as_json
        Print the result as JSON.
    """
    from devloop_cli.init.set_up import set_up

    if (done := set_up(editors, new)) is None:
        return INTERRUPTED
    print(json.dumps(_data(done), indent=2) if as_json else printable("\n".join(_lines(done))))
    return 0


def stop(*, as_json: Json = False) -> None:
    """Stop this repository's server now. The next command starts it again, and unfinished runs go on."""
    from devloop.client import local
    from devloop.client.checkout import devloop_checkout

    if (checkout := devloop_checkout()) is None:
        raise NotFound("This is not a repository that `devloop init` set up.", remedy="Run it in one.")
    with local.stopped(checkout.required_project()) as stopped:
        print(json.dumps({"stopped": stopped}) if as_json else "Stopped." if stopped else "No server was running.")


def _data(done: "SetUp") -> dict[str, object]:
    return {
        "project": done.project.pid,
        "created": done.created,
        "root": str(done.project.root),
        "data_dir": str(done.project.data_dir),
        "prd": done.prd,
        "files": [{"path": edit.name, "action": edit.action} for edit in done.edits],
        "notes": _notes(done),
        "next": _next_step(done),
    }


def _lines(done: "SetUp") -> list[str]:
    from devloop_cli.connect.files import listing

    project = done.project
    return [
        f"{'Created the' if done.created else 'Found the'} project {project.pid} for {project.root}.",
        *listing(done.edits),
        f"DevLoop keeps {done.prd} and openspec/ up to date. Commit them with the files above.",
        f"The log is in {project.data_dir}, which git does not push. `devloop backup FILE` saves it.",
        *_notes(done),
        *(["", *done.editor_steps] if any(edit.after != edit.before for edit in done.edits) else []),
        "",
        _next_step(done),
    ]


def _notes(done: "SetUp") -> list[str]:
    overriding = [name for name in ("DEVLOOP_URL", "DEVLOOP_PROJECT", "DEVLOOP_COMPANY") if os.environ.get(name)]
    return [*done.notes, *(f"{name} is set. Unset it, or commands will not use this project." for name in overriding)]


def _next_step(done: "SetUp") -> str:
    if done.has_brief:
        return 'Now tell your agent what should change, or say: "Use DevLoop, and do what is next."'
    return 'Now tell your agent, in your own words: "Use DevLoop. I want to build …"'
