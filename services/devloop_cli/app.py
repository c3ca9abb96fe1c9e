"""The list of commands, and how an error ends one."""

import gc
import os
import sys
from typing import Annotated, Literal

from cyclopts import App, Group, Parameter

from devloop.project.errors import Problem
from devloop_cli.options import FAILED, INTERRUPTED, faults
from devloop_cli.terminal.help_page import PlainHelp, overview
from devloop_cli.terminal.text import printable

LOOP, RECORDS, AGENTS, LOCAL, SERVER, OTHER = (
    Group(name, sort_key=place)
    for place, name in enumerate(
        ("The loop", "Read and edit", "Coding agents", "With no server", "Run a server", "Other")
    )
)
# Imported only when they are called, or their own help is asked for.
LAZY = (
    (LOOP, "init", "init.command:init", "Set this repository up for your coding agent."),
    (LOOP, "projects", "client.projects:app", "List, create, show, link, sign off, abandon or purge projects."),
    (LOOP, "send", "client.feedback:send", "Send a brief, feedback or a file, and watch the run."),
    (LOOP, "inbox", "client.feedback:inbox", "List what waits for a person, in one project or in all."),
    (LOOP, "cancel", "client.feedback:cancel", "Stop a run, or dismiss a failed one from the inbox."),
    (LOOP, "changes", "client.changes:app", "Read, approve, verify, sync and archive changes."),
    (LOOP, "decide", "drafts.commands:decide", "Decide a conflict, or answer a question or a blocked unit."),
    (LOOP, "design", "drafts.commands:design", "Hand the PRD to the Architect, retry a design, or ask for a study."),
    (LOOP, "resume", "drafts.commands:resume", "Start a paused or failed run again."),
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
    (LOCAL, "draft", "drafts.commands:draft", "Draft a PRD and its design from a brief, or send feedback to them."),
    (LOCAL, "spec", "spec.commands:app", "Validate, archive or import an OpenSpec folder."),
    (LOCAL, "code", "code.app:app", "Analyse and search a repository."),
    (SERVER, "up", "server.commands:up", "Run every service, with a nats-server of their own."),
    (SERVER, "serve", "server.commands:serve", "Run one service against DEVLOOP_NATS_URL."),
    (SERVER, "stop", "init.command:stop", "Stop the server that started by itself in this repository."),
    (SERVER, "setup", "server.commands:setup", "Install nats-server, unless one that is new enough is there."),
    (SERVER, "doctor", "client.doctor:doctor", "Check the server, bus, engine, forge and data; give remedies."),
    (SERVER, "token", "tokens.commands:app", "Make, list and revoke the tokens that a gateway asks for."),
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


@app.command(group=OTHER)
def completion(shell: Annotated[Literal["bash", "zsh", "fish"], Parameter(help="Yours.")], /) -> None:
    """Print a shell's completion script."""
    print(app.generate_completion(shell=shell))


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
