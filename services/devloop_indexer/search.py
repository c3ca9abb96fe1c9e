"""Ranked search of a PRD, for callers that have no browser."""

import asyncio
import re
import unicodedata
from collections.abc import Iterable

import tantivy
from cachetools import LRUCache

from devloop.bus.connection import Bus
from devloop.contracts.fields import Hash, ProjectKey
from devloop.contracts.queries import Listing, Search, SearchHit
from devloop.site.search import Entry, current_entries
from devloop.text.words import search_terms

TITLE_BOOST = 2.0
CACHED_INDEXES = 32
LONGEST_TEXT = 400
_ID = re.compile(r"\W*([A-Za-z]+)\W?0*(\d+)\W*")
_HYPHENATED = re.compile(r"([A-Za-z]+(?:[-\u2010\u2011][A-Za-z]+)+)")


def _id_key(text: str) -> str | None:
    """R-007, r7 and “R 07” are the same id."""
    found = _ID.fullmatch(unicodedata.normalize("NFKC", text))
    return f"{found[1].upper()}-{found[2]}" if found else None


def _joined(word: str) -> str:
    return "".join(filter(str.isalpha, word))


def _terms(text: str) -> str:
    """A word with hyphens also gives itself without them, so "email" finds "e-mail"."""
    return " ".join(search_terms(" ".join([text, *map(_joined, _HYPHENATED.findall(text))])))


def _hit(entry: Entry, score: float) -> SearchHit:
    return SearchHit(**entry | {"text": entry["text"][:LONGEST_TEXT]}, score=round(score, 3))


class _Index:
    def __init__(self, packs: list[bytes]) -> None:
        entries = current_entries(packs)
        self._by_id = {
            key: entry for entry in entries if entry["anchor"].isupper() and (key := _id_key(entry["anchor"]))
        }
        self._entries = [entry for entry in entries if "status" not in entry]
        builder = tantivy.SchemaBuilder()
        builder.add_unsigned_field("place", stored=True)
        for field in ("title", "text"):
            builder.add_text_field(field, tokenizer_name="whitespace", index_option="freq")
        self._schema = builder.build()
        index = tantivy.Index(self._schema)
        writer = index.writer(num_threads=1)
        for place, entry in enumerate(self._entries):
            document = tantivy.Document(title=_terms(entry["title"]), text=_terms(entry["text"]))
            document.add_unsigned("place", place)
            writer.add_document(document)
        writer.commit()
        writer.wait_merging_threads()
        index.reload()
        self._searcher = index.searcher()

    def search(self, query: Search) -> Listing[SearchHit]:
        """The item whose id the query is, even a retired one; or else the entries that hold every word of it."""
        if named := self._by_id.get(_id_key(query.text) or ""):
            return Listing[SearchHit](items=[_hit(named, 1)][query.offset :], next=None)
        parts = self._words(_HYPHENATED.sub(" ", query.text))
        for word in _HYPHENATED.findall(query.text):
            spellings = (_every(self._words(spelling)) for spelling in (word, _joined(word)))
            parts.append(_any(spellings))
        found = self._searcher.search(_every(parts), query.limit + 1, offset=query.offset).hits
        hits = [
            _hit(self._entries[self._searcher.doc(address)["place"][0]], score)
            for score, address in found[: query.limit]
        ]
        return Listing[SearchHit](
            items=hits, next=str(query.offset + query.limit) if len(found) > query.limit else None
        )

    def _words(self, text: str) -> list[tantivy.Query]:
        return [self._word(term) for term in dict.fromkeys(search_terms(text))]

    def _word(self, term: str) -> tantivy.Query:
        title, text = (tantivy.Query.term_query(self._schema, field, term, "freq") for field in ("title", "text"))
        return _any([tantivy.Query.boost_query(title, TITLE_BOOST), text])


def _every(queries: Iterable[tantivy.Query]) -> tantivy.Query:
    return tantivy.Query.boolean_query([(tantivy.Occur.Must, query) for query in queries])


def _any(queries: Iterable[tantivy.Query]) -> tantivy.Query:
    return tantivy.Query.boolean_query([(tantivy.Occur.Should, query) for query in queries])


class Searcher:
    """Builds a project's index, in memory, when it is first searched."""

    def __init__(self, bus: Bus) -> None:
        self._bus = bus
        self._indexes: LRUCache[ProjectKey, tuple[tuple[Hash, ...], _Index]] = LRUCache(CACHED_INDEXES)
        self._building = asyncio.Lock()

    async def answer(self, query: Search) -> Listing[SearchHit]:
        key = query.project
        packs = tuple((await self._bus.log.load(key)).index.values())
        if (index := self._built(key, packs)) is None:
            async with self._building:
                if (index := self._built(key, packs)) is None:
                    index = await asyncio.to_thread(_Index, [await self._bus.blobs.get(key, name) for name in packs])
                    self._indexes[key] = packs, index
        return index.search(query)

    def _built(self, key: ProjectKey, packs: tuple[Hash, ...]) -> _Index | None:
        built_from, index = self._indexes.get(key, (None, None))
        return index if built_from == packs else None
