"""Finds the reply in what a coding agent printed: bare, among prose, or in the envelope of its JSON output."""

import json
import re
from collections.abc import Mapping
from typing import Any

from devloop.client.replies import read_reply
from devloop.project.errors import Invalid

MOST_BROKEN = 100
RETURNED_CHARACTERS = 200_000
_OBJECT_START = re.compile(r'\{\s*["}]')


class AgentFailed(Exception):
    """The agent says that it could not do the task. Another try would not help."""


class NoReply(Exception):
    """It printed no usable reply, and may be asked again."""

    def __init__(self, text: str, fault: str) -> None:
        self.text, self.fault = text[-RETURNED_CHARACTERS:], fault


def reply_in(output: str, schema: Mapping[str, Any]) -> dict[str, Any]:
    """Of several objects, the last of those that have most of the schema's fields."""
    fields = schema.get("properties", {}).keys()
    objects, error = _objects(output)
    if (message := _unwrapped([found for found in objects if not found.keys() <= fields])) is not None:
        objects, error = _objects(output := message)
    best = max(reversed(objects), key=lambda found: len(found.keys() & fields), default=None)
    # After a mistake in the JSON, what is found may be only an entry of the reply.
    if best is None or (error and not (best.keys() <= fields and best.keys() >= {*schema.get("required", ())})):
        raise NoReply(output, f"The reply is not JSON: {error}." if error else "The output holds no JSON object.")
    try:
        return read_reply(json.dumps(best))
    except Invalid as invalid:
        raise NoReply(output, invalid.cause) from None


def _objects(text: str) -> tuple[list[dict[str, Any]], str]:
    """The outermost JSON objects, and what is wrong with the first that cannot be read."""
    decoder, position = json.JSONDecoder(), 0
    objects: list[dict[str, Any]] = []
    errors: list[str] = []
    while len(errors) < MOST_BROKEN and (start := _OBJECT_START.search(text, position)):
        try:
            found, position = decoder.raw_decode(text, start.start())
            objects.append(found)
        except (ValueError, RecursionError) as error:
            errors.append(str(error))
            position = max(getattr(error, "pos", 0), start.start() + 1)
    return objects, errors[0] if errors else ""


def _unwrapped(objects: list[dict[str, Any]]) -> str | None:
    """The agent's last message, if these are its envelopes."""
    for envelope in reversed(objects):
        match envelope:
            # Claude Code and Cursor.
            case {"type": "result", "is_error": True}:
                raise AgentFailed(envelope.get("result") or envelope.get("subtype"))
            case {"type": "result", "structured_output": dict(reply)}:
                return json.dumps(reply, ensure_ascii=False)
            case {"type": "result", "result": str(message)}:
                return message
            case {"type": "result", "subtype": str(subtype)}:
                raise AgentFailed(subtype)
            # Codex.
            case {"type": "item.completed", "item": {"type": "agent_message", "text": str(message)}}:
                return message
            case {"type": "error", "message": str(message)}:
                raise AgentFailed(message)
            # Gemini CLI, and Codex's `turn.failed`.
            case {"error": {"message": str(message)}}:
                raise AgentFailed(message)
            case {"response": str(message)}:
                return message
    return None
