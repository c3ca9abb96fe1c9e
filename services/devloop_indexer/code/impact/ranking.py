"""How likely each file is to change for a request. docs/figures.md says how the weights were chosen."""

from collections import defaultdict
from collections.abc import Mapping
from math import log1p, sqrt

from msgspec import Struct

from devloop_indexer.code.analysis import Analysis
from devloop_indexer.code.impact.history import History
from devloop_indexer.code.impact.reach import companions
from devloop_indexer.code.kinds import kind_of
from devloop_indexer.code.model import File
from devloop_indexer.code.search.hits import best
from devloop_indexer.code.search.index import Field, Index, name_of
from devloop_indexer.code.search.query import Query
from devloop_indexer.code.search.terms import words

# Every signal runs from 0 to 1, and a file's score is their weighted sum.
FIELDS: dict[Field, float] = {"text": 4, "symbols": 1, "folder": 1, "name": 0.5}
WHOLE_NAME, COMMITS, IMPORTS, COMPANIONS, ACTIVITY, SIZE = 1, 2, 1, 0.25, 1, 1
PENALTIES = {"source": 0, "translation": 2, "doc": 3, "other": 3, "generated": 4}
MARKUP_PENALTY = 2
HALF_LIFE = 200
SEEDS = 5


class Ranking(Struct, frozen=True):
    scores: dict[str, float]
    """Every file with some evidence, other than tests."""
    worded: dict[str, float]
    """The part of the score that is for words, tests included."""
    alike: dict[int, float]
    """The commits that are like the request, by their place in the history."""
    seeds: list[str]
    """The files whose neighbours were drawn in."""


def rank(analysis: Analysis, index: Index, history: History, query: Query) -> Ranking:
    worded = _worded(index, history, query)
    alike = history.like(query.weights | query.absent)
    activity = _scaled({path: log1p(value) for path, value in history.activity(HALF_LIFE).items()}, analysis)
    scores: dict[str, float] = {}

    def add(weight: float, values: Mapping[str, float]) -> None:
        # Size and activity are no evidence: they only order the files that have some.
        for path, value in values.items():
            if not (file := analysis.files[path]).is_test:
                so_far = scores[path] if path in scores else _prior(file) + ACTIVITY * activity.get(path, 0)
                scores[path] = so_far + weight * value

    add(1, worded)
    add(COMMITS, _scaled(_committed(history, alike), analysis))
    seeds = best(scores, SEEDS)
    add(IMPORTS, _scaled(_neighbours(analysis, {path: max(scores[path], 1) for path in seeds}), analysis))
    add(COMPANIONS, {path: share for path, (share, _) in companions(analysis, history, seeds).items()})
    return Ranking(scores, worded, alike, seeds)


def _worded(index: Index, history: History, query: Query) -> dict[str, float]:
    # "Fix" and "update" are rare in code and common in requests, as the repository's own commit subjects show.
    weights = {term: weight * history.rarity(term) for term, weight in query.weights.items()}
    scores: dict[str, float] = defaultdict(float)
    for field, weight in FIELDS.items():
        found = index.scores(field, weights)
        top = max(found.values(), default=1)
        for path, value in found.items():
            scores[path] += weight * value / top
            if field == "name" and set(words(name_of(path))) - {"index", "init"} <= weights.keys():
                scores[path] += WHOLE_NAME
    return dict(scores)


def _committed(history: History, alike: Mapping[int, float]) -> dict[str, float]:
    values: dict[str, float] = defaultdict(float)
    for place, share in alike.items():
        paths = history.commits[place].paths
        for path in paths:
            values[path] += share**2 / sqrt(len(paths))
    return {path: sqrt(value) for path, value in values.items()}


def _neighbours(analysis: Analysis, seeds: Mapping[str, float]) -> dict[str, float]:
    """A file with few neighbours says more of each."""
    values: dict[str, float] = defaultdict(float)
    for seed, weight in seeds.items():
        for linked in (analysis.imports[seed], analysis.importers[seed]):
            for path in linked:
                values[path] += weight / sqrt(len(linked))
    return values


def _prior(file: File) -> float:
    markup = MARKUP_PENALTY * (file.language in {"css", "html", "sql", "shell"})
    return SIZE * min(1, log1p(file.lines / 20) / 5) - max(PENALTIES[kind_of(file)], markup)


def _scaled(values: Mapping[str, float], analysis: Analysis) -> dict[str, float]:
    present = {path: value for path, value in values.items() if path in analysis.files}
    top = max(present.values(), default=0) or 1
    return {path: value / top for path, value in present.items()}
