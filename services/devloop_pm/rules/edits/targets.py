"""Which of the PRD's requirements, or open questions, a remark is about."""

import re
from collections.abc import Iterable, Mapping, Sequence
from functools import lru_cache
from itertools import chain, islice, pairwise
from math import sqrt
from typing import NamedTuple

from devloop.text.language import HAN
from devloop.text.tokens import tokenize
from devloop.text.words import stem
from devloop_pm.material import Known
from devloop_pm.rules.edits.amounts import quotes

ALL_COMPARED, MOST_QUOTED = 60, 20
"""A PRD of up to that many requirements needs no shortlist."""

ID = re.compile(r"(?i)(?<![a-z\d])R-?0*(\d{1,6})(?!\d)")
_PREFIX = 4
_WORTH = {"word": 1.0, "role": 0.6, "light": 0.35, "remove": 0.5, "most": 0.3}
_DIGITS = re.compile(r"\d+")


class Match(NamedTuple):
    score: float
    """About 1 for each word that it shares with the remark, and that no other has."""

    id: str


def candidates(known: Known, text: str) -> dict[str, str]:
    """Id → text, of the requirements that share words or an amount with it."""
    wordings = known.prd.wordings
    if len(wordings) <= ALL_COMPARED:
        return dict(wordings)
    numbers = set(_DIGITS.findall(text))
    holders = (key for key, old in wordings.items() if any(number in old for number in numbers) and quotes(text, old))
    near = chain((requirement.id for requirement in known.nearest(text)), islice(holders, MOST_QUOTED))
    return {key: wordings[key] for key in near}


def named_in(known: Known, text: str) -> list[str]:
    """The active requirements whose ids it has."""
    numbers = {int(number) for number in ID.findall(text)}
    return [key for key in known.prd.wordings if int(key.partition("-")[2]) in numbers] if numbers else []


def ranked(remark: str, around: Iterable[str], texts: Mapping[str, str]) -> list[Match]:
    """Best first. The sentences `around` the remark count for less than its own words."""
    own = _words(remark)
    said = [(signs, 0.7 * worth) for text in around for signs, worth in _words(text).items() if signs not in own]
    held = {key: frozenset().union(*_words(text)) for key, text in texts.items()}
    scores = dict.fromkeys(texts, 0.0)
    for signs, worth in (*own.items(), *said):
        holders = [key for key in texts if not signs.isdisjoint(held[key])]
        for key in holders:
            scores[key] += worth / sqrt(len(holders))
    return sorted((Match(scores[key], key) for key in texts), key=lambda match: -match.score)


def clear_best(matches: Sequence[Match], least: float) -> str | None:
    """The best one, if it is good enough and well ahead of the next."""
    best, second = (*(match.score for match in matches[:2]), 0, 0)[:2]
    return matches[0].id if best >= least and best - second >= max(0.25, 0.22 * best) else None


@lru_cache(maxsize=50_000)
def _words(text: str) -> dict[frozenset[str], float]:
    """For each word, the signs by which another text may show it, and how much it says."""
    found: dict[frozenset[str], float] = {}
    letters = [" "] * len(text)
    for token in tokenize(text):
        if not (worth := _WORTH.get(token.kind)):
            continue
        written = text[token.start : token.end].lower()
        if HAN.search(written):
            letters[token.start : token.end] = written
            found[frozenset([token.topic])] = 0.2 * worth
        else:
            parts = re.findall(r"\w+", written)
            found[frozenset([token.topic, *(stem(part)[:_PREFIX] for part in parts if len(part) > 2)])] = worth
    # Chinese words are cut in many ways, so their characters count, alone and in pairs.
    for run in "".join(letters).split():
        found |= {frozenset([f"#{letter}"]): 0.22 for letter in run}
        found |= {frozenset([f"#{first}{second}"]): 0.3 for first, second in pairwise(run)}
    return found
