"""A site's search index: read from sections as they are published, and assembled when it is asked for."""

from collections.abc import Iterable, Iterator

from pydantic_core import from_json, to_json
from selectolax.lexbor import LexborHTMLParser

from devloop.contracts.site import INDEX_JSON

_BLOCKS = "h4, p, li, td, dt, dd, summary, text"

Entry = dict[str, str]
"""The fields of `SearchEntry`. One with no text withdraws the earlier entry of its page and anchor."""


def page_entries(path: str, head: str, sections: str) -> Iterator[Entry]:
    """One for the page, and one for each item in `sections` that is marked `data-search`."""
    top = LexborHTMLParser(head)
    page_title, lede = (" ".join(node.text() for node in top.css(selector)) for selector in ("h1", ".lede"))

    def entry(anchor: str, title: str, text: str) -> Entry:
        return {"page": path, "anchor": anchor, "page_title": page_title, "title": title, "text": text}

    yield entry("", page_title, lede or page_title)
    tree = LexborHTMLParser(sections)
    for node in tree.css(".meta, .was, figure, thead"):
        node.remove()
    for node in tree.css(_BLOCKS):
        node.insert_before(" ")
        node.insert_after(" ")
    for node in tree.css("[data-search]"):
        text = "" if "data-removed" in node.attributes else " ".join(node.text().split())
        yield entry(node.attributes["data-item"] or "", node.attributes["data-search"] or "", text)


def pack(entries: Iterable[Entry]) -> bytes:
    return to_json(list(entries))


def current_entries(packs: Iterable[bytes]) -> list[Entry]:
    latest = {(entry["page"], entry["anchor"]): entry for packed in packs for entry in from_json(packed)}
    return [entry for entry in latest.values() if entry["text"]]


def index_file(path: str, entries: list[Entry]) -> bytes:
    pages = [entry["page"] for entry in entries if not entry["anchor"]]
    index = to_json({"version": "1", "pages": pages, "entries": entries})
    return index if path == INDEX_JSON else b"window.DEVLOOP_SEARCH = %s;\n" % index
