"""Which acceptance criteria have a test, judged by words. In doubt a criterion counts as uncovered."""

import re
from collections.abc import Sequence
from functools import cache

from msgspec import Struct

from devloop_indexer.code.analysis import Analysis
from devloop_indexer.code.kinds import is_runnable_test
from devloop_indexer.code.search.index import Index, name_of
from devloop_indexer.code.search.query import Glossary, meanings, query_of, units
from devloop_indexer.code.search.terms import CHINESE, pairs, parts, terms, tokens, without_filler, words
from devloop_indexer.code.testing.cases import Case, cases_in

IN_TITLE, IN_TEST = 0.6, 0.85
"""The shares of a criterion's words that a test's title must have, and the whole test."""
LONG_TITLE = 4
"""A title with so many of the words is enough, however long the criterion."""
NEAR = 0.75
CANDIDATES = 30

_EMPTY = frozenset(words("given user system able allow ensure support successfully after before all any each every"))
_EMPTY_CHINESE = re.compile("支持|系统|用户|[了时后在并和与或将被把能应为按]")
_NEGATIVE = re.compile(
    r"\b(not|no|never|cannot|(ca|does|do|is|are|wo|must|should)n[ '’]?t|only|without"
    r"|reject\w*|refus\w*|den(y|ies|ied)|forbid\w*)\b"
    r"|不能|不可|不得|不允许|无法|禁止|拒绝|只有|只能|仅"
)
_NUMBER = re.compile(r"(?<![A-Za-z\d])\d+")


class Coverage(Struct, frozen=True):
    criterion: str
    covered: bool
    why: str
    path: str = ""
    """The test that covers it, or else the nearest one, if any is near."""
    line: int = 0
    test: str = ""


def coverage_of(analysis: Analysis, criteria: Sequence[str], glossary: Glossary | None = None) -> tuple[Coverage, ...]:
    if not criteria:
        return ()
    index = Index(analysis)

    @cache
    def cases(path: str) -> list[tuple[Case, set[str], set[str]]]:
        return [
            (case, set(terms(case.title)), set(terms(f"{name_of(path)} {case.group} {case.body}")))
            for case in cases_in(analysis.text(path))
        ]

    results = []
    for criterion in filter(str.strip, criteria):
        scores = index.scores("text", query_of(analysis, index, criterion, glossary).weights)
        paths = sorted((path for path in scores if is_runnable_test(analysis.files[path])), key=lambda p: -scores[p])
        needs = _Needs(analysis, criterion, glossary or {})
        judged = [needs.judge(path, *each) for path in paths[:CANDIDATES] for each in cases(path)]
        near, coverage = max(judged, key=lambda each: (each[1].covered, each[0]), default=(0, None))
        nothing = Coverage(criterion, False, "no test has its words")
        results.append(coverage if coverage and near >= NEAR else nothing)
    return tuple(results)


class _Needs:
    """What a test must say."""

    def __init__(self, analysis: Analysis, criterion: str, glossary: Glossary) -> None:
        self._criterion = criterion
        self._runs = CHINESE.findall(criterion)
        telling = _EMPTY_CHINESE.sub(" ", without_filler(_NEGATIVE.sub(" ", re.sub(r"['’]s\b", "", criterion))))
        self._worth = {unit: worth for unit, worth in units(telling).items() if unit not in _EMPTY}
        self._spelling = {
            word: part.lower() for each in tokens(criterion) for part in parts(each) for word in words(part)
        }
        self._meanings = [(source, words(meaning)) for source, meaning, _ in meanings(analysis, criterion, glossary)]

    def judge(self, path: str, case: Case, title: set[str], whole: set[str]) -> tuple[float, Coverage]:
        in_title, in_test = self._met(title), self._met(whole)
        numbers = [number for number in _NUMBER.findall(self._criterion) if number not in whole]
        if numbers:
            fault = f"lacks the number {numbers[0]}"
        elif self._share(in_test) < IN_TEST:
            missing = [self._spelling.get(need, need) for need in self._worth if need not in in_test]
            fault = f"lacks: {' '.join(missing)}"
        elif self._count(in_test) < 2:
            fault = "has its one telling word, which is too little to judge by"
        elif self._share(in_title) < IN_TITLE and self._count(in_title) < LONG_TITLE:
            fault = "has its words, but is named for something else"
        elif _is_negative(self._criterion) != _is_negative(case.title):
            fault = "may test the opposite case"
        else:
            fault = ""
        why = f"the nearest test {fault}" if fault else "a test has its words"
        nearness = self._share(in_title) + self._share(in_test) / 2
        return nearness, Coverage(self._criterion, not fault, why, path, case.line, case.title)

    def _met(self, said: set[str]) -> set[str]:
        met = {need for need in self._worth if need in said and not CHINESE.match(need)}
        met.update(*(pair for run in self._runs for pair in pairs(run) if pair in said))
        for source, english in self._meanings:
            if english and 2 * len(said.intersection(english)) >= len(english):
                met.update(units(source))
        return met

    def _count(self, met: set[str]) -> float:
        return sum(worth for need, worth in self._worth.items() if need in met)

    def _share(self, met: set[str]) -> float:
        return self._count(met) / (sum(self._worth.values()) or 1)


def _is_negative(text: str) -> bool:
    return bool(_NEGATIVE.search(" ".join(part for token in tokens(text) for part in parts(token)).lower()))
