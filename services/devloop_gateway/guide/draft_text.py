"""An open draft, as the text that an agent answers."""

import json
import re

from devloop.contracts.drafts import Draft
from devloop.models.shape import describe
from devloop.project.markdown import one_line
from devloop_gateway.guide.actions import Actions
from devloop_gateway.guide.outline import LEGEND, outline

LONGEST_LINE = 300
# A terminal's filter would drop these, and a quote without them would not match.
_INVISIBLE = re.compile("[\x7f-\x9f\u200b-\u200d\u2028-\u202e\u2060\u2066-\u2069\ufeff]")


def draft_text(draft: Draft, how: Actions) -> str:
    # A program may parse the input of the other two.
    material = f"{LEGEND}\n{outline(draft.input)}" if how.via in ("cli", "mcp") else _lines(draft.input)
    blocks = [
        f"# Draft {draft.id}: {draft.step}",
        draft.instructions.strip(),
        "## Input\n" + _INVISIBLE.sub(lambda found: f"\\u{ord(found[0]):04x}", material),
        f"## Reply\n{describe(draft.reply_schema)}",
    ]
    if how.via == "output":
        return "\n\n".join([*blocks, "Print only that JSON object."])
    if draft.faults:
        blocks.append("\n".join(["## Faults of the last reply", *(f"- {one_line(fault)}" for fault in draft.faults)]))
    stdin = " (a temporary file, or - for standard input)" if how.via == "cli" else ""
    return "\n\n".join([*blocks, f"Write it yourself, on one line, then: {how('answer', id=draft.id)}{stdin}"])


def _lines(value: object) -> str:
    """JSON with a line for each entry of a long list or object. People's words stay inside its strings."""
    whole = _compact(value)
    if len(whole) > LONGEST_LINE and isinstance(value, dict):
        return "{" + ",\n".join(f"{_compact(key)}:{_lines(entry)}" for key, entry in value.items()) + "}"
    if len(whole) > LONGEST_LINE and isinstance(value, list):
        return "[\n" + ",\n".join(map(_compact, value)) + "]"
    return whole


def _compact(value: object) -> str:
    return json.dumps(value, ensure_ascii=False, separators=(",", ":"))
