"""The command line of `devloop assist`."""

from typing import Annotated

from cyclopts import Parameter

from devloop.project.errors import Invalid
from devloop_cli.client.options import HERE, Server
from devloop_cli.work.command import Count, Names, Seconds


async def assist(
    *,
    run: str,
    tries: Count = 3,
    timeout: Seconds = 900,  # noqa: ASYNC109 - It is the option's name.
    keep_env: Annotated[Names, Parameter(negative=())] = (),
    watch: Annotated[bool, Parameter(negative=())] = False,
    server: Server = HERE,
) -> int:
    """Have a command answer the drafts, until none is left. It decides nothing for a person.

    Parameters
    ----------
    run
        A shell command. It gets the task on standard input, and prints the reply. {task} and {schema} stand for files
        that hold the task and the reply's JSON schema, and {out} for one that it may write the reply to.
    tries
        How many replies to take for one draft before giving up.
    timeout
        The seconds that the command may take for one reply.
    keep_env
        An environment variable to pass to the command, or a pattern such as 'AWS_*'. May be repeated.
    watch
        Stay, and answer drafts as they come.
    """
    if not run.strip():
        raise Invalid("--run is empty.", remedy="Give a shell command.")
    from devloop_cli.assist.answering import answer_drafts
    from devloop_cli.assist.writer import Writer

    async with server.open() as project:
        return await answer_drafts(project, Writer(run, timeout, keep_env), tries, watch=watch)
