"""`--help`, as two plain columns."""

import shutil
from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING, Any

from cyclopts import App
from cyclopts.group_extractors import groups_from_app

if TYPE_CHECKING:
    from cyclopts.help import HelpEntry, HelpPanel
    from rich.console import Console, ConsoleOptions

INDENT = "  "


def overview(app: App) -> Iterator[str]:
    """The first page, from the commands as they are registered.

    Cyclopts would import a console and a docstring parser for it, which nearly doubles its time.
    """
    from devloop_cli.terminal.columns import wrapped

    width = shutil.get_terminal_size().columns
    yield from (f"Usage: {app.name[0]} COMMAND [--help]", "", *wrapped(app.help, width))
    for title, commands in command_groups(app):
        yield from ("", title, *_listed(commands, width))


def command_groups(app: App) -> Iterator[tuple[str, list[tuple[str, str]]]]:
    """Each group's name, and its commands' names and summaries. No lazy command is imported."""
    for group, commands in sorted(groups_from_app(app), key=lambda pair: pair[0].sort_key or 0):
        named = [(", ".join(one.names), (one.app.help or "").partition("\n")[0]) for one in commands if one.app.show]
        yield group.name, sorted(named, key=lambda row: (row[0].startswith("-"), row[0]))


class PlainHelp:
    def __call__(self, console: "Console", options: "ConsoleOptions", panel: "HelpPanel") -> None:
        if rows := [entry_cells(one) for one in panel.entries]:
            console.out("\n".join([str(panel.title), *_listed(rows, options.max_width), ""]), highlight=False)

    def render_usage(self, console: "Console", options: "ConsoleOptions", usage: Any) -> None:
        console.print("Usage:", usage)


def entry_cells(entry: "HelpEntry") -> tuple[str, str]:
    """How it is written, and what it does."""
    names = ", ".join(entry.display_labels)
    if entry.metavar and entry.names and not entry.positional_label:
        names += f" {entry.metavar}"
    said = [
        " ".join(entry.description.primary_renderable.plain.split()) if entry.description else "",
        f"One of: {', '.join(entry.choices)}." if entry.choices else "",
        f"Default: `{entry.default}`." if entry.default not in (None, "False") else "",
        "Required." if entry.required else "",
    ]
    return names, " ".join(filter(None, said))


def _listed(rows: Sequence[tuple[str, str]], width: int) -> list[str]:
    # Every command imports this module, and only help needs rich.
    from devloop_cli.terminal.columns import aligned

    return [INDENT + line for line in aligned(rows, width - len(INDENT))]
