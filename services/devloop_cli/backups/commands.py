"""The commands. Each imports what it needs when it runs, so that `--help` stays quick."""

import sys
from collections.abc import Callable, Coroutine
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

from cyclopts import Parameter

from devloop_cli.exit_codes import FAILED, INTERRUPTED
from devloop_cli.options import Json, load_settings
from devloop_cli.terminal.text import printable
from devloop_cli.tokens.commands import DataDir

if TYPE_CHECKING:
    from devloop_cli.backups.jobs import Report

File = Annotated[Path, Parameter(allow_leading_hyphen=True)]
Flag = Annotated[bool, Parameter(negative=())]


def backup(file: File, /, *, force: Flag = False, data_dir: DataDir = None, as_json: Json = False) -> int:
    """Save every project, the memory and the tokens in one file. DevLoop can go on running.

    Parameters
    ----------
    file
        The file to write, or - for standard output.
    force
        Replace the file if it exists.
    as_json
        Print what was saved as JSON.
    """
    from devloop_cli.backups import jobs

    return _run(jobs.backup, data_dir, as_json, file, force, stopped="Nothing was saved.", aside=str(file) == "-")


def restore(
    file: File,
    /,
    *,
    check: Flag = False,
    data_dir: Annotated[
        Path | None,
        Parameter(help="A new data folder. By default the bus at DEVLOOP_NATS_URL, the repository's, or ./data."),
    ] = None,
    as_json: Json = False,
) -> int:
    """Restore a backup into an empty installation, whose services are stopped.

    Parameters
    ----------
    file
        The backup, or - for standard input.
    check
        Only check that the file is whole, and say what it holds.
    as_json
        Print what it holds as JSON.
    """
    from devloop_cli.backups import jobs

    return _run(jobs.restore, data_dir, as_json, file, check, stopped="Run the same command again to finish.")


def rebuild(*, data_dir: DataDir = None, as_json: Json = False) -> int:
    """Write the projects' folders and the memory folders again from the log, and empty the code caches.

    Parameters
    ----------
    as_json
        Print the result as JSON.
    """
    from devloop_cli.backups import jobs

    return _run(jobs.rebuild, data_dir, as_json, stopped="Run the same command again to finish.")


def _run(
    job: Callable[..., Coroutine[Any, Any, "Report"]],
    data_dir: Path | None,
    as_json: bool,
    *arguments: object,
    stopped: str,
    aside: bool = False,
) -> int:
    """With `aside`, standard output has other work, and the report goes to standard error."""
    from contextlib import redirect_stdout

    from devloop_cli.server.assembly import run_until_signalled
    from devloop_cli.server.installation import Installation
    from devloop_cli.terminal.output import note, print_json

    if (report := run_until_signalled(job(Installation.at(load_settings(), data_dir), *arguments))) is None:
        note(f"Stopped. {stopped}")
        return INTERRUPTED
    with redirect_stdout(sys.stderr if aside else sys.stdout):
        if as_json:
            print_json(report.data)
        else:
            print(printable(report.text))
    for fault in report.faults:
        note(fault)
    return FAILED if report.faults else 0
