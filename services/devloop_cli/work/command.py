"""The command line of `devloop work`."""

from typing import Annotated

from cyclopts import Parameter, validators

from devloop.project.errors import Invalid
from devloop_cli.options import Json
from devloop_cli.work.orders import Orders

Count = Annotated[int, Parameter(validator=validators.Number(gte=1, lte=64))]
Seconds = Annotated[float, Parameter(validator=validators.Number(gte=1, lte=24 * 60 * 60))]
Flag = Annotated[bool, Parameter(negative=())]
Names = Annotated[list[str] | None, Parameter(negative=(), json_list=False)]


def work(
    *,
    run: str,
    verify: str,
    project: str | None = None,
    jobs: Count = 4,
    attempts: Count = 3,
    timeout: Seconds = 3600,
    lease: Seconds = 300,
    base: str | None = None,
    keep_env: Names = None,
    watch: Flag = False,
    pull_request: Flag = False,
    reviewer: Names = None,
    label: Names = None,
    remote: str = "origin",
    as_json: Json = False,
) -> int:
    """Run a coding agent on each unit that can be claimed, and gather what passes on one git branch.

    Exits 0 if every unit has passed, 1 after a failure, 3 if a person is needed, and 4 if others hold the rest.

    Parameters
    ----------
    run
        The agent's shell command. It gets the unit's context on standard input, and in the file $DEVLOOP_CONTEXT.
    verify
        The shell command that decides whether a unit passes, such as the tests.
    project
        The project's id. By default DEVLOOP_PROJECT, or else the only one. DEVLOOP_URL gives the server.
    jobs
        How many units to work on at once.
    attempts
        How often to try a unit before asking a person.
    timeout
        The seconds that one command may take.
    lease
        The seconds after which the server frees the units of a runner that has gone silent.
    base
        The branch to build on. By default, the one that the first run in this repository was started on.
    keep_env
        A variable to pass to both commands, though it is withheld as a credential. May be repeated.
    watch
        Stay, and take units as they become free.
    pull_request
        Push the product branch and open its pull request, with the DEVLOOP_FORGE_* settings.
    reviewer
        A reviewer for the pull request. May be repeated.
    label
        A label for the pull request. May be repeated.
    remote
        The git remote to push to, and to fetch other executors' commits from.
    as_json
        Print the summary as JSON.
    """
    if not (run.strip() and verify.strip()):
        raise Invalid("--run or --verify is empty.", remedy="Give each a shell command.")
    if (reviewer or label) and not pull_request:
        raise Invalid("--reviewer and --label belong to a pull request.", remedy="Add --pull-request.")

    from devloop_cli.work.start import start

    orders = Orders(
        run=run,
        verify=verify,
        jobs=jobs,
        attempts=attempts,
        timeout=timeout,
        lease=lease,
        base=base,
        keep_env=tuple(keep_env or ()),
        watch=watch,
        pull_request=pull_request,
        reviewers=tuple(reviewer or ()),
        labels=tuple(label or ()),
        remote=remote,
        as_json=as_json,
    )
    return start(project, orders)
