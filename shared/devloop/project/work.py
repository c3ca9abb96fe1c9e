"""How far stories, units, ADRs and changes have come. None of it is part of a design revision."""

from copy import copy
from dataclasses import dataclass, field
from datetime import datetime

from devloop.contracts.changes import SpecChange
from devloop.contracts.design import Contract
from devloop.contracts.design_commands import StoryPlan, StoryStatus, UnitStatus
from devloop.contracts.design_views import Action
from devloop.contracts.events import InterventionNeeded, Request
from devloop.contracts.prd import Story
from devloop.contracts.queue import Evidence
from devloop.contracts.repository import CodeFile


@dataclass(frozen=True)
class Lease:
    executor: str
    hash: str
    seconds: float
    expires_at: datetime
    seq: int
    """Of the claim."""
    flagged_by: tuple[str, ...]
    """The unit's flags when it was claimed."""


@dataclass(frozen=True)
class Progress:
    status: UnitStatus = "pending"
    detail: str = ""
    built: Contract | None = None
    """The contract that last passed, and so what the code does."""
    commit: str | None = None
    """That of its last pass. A removal starts with that of the unit which it takes out."""
    flagged_by: tuple[str, ...] = ()
    lease: Lease | None = None
    ended_by: tuple[str, str] | None = None
    """The lease and the status of the last report, so that a repeat of it is no error."""
    evidence: Evidence | None = None
    built_evidence: Evidence | None = None
    """That of its last pass."""
    is_cancelled: bool = False
    """A person stopped it, and it has not moved since."""
    unbuilt_revs: tuple[int, ...] = ()
    """The revisions whose contracts were replaced before they passed. Their changes wait for the present one."""
    answers: tuple[tuple[str, Request], ...] = ()
    """What executors have asked, and what people answered."""

    @property
    def has_code(self) -> bool:
        """It has passed at some time, or is being built."""
        return self.built is not None or self.status == "running"


@dataclass(frozen=True)
class Standing:
    status: StoryStatus = "draft"
    agreed: Story | None = None
    """The story as it read when it last left draft."""
    plan: StoryPlan = field(default_factory=StoryPlan)
    """What people have set. The rest is the design's, or the default."""


@dataclass(frozen=True)
class Link:
    name: str
    by: str
    ts: str
    seq: int


@dataclass(frozen=True)
class Changed:
    """What a unit's passes have changed in the linked repository."""

    files: tuple[CodeFile, ...] = ()
    more: int = 0


_UNTOUCHED, _UNPLANNED = Progress(), Standing()


@dataclass
class Work:
    units: dict[str, Progress] = field(default_factory=dict)
    stories: dict[str, Standing] = field(default_factory=dict)
    actions: dict[str, Action] = field(default_factory=dict)
    approvals: dict[str, int] = field(default_factory=dict)
    """Action id → the event that approved it, for as long as it is to be carried out."""
    asked: dict[str, InterventionNeeded] = field(default_factory=dict)
    """The questions of units and of the PRD, open or not."""
    changes: dict[str, SpecChange] = field(default_factory=dict)
    accepted_adrs: set[str] = field(default_factory=set)
    passes: list[tuple[str, str | None]] = field(default_factory=list)
    """Every pass in order: its unit, and the commit as it was reported."""
    passed_contracts: set[tuple[str, int]] = field(default_factory=set)
    """The unit and the revision of each contract that had passed when it was replaced or removed."""
    first_built_rev: int = 0
    """The design's revision when the first unit passed. No code follows an older one."""
    changed: dict[str, Changed] = field(default_factory=dict)

    def progress(self, unit_id: str) -> Progress:
        return self.units.get(unit_id, _UNTOUCHED)

    def standing(self, story_id: str) -> Standing:
        return self.stories.get(story_id, _UNPLANNED)

    def snapshot(self) -> "Work":
        """For a reader that awaits, or runs in a thread."""
        return Work(**{name: copy(held) for name, held in vars(self).items()})
