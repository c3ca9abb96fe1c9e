"""How likely each file is to change for a request. docs/code-search.md says how the weights were chosen."""

from collections import defaultdict
from collections.abc import Mapping
from heapq import nsmallest
from math import log1p, sqrt

from devloop_indexer.code.analysis import Analysis
from devloop_indexer.code.impact.history import History
from devloop_indexer.code.kinds import kind_of
from devloop_indexer.code.search.index import FIELDS, Index
from devloop_indexer.code.search.query import Query

WEIGHTS = {"text": 4.0, "name": 1.0, "folder": 1.0, "symbols": 1.0, "commits": 2.0, "activity": 2.0, "imports": 1.0}
KIND_WEIGHTS = {"source": 1.0, "other": 0.6, "doc": 0.5, "translation": 0.5, "generated": 0.3, "test": 0.0}
HALF_LIFE = 200
SEEDS = 5

Signals = dict[str, dict[str, float]]


def best(scores: Mapping[str, float], count: int) -> list[str]:
    return nsmallest(count, scores, key=lambda path: (-scores[path], path))


def signals_of(analysis: Analysis, index: Index, history: History, query: Query, alike: Mapping[int, float]) -> Signals:
    """Each signal gives files a value from 0 to 1."""
    signals: Signals = {field: _scaled(index.scores(field, query.weights)) for field in FIELDS}
    commits: dict[str, float] = defaultdict(float)
    for place, share in alike.items():
        paths = history.commits[place].paths
        for path in paths:
            commits[path] += share**2 / sqrt(len(paths))
    signals["commits"] = _scaled({path: sqrt(value) for path, value in commits.items() if path in analysis.files})
    activity = history.activity(HALF_LIFE)
    signals["activity"] = _scaled({path: log1p(value) for path, value in activity.items() if path in analysis.files})
    return signals


def combined(analysis: Analysis, signals: Signals) -> dict[str, float]:
    """Activity alone is no evidence: it only orders files that have some."""
    scores: dict[str, float] = defaultdict(float)
    for name, values in signals.items():
        for path, value in values.items() if name != "activity" else ():
            scores[path] += WEIGHTS[name] * value
    activity = signals["activity"]
    return {
        path: (score + WEIGHTS["activity"] * activity.get(path, 0)) * weight
        for path, score in scores.items()
        if (weight := KIND_WEIGHTS[kind_of(analysis.files[path])])
    }


def neighbours(analysis: Analysis, seeds: Mapping[str, float]) -> dict[str, float]:
    """A file with few neighbours says more of each."""
    values: dict[str, float] = defaultdict(float)
    for seed, weight in seeds.items():
        for linked in (analysis.imports[seed], analysis.importers[seed]):
            for path in linked:
                values[path] += weight / sqrt(len(linked))
    return _scaled(values)


def _scaled(values: Mapping[str, float]) -> dict[str, float]:
    top = max(values.values(), default=0) or 1
    return {path: value / top for path, value in values.items()}
