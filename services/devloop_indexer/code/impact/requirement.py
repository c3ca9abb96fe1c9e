"""The impact of a requirement: the files most likely to change for it, and their tests."""

from collections.abc import Iterator, Mapping, Sequence

from devloop_indexer.code.analysis import Analysis
from devloop_indexer.code.impact.history import History, history_of
from devloop_indexer.code.impact.model import AffectedFile, AffectedTest, Impact, Level, counted
from devloop_indexer.code.impact.ranking import SEEDS, best, combined, neighbours, signals_of
from devloop_indexer.code.impact.reach import affected_tests, companions, reach
from devloop_indexer.code.impact.risk import Finding, risk_of
from devloop_indexer.code.search.hits import hit_in, require_positive
from devloop_indexer.code.search.index import FIELDS, Index
from devloop_indexer.code.search.query import Glossary, query_of

DIRECT = 0.75
"""The share of the best score that makes a file with the request's words a direct one."""
MATCHING_TESTS = 5


def impact_of_requirement(analysis: Analysis, text: str, glossary: Glossary | None = None, limit: int = 20) -> Impact:
    """`limit` shortens the list of files. The tests and the risk do not depend on it."""
    require_positive(limit)
    index, history = Index(analysis), history_of(analysis)
    query = query_of(analysis, index, text, glossary)
    alike = history.like(query.weights)
    signals = signals_of(analysis, index, history, query, alike)
    scores = combined(analysis, signals)
    seeds = best(scores, SEEDS)
    signals["imports"] = neighbours(analysis, {path: scores[path] for path in seeds})
    scores = combined(analysis, signals)
    top = max(scores.values(), default=1)
    matching = set().union(*(signals[field] for field in FIELDS))
    direct = [path for path in best(scores, SEEDS) if path in matching and scores[path] >= DIRECT * top]
    steps = reach(analysis.importers, direct)
    usual = companions(analysis, history, direct)

    files = []
    for path in best(scores, limit):
        hit = hit_in(analysis, query, path, 0) if path in matching else None
        links = list(_links(analysis, path, list(dict.fromkeys(direct + seeds))))
        evidence = [*([hit.why] if hit else []), *links[:1], *_past(history, alike, path), *usual.get(path, ())[1:]]
        linked = any(_links(analysis, path, direct))
        level: Level = "direct" if path in direct else "indirect" if linked else "possible"
        why = "; ".join(map(str, evidence))
        files.append(AffectedFile(path, round(scores[path] / top, 3), why, level, hit.line if hit else 0))

    worded = {path: value for path, value in signals["text"].items() if analysis.files[path].is_test and value >= 0.5}
    others = [AffectedTest(path, "P1", hit_in(analysis, query, path, 0).why) for path in best(worded, MATCHING_TESTS)]
    tests = affected_tests(analysis, steps, others + [AffectedTest(path, "P2", why) for path, (_, why) in usual.items()])
    notes = list(history.notes)
    if len(scores) > limit:
        notes.append(f"{counted(len(scores) - limit, 'file')} with weaker evidence left out; raise the limit for more.")
    if not direct:
        reason = "No code has the request's words. It may be new, or named otherwise: try its names, or a glossary."
        return Impact(tuple(files), tests, "unknown", (reason,), notes=tuple(notes))
    known: list[Finding] = []
    return Impact(tuple(files), tests, *risk_of(analysis, steps, tests, known), notes=tuple(notes))


def _links(analysis: Analysis, path: str, others: Sequence[str]) -> Iterator[str]:
    for other in others:
        if other in analysis.imports[path]:
            yield f"imports {other}"
        elif path in analysis.imports[other]:
            yield f"imported by {other}"


def _past(history: History, alike: Mapping[int, float], path: str) -> Iterator[str]:
    places = history.of_file.get(path, [])
    if similar := [place for place in places if place in alike]:
        commit = history.commits[max(similar, key=alike.__getitem__)]
        yield f'changed by {commit.id} "{commit.subject}"'
