"""The commands. Each imports what it needs when it runs, so that `--help` stays quick."""

import sys
from collections.abc import Callable, Coroutine
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, Literal

from cyclopts import App, Parameter, validators

from devloop.project.errors import NotFound, Problem
from devloop_cli import token_commands
from devloop_cli.options import Json, load_settings

if TYPE_CHECKING:
    from devloop_cli.progress import Outcome

FAILED, NEEDS_A_PERSON, INTERRUPTED = 1, 3, 130
LOOPBACK = "127.0.0.1"

Port = Annotated[int, Parameter(validator=validators.Number(gte=0, lte=65535))]
Repos = Annotated[tuple[Path, ...], Parameter(name="--repo", negative=(), show_default=False)]
Flag = Annotated[bool, Parameter(negative=())]

app = App(name="devloop", help="Turns a brief, in Chinese or English, into a living PRD, a design and units of work.")
app.command(token_commands.app)
app.command("devloop_cli.mcp_stdio:mcp", name="mcp", help="Serve DevLoop's tools to a coding agent, over stdio.")
app.command("devloop_cli.connect:connect", name="connect", help="Point Claude Code, Cursor and Codex at a project.")
app.command("devloop_cli.spec:app", name="spec", help="Validate, archive or import an OpenSpec folder.")
app.command("devloop_cli.code.app:app", name="code", help="Analyse and search a repository. No server is needed.")
app.command("devloop_cli.work.command:work", name="work", help="Run a coding agent on the units, in git worktrees.")


@app.command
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
    """Draft a PRD and its design from a brief, or send feedback to them. No server is needed.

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


@app.command
def decide(intervention: str, answer: str, /, *, out: Path, origin: str = "user", as_json: Json = False) -> int:
    """Decide a conflict, or answer a question, in a folder that `draft` made.

    Parameters
    ----------
    intervention
        Its id, as `draft` printed it.
    answer
        One of its options, such as replace or keep, or a sentence of your own.
    out
        The folder.
    origin
        Who decides.
    as_json
        Print the result as JSON.
    """
    from devloop_cli import drafting

    return one_run(drafting.decide, out, as_json, intervention, answer, origin)


@app.command
def design(
    *,
    out: Path,
    ddd: bool | None = None,
    patterns: bool | None = None,
    origin: str = "user",
    as_json: Json = False,
) -> int:
    """Bring the design up to date in a folder that `draft` made, after a failure or to ask for a study.

    Parameters
    ----------
    out
        The folder.
    ddd
        Model the domain. It needs a model engine.
    patterns
        Select design patterns. It needs a model engine.
    origin
        Who asks.
    as_json
        Print the result as JSON.
    """
    from devloop.contracts.design_commands import AcceptHandoff
    from devloop_cli import drafting

    return one_run(drafting.design, out, as_json, AcceptHandoff(ddd=ddd, patterns=patterns, origin=origin))


@app.command
def resume(token: str, /, *, out: Path, as_json: Json = False) -> int:
    """Start a paused or failed run again, in a folder that `draft` made.

    Parameters
    ----------
    token
        The run's resume token.
    out
        The folder.
    as_json
        Print the result as JSON.
    """
    from devloop.contracts.commands import Resume
    from devloop_cli import drafting

    return one_run(drafting.resume, out, as_json, Resume(resume_token=token))


@app.command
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


@app.command
def serve(
    service: Literal["gateway", "pm", "architect", "validator", "indexer"],
    /,
    *,
    host: str = LOOPBACK,
    port: Port = 3010,
    require_tokens: Flag = False,
    data_dir: Path = Path("data"),
    repos: Repos = (),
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
    """
    from devloop_cli import serving
    from devloop_cli.assembly import run_until_signalled
    from devloop_cli.data_folder import DataFolder
    from devloop_cli.listening import Address

    address = Address(host, port, require_tokens)
    run_until_signalled(
        serving.serve(load_settings(), DataFolder(data_dir.absolute(), repos=_folders(*repos)), service, address)
    )


@app.command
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
    from devloop_cli.progress import describe

    folder = DataFolder(out.absolute(), drafting=True, repos=_folders(repo))
    if (outcome := run_until_signalled(job(load_settings(), folder, *arguments))) is None:
        print(f"Stopped. The next `devloop draft` or `devloop up` in {out} finishes the run.", file=sys.stderr)
        return INTERRUPTED
    print(outcome.to_json() if as_json else describe(outcome, folder.root))
    if not all(result.ok for result in outcome.results):
        return FAILED
    return NEEDS_A_PERSON if any(result.intervention for result in outcome.results) else 0


def main() -> None:
    try:
        app()
    except KeyboardInterrupt:
        sys.exit(INTERRUPTED)
    except Problem as problem:
        sys.exit(str(problem))
    except OSError as error:
        sys.exit(f"{error.filename or 'DevLoop'}: {error.strerror or error}.")
    except ValueError as error:
        from pydantic import ValidationError

        if not isinstance(error, ValidationError):
            raise
        for fault in error.errors():
            field = str(fault["loc"][0]) if fault["loc"] else "input"
            name = f"DEVLOOP_{field.upper()}" if error.title == "Settings" else field
            print(f"{name}: {fault['msg'].removeprefix('Value error, ')}.", file=sys.stderr)
        sys.exit(FAILED)
