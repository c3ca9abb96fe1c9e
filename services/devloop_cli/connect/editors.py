"""What each editor reads, and where."""

import json
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import NamedTuple

from devloop.client.own_files import CLAUDE_SKILL, SHARED_SKILL
from devloop.project.errors import Invalid
from devloop.project.markdown import inline
from devloop_cli.connect import instructions
from devloop_cli.connect.blocks import with_markdown, with_toml, with_whole
from devloop_cli.connect.files import Pointer
from devloop_cli.connect.json_entry import with_entry
from devloop_cli.connect.link import Link


class Editor(NamedTuple):
    pointers: Callable[[Link], list[Pointer]]
    next_step: str


def _claude(link: Link) -> list[Pointer]:
    """Claude Code reads AGENTS.md only while there is no CLAUDE.md, so a new one imports it."""
    fresh = "@AGENTS.md\n" if (link.root / "AGENTS.md").is_file() else ""
    return [
        _json(link, link.root / ".mcp.json", "${DEVLOOP_TOKEN:-}", comments=False),
        _guide(link, "CLAUDE.md", fresh),
        *_skills(link, CLAUDE_SKILL),
    ]


def _cursor(link: Link) -> list[Pointer]:
    """Cursor reads only the folder that is open, which may be either."""
    folders = (link.root, link.root / link.folder)
    if link.project is None:
        # Cursor may start a server in another folder than the open one.
        link = replace(link, arguments=[*link.arguments, "--dir", "${workspaceFolder}"])
    settings = [_json(link, folder / ".cursor/mcp.json", "${env:DEVLOOP_TOKEN}", comments=True) for folder in folders]
    return [*settings, *_skills(link, CLAUDE_SKILL, SHARED_SKILL)]


def _codex(link: Link) -> list[Pointer]:
    """Codex hands a server only the variables that `env_vars` names."""
    keys = {"command": link.command, "args": link.arguments, "env_vars": ["DEVLOOP_TOKEN"]}
    lines = (f"{key} = {json.dumps(value, ensure_ascii=False)}" for key, value in keys.items())
    table = partial(with_toml, server=link.server, body="\n".join([f"[mcp_servers.{link.server}]", *lines]))
    return [Pointer(link.root / ".codex/config.toml", table), _guide(link, "AGENTS.md"), *_skills(link, SHARED_SKILL)]


EDITORS = {
    "claude": Editor(_claude, "Claude Code: start it again, and approve the server when it asks."),
    "cursor": Editor(_cursor, "Cursor: switch the server on in its MCP settings."),
    "codex": Editor(_codex, "Codex: start it again, and trust the folder, or it ignores .codex/config.toml."),
}


def chosen(names: str) -> list[Editor]:
    wanted = dict.fromkeys(name.strip().lower() for name in names.split(","))
    if unknown := [name for name in wanted if name not in EDITORS]:
        raise Invalid(f"--for names {unknown[0]!r}.", remedy=f"Choose from {', '.join(EDITORS)}.")
    return [EDITORS[name] for name in wanted]


def next_steps(link: Link, editors: list[Editor]) -> list[str]:
    steps = [one.next_step for one in editors]
    if link.project:
        steps.append("If the gateway asks for a token, set DEVLOOP_TOKEN where the editor starts.")
    if link.command != "devloop":
        steps.append(f"The settings name {link.command}. To share them, put devloop on PATH and run this again.")
    return steps


def _json(link: Link, path: Path, token: str, comments: bool) -> Pointer:
    entry = {"type": "stdio", "command": link.command, "args": link.arguments, "env": {"DEVLOOP_TOKEN": token}}
    return Pointer(path, partial(with_entry, server=link.server, entry=entry, comments=comments))


def _guide(link: Link, name: str, fresh: str = "") -> Pointer:
    # Claude Code would take `@name` for a file to import.
    folder = inline(link.folder).replace("@", "&#64;")
    covered = "this repository" if link.folder == "." else f"the code in {folder}/"
    guide = instructions.SHARED_GUIDE.format(project=link.project, server=link.server, covered=covered)
    body = "\n" + (guide if link.project else instructions.LOCAL_GUIDE)
    return Pointer(link.root / name, partial(with_markdown, server=link.server, body=body), fresh)


def _skills(link: Link, *names: str) -> list[Pointer]:
    """The skill's commands take no flags, so it serves only a project that `devloop init` made."""
    update = partial(with_whole, body=instructions.skill(link.command))
    return [] if link.project else [Pointer(link.root / name, update) for name in names]
