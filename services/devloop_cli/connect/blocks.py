"""Our part of a Markdown or TOML file: the lines between two marks."""

import re
import tomllib
from typing import Any

from devloop_cli.connect.files import Edited, Unreadable, line_end
from devloop_cli.connect.link import stamp

MARKDOWN, TOML = "<!-- {} -->", "# {}"
_FENCE = re.compile(r" {0,3}(`{3,}(?!.*`)|~{3,})(.*)")


def with_markdown(text: str, server: str, body: str) -> str:
    fence, shown = "", []
    for line in _lines(text):
        found = _FENCE.match(line)
        if found and not fence:
            fence = found[1]
        elif found and found[1].startswith(fence) and not found[2].strip():
            fence = ""
        # Marks in a code block are someone's example.
        shown.append("" if fence else line)
    updated = _with_block(text, shown, MARKDOWN, server, body)
    if fence and updated != text and updated.startswith(text):
        raise Unreadable("ends inside a code block, which would swallow ours")
    return updated


def with_whole(text: str, body: str) -> str:
    """For a file that is all ours. Its last line holds the stamp."""
    found = re.fullmatch(r"(.*)<!-- devloop:stamp (\w+) -->\s*", text, re.DOTALL)
    if text.strip() and not (found and found[2] == _stamp(found[1])):
        raise Edited
    if found and found[2] == _stamp(body):
        return text
    return f"{body}\n{MARKDOWN.format(f'devloop:stamp {_stamp(body)}')}\n".replace("\n", line_end(text))


def with_toml(text: str, server: str, body: str) -> str:
    servers = _servers(text)
    if server in servers and not _marks(_lines(text), TOML, server):
        raise Edited
    updated = _with_block(text, _lines(text), TOML, server, body)
    try:
        _servers(updated)
    except Unreadable:
        if server in servers:
            raise Edited from None
        raise Unreadable("has `mcp_servers` as an inline value, which no table can extend") from None
    return updated


def _servers(text: str) -> dict[str, Any]:
    try:
        servers = tomllib.loads(text).get("mcp_servers", {})
    except tomllib.TOMLDecodeError as error:
        raise Unreadable(f"is not valid TOML: {error}") from None
    if not isinstance(servers, dict):
        raise Unreadable("has an `mcp_servers` that is not a table")
    return servers


def _with_block(text: str, shown: list[str], comment: str, server: str, body: str) -> str:
    end, lines = line_end(text), _lines(text)
    first, last = comment.format(f"{server}:begin {_stamp(body)}"), comment.format(f"{server}:end")
    block = f"{first}\n{body}\n{last}".replace("\n", end)
    match _marks(shown, comment, server):
        case []:
            gap = "" if not text or text.endswith(end * 2) else end if text.endswith(end) else end * 2
            return text + gap + block + end
        case [(top, str(stamped)), (bottom, None)] if stamped == _stamp("".join(lines[top + 1 : bottom])):
            if stamped == _stamp(body):
                return text
            return "".join([*lines[:top], block, lines[bottom][len(lines[bottom].rstrip()) :], *lines[bottom + 1 :]])
    raise Edited


def _marks(lines: list[str], comment: str, server: str) -> list[tuple[int, str | None]]:
    """Each mark's line, and the stamp if it is an opening one."""
    mark = re.compile(comment.format(rf"{re.escape(server)}:(?:begin ?(.*)|end)"))
    return [(number, found[1]) for number, line in enumerate(lines) if (found := mark.fullmatch(line.strip()))]


def _stamp(body: str) -> str:
    """Wrapping, blank lines and line ends are a formatter's doing, or git's."""
    return stamp(" ".join(body.split()))


def _lines(text: str) -> list[str]:
    return re.findall(r"[^\r\n]*(?:\r\n?|\n)|[^\r\n]+", text)
