"""The commands. Each imports what it needs when it runs, so that `--help` stays quick."""

import gc
import os
import shlex
import sys
from collections.abc import Callable, Coroutine
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, Literal

from cyclopts import App, Group, Parameter, validators

from devloop.project.errors import Invalid, NotFound, Problem
from devloop_cli.client.options import HERE, CostOnly, Origin, Server, Yes
from devloop_cli.options import FAILED, INTERRUPTED, Json, faults, load_settings
from devloop_cli.terminal.help_page import PlainHelp, overview
from devloop_cli.terminal.text import printable

if TYPE_CHECKING:
    from devloop_cli.terminal.progress import Outcome

LOOPBACK = "127.0.0.1"

Port = Annotated[int, Parameter(validator=validators.Number(gte=0, lte=65535))]
Repos = Annotated[tuple[Path, ...], Parameter(name="--repo", negative=(), show_default=False)]
Flag = Annotated[bool, Parameter(negative=())]
Out = Annotated[Path | None, Parameter(help="A folder that `draft` made, instead of a server.")]

LOOP, RECORDS, AGENTS, LOCAL, SERVER, OTHER = (
    Group(name, sort_key=place)
    for place, name in enumerate(
        ("The loop", "Read and edit", "Coding agents", "With no server", "Run a server", "Other")
    )
)
# Imported only when they are called, or their own help is asked for.
LAZY = (
    (LOOP, "projects", "client.projects:app", "List, create, show, link, sign off, abandon or purge projects."),
    (LOOP, "send", "client.feedback:send", "Send a brief, feedback or a file, and watch the run."),
    (LOOP, "inbox", "client.feedback:inbox", "List what waits for a person, in one project or in all."),
    (LOOP, "cancel", "client.feedback:cancel", "Stop a run, or dismiss a failed one from the inbox."),
    (LOOP, "changes", "client.changes:app", "Read, approve, verify, sync and archive changes."),
    (RECORDS, "requirements", "client.requirements:app", "List, search, show, edit or remove requirements."),
    (RECORDS, "stories", "client.stories:app", "List, show, edit, move or assign stories."),
    (RECORDS, "architecture", "client.architecture:app", "Show the architecture; get or set the module map."),
    (RECORDS, "adrs", "client.adrs:app", "Read and decide ADRs and their pull requests."),
    (RECORDS, "units", "client.units:app", "List, show, retry or cancel units of work."),
    (RECORDS, "diff", "client.history:diff", "Show what changed between two revisions of the PRD."),
    (RECORDS, "timeline", "client.history:timeline", "Show or follow what happens in a project."),
    (RECORDS, "export", "client.export:export", "Save a project as a zip, HTML, Markdown or CSV."),
    (RECORDS, "memory", "client.memory:app", "List or forget the company's conventions."),
    (AGENTS, "work", "work.command:work", "Run a coding agent on the units, in git worktrees."),
    (AGENTS, "connect", "connect.command:connect", "Point Claude Code, Cursor and Codex at a project."),
    (AGENTS, "mcp", "client.mcp:mcp", "Serve DevLoop's tools to a coding agent, over stdio."),
    (LOCAL, "spec", "spec.commands:app", "Validate, archive or import an OpenSpec folder."),
    (LOCAL, "code", "code.app:app", "Analyse and search a repository."),
    (SERVER, "doctor", "client.doctor:doctor", "Check the server, bus, engine, forge and data; give remedies."),
    (SERVER, "token", "token_commands:app", "Make, list and revoke the tokens that a gateway asks for."),
    (SERVER, "backup", "backups.commands:backup", "Save everything to one file, while it runs."),
    (SERVER, "restore", "backups.commands:restore", "Fill an empty installation from a backup."),
    (SERVER, "rebuild", "backups.commands:rebuild", "Make the folders and indexes again from the log."),
)

app = App(
    name="devloop",
    help="Turns a brief, in Chinese or English, into a living PRD, a design and units of work.",
    help_format="plaintext",
    help_formatter=PlainHelp(),
)
for _group, _name, _place, _summary in LAZY:
    app.command(f"devloop_cli.{_place}", name=_name, help=_summary, group=_group)
for _flag in ("--help", "--version"):
    app[_flag].group = OTHER


@app.command(group=LOCAL)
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
    from devloop_cli import drafting
    from devloop_cli.data_folder import DRAFT

    project = CreateProject(pid=DRAFT.pid, name=name, language=language)
    return one_run(drafting.draft, out, as_json, project, drafting.read_brief(text_or_file, origin), repo=repo)


@app.command(group=LOOP)
def decide(
    intervention: Annotated[
        str, Parameter(name="id", help="As `inbox` prints it. On a server, also its requirement's or its unit's.")
    ],
    answer: Annotated[
        str | None,
        Parameter(help="An option, such as replace or keep, or a sentence. Without it, they are shown."),
    ] = None,
    /,
    *,
    dry_run: CostOnly = False,
    yes: Yes = False,
    origin: Origin = "user",
    out: Out = None,
    server: Server = HERE,
) -> int:
    """Decide a conflict, or answer a question or a blocked unit."""
    if out is None:
        from devloop_cli.client import feedback

        return _on_server(feedback.decide(server, intervention, answer, origin, yes, dry_run))
    if answer is None or dry_run:
        remedy = "Give an answer and no --dry-run, or serve the folder with `devloop up --data-dir`."
        raise Invalid("Only a server shows options and their cost.", remedy=remedy)
    from devloop_cli import drafting

    return one_run(drafting.decide, _only(out, server), server.as_json, intervention, answer, origin)


@app.command(group=LOOP)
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

        return _on_server(feedback.design(server, ddd=ddd, patterns=patterns, origin=origin))
    from devloop.contracts.design_commands import AcceptHandoff
    from devloop_cli import drafting

    command = AcceptHandoff(ddd=ddd, patterns=patterns, origin=origin)
    return one_run(drafting.design, _only(out, server), server.as_json, command)


@app.command(group=LOOP)
def resume(
    token: Annotated[str, Parameter(help="The run's resume token.")], /, *, out: Out = None, server: Server = HERE
) -> int:
    """Start a paused or failed run again."""
    if out is None:
        from devloop_cli.client import feedback

        return _on_server(feedback.resume(server, token))
    from devloop.contracts.commands import Resume
    from devloop_cli import drafting

    return one_run(drafting.resume, _only(out, server), server.as_json, Resume(resume_token=token))


@app.command(group=SERVER)
def up(
    *,
    host: str = LOOPBACK,
    port: Port = 3010,
    require_tokens: Flag = False,
    data_dir: Path = Path("data"),
    repos: Repos = (),
) -> None:
    """Run every service, with a nats-server of their own.

    Parameters
    ----------
    host
        The gateway's address. On any but loopback, every request needs a token.
    port
        The gateway's port; 0 takes a free one.
    require_tokens
        Ask for tokens on loopback too, as a gateway behind a reverse proxy must.
    data_dir
        Where the log and the projects' folders are kept.
    repos
        A checkout that the default company's projects may link, under its folder's name. It can be repeated.
    """
    from devloop_cli import serving
    from devloop_cli.assembly import run_until_signalled
    from devloop_cli.data_folder import DataFolder
    from devloop_cli.listening import Address

    address = Address(host, port, require_tokens)
    run_until_signalled(serving.up(load_settings(), DataFolder(data_dir.absolute(), repos=_folders(*repos)), address))


@app.command(group=SERVER)
def serve(
    service: Literal["gateway", "pm", "architect", "validator", "indexer"],
    /,
    *,
    host: str = LOOPBACK,
    port: Port = 3010,
    require_tokens: Flag = False,
    data_dir: Path = Path("data"),
    repos: Repos = (),
    health_port: Annotated[int | None, Parameter(validator=validators.Number(gte=1, lte=65535))] = None,
) -> None:
    """Run one service against DEVLOOP_NATS_URL.

    Parameters
    ----------
    service
        Which one.
    host
        The gateway's address. On any but loopback, every request needs a token.
    port
        The gateway's port; 0 takes a free one.
    require_tokens
        Ask for tokens on loopback too, as a gateway behind a reverse proxy must.
    data_dir
        Where the indexer writes the projects' folders.
    repos
        For the indexer: a checkout that the default company's projects may link. It can be repeated.
    health_port
        A port on that address which answers GET /healthz and /readyz, for a container's health check.
    """
    from devloop_cli import serving
    from devloop_cli.assembly import run_until_signalled
    from devloop_cli.data_folder import DataFolder
    from devloop_cli.listening import Address

    address = Address(host, port, require_tokens)
    folder = DataFolder(data_dir.absolute(), repos=_folders(*repos))
    run_until_signalled(serving.serve(load_settings(), folder, service, address, health_port), f"devloop-{service}")


@app.command(group=SERVER)
def setup() -> None:
    """Install nats-server, unless one that is new enough is there."""
    from devloop_cli.nats_binary import find_server, install_server

    chosen = load_settings().nats_server
    try:
        binary = find_server(chosen)
    except Problem:
        if chosen:
            raise
        print("Installing nats-server from this system's package source…", flush=True)
        binary = install_server()
    print(f"nats-server is ready: {binary}")


@app.command(group=OTHER)
def completion(shell: Annotated[Literal["bash", "zsh", "fish"], Parameter(help="Yours.")], /) -> None:
    """Print a shell's completion script."""
    print(app.generate_completion(shell=shell))


def _on_server(job: Coroutine[Any, Any, int]) -> int:
    import asyncio

    return asyncio.run(job)


def _only(out: Path, server: Server) -> Path:
    if server.flags:
        raise Invalid(f"--out names a folder, and{server.flags} a server's project.", remedy="Give one of them.")
    return out


def _folders(*repos: Path | None) -> tuple[Path, ...]:
    for repo in repos:
        if repo and not repo.is_dir():
            raise NotFound(f"{repo} is not a folder.", remedy="Name the repository's folder with --repo.")
    return tuple(repo.resolve() for repo in repos if repo)


def one_run(
    job: Callable[..., Coroutine[Any, Any, "Outcome"]],
    out: Path,
    as_json: bool,
    *arguments: object,
    repo: Path | None = None,
) -> int:
    from devloop_cli.assembly import run_until_signalled
    from devloop_cli.data_folder import DataFolder
    from devloop_cli.terminal.output import print_json
    from devloop_cli.terminal.progress import Place, describe

    folder = DataFolder(out.absolute(), drafting=True, repos=_folders(repo))
    if (outcome := run_until_signalled(job(load_settings(), folder, *arguments))) is None:
        print(f"Stopped. The next `devloop draft` or `devloop up` in {out} finishes the run.", file=sys.stderr)
        return INTERRUPTED
    if as_json:
        print_json(outcome.to_data())
    else:
        print(describe(outcome, Place(str(folder.root), f" --out {shlex.quote(str(folder.root))}")))
    return outcome.exit_code


def main() -> None:
    # Imports and folded projects make few cycles, and by default the collector would search them again and again.
    gc.set_threshold(50_000, 10, 10)
    try:
        if sys.argv[1:] in ([], ["--help"], ["-h"]):
            print("\n".join(overview(app)))
        else:
            app(sys.argv[1:])
    except KeyboardInterrupt:
        sys.exit(INTERRUPTED)
    except Problem as problem:
        sys.exit(printable(str(problem)))
    except BrokenPipeError:
        # The reader has had enough, as `head` does. Python would complain again as it flushes on its way out.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        sys.exit(FAILED)
    except OSError as error:
        sys.exit(f"{error.filename or 'DevLoop'}: {error.strerror or error}.")
    except UnicodeEncodeError:
        sys.exit("An argument, or the terminal, is not in UTF-8. Check LANG and PYTHONIOENCODING.")
    except ValueError as error:
        from pydantic import ValidationError

        if not isinstance(error, ValidationError):
            raise
        sys.exit(printable("\n".join(faults(error))))
