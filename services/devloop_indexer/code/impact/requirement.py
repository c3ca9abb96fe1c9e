"""The impact of a requirement: the files most likely to change for it, and their tests."""

from collections.abc import Iterator, Mapping, Sequence
from math import exp

from devloop.text.counts import counted
from devloop_indexer.code.analysis import Analysis
from devloop_indexer.code.impact.history import History, history_of
from devloop_indexer.code.impact.model import AffectedFile, AffectedTest, Impact, Level
from devloop_indexer.code.impact.ranking import SEEDS, rank
from devloop_indexer.code.impact.reach import affected_tests, companions, reach
from devloop_indexer.code.impact.risk import risk_of
from devloop_indexer.code.search.hits import best, hit_in, require_positive
from devloop_indexer.code.search.index import Index
from devloop_indexer.code.search.query import Glossary, Query, query_of
from devloop_indexer.code.search.terms import terms, words

DIRECT = 2
"""How far below the best score a file with the request's words is still a direct one."""
CONVINCING = 0.4
"""The share of the request's words that the direct files must have between them."""
MATCHING_TESTS = 5
UNKNOWN = "No code has enough of the request's words. It may be new, or named otherwise: try its names, or a glossary."


def impact_of_requirement(analysis: Analysis, text: str, glossary: Glossary | None = None, limit: int = 20) -> Impact:
    """`limit` shortens the list of files. The tests and the risk do not depend on it."""
    require_positive(limit)
    index, history = Index(analysis), history_of(analysis)
    query = query_of(analysis, index, text, glossary)
    ranking = rank(analysis, index, history, query)
    scores, worded = ranking.scores, ranking.worded
    top = max(scores.values(), default=0)
    leads = [path for path in best(scores, SEEDS) if path in worded and scores[path] >= top - DIRECT]
    said = {term for path in leads for term in terms(f"{path}\n{analysis.text(path)}")}
    direct = leads if query.share(said) >= CONVINCING else [one for one in leads if _is_named(analysis, one, query)]
    anchors = list(dict.fromkeys(direct + ranking.seeds))
    usual = companions(analysis, history, anchors)

    files = []
    for path in best(scores, limit):
        hit = hit_in(analysis, query, path, 0) if path in worded else None
        evidence = [
            hit.why if hit else "",
            next(_links(analysis, path, anchors), ""),
            _past(history, ranking.alike, path),
            usual[path][1] if path in usual else "",
        ]
        level: Level = "direct" if path in direct else "indirect" if any(_links(analysis, path, direct)) else "possible"
        score = round(exp((scores[path] - top) / 4), 3)
        files.append(AffectedFile(path, score, "; ".join(filter(None, evidence)), level, hit.line if hit else 0))

    strong = max(worded.values(), default=0) / 2
    similar = {path: value for path, value in worded.items() if analysis.files[path].is_test and value >= strong}
    others = [AffectedTest(path, "P1", hit_in(analysis, query, path, 0).why) for path in best(similar, MATCHING_TESTS)]
    others += [AffectedTest(path, "P2", why) for path, (_, why) in companions(analysis, history, direct).items()]
    steps = reach(analysis, direct or leads)
    tests = affected_tests(analysis, steps, others, worded)
    notes = history.notes
    if len(scores) > limit:
        notes += (f"{counted(len(scores) - limit, 'file')} with weaker evidence left out; raise the limit for more.",)
    if not direct:
        guesses = tuple(AffectedTest(test.path, "P2", test.why) for test in tests if test.priority != "P2")
        return Impact(tuple(files), guesses, "unknown", (UNKNOWN,), notes=notes)
    return Impact(tuple(files), tests, *risk_of(analysis, steps), notes=notes)


def _is_named(analysis: Analysis, path: str, query: Query) -> bool:
    """A request's new conditions are in no file yet, but `cancel_order` is still where "cancel an order" is."""
    names = (set(words(each.name)) for each in analysis.files[path].symbols if each.kind in ("function", "method"))
    return any(len(name) > 1 and name <= query.labels.keys() for name in names)


def _links(analysis: Analysis, path: str, others: Sequence[str]) -> Iterator[str]:
    for other in others:
        if other in analysis.imports[path]:
            yield f"imports {other}"
        elif path in analysis.imports[other]:
            yield f"imported by {other}"


def _past(history: History, alike: Mapping[int, float], path: str) -> str:
    if not (similar := [place for place in history.of_file.get(path, []) if place in alike]):
        return ""
    commit = history.commits[max(similar, key=alike.__getitem__)]
    return f'changed by {commit.id} "{commit.subject}"'
