"""A part of `--help`, as two plain columns."""

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from cyclopts.help import HelpEntry, HelpPanel
    from rich.console import Console, ConsoleOptions

INDENT = "  "


def help_panel(console: "Console", options: "ConsoleOptions", panel: "HelpPanel") -> None:
    from devloop_cli.columns import aligned

    if rows := [entry_cells(one) for one in panel.entries]:
        console.out(panel.title, style="bold", highlight=False)
        lines = aligned(rows, options.max_width - len(INDENT))
        console.out("".join(f"{INDENT}{line}\n" for line in lines), highlight=False)


def entry_cells(entry: "HelpEntry") -> tuple[str, str]:
    """How it is written, and what it does."""
    names = ", ".join(entry.display_labels)
    if entry.metavar and entry.names and not entry.positional_label:
        names += f" {entry.metavar}"
    said = [
        " ".join(entry.description.primary_renderable.plain.split()) if entry.description else "",
        f"One of: {', '.join(entry.choices)}." if entry.choices else "",
        f"Default: {entry.default}." if entry.default not in (None, "False") else "",
        "Required." if entry.required else "",
    ]
    return names, " ".join(filter(None, said))
