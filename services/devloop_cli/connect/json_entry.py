"""Our entry in an `mcpServers` file. It is spliced into the text, so that comments and layout stay."""

import json
import re
from collections.abc import Mapping
from typing import Any, NamedTuple

from devloop_cli.connect.files import Edited, Unreadable, line_end
from devloop_cli.connect.link import stamp

SERVERS, STAMP = "mcpServers", "DEVLOOP_CONNECT_STAMP"
_STRING = r'"(?:[^"\\]|\\.)*+"?'
# What the group matches is left as it is, for the parser to judge.
_COMMENT = re.compile(rf"({_STRING}|/\*(?:(?!\*/).)*+\Z)|//[^\r\n]*|/\*.*?\*/", re.DOTALL)
_LAST_COMMA = re.compile(rf"({_STRING}|[{{\[]\s*,)|,(?=\s*[}}\]])")
_BETWEEN = re.compile(r"[\s:,]*")
_DECODER = json.JSONDecoder()


class _Member(NamedTuple):
    value: Any
    start: int
    end: int


def with_entry(text: str, server: str, entry: Mapping[str, Any], comments: bool) -> str:
    """With `comments`, the file may have those, and trailing commas."""
    if not text.strip():
        text = "{}" + line_end(text)
    # Blanks of the same length keep every position.
    plain = _blanked(_LAST_COMMA, _blanked(_COMMENT, text)) if comments else text
    try:
        whole = json.loads(plain)
    except json.JSONDecodeError as error:
        raise Unreadable(f"is not valid JSON: {error.msg} (line {error.lineno}, column {error.colno})") from None
    if not isinstance(whole, dict) or not isinstance(whole.get(SERVERS, {}), dict):
        raise Unreadable(f"is not an object with an object under `{SERVERS}`")
    ours, top = _stamped(entry), plain.index("{")
    if (servers := _members(plain, top).get(SERVERS)) is None:
        return _added(text, plain, top, 1, SERVERS, {server: ours})
    if (found := _members(plain, servers.start).get(server)) is None:
        return _added(text, plain, servers.start, 2, server, ours)
    if found.value == ours:
        return text
    span = slice(found.start, found.end)
    if not _untouched(found.value) or _blanked(_COMMENT, text[span]) != text[span]:
        raise Edited
    return text[: found.start] + _written(text, plain, ours, 2) + text[found.end :]


def _stamped(entry: Mapping[str, Any]) -> dict[str, Any]:
    bare = {**entry, "env": {name: value for name, value in entry["env"].items() if name != STAMP}}
    return {**bare, "env": {**bare["env"], STAMP: stamp(json.dumps(bare, sort_keys=True))}}


def _untouched(entry: object) -> bool:
    return isinstance(entry, dict) and isinstance(entry.get("env"), dict) and _stamped(entry) == entry


def _blanked(pattern: re.Pattern[str], text: str) -> str:
    return pattern.sub(lambda found: found[1] or re.sub(r"[^\r\n]", " ", found[0]), text)


def _members(plain: str, opening: int) -> dict[str, _Member]:
    members, at = {}, _past(plain, opening + 1)
    while plain[at] != "}":
        name, at = _DECODER.raw_decode(plain, at)
        value, end = _DECODER.raw_decode(plain, start := _past(plain, at))
        members[name], at = _Member(value, start, end), _past(plain, end)
    return members


def _past(plain: str, at: int) -> int:
    between = _BETWEEN.match(plain, at)
    return between.end() if between else at


def _added(text: str, plain: str, opening: int, depth: int, name: str, value: object) -> str:
    """As the object's first member, so that no line of the others changes, not even by a comma."""
    end, step, at = line_end(text), _indent(plain), opening + 1
    member = f"{end}{step * depth}{json.dumps(name)}: {_written(text, plain, value, depth)}"
    empty = plain[_past(plain, at)] == "}"
    if rest_of_line := re.compile(r"[ \t]*(//[^\r\n]*)?(?=[\r\n])").match(text, at):
        at = rest_of_line.end()
    closing = "" if rest_of_line else end + step * (depth - empty)
    return text[:at] + member + ("" if empty else ",") + closing + text[at:]


def _written(text: str, plain: str, value: object, depth: int) -> str:
    step = _indent(plain)
    return json.dumps(value, indent=step, ensure_ascii=False).replace("\n", line_end(text) + step * depth)


def _indent(plain: str) -> str:
    found = re.search(r'[\r\n]([ \t]+)"', plain)
    return found[1] if found else "  "
