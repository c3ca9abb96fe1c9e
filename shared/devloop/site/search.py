"""A site's search index: read from sections as they are published, and assembled when it is asked for."""

from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from typing import NamedTuple

from pydantic_core import from_json, to_json
from selectolax.lexbor import LexborHTMLParser

from devloop.contracts.site import INDEX_JSON

_BLOCKS = "h4, p, li, td, dt, dd, summary, text"
_OPENING, _NO_ANCHOR = b'{"page":', b',"anchor":""'
_UNSETTLED_PACKS = 32

Entry = dict[str, str]
"""The fields of `SearchEntry`, in order. One with no text withdraws the earlier entry of its page and anchor."""

RETIRED = {"status": "retired"}
"""Added to an entry that only its id finds."""


def page_entries(path: str, head: str, sections: str) -> Iterator[Entry]:
    """One for the page, and one for each item in `sections` that is marked `data-search`.

    An item that has moved to another page withdraws its entry for this one.
    """
    top = LexborHTMLParser(head)
    page_title, lede = (" ".join(node.text() for node in top.css(selector)) for selector in ("h1", ".lede"))

    def entry(anchor: str, title: str, text: str) -> Entry:
        return {"page": path, "anchor": anchor, "page_title": page_title, "title": title, "text": text}

    yield entry("", page_title, lede or page_title)
    if "data-search" not in sections:
        return
    tree = LexborHTMLParser(sections)
    for node in tree.css("[data-moved]"):
        yield entry(node.attributes["data-item"] or "", "", "")
    for node in tree.css(".meta, .was, figure, thead"):
        node.remove()
    for node in tree.css(_BLOCKS):
        node.insert_before(" ")
        node.insert_after(" ")
    for node in tree.css("[data-search]"):
        marks = node.attributes
        found = entry(marks["data-item"] or "", marks["data-search"] or "", " ".join(node.text().split()))
        yield found | RETIRED if "data-removed" in marks else found


def pack(entries: Iterable[Entry]) -> bytes:
    return to_json(list(entries))


def current_entries(packs: Sequence[bytes]) -> list[Entry]:
    entries: list[Entry] = from_json(b"".join(_pages_and_entries(tuple(packs))[1]))
    return entries


def index_file(path: str, entries: list[Entry]) -> bytes:
    return _index(path, to_json([entry["page"] for entry in entries if not entry["anchor"]]), [pack(entries)])


def index_of_packs(path: str, packs: Sequence[bytes]) -> bytes:
    return _index(path, *_pages_and_entries(tuple(packs)))


@lru_cache(maxsize=1)
def _pages_and_entries(packs: tuple[bytes, ...]) -> tuple[bytes, list[bytes]]:
    """The index's two files are asked for one after the other. The entries are megabytes, so they stay in pieces."""
    # Every change needs the whole index again, so all but the last few packs are read once for many changes.
    settled = len(packs) - (len(packs) - 1) % _UNSETTLED_PACKS
    old, new = _cut_once(packs[:settled]), _cut(packs[settled:])
    pages = (place.removesuffix(_NO_ANCHOR) for place, entry in (old.pages | new.pages).items() if entry)
    entries = (b"}," + _OPENING).join(filter(None, (old.entries | new.entries).values()))
    return b"[%s]" % b",".join(pages), [b"[", _OPENING, entries, b"}]"] if entries else [b"[]"]


def _index(path: str, pages: bytes, entries: list[bytes]) -> bytes:
    before, after = (b"", b"") if path == INDEX_JSON else (b"window.DEVLOOP_SEARCH = ", b";\n")
    return b"".join([before, b'{"version":"1","pages":', pages, b',"entries":', *entries, b"}", after])


class _Cut(NamedTuple):
    """Page and anchor → the last entry, as JSON without its opening and its end; or nothing, if it was withdrawn."""

    entries: dict[bytes, bytes]
    pages: dict[bytes, bytes]
    """Those of them with no anchor."""


def _cut(packs: Sequence[bytes]) -> _Cut:
    """JSON can be cut without parsing it, because a quotation mark inside a string is escaped."""
    found = (one for packed in packs for one in packed[1 + len(_OPENING) : -2].split(b"}," + _OPENING) if one)
    entries = {one[: one.index(b',"page_title":')]: b"" if one.endswith(b',"text":""') else one for one in found}
    return _Cut(entries, {place: one for place, one in entries.items() if place.endswith(_NO_ANCHOR)})


_cut_once = lru_cache(maxsize=4)(_cut)
