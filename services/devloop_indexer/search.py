"""Ranked search of a PRD, for callers that have no browser."""

import asyncio

import tantivy
from cachetools import LRUCache

from devloop.bus.connection import Bus
from devloop.contracts.fields import Hash, ProjectKey
from devloop.contracts.queries import Listing, Search, SearchHit
from devloop.site.search import current_entries
from devloop.text.words import search_terms

TITLE_BOOST = 2.0
CACHED_INDEXES = 32
LONGEST_TEXT = 400


class _Index:
    def __init__(self, packs: list[bytes]) -> None:
        self._entries = current_entries(packs)
        builder = tantivy.SchemaBuilder()
        builder.add_unsigned_field("place", stored=True)
        for field in ("title", "text"):
            builder.add_text_field(field, tokenizer_name="whitespace", index_option="freq")
        self._schema = builder.build()
        index = tantivy.Index(self._schema)
        writer = index.writer(num_threads=1)
        for place, entry in enumerate(self._entries):
            document = tantivy.Document(
                title=" ".join(search_terms(entry["title"])), text=" ".join(search_terms(entry["text"]))
            )
            document.add_unsigned("place", place)
            writer.add_document(document)
        writer.commit()
        writer.wait_merging_threads()
        index.reload()
        self._searcher = index.searcher()

    def search(self, query: Search) -> Listing[SearchHit]:
        """Entries that hold every word of the query."""
        words = [(tantivy.Occur.Must, self._word(term)) for term in dict.fromkeys(search_terms(query.text))]
        found = self._searcher.search(tantivy.Query.boolean_query(words), query.limit + 1, offset=query.offset).hits
        hits = []
        for score, address in found[: query.limit]:
            entry = self._entries[self._searcher.doc(address)["place"][0]]
            hits.append(SearchHit(**entry | {"text": entry["text"][:LONGEST_TEXT]}, score=round(score, 3)))
        return Listing[SearchHit](
            items=hits, next=str(query.offset + query.limit) if len(found) > query.limit else None
        )

    def _word(self, term: str) -> tantivy.Query:
        title, text = (tantivy.Query.term_query(self._schema, field, term, "freq") for field in ("title", "text"))
        either = [tantivy.Query.boost_query(title, TITLE_BOOST), text]
        return tantivy.Query.boolean_query([(tantivy.Occur.Should, query) for query in either])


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
