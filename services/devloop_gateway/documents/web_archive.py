"""A web page saved as one MIME message, which is what Confluence's "Export to Word" gives."""

from email import message_from_bytes

from devloop_gateway.documents import html
from devloop_gateway.documents.refusals import damaged


def read(content: bytes) -> str:
    for part in message_from_bytes(content).walk():
        if part.get_content_type() == "text/html" and isinstance(page := part.get_payload(decode=True), bytes):
            return html.read(page)
    raise damaged()
