"""What moves between design revisions: the statuses of units, stories and ADRs."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from devloop.contracts.design import Contract
from devloop.contracts.design_commands import UnitStatus
from devloop.contracts.prd import Story
from devloop.project.stories import modules_of
from devloop.project.work import Work
from devloop.sdd.book import Book

STATUSES: tuple[UnitStatus, ...] = ("passed", "running", "failed", "blocked", "pending")
FILES_SHOWN = 6


class Told(NamedTuple):
    id: str
    title: str
    status: str


class State(NamedTuple):
    """As much of a unit's progress as its page shows, so that a renewed lease redraws nothing."""

    status: UnitStatus
    executor: str
    detail: str
    flagged_by: tuple[str, ...]
    built: Contract | None
    """The contract that last passed, while there may be something to redo."""


@dataclass(frozen=True)
class Moment:
    book: Book
    work: Work

    def statuses(self, keys: Iterable[str]) -> dict[str, UnitStatus]:
        return {} if self.book.pinned else {key: self.work.progress(key).status for key in keys}

    def changed(self, keys: Iterable[str]) -> dict[str, tuple[list[str], int]]:
        """For each unit, some of the files that it changed, and how many more there are."""
        found = {key: one for key in keys if not self.book.pinned and (one := self.work.changed.get(key)) and one.files}
        return {
            key: ([file.path for file in one.files[:FILES_SHOWN]], one.more + len(one.files[FILES_SHOWN:]))
            for key, one in found.items()
        }

    def tally(self, keys: Iterable[str]) -> dict[UnitStatus, int]:
        counted = Counter(self.statuses(keys).values())
        return {status: counted[status] for status in STATUSES if counted[status]}

    def state(self, key: str) -> State:
        found = self.work.progress(key)
        executor, built = found.lease.executor if found.lease else "", None if found.status == "passed" else found.built
        return State(found.status, executor, found.detail, found.flagged_by, built)

    @cached_property
    def stories(self) -> dict[str, list[Told]]:
        """By module page: that of the story's first unit in the module, or else the module's first."""
        book, design = self.book, self.book.design
        found: dict[str, list[Told]] = defaultdict(list)
        for story in design.prd.active(Story):
            told = Told(story.id, story.title, "" if book.pinned else self.work.standing(story.id).status)
            holders = [design.holders[key] for key in story.requirement_ids if key in design.holders]
            for name in (name for name in modules_of(self.work, design, story.id) if name in design.modules):
                own = (book.unit_pages[one.id] for one in holders if one.module == name)
                found[next(own, next(iter(book.module_pages[name])))].append(told)
        return found
