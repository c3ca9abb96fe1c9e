"""The command line of `devloop work`."""

from dataclasses import dataclass
from typing import Annotated

from cyclopts import Parameter, validators

from devloop.project.errors import Invalid
from devloop_cli.options import Json

Count = Annotated[int, Parameter(validator=validators.Number(gte=1, lte=64))]
Seconds = Annotated[float, Parameter(validator=validators.Number(gte=1, lte=24 * 60 * 60))]
Names = Annotated[tuple[str, ...], Parameter(json_list=False, show_default=False)]


@Parameter(name="*", negative=())
@dataclass(frozen=True, kw_only=True)
class Orders:
    """What the person asked for. It is the only source of commands.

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
        An environment variable to pass to both commands, or a pattern such as 'AWS_*'. May be repeated.
    watch
        Stay, and take units as they become free.
    pull_request
        Push the product branch and open its pull request, with the DEVLOOP_FORGE_* settings.
    reviewers
        A reviewer for the pull request. May be repeated.
    labels
        A label for the pull request. May be repeated.
    remote
        The git remote to push to, and to fetch other executors' commits from.
    as_json
        Print the summary as JSON.
    """

    run: str
    verify: str
    project: str | None = None
    jobs: Count = 4
    attempts: Count = 3
    timeout: Seconds = 3600
    lease: Seconds = 300
    base: str | None = None
    keep_env: Names = ()
    watch: bool = False
    pull_request: bool = False
    reviewers: Annotated[Names, Parameter(name="--reviewer")] = ()
    labels: Annotated[Names, Parameter(name="--label")] = ()
    remote: str = "origin"
    as_json: Json = False


def work(*, orders: Orders) -> int:
    """Run a coding agent on each unit that can be claimed, and gather what passes on one git branch.

    Exits 0 if every unit has passed, 1 after a failure, 3 if a person is needed, and 4 if others hold the rest.
    """
    if not (orders.run.strip() and orders.verify.strip()):
        raise Invalid("--run or --verify is empty.", remedy="Give each a shell command.")
    if (orders.reviewers or orders.labels) and not orders.pull_request:
        raise Invalid("--reviewer and --label belong to a pull request.", remedy="Add --pull-request.")
    from devloop_cli.work.start import start

    return start(orders)
