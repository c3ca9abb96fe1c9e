"""What each change holds, worked out once: a walk along a project's revisions that remembers where it has been."""

from dataclasses import dataclass, field
from datetime import date
from threading import Lock
from typing import NamedTuple

from cachetools import LRUCache, cached

from devloop.contracts.changes import SpecChange
from devloop.contracts.prd import Requirement, Story
from devloop.openspec.bases import BASE_FILE, write_base
from devloop.openspec.contents import BUILT_IN_SCHEMA, METADATA, spec_path
from devloop.project.changes import chain, units_of
from devloop.project.design import Design
from devloop.project.state import Project
from devloop.text.phrases import Words
from devloop.tree.openspec import documents
from devloop.tree.openspec.deltas import DeltaSpec, deltas_between
from devloop.tree.openspec.documents import Task, TaskState
from devloop.tree.openspec.specs import Specs, Speller, words

CACHED_PROJECTS = 32
CACHED_POINTS = 8
CACHED_DROPPED = 4


class Point(NamedTuple):
    design: Design
    specs: Specs


@dataclass
class Content:
    say: Words
    deltas: list[DeltaSpec]
    tasks: list[Task]
    fixed: dict[str, str]
    """The files that no work on it changes, by their paths inside it."""
    restored: frozenset[str] = frozenset()
    """The units whose contracts end as they began."""
    _ticked: tuple[list[TaskState], str] | None = field(default=None, repr=False)

    def unit_ids(self, project: Project) -> tuple[str, ...]:
        """Those that it asks work of. An edit that was taken back asks none of a unit that had passed."""
        idle = {key for key in self.restored if project.work.progress(key).status == "passed"}
        return tuple(task.unit_id for task in self.tasks if task.unit_id not in idle)

    def files(self, project: Project, change: SpecChange) -> dict[str, str]:
        """As they are generated. What a person rewrote is in the blob store."""
        states = [_state(project, task) for task in self.tasks]
        if (ticked := self._ticked) is None or ticked[0] != states:
            ticked = self._ticked = states, documents.tasks(self.say, self.tasks, states)
        flags = {"skip_specs": not self.deltas, "retire_capabilities": any(one.retires for one in self.deltas)}
        fields = {"schema": BUILT_IN_SCHEMA, "created": date.fromisoformat(change.ts[:10])}
        metadata = "".join(f"{name}: {value}\n" for name, value in fields.items())
        metadata += "".join(f"{name}: true\n" for name, is_set in flags.items() if is_set)
        return {**self.fixed, METADATA: metadata, "tasks.md": ticked[1]}


def content_of(project: Project, change: SpecChange) -> Content:
    """It belongs in a thread, with a snapshot of the project."""
    with (walk := _walk(project)).lock:
        return walk.content(project, change)


def specs_at(project: Project, design_rev: int) -> Specs:
    with (walk := _walk(project)).lock:
        return walk.point(project, design_rev).specs


class _Walk:
    def __init__(self) -> None:
        self.lock = Lock()
        self._speller = Speller()
        self._points: LRUCache[int, Point] = LRUCache(CACHED_POINTS)
        self._contents: dict[tuple[int, int], Content] = {}

    def content(self, project: Project, change: SpecChange) -> Content:
        if (key := (change.base_rev, change.design_rev)) not in self._contents:
            self._forget_dropped(project)
            self._contents[key] = _content(project, change, *(self.point(project, rev) for rev in key))
        return self._contents[key]

    def point(self, project: Project, rev: int) -> Point:
        if rev not in self._points:
            start = max((known for known in self._points if known < rev), default=None)
            self._points[rev] = self._advance(
                project, Point(Design(), {}) if start is None else self._points[start], rev
            )
        return self._points[rev]

    def _advance(self, project: Project, point: Point, rev: int) -> Point:
        design, prd = point.design, point.design.prd
        editions = project.editions[design.rev : rev]
        features: set[str] = set()
        for publication in project.publications[prd.rev : editions[-1].change.prd_rev if editions else 0]:
            change, stories = publication.revision.change, prd.all(Story)
            retold = (*change.stories, *(stories[one.id] for one in change.stories if one.id in stories))
            prd = prd.after(change)
            features.update(one.id for one in change.features)
            features.update(one.feature_id for one in change.requirements)
            features.update(prd.all(Requirement)[key].feature_id for one in retold for key in one.requirement_ids)
        for edition in editions:
            design = design.after(edition.change, prd)
        return Point(design, self._speller.specs(prd, point.specs, features.__contains__) if features else point.specs)

    def _forget_dropped(self, project: Project) -> None:
        """Each of a hundred unapproved revisions would otherwise keep its copy of everything."""
        if len(self._contents) >= len(standing := chain(project.work)) + CACHED_DROPPED:
            wanted = {(one.base_rev, one.design_rev) for one in standing}
            self._contents = {key: one for key, one in self._contents.items() if key in wanted}


@cached(
    LRUCache(CACHED_PROJECTS),
    key=lambda project: (project.key, project.timeline[0].ts, project.editions[0].seq),
    lock=Lock(),
)
def _walk(project: Project) -> _Walk:
    return _Walk()


def _content(project: Project, change: SpecChange, before: Point, after: Point) -> Content:
    old, new = before.design, after.design
    say, deltas = words(new.prd.language), list(deltas_between(before.specs, after.specs))
    units = units_of(change, new.units.values())
    revisions = [one.revision.change for one in project.publications[old.prd.rev : new.prd.rev]]
    files = {
        "proposal.md": documents.proposal(say, old, new, revisions, deltas, units),
        "design.md": documents.design(say, old, new, units),
        BASE_FILE: write_base({one.capability: one.base for one in deltas}),
        **{spec_path(one.capability): one.text for one in deltas},
    }
    restored = frozenset(unit.id for unit in units if documents.is_restored(old, unit))
    tasks = [Task(unit.id, unit.rev, unit.module, f"{unit.id} {unit.title}") for unit in units]
    return Content(say, deltas, tasks, files, restored)


def _state(project: Project, task: Task) -> TaskState:
    if (unit := project.design.units.get(task.unit_id)) is None or unit.rev != task.rev:
        return "replaced" if (task.unit_id, task.rev) in project.work.passed_contracts else "skipped"
    return "passed" if project.work.progress(unit.id).status == "passed" else "open"
