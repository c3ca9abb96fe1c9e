"""The tantivy index of a repository, kept beside its analysis and brought up to date when it is opened."""

import fcntl
import shutil
from collections.abc import Mapping
from hashlib import blake2b
from pathlib import Path
from posixpath import split, splitext
from typing import Literal, get_args

import tantivy

from devloop.project.errors import Unavailable
from devloop_indexer.code.analysis import Analysis
from devloop_indexer.code.model import File
from devloop_indexer.code.search.terms import terms

Field = Literal["name", "folder", "symbols", "text"]
FIELDS: tuple[Field, ...] = get_args(Field)
FOLDER = "search-1"
"""Count it up when the schema or the terms change."""
WRITER_MEMORY = 50_000_000

_NAMED_BY_FOLDER = {"index", "__init__", "mod", "main", "page", "route"}


def name_of(path: str) -> str:
    """What people call a file: `Login` for both `Login.vue` and `Login/index.vue`."""
    folder, base = split(path)
    name = splitext(base)[0]
    return f"{split(folder)[1]} {name}" if name in _NAMED_BY_FOLDER else name


class Index:
    """A snapshot: what other commands write after it was opened does not show."""

    def __init__(self, analysis: Analysis) -> None:
        self._analysis = analysis
        self._paths = {_key(file): path for path, file in analysis.files.items()}
        builder = tantivy.SchemaBuilder()
        builder.add_integer_field("key", indexed=True, fast=True)
        for field in FIELDS:
            builder.add_text_field(field, tokenizer_name="whitespace", index_option="freq")
        self._schema = builder.build()
        folder = analysis.cache / FOLDER
        with folder.with_suffix(".lock").open("w") as lock:
            fcntl.flock(lock, fcntl.LOCK_EX)
            self._searcher = self._open(folder)

    def scores(self, field: Field, weights: Mapping[str, float]) -> dict[str, float]:
        """BM25, for every file that holds one of the terms."""
        any_term = [
            (tantivy.Occur.Should, tantivy.Query.boost_query(self._term(field, term), weight))
            for term, weight in weights.items()
        ]
        found = _matches(self._searcher, tantivy.Query.boolean_query(any_term))
        return {self._paths[key]: score for key, score in found.items()}

    def count(self, term: str) -> int:
        """About how many files hold it: replaced ones count until their segment is merged."""
        return max(self._searcher.doc_freq(field, term) for field in FIELDS)

    def _term(self, field: Field, term: str) -> tantivy.Query:
        return tantivy.Query.term_query(self._schema, field, term, "freq")

    def _open(self, folder: Path) -> tantivy.Searcher:
        try:
            return self._refresh(folder)
        except ValueError:
            shutil.rmtree(folder, ignore_errors=True)
        try:
            return self._refresh(folder)
        except ValueError as error:
            remedy = "Free some disk space, or set XDG_CACHE_HOME to another folder."
            raise Unavailable(f"The search index in {folder} cannot be written: {error}.", remedy=remedy) from None

    def _refresh(self, folder: Path) -> tantivy.Searcher:
        folder.mkdir(exist_ok=True)
        index = tantivy.Index(self._schema, str(folder))
        index.config_reader("manual")
        # The keys say what is indexed, so there is no second record for a crash to leave out of step.
        held = _matches(index.searcher(), tantivy.Query.all_query()).keys()
        if held != self._paths.keys():
            writer = index.writer(WRITER_MEMORY, num_threads=1)
            for key in held - self._paths.keys():
                writer.delete_documents_by_term("key", key)
            for key, path in self._paths.items():
                if key not in held:
                    writer.add_document(self._document(key, self._analysis.files[path]))
            writer.commit()
            writer.wait_merging_threads()
            index.reload()
        return index.searcher()

    def _document(self, key: int, file: File) -> tantivy.Document:
        texts = {
            "name": name_of(file.path),
            "folder": split(file.path)[0],
            "symbols": _declared(file),
            "text": self._analysis.text(file.path),
        }
        document = tantivy.Document(**{field: " ".join(terms(text)) for field, text in texts.items()})
        document.add_integer("key", key)
        return document


def _declared(file: File) -> str:
    return " ".join(
        [
            *(each.name for each in file.symbols),
            *(each.name for each in file.components),
            *(one.path for one in file.routes),
        ]
    )


def _key(file: File) -> int:
    """A newer analyser can find other names in the same bytes."""
    identity = f"{file.path}\0{file.hash}\0{_declared(file)}".encode(errors="surrogatepass")
    return int.from_bytes(blake2b(identity, digest_size=8).digest(), signed=True)


def _matches(searcher: tantivy.Searcher, query: tantivy.Query) -> dict[int, float]:
    hits = searcher.search(query, max(1, searcher.num_docs), count=False).hits
    keys = searcher.fast_field_values("key", [address for _, address in hits])
    return {int(key or 0): score for key, (score, _) in zip(keys, hits, strict=True)}
