"""All that a package could hold, each with its turn: a small budget gets the earliest."""

from collections.abc import Iterator, Mapping, Sequence
from posixpath import basename, splitext
from typing import NamedTuple

from devloop_indexer.code.analysis import Analysis
from devloop_indexer.code.context.excerpts import Reader, hunks
from devloop_indexer.code.context.package import Excerpt, Role
from devloop_indexer.code.context.patches import patches
from devloop_indexer.code.impact.model import AffectedFile, Impact
from devloop_indexer.code.redaction import holds_secrets
from devloop_indexer.code.search.index import Index
from devloop_indexer.code.search.query import Glossary, Query, query_of

FILES, WITH_CODE, CHANGED, NEIGHBOURS, TESTS, DOCS, HUNKS = 10, 4, 60, 6, 6, 2, 8
RELEVANT = 0.4
"""The share of the best file's score below which a file is left out, however large the budget."""


class Offer(NamedTuple):
    turn: float
    role: Role
    path: str
    why: str
    excerpt: Excerpt | None = None


def for_requirement(analysis: Analysis, impact: Impact, text: str, glossary: Glossary | None) -> Iterator[Offer]:
    index = Index(analysis)
    query = query_of(analysis, index, text, glossary)
    files = [each for each in impact.files if each.score >= RELEVANT and not holds_secrets(each.path)][:FILES]
    for place, each in enumerate(files):
        reader = Reader(analysis, each.path, query)
        code = reader.code(3 if place < 2 else 1) if place < WITH_CODE or each.level == "direct" else []
        yield from _offers(place / 4, "files", each.path, each.why, code or reader.signatures(), 1 + place)
    yield from _imported(analysis, files, query, index.scores("text", query.weights))
    yield from _surroundings(analysis, impact, index, query, [each.path for each in files])


def for_diff(analysis: Analysis, impact: Impact, span: str | None) -> Iterator[Offer]:
    changed = [each for each in impact.files if each.level == "direct" and not holds_secrets(each.path)]
    changed.sort(key=lambda each: (each.path not in analysis.files, -len(analysis.importers.get(each.path, ()))))
    read = [each.path for each in changed[:CHANGED] if each.path in analysis.files]
    changes = {path: list(hunks(patch)) for path, patch in patches(analysis.root, span, impact.changes, read)}
    names = [
        symbol.name
        for path, found in changes.items()
        for symbol in analysis.files[path].symbols
        if any(one.line <= symbol.end_line and symbol.line <= one.end_line for one in found)
    ]
    index = Index(analysis)
    query = query_of(analysis, index, " ".join([*names, *(splitext(basename(path))[0] for path in read), "."]))
    for place, each in enumerate(changed):
        excerpts = changes.get(each.path, [])[:HUNKS]
        if not excerpts and each.path in changes:
            reader = Reader(analysis, each.path, query)
            excerpts = reader.signatures() or reader.code(1)
        yield from _offers(place / 8, "files", each.path, each.why, excerpts, 1 + place / 2)
    users = [each for each in impact.files if each.level == "indirect" and not holds_secrets(each.path)]
    for place, each in enumerate(users[: 3 * NEIGHBOURS]):
        code = Reader(analysis, each.path, query).code(1) if place < 3 else []
        yield from _offers(1.5 + place / 2, "neighbours", each.path, each.why, code, 6 + place)
    yield from _surroundings(analysis, impact, index, query, [each.path for each in changed])


def _offers(
    turn: float, role: Role, path: str, why: str, excerpts: Sequence[Excerpt] = (), from_turn: float = 0
) -> Iterator[Offer]:
    yield Offer(turn, role, path, why)
    yield from (Offer(from_turn + 3 * place, role, path, why, each) for place, each in enumerate(excerpts))


def _imported(
    analysis: Analysis, files: Sequence[AffectedFile], query: Query, scores: Mapping[str, float]
) -> Iterator[Offer]:
    """What the best files use, with the signatures of the names that they take, and what uses them."""
    listed = {each.path for each in files}
    near: dict[str, tuple[str, tuple[str, ...]]] = {}
    for each in files[:2]:
        for taken in analysis.files[each.path].imports:
            near |= {path: (f"imported by {each.path}", taken.names) for path in taken.targets[-1:] if path not in near}
        near |= {path: (f"imports {each.path}", ()) for path in analysis.importers[each.path][:3] if path not in near}
    others = [path for path in near if path not in listed and not analysis.files[path].is_test]
    others.sort(key=lambda path: -scores.get(path, 0))
    for place, path in enumerate([path for path in others if not holds_secrets(path)][:NEIGHBOURS]):
        why, names = near[path]
        signatures = Reader(analysis, path, query).signatures(names) if names else []
        yield from _offers(3 + place / 2, "neighbours", path, why, signatures, 7 + place)


def _surroundings(
    analysis: Analysis, impact: Impact, index: Index, query: Query, listed: Sequence[str]
) -> Iterator[Offer]:
    tests = [each for each in impact.tests if each.priority != "P2"] or impact.tests
    for place, test in enumerate(tests[:TESTS]):
        example = Reader(analysis, test.path, query).code(1) if not place and test.path not in listed else []
        yield from _offers(0.9 + place, "tests", test.path, f"{test.priority}, {test.why}", example, 8)
    scores = index.scores("text", query.weights)
    docs = [doc for doc in analysis.docs if doc.is_architecture and doc.path in scores and doc.path not in listed]
    for place, doc in enumerate(sorted(docs, key=lambda doc: -scores[doc.path])[:DOCS]):
        section = Reader(analysis, doc.path, query).section(doc) if not place else []
        yield from _offers(2.5 + 3 * place, "docs", doc.path, doc.title, section, 6.5)
