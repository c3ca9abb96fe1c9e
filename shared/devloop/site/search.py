"""A site's search index: read from sections as they are published, and assembled when it is asked for."""

from collections.abc import Iterable, Iterator
from functools import lru_cache

from pydantic_core import from_json, to_json
from selectolax.lexbor import LexborHTMLParser

from devloop.contracts.site import INDEX_JSON

_BLOCKS = "h4, p, li, td, dt, dd, summary, text"
_OPENING, _NO_ANCHOR = b'{"page":', b',"anchor":""'

Entry = dict[str, str]
"""The fields of `SearchEntry`, in order. One with no text withdraws the earlier entry of its page and anchor."""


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
    entries: list[Entry] = from_json(_joined(_current(packs)))
    return entries


def index_file(path: str, entries: list[Entry]) -> bytes:
    return _index(path, to_json([entry["page"] for entry in entries if not entry["anchor"]]), pack(entries))


def index_of_packs(path: str, packs: Iterable[bytes]) -> bytes:
    return _index(path, *_pages_and_entries(tuple(packs)))


@lru_cache(maxsize=1)
def _pages_and_entries(packs: tuple[bytes, ...]) -> tuple[bytes, bytes]:
    """The index has two files, which are written one after the other."""
    current = _current(packs)
    pages = [place.removesuffix(_NO_ANCHOR) for place in current if place.endswith(_NO_ANCHOR)]
    return b"[%s]" % b",".join(pages), _joined(current)


def _index(path: str, pages: bytes, entries: bytes) -> bytes:
    before, after = (b"", b"") if path == INDEX_JSON else (b"window.DEVLOOP_SEARCH = ", b";\n")
    return b"".join([before, b'{"version":"1","pages":', pages, b',"entries":', entries, b"}", after])


def _current(packs: Iterable[bytes]) -> dict[bytes, bytes]:
    """Page and anchor → the latest entry, as JSON without its opening and its end.

    Every change needs the whole index again, and to cut packs costs a fifth of what it does to parse them. It is safe
    because a quotation mark inside a JSON string is escaped.
    """
    entries = (one for packed in packs for one in packed[1 + len(_OPENING) : -2].split(b"}," + _OPENING) if one)
    latest = {entry[: entry.index(b',"page_title":')]: entry for entry in entries}
    return {place: entry for place, entry in latest.items() if not entry.endswith(b',"text":""')}


def _joined(current: dict[bytes, bytes]) -> bytes:
    return b"[%s%s}]" % (_OPENING, (b"}," + _OPENING).join(current.values())) if current else b"[]"
