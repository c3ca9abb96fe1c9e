"""`search`: the files that match a text, each with its most telling line."""

from collections import defaultdict
from collections.abc import Mapping
from heapq import nsmallest
from itertools import islice

from msgspec import Struct

from devloop.project.errors import Invalid
from devloop_indexer.code.analysis import Analysis
from devloop_indexer.code.kinds import kind_of
from devloop_indexer.code.redaction import safe_line
from devloop_indexer.code.search.index import Field, Index
from devloop_indexer.code.search.query import Glossary, Query, query_of
from devloop_indexer.code.search.terms import terms

FIELD_WEIGHTS: dict[Field, float] = {"text": 1.0, "name": 0.5, "folder": 0.25, "symbols": 0.25}
KIND_WEIGHTS = {"source": 1.0, "test": 0.7, "doc": 0.7, "other": 0.7, "translation": 0.5, "generated": 0.3}
SNIPPET = 160
LINES_TRIED, LINES_WEIGHED = 2000, 40
CLUES = 30


class Hit(Struct, frozen=True):
    path: str
    score: float
    line: int
    """1 when only the path matches."""
    snippet: str
    symbol: str
    """The innermost symbol around the line, if any."""
    why: str


def search(analysis: Analysis, text: str, limit: int = 10, glossary: Glossary | None = None) -> list[Hit]:
    """Best first. A file needs only one of the words."""
    require_positive(limit)
    index = Index(analysis)
    query = query_of(analysis, index, text, glossary)
    scores = {path: score * KIND_WEIGHTS[kind_of(analysis.files[path])] for path, score in match(index, query).items()}
    return [hit_in(analysis, query, path, scores[path]) for path in best(scores, limit)]


def best(scores: Mapping[str, float], count: int) -> list[str]:
    return nsmallest(count, scores, key=lambda path: (-scores[path], path))


def require_positive(limit: int) -> None:
    if limit < 1:
        raise Invalid(f"The limit is {limit}.", remedy="Ask for 1 result or more.")


def match(index: Index, query: Query) -> dict[str, float]:
    scores: dict[str, float] = defaultdict(float)
    for field, weight in FIELD_WEIGHTS.items():
        for path, score in index.scores(field, query.weights).items():
            scores[path] += weight * score
    return dict(scores)


def hit_in(analysis: Analysis, query: Query, path: str, score: float) -> Hit:
    file = analysis.files[path]
    declared = {symbol.line for symbol in file.symbols}
    used = {each.line for each in file.imports if each.kind != "implicit"}
    lower = (text := analysis.text(path)).lower()
    # Splitting every line into terms would be most of a search, so a substring test goes first. A stem can end
    # in a letter that its word lacks: `retri` for retry, `make` for making.
    sought = [term for term in query.weights if term in query.labels or term in lower][:CLUES]
    clues = {term: term[:-1] if len(term) > 3 and term[-1] in "ei" else term for term in sought} or {"": ""}
    lines, lowered = text.split("\n"), lower.split("\n")
    likely: dict[int, float] = defaultdict(float)
    for term, clue in clues.items():
        worth = query.worth([term])
        for number in [number for number, line in enumerate(lowered, 1) if clue in line]:
            likely[number] += worth
    tried = nsmallest(LINES_TRIED, likely, key=lambda number: -likely[number])
    held = ((number, query.weights.keys() & terms(lines[number - 1])) for number in tried)
    found = dict(islice((each for each in held if each[1]), LINES_WEIGHED))

    def telling(number: int) -> tuple[float, int]:
        return query.worth(found[number]) * (1.5 if number in declared else 0.5 if number in used else 1), -number

    line = max(found, key=telling, default=1)
    places = {"path": query.named(terms(path)), "text": query.named(set().union(*found.values()))}
    why = "; ".join(f"{place} has {named}" for place, named in places.items() if named)
    snippet = _snippet(safe_line(analysis, path, line).strip(), [clues.get(term, term) for term in found.get(line, ())])
    symbol = around.name if (around := file.symbol_at(line)) else ""
    return Hit(path, round(score, 3), line, snippet, symbol, why or "text has a joined form of the words")


def _snippet(line: str, clues: list[str]) -> str:
    if len(line) <= SNIPPET:
        return line
    first = min((place for clue in clues if (place := line.lower().find(clue)) >= 0), default=0)
    start = max(0, first - SNIPPET // 4)
    return "…" * (start > 0) + line[start : start + SNIPPET] + "…" * (start + SNIPPET < len(line))
