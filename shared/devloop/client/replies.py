"""What an agent hands in: a reply to a draft, or a brief."""

import json
import re
import zlib
from typing import Any

from devloop.contracts import limits
from devloop.project.errors import Faulty, Invalid

_FENCED = re.compile(r"(`{3,})[a-z]*\s*(.*?)\s*\1", re.DOTALL | re.IGNORECASE)


def read_reply(text: str) -> dict[str, Any]:
    """The JSON object, which may have a byte order mark before it and a Markdown fence around it."""
    text = text.removeprefix("\ufeff").strip()
    remedy = "Send one JSON object. The draft stays open."
    try:
        reply = json.loads(fenced[2] if (fenced := _FENCED.fullmatch(text)) else text)
        # Python reads NaN and lone surrogates, which no request can carry.
        json.dumps(reply, allow_nan=False, ensure_ascii=False).encode()
    except (ValueError, RecursionError) as error:
        raise Invalid(f"The reply is not JSON: {error}.", remedy=remedy) from None
    if not isinstance(reply, dict):
        raise Invalid("The reply is JSON, but not an object.", remedy=remedy)
    return reply


def feedback_request(text: str, **fields: str) -> tuple[str, dict[str, Any]]:
    """The route that takes a text of this length, and the request's body or form."""
    if len(text) <= limits.FEEDBACK_CHARACTERS:
        return "requirement", {"body": {"text": text, **fields}}
    # A document with an earlier one's name would be read as its new version.
    content = text.encode()
    return document_request(f"brief-{zlib.crc32(content):08x}.md", content, **fields)


def document_request(filename: str, content: bytes, **fields: str) -> tuple[str, dict[str, Any]]:
    return "documents", {"form": {"file": (filename, content)} | {name: (None, text) for name, text in fields.items()}}


def faults_text(refused: Faulty) -> str:
    """One fault a line."""
    faults = (f"- {' '.join(fault.split())}" for fault in refused.faults)
    return "\n".join([refused.cause, *faults, refused.remedy])
