"""A question with all that the project knows about it, as it goes to a worker process."""

from dataclasses import dataclass, field
from pathlib import Path

from devloop.contracts.base import Language
from devloop.contracts.code_queries import AboutChange, CheckDrift, Diagnose, FilesOfUnit, Question
from devloop.contracts.design import Module, Unit
from devloop.contracts.fields import ProjectKey
from devloop.contracts.prd import Requirement, Term
from devloop.project.design_requests import unit_of
from devloop.project.errors import Refused
from devloop.project.state import Project

NEIGHBOURS = 50
"""So many earlier passes are looked at. Each commonly holds all that passed before it."""


@dataclass
class Job:
    key: ProjectKey
    name: str
    root: Path
    question: Question
    language: Language
    commits: list[str | None]
    """Of the last passes, in order. Empty to read the checkout."""
    terms: dict[str, str]
    unit: Unit | None = None
    changed: dict[str, list[str]] = field(default_factory=dict)
    """The files that the unit's earlier passes, and then its dependencies, changed."""
    requirements: list[tuple[str, str]] = field(default_factory=list)
    modules: list[Module] = field(default_factory=list)


def job_of(project: Project, name: str, root: Path, question: Question, *, checkout: bool = False) -> Job:
    design, work = project.design, project.work
    checkout = checkout or (isinstance(question, AboutChange) and question.diff == "")
    commits = [] if checkout else [commit for _, commit in work.passes[-NEIGHBOURS:]]
    terms = {one.name: one.definition for one in project.prd.active(Term)}
    job = Job(project.key, name, root, question, project.language or "en", commits, terms)
    match question:
        case AboutChange(unit_id=str(key)) | FilesOfUnit(unit_id=key):
            unit = job.unit = unit_of(design, key)
            builders = (one for one in (unit.id, unit.removes, *unit.depends_on) if one and one in work.changed)
            job.changed = {one: [file.path for file in work.changed[one].files] for one in builders}
        case Diagnose():
            job.requirements = [(one.id, one.text) for one in project.prd.active(Requirement)]
        case CheckDrift():
            if not design.rev:
                raise Refused("The project has no module map yet.", remedy="Accept the handoff first.")
            job.modules = list(design.modules.values())
    return job


def text_of(unit: Unit) -> str:
    return "\n".join([unit.title, *([one.text for one in unit.contract.requirements] or [unit.contract.goal])])
