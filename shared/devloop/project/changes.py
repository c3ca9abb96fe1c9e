"""The life of OpenSpec changes. Each stands on the one before it. A unit is approved with the change that set it."""

import hashlib
from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from operator import attrgetter
from typing import NamedTuple

from devloop.contracts import events
from devloop.contracts.changes import Artifact, ChangeStatus, MoveChange, Rewrite, SpecChange, Step
from devloop.contracts.design import DesignChange, Unit
from devloop.contracts.fields import Hash
from devloop.contracts.prd import Requirement
from devloop.project.design import Edition
from devloop.project.errors import NotFound, Refused, Superseded
from devloop.project.prd import Prd
from devloop.project.state import Project
from devloop.project.work import Work

UNDER_WAY: tuple[ChangeStatus, ...] = ("ready", "implementing", "verified")
APPLIED: tuple[ChangeStatus, ...] = ("synced", "archived")
APPROVED = (*UNDER_WAY, *APPLIED)
UNAPPROVED: tuple[ChangeStatus, ...] = ("draft", "waiting_approval", "failed")
DROPPED: tuple[ChangeStatus, ...] = ("cancelled", "superseded")
MOST_NAMED = 10


class Move(NamedTuple):
    to: ChangeStatus
    start: tuple[ChangeStatus, ...]
    done: tuple[ChangeStatus, ...]
    """Here the step has been taken already, and asking again changes nothing."""


MOVES: dict[Step, Move] = {
    "approve": Move("ready", ("waiting_approval",), APPROVED),
    "implement": Move("implementing", ("ready", "verified"), ("implementing",)),
    "verify": Move("verified", ("ready", "implementing"), ("verified", *APPLIED)),
    "sync": Move("synced", UNDER_WAY, APPLIED),
    "archive": Move("archived", ("synced",), ("archived",)),
    "fail": Move("failed", ("draft", "waiting_approval", *UNDER_WAY), ("failed",)),
    "cancel": Move("cancelled", (*UNAPPROVED, *UNDER_WAY), ("cancelled",)),
}
_REMEDIES: dict[ChangeStatus, str] = {
    "draft": "Validate it first.",
    "failed": "Validate and approve it again.",
    "waiting_approval": "Approve it first.",
    "superseded": "Use the latest change, which includes it.",
    "cancelled": "Open a new one with POST /changes.",
    "synced": "It is in the specs. To undo it, send feedback.",
    "archived": "It is in the specs. To undo it, send feedback.",
}


def chain(work: Work) -> list[SpecChange]:
    """The changes that count, oldest first."""
    return [one for one in work.changes.values() if one.status not in DROPPED]


def change_of(project: Project, key: str) -> SpecChange:
    if key not in project.existing().work.changes:
        raise NotFound(f"There is no change {key[:80]}.", remedy="List the changes, and pick one.")
    return project.work.changes[key]


def approval(work: Work) -> Callable[[Unit], bool]:
    revs = {rev for one in chain(work) if one.status in APPROVED for rev in range(one.base_rev + 1, one.design_rev + 1)}
    return lambda unit: unit.rev in revs


def units_of(change: SpecChange, units: Iterable[Unit]) -> list[Unit]:
    """Those whose present contract it set."""
    return [unit for unit in units if change.base_rev < unit.rev <= change.design_rev]


def unfinished(project: Project, change: SpecChange) -> list[str]:
    """The ids of the units that must pass before it is verified."""
    work = project.work
    return [key for key, unit in project.design.units.items() if _waits_for(work, change, unit)]


def reopen(project: Project, by: str) -> events.ChangeOpened:
    """After a cancellation, a new change for the design as it stands."""
    standing = chain(project.still_open().work)
    if not project.design.rev:
        raise Refused("There is no design.", remedy="Accept the handoff first.")
    if standing and standing[-1].design_rev == project.design.rev:
        raise Superseded("The design has its change.")
    return events.ChangeOpened(by=by)


def rewrite(
    project: Project, key: str, artifact: Artifact, text_hash: Hash, command: MoveChange
) -> events.ChangeRevised:
    change = _current(project.still_open(), key, command)
    if change.status not in (*UNAPPROVED, *UNDER_WAY):
        raise _refusal(change, "revised")
    if change.rewritten.get(artifact) == text_hash:
        raise Superseded("It reads so already.")
    return events.ChangeRevised(change_id=key, artifact=artifact, text_hash=text_hash, by=command.origin)


def record_validation(project: Project, key: str, command: MoveChange, issues: Sequence[str]) -> events.ChangeValidated:
    """`command.content_hash` is that of the content which was validated."""
    change = _current(project, key, command)
    if change.status in APPROVED:
        raise Superseded("It is validated already.")
    if change.status in DROPPED:
        raise _refusal(change, "validated")
    return events.ChangeValidated(change_id=key, content_hash=change.content_hash, issues=issues, by=command.origin)


def move(project: Project, key: str, step: Step, command: MoveChange) -> events.ChangeMoved:
    change, rule = _current(project, key, command), MOVES[step]
    if change.status in rule.done:
        raise Superseded(f"{key} is {change.status} already.")
    if step in ("fail", "cancel"):
        project.still_open()
    if change.status not in rule.start:
        raise _refusal(change, "approved" if step == "approve" else rule.to)
    standing = chain(project.work)
    earlier = [one for one in standing if one.design_rev < change.design_rev]
    if step in ("sync", "archive") and (behind := [one.id for one in earlier if one.status not in rule.done]):
        raise Refused(f"{key} stands on {behind[0]}, which is not {rule.to}.", remedy=f"{step.title()} them in order.")
    if step == "cancel" and (later := [one.id for one in standing[len(earlier) + 1 :] if one.status in APPROVED]):
        raise Refused(f"{later[-1]} is approved, and stands on {key}.", remedy="Cancel that one first.")
    if step == "verify" and (open_ := unfinished(project, change)):
        cause = f"{len(open_):,} of its units have not passed: {', '.join(open_[:MOST_NAMED])}."
        raise Refused(cause, remedy="Finish them, or fail the change.")
    fields = {"change_id": key, "content_hash": change.content_hash, "note": command.note, "by": command.origin}
    return events.ChangeMoved(type=f"change.{'approved' if step == 'approve' else rule.to}", **fields)


def has_news(project: Project, was: Prd, change: DesignChange) -> bool:
    """Whether a design revision gives a change anything to say. No spec holds a priority, a persona or a term."""
    records = (change.modules, change.entities, change.conventions, change.units, change.adrs, change.studies)
    if any((*records, change.removed_modules, change.removed_entities, change.removed_units)):
        return True
    revisions = [one.revision.change for one in project.publications[was.rev : change.prd_rev]]
    known, meant = was.all(Requirement), attrgetter("text", "kind", "status", "feature_id", "title", "definition")

    proposed = {key for one in revisions for asked in one.questions if asked.proposal for key in asked.requirement_ids}

    def differs(old: Requirement | None, new: Requirement) -> bool:
        # An imported spec's scenarios are in its quote. To accept a proposed answer only gives it one.
        if old is None or meant(old) != meant(new):
            return True
        return old.source.quote != new.source.quote and new.id not in proposed

    return any(one.features or one.stories for one in revisions) or any(
        differs(known.get(new.id), new) for one in revisions for new in one.requirements
    )


def open_change(work: Work, edition: Edition, ts: str) -> None:
    """It takes in the cancelled changes, and those at the end of the chain that nobody has approved."""
    standing = chain(work)
    while standing and standing[-1].status in UNAPPROVED:
        _set(work, standing.pop(), status="superseded")
    key, base = f"change-{len(work.changes) + 1:03}", standing[-1].design_rev if standing else 0
    revs = {"base_rev": base, "design_rev": edition.change.rev, "prd_rev": edition.change.prd_rev}
    dropped = [change for change in work.changes.values() if change.status in DROPPED and not change.taken_in_by]
    for change in dropped:
        _set(work, change, taken_in_by=key)
    inherited = tuple(rewrite for change in dropped for rewrite in _rewrites(change))
    opened = SpecChange(id=key, ts=ts, design_hash=edition.hash, content_hash="", inherited=inherited, **revs)
    _set(work, opened, rewritten={})


def follow_unit(work: Work, unit: Unit) -> None:
    """A change is being implemented once work on a unit begins, and is verified only while all have passed."""
    has_begun = work.progress(unit.id).status in ("running", "passed")
    for change in work.changes.values():
        begins = change.status == "ready" and has_begun and units_of(change, [unit])
        if begins or (change.status == "verified" and _waits_for(work, change, unit)):
            _set(work, change, status="implementing")


def evolve(project: Project, event: events.ChangeEvent, ts: str) -> None:
    work = project.work
    if isinstance(event, events.ChangeOpened):
        return open_change(work, project.editions[-1], ts)
    change = work.changes[event.change_id]
    match event:
        case events.ChangeRevised():
            rewritten = {**change.rewritten, event.artifact: event.text_hash}
            inherited = tuple(rewrite for rewrite in change.inherited if rewrite.artifact != event.artifact)
            _set(work, change, rewritten=rewritten, inherited=inherited, status="draft", issues=(), approved_by=None)
            _end_leases(project, change)
        case events.ChangeValidated():
            _set(work, change, issues=event.issues, status="draft" if event.issues else "waiting_approval")
        case events.ChangeMoved(type="change.approved"):
            _set(work, change, status="ready", approved_by=event.by, note=event.note)
        case events.ChangeMoved():
            status, day = event.type.removeprefix("change."), ts[:10] if event.type == "change.archived" else None
            approver = change.approved_by if status in APPROVED else None
            _set(work, change, status=status, note=event.note or change.note, archived_on=day, approved_by=approver)
            if status in ("failed", "cancelled"):
                _end_leases(project, change)
            if status == "cancelled" and any(one.design_rev > change.design_rev for one in chain(work)):
                # What stood on it has lost its base.
                open_change(work, project.editions[-1], ts)
    return None


def _waits_for(work: Work, change: SpecChange, unit: Unit) -> bool:
    """A contract that a later change replaced before it passed is met when the later one passes."""
    progress = work.progress(unit.id)
    revs = () if progress.status == "passed" else (unit.rev, *progress.unbuilt_revs)
    return any(change.base_rev < rev <= change.design_rev for rev in revs)


def _rewrites(change: SpecChange) -> list[Rewrite]:
    revs = {"base_rev": change.base_rev, "design_rev": change.design_rev}
    own = (Rewrite(artifact=artifact, text_hash=name, **revs) for artifact, name in change.rewritten.items())
    return [*change.inherited, *own]


def _end_leases(project: Project, change: SpecChange) -> None:
    """Or an agent would finish, and merge, what a person has just called off."""
    for unit in units_of(change, project.design.units.values()):
        if (progress := project.work.progress(unit.id)).lease:
            project.work.units[unit.id] = replace(progress, status="pending", lease=None)


def _set(work: Work, change: SpecChange, **news: object) -> None:
    change = change.model_copy(update=news)
    if "rewritten" in news:
        content = f"{change.base_rev} {change.design_hash} {sorted(change.rewritten.items())}"
        change = change.model_copy(update={"content_hash": hashlib.sha256(content.encode()).hexdigest()})
    work.changes[change.id] = change


def _unless_abandoned(project: Project) -> Project:
    """After a sign-off, what was shipped may still be synced and archived."""
    return project.still_open() if project.existing().status == "abandoned" else project


def _current(project: Project, key: str, command: MoveChange) -> SpecChange:
    change = change_of(_unless_abandoned(project), key)
    if command.content_hash not in (None, change.content_hash):
        raise Refused(f"{key} has been revised since that content_hash.", remedy="Read it again.")
    return change


def _refusal(change: SpecChange, wanted: str) -> Refused:
    remedy = _REMEDIES.get(change.status, "Sync it first.")
    return Refused(f"{change.id} is {change.status}, so it cannot be {wanted}.", remedy=remedy)
