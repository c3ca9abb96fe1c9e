"""A project, folded from its log."""

from collections import deque
from dataclasses import dataclass, field
from datetime import datetime
from typing import NoReturn

from devloop.contracts.base import Language, ProjectEngine
from devloop.contracts.events import InterventionNeeded, ProjectCreated
from devloop.contracts.fields import Hash, ProjectKey
from devloop.contracts.queries import ProjectStatus
from devloop.contracts.runs import TimelineEntry
from devloop.project.design import Design, Edition
from devloop.project.errors import NotFound, Refused
from devloop.project.jobs import DesignRun, Job, Run
from devloop.project.prd import Prd
from devloop.project.site import Publication, Site
from devloop.project.work import Link, Work

_CLOSED = {"shipped-final": "signed off", "abandoned": "abandoned"}


@dataclass
class Project:
    key: ProjectKey
    seq: int = 0
    event_count: int = 0
    command_ids: set[str] = field(default_factory=set)
    created: ProjectCreated | None = None
    engine: ProjectEngine | None = None
    """None where the server's engine drafts."""

    status: ProjectStatus = "active"
    heard_at: datetime | None = None
    """When a person last asked anything of it."""
    purge_seq: int | None = None
    """While what it stored is being erased."""
    runs: dict[str, Run] = field(default_factory=dict)
    texts: dict[str, bytes | tuple[Hash]] = field(default_factory=dict)
    """What people sent, itself or as its blob, by its path in the project's folder."""
    queue: deque[Run] = field(default_factory=deque)
    """Runs that have not ended. Only the first is under way."""
    latest: Run | None = None
    """The last run to have started."""
    interventions: dict[str, InterventionNeeded] = field(default_factory=dict)
    """Each stays until the run that answers it has ended well."""
    prd: Prd = field(default_factory=Prd)
    site: Site = field(default_factory=Site)
    publications: list[Publication] = field(default_factory=list)
    index: dict[int, Hash] = field(default_factory=dict)
    """Revision → the search entries that were added up to it."""
    handed_off: bool = False
    design_runs: dict[str, DesignRun] = field(default_factory=dict)
    design_queue: deque[DesignRun] = field(default_factory=deque)
    """The Architect's runs go on beside the PM's, each on the PRD as it stood when the run began."""
    last_patch: DesignRun | None = None
    """The last to have begun of the runs that follow the PRD, which edits do not."""
    due_seq: int | None = None
    """The event since which the Architect should start by itself."""
    design: Design = field(default_factory=Design)
    editions: list[Edition] = field(default_factory=list)
    work: Work = field(default_factory=Work)
    link: Link | None = None
    timeline: list[TimelineEntry] = field(default_factory=list)

    @property
    def prd_rev(self) -> int:
        return self.prd.rev

    @property
    def indexed_rev(self) -> int:
        return next(reversed(self.index), 0)

    @property
    def settings(self) -> ProjectCreated:
        return self.created or self._missing()

    @property
    def language(self) -> Language | None:
        return self.prd.language if self.prd.rev else self.settings.language

    @property
    def open_interventions(self) -> dict[str, InterventionNeeded]:
        answered = {run.request.answers for run in self.queue} | {run.request.answers for run in self.design_queue}
        return {key: one for key, one in self.interventions.items() if key not in answered}

    @property
    def under_way(self) -> list[Job]:
        """The PM's run and the Architect's, as far as they have one."""
        return [jobs[0] for jobs in (self.queue, self.design_queue) if jobs]

    def existing(self) -> "Project":
        return self if self.created else self._missing()

    def still_open(self) -> "Project":
        if closed := _CLOSED.get(self.existing().status):
            raise Refused(f"{self.key.pid} was {closed}, which is final.", remedy="Start a new project.")
        return self

    def find_job(self, call_id: str) -> Job | None:
        return self.runs.get(call_id) or self.design_runs.get(call_id)

    def job(self, call_id: str) -> Job:
        if (job := self.existing().find_job(call_id)) is None:
            raise NotFound(f"{self.key.pid} has no run {call_id[:80]}.", remedy="Use the call_id that started the run.")
        return job

    def _missing(self) -> NoReturn:
        raise NotFound(
            f"There is no project {self.key.pid}.", remedy="Check its id and its company, or create it first."
        )
