"""The commands that start a run. Each imports what it needs when it runs."""

import shlex
import sys
from collections.abc import Callable, Coroutine
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, Literal

from cyclopts import Parameter

from devloop.project.errors import Invalid
from devloop_cli.client.options import HERE, CostOnly, Origin, Server, Yes
from devloop_cli.exit_codes import INTERRUPTED
from devloop_cli.options import Json, load_settings, repositories

if TYPE_CHECKING:
    from devloop_cli.terminal.progress import Outcome

Out = Annotated[Path | None, Parameter(help="A folder that `draft` made, instead of a server.")]


def draft(
    text_or_file: Annotated[str, Parameter(allow_leading_hyphen=True)],
    /,
    *,
    out: Path,
    repo: Path | None = None,
    name: str | None = None,
    language: Literal["en", "zh"] | None = None,
    origin: str = "user",
    as_json: Json = False,
) -> int:
    """Draft a PRD and its design from a brief, or send feedback to them.

    Parameters
    ----------
    text_or_file
        The brief itself, a file (Markdown, text, HTML, Word, PDF, CSV, Excel), or - for standard input.
    out
        Where to put the sites (OUT/prd, OUT/sdd) and their log.
    repo
        The product's existing code. The design starts from its modules, and later commands in OUT read it too.
    name
        The product's name, if the brief does not give it.
    language
        The language of the site. By default, that of the brief.
    origin
        Who the brief is from.
    as_json
        Print the result as JSON.
    """
    from devloop.contracts.commands import CreateProject
    from devloop_cli.drafts import runs
    from devloop_cli.server.data_folder import DRAFT

    project = CreateProject(pid=DRAFT.pid, name=name, language=language)
    return one_run(runs.draft, out, as_json, project, runs.read_brief(text_or_file, origin), repo=repo)


def decide(
    intervention: Annotated[
        str,
        Parameter(
            name="id",
            help="As `inbox` prints it. On a server, also its requirement's or its unit's, or several with commas.",
        ),
    ],
    answer: Annotated[
        str | None,
        Parameter(
            help="An option, such as replace, keep, yes or approve; a sentence; or, for a review, an answer to each "
            "line, as in '1=accept; 2=refuse; 3=Its new text'. Without it, they are shown."
        ),
    ] = None,
    /,
    *,
    dry_run: CostOnly = False,
    yes: Yes = False,
    relayed: Annotated[
        bool,
        Parameter(negative=(), help="A coding agent passes the answer on. Implied after `init`, with no terminal."),
    ] = False,
    origin: Origin = "user",
    out: Out = None,
    server: Server = HERE,
) -> int:
    """Decide a conflict, answer a question, approve a change or accept the handoff."""
    if out is None:
        from devloop_cli.client.decisions import decide

        return _on_server(decide(server, intervention, answer, origin, relayed=relayed, yes=yes, dry_run=dry_run))
    if answer is None or dry_run:
        remedy = "Give an answer and no --dry-run, or serve the folder with `devloop up --data-dir`."
        raise Invalid("Only a server shows options and their cost.", remedy=remedy)
    from devloop_cli.drafts import runs

    return one_run(runs.decide, only_folder(out, server), server.as_json, intervention, answer, origin)


def design(
    *,
    ddd: Annotated[bool | None, Parameter(help="Model the domain. It needs a model engine.")] = None,
    patterns: Annotated[bool | None, Parameter(help="Select design patterns. It needs a model engine.")] = None,
    origin: Origin = "user",
    out: Out = None,
    server: Server = HERE,
) -> int:
    """Hand the PRD to the Architect, retry a design, or ask for a study."""
    if out is None:
        from devloop_cli.client import feedback

        return _on_server(feedback.design(server, origin, ddd=ddd, patterns=patterns))
    from devloop.contracts.design_commands import AcceptHandoff
    from devloop_cli.drafts import runs

    command = AcceptHandoff(ddd=ddd, patterns=patterns, origin=origin)
    return one_run(runs.design, only_folder(out, server), server.as_json, command)


def resume(
    token: Annotated[str, Parameter(help="The run's resume token.")], /, *, out: Out = None, server: Server = HERE
) -> int:
    """Start a paused or failed run again."""
    if out is None:
        from devloop_cli.client import feedback

        return _on_server(feedback.resume(server, token))
    from devloop.contracts.commands import Resume
    from devloop_cli.drafts import runs

    return one_run(runs.resume, only_folder(out, server), server.as_json, Resume(resume_token=token))


def _on_server(job: Coroutine[Any, Any, int]) -> int:
    import asyncio

    return asyncio.run(job)


def only_folder(out: Path, server: Server) -> Path:
    if server.flags:
        raise Invalid(f"--out names a folder, and{server.flags} a server's project.", remedy="Give one of them.")
    return out


def one_run(
    job: Callable[..., Coroutine[Any, Any, "Outcome"]],
    out: Path,
    as_json: bool,
    *arguments: object,
    repo: Path | None = None,
) -> int:
    from devloop_cli.server.assembly import run_until_signalled
    from devloop_cli.server.data_folder import DataFolder
    from devloop_cli.terminal.output import print_json
    from devloop_cli.terminal.progress import Place, describe

    folder = DataFolder(out.absolute(), drafting=True, repos=repositories(repo))
    if (outcome := run_until_signalled(job(load_settings(), folder, *arguments))) is None:
        print(f"Stopped. The next `devloop draft` or `devloop up` in {out} finishes the run.", file=sys.stderr)
        return INTERRUPTED
    if as_json:
        print_json(outcome.to_data())
    else:
        print(describe(outcome, Place(str(folder.root), f" --out {shlex.quote(str(folder.root))}")))
    return outcome.exit_code
