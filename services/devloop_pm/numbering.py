"""Ids. No record ever leaves a PRD, so counting them gives an id that was never used."""

from collections import Counter

from devloop.contracts import prd as records
from devloop.project.prd import Prd

_FORMS: dict[type[records.Item], str] = {
    records.Feature: "F-{:02}",
    records.Requirement: "R-{:03}",
    records.Story: "S-{:03}",
    records.Passage: "B-{:02}",
    records.Persona: "P-{:02}",
    records.Term: "T-{:02}",
    records.Metric: "M-{:02}",
    records.Flow: "FL-{:02}",
    records.View: "V-{:02}",
    records.Question: "Q-{:02}",
}


class Numbering:
    def __init__(self, prd: Prd) -> None:
        self.rev = prd.rev + 1
        self._taken = Counter({kind: len(prd.all(kind)) for kind in _FORMS})

    def next(self, kind: type[records.Item]) -> str:
        self._taken[kind] += 1
        return _FORMS[kind].format(self._taken[kind])
