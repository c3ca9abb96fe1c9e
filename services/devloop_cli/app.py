"""The list of commands, and how an error ends one."""

import gc
import os
import sys
from typing import TYPE_CHECKING

from devloop.project.errors import Problem
from devloop_cli.exit_codes import FAILED, INTERRUPTED
from devloop_cli.guide.shortcut import run_shortcut
from devloop_cli.terminal.text import printable

if TYPE_CHECKING:
    from cyclopts import App

GROUPS = ("The loop", "Read and edit", "Coding agents", "With no server", "Run a server", "Other")
LOOP, RECORDS, AGENTS, LOCAL, SERVER, OTHER = GROUPS
# Imported only when they are called, or their own help is asked for.
LAZY = (
    (LOOP, "init", "init.command:init", "Set this repository up for your coding agent."),
    (LOOP, "projects", "client.projects:app", "List, create, show, link, sign off, abandon or purge projects."),
    (LOOP, "send", "guide.commands:send", "Send a brief, feedback or a file, and watch the run."),
    (LOOP, "next", "guide.commands:next_step", "Say what to do next: a draft, a decision or a unit."),
    (LOOP, "answer", "guide.commands:answer", "Answer a draft, and say what comes next."),
    (LOOP, "redraft", "guide.commands:redraft", "Draft again all that no person wrote or confirmed."),
    (LOOP, "inbox", "client.feedback:inbox", "List what waits for a person, in one project or in all."),
    (LOOP, "cancel", "client.feedback:cancel", "Stop a run, or dismiss a failed one from the inbox."),
    (LOOP, "statements", "statements.commands:app", "List what was sent, and sort what is unsure or wrong."),
    (LOOP, "changes", "client.changes:app", "Read, approve, verify, sync and archive changes."),
    (LOOP, "decide", "drafts.commands:decide", "Decide a conflict, answer a question or approve a change."),
    (LOOP, "design", "drafts.commands:design", "Hand the PRD to the Architect, retry a design, or ask for a study."),
    (LOOP, "resume", "drafts.commands:resume", "Start a paused or failed run again."),
    (RECORDS, "requirements", "client.requirements:app", "List, search, show, edit or remove requirements."),
    (RECORDS, "stories", "client.stories:app", "List, show, edit, move or assign stories."),
    (RECORDS, "architecture", "client.architecture:app", "Show the architecture; get or set the module map."),
    (RECORDS, "adrs", "client.adrs:app", "Read and decide ADRs and their pull requests."),
    (RECORDS, "units", "client.units:app", "List, show, edit, claim, report, retry or cancel units."),
    (RECORDS, "diff", "client.history:diff", "Show what changed between two revisions of the PRD."),
    (RECORDS, "timeline", "client.history:timeline", "Show or follow what happens in a project."),
    (RECORDS, "export", "client.export:export", "Save a project as a zip, HTML, Markdown or CSV."),
    (RECORDS, "memory", "client.memory:app", "List or forget the company's conventions."),
    (AGENTS, "assist", "assist.command:assist", "Have a command answer the drafts, unattended."),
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
    (OTHER, "completion", "terminal.completion:completion", "Print a shell's completion script."),
)


def create_app() -> "App":
    from cyclopts import App, Group

    from devloop_cli.terminal.help_page import PlainHelp

    groups = {name: Group(name, sort_key=place) for place, name in enumerate(GROUPS)}
    app = App(
        name="devloop",
        help="Turns a brief, in Chinese or English, into a living PRD, a design and units of work.",
        help_format="plaintext",
        help_formatter=PlainHelp(),
    )
    for group, name, place, summary in LAZY:
        app.command(f"devloop_cli.{place}", name=name, help=summary, group=groups[group])
    for flag in ("--help", "--version"):
        app[flag].group = groups[OTHER]
    return app


def main() -> None:
    # Imports and folded projects make few cycles, and by default the collector would search them again and again.
    gc.set_threshold(50_000, 10, 10)
    try:
        if sys.argv[1:] in ([], ["--help"], ["-h"]):
            from devloop_cli.terminal.help_page import overview

            print("\n".join(overview(create_app())))
        elif (exit_code := run_shortcut(sys.argv[1:])) is not None:
            sys.exit(exit_code)
        else:
            create_app()(sys.argv[1:])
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

        from devloop_cli.options import faults

        if not isinstance(error, ValidationError):
            raise
        sys.exit(printable("\n".join(faults(error))))
