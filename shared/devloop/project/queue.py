"""The unit queue: who may take which unit, for how long, and what a report does."""

import hashlib
from collections import Counter
from collections.abc import Callable
from dataclasses import replace
from datetime import datetime, timedelta

from devloop.contracts import events
from devloop.contracts.design import Unit
from devloop.contracts.prd import Requirement
from devloop.contracts.queue import ClaimUnit, QueueView, ReportUnit, Wait
from devloop.contracts.runs import Option
from devloop.project import changes
from devloop.project.contract import contract_hash
from devloop.project.design import Design
from devloop.project.design_requests import current_unit, unit_of
from devloop.project.errors import Refused, Superseded
from devloop.project.state import Project
from devloop.project.work import Lease, Progress

_WHY: dict[Wait, tuple[str, str]] = {
    "approval": ("its change is not approved", "Validate and approve the change."),
    "dependencies": ("a unit that it depends on has not passed", "Finish that one first."),
    "design": ("its requirements have changed, and the design has not caught up", "Wait for the Architect."),
    "conflict": ("one of its requirements is in an open conflict", "Have the conflict decided."),
}
_ASKS = {
    "en": ("What does {unit} “{title}” need to go on?", "Try again as it is"),
    "zh": ("{unit}“{title}”需要补充什么才能继续？", "不作改动，重试"),
}


def waits(project: Project) -> Callable[[Unit], Wait | None]:
    """Why a pending unit cannot be claimed."""
    work, is_approved = project.work, changes.approval(project.work)
    conflicts = (one for one in project.interventions.values() if one.reason == "prd_conflict")
    disputed = {key for one in conflicts for key in one.requirement_ids}
    later = [one.revision.change for one in project.publications[project.design.prd.rev :]]
    designed = project.design.prd.all(Requirement)
    moved = {one.id for change in later for one in change.requirements if one.id in designed}
    moved |= {key for change in later for story in change.stories for key in story.requirement_ids}

    def why(unit: Unit) -> Wait | None:
        if not is_approved(unit):
            return "approval"
        if any(work.progress(key).status != "passed" for key in unit.depends_on):
            return "dependencies"
        if not moved.isdisjoint(unit.requirement_ids):
            return "design"
        return None if disputed.isdisjoint(unit.requirement_ids) else "conflict"

    return why


def queue_view(project: Project) -> QueueView:
    statuses = [(unit, project.work.progress(unit.id).status) for unit in project.design.units.values()]
    why = waits(project)
    waiting = Counter(why(unit) for unit, status in statuses if status == "pending")
    return QueueView(units=Counter(status for _, status in statuses), claimable=waiting.pop(None, 0), waiting=waiting)


def claim(project: Project, command: ClaimUnit, token: str, now: datetime) -> events.UnitClaimed:
    """Raises Superseded if there is nothing to claim."""
    design, work, why = project.still_open().design, project.work, waits(project)

    def is_free(unit: Unit) -> bool:
        progress = work.progress(unit.id)
        # An earlier release let a unit be running with no lease.
        return progress.lease.expires_at <= now if progress.lease else progress.status in ("pending", "running")

    if command.unit_id is None:
        unit = next((one for one in design.units.values() if is_free(one) and not why(one)), None)
        if unit is None:
            raise Superseded("No unit can be claimed.")
    elif not is_free(unit := unit_of(design, command.unit_id)):
        raise Refused(f"{unit.id} is {work.progress(unit.id).status}.", remedy="Retry it first, or claim another.")
    elif wait := why(unit):
        raise Refused(f"{unit.id} waits: {_WHY[wait][0]}.", remedy=_WHY[wait][1])
    return events.UnitClaimed(
        unit_id=unit.id,
        contract_hash=unit.contract_hash,
        executor=command.executor,
        lease_hash=lease_hash(token),
        seconds=command.lease_seconds,
        expires_at=now + timedelta(seconds=command.lease_seconds),
    )


def renew(project: Project, key: str, token: str, now: datetime) -> events.LeaseRenewed:
    lease = _held(project, unit_of(project.still_open().design, key), token)
    return events.LeaseRenewed(unit_id=key, expires_at=now + timedelta(seconds=lease.seconds))


def expire(project: Project, key: str, now: datetime) -> events.LeaseExpired:
    lease = project.work.progress(key).lease
    if lease is None or lease.expires_at > now:
        raise Superseded("The lease has ended, or was renewed.")
    return events.LeaseExpired(unit_id=key, executor=lease.executor)


def report(project: Project, key: str, command: ReportUnit) -> events.UnitReported:
    unit = current_unit(project.still_open().design, key, command.contract_hash)
    progress, by = project.work.progress(key), command.origin
    if command.lease and progress.ended_by == (lease_hash(command.lease), command.status):
        raise Superseded("The same report came before.")
    if command.lease or progress.lease:
        by = _held(project, unit, command.lease).executor
    else:
        _check_report_by_hand(project, unit, command)
    fields = {"status": command.status, "detail": command.detail or "", "evidence": command.evidence}
    return events.UnitReported(unit_id=key, contract_hash=unit.contract_hash, by=by, **fields)


def cancel(project: Project, key: str, by: str) -> events.UnitReleased:
    """It counts as failed, or the next executor would take it straight away."""
    unit = unit_of(project.still_open().design, key)
    if (progress := project.work.progress(unit.id)).is_cancelled:
        raise Superseded("It is cancelled already.")
    if progress.status == "passed":
        raise Refused(f"{key} has passed.", remedy="To have it done again, retry it.")
    return events.UnitReleased(type="unit.cancelled", unit_id=key, by=by)


def retry(project: Project, key: str, by: str) -> events.UnitReleased:
    progress = project.work.progress(unit_of(project.still_open().design, key).id)
    if progress.status == "pending":
        raise Superseded("It is queued already.")
    if progress.lease:
        raise Refused(f"{progress.lease.executor} is working on {key}.", remedy="Cancel it first.")
    return events.UnitReleased(type="unit.retried", unit_id=key, by=by)


def lease_hash(token: str) -> str:
    """Anyone who can follow the events sees this, and only the holder knows the token."""
    return hashlib.sha256(token.encode()).hexdigest()


def leased_unit(project: Project, token: str) -> str | None:
    """The id of the unit that this lease still holds."""
    wanted = lease_hash(token)
    return next((key for key, held in project.work.units.items() if held.lease and held.lease.hash == wanted), None)


def evolve(project: Project, event: events.UnitEvent, seq: int) -> None:
    work, unit = project.work, project.design.units[event.unit_id]
    was = replace(work.progress(unit.id), is_cancelled=False)
    match event:
        case events.UnitClaimed():
            lease = Lease(event.executor, event.lease_hash, event.seconds, event.expires_at, seq, was.flagged_by)
            now = replace(was, status="running", lease=lease)
        case events.LeaseRenewed():
            now = replace(was, lease=was.lease and replace(was.lease, expires_at=event.expires_at))
        case events.LeaseExpired() | events.UnitReleased(type="unit.retried"):
            now = replace(was, status="pending", lease=None)
        case events.UnitReleased():
            failure = was.detail if was.status == "failed" else ""
            detail = f"{event.by} cancelled it. {failure}".strip()
            now = replace(was, status="failed", lease=None, is_cancelled=True, detail=detail)
        case events.UnitReported():
            now = _reported(was, unit, event)
            work.passes += [(unit.id, now.commit)] * (now.status == "passed")
            work.first_built_rev = work.first_built_rev or project.design.rev * (now.status == "passed")
    set_progress(project, unit.id, now)
    changes.follow_unit(work, unit)
    if isinstance(event, events.UnitReported) and now.status == "blocked":
        project.interventions[f"i-{seq}"] = work.asked[f"i-{seq}"] = _question(project, unit, event, seq)


def set_progress(project: Project, key: str, progress: Progress | None) -> None:
    """Whatever happens to a unit ends the question that it had asked."""
    if project.work.progress(key).status == "blocked":
        project.interventions = {name: one for name, one in project.interventions.items() if one.unit_id != key}
    if progress:
        project.work.units[key] = progress
    else:
        project.work.units.pop(key, None)


def follow_design(project: Project, before: Design) -> None:
    """Reopens what a new revision has changed, and flags what depends on that."""
    design, work = project.design, project.work
    undone: set[str] = set()
    disturbed = set(design.diff.removed)
    replaced = (before.units[key] for key in (*design.diff.changed, *design.diff.removed))
    work.passed_contracts |= {(old.id, old.rev) for old in replaced if work.progress(old.id).status == "passed"}
    for key in design.diff.changed:
        progress = _under_new_contract(work.progress(key), before.units[key], design.units[key])
        (undone if progress.status == "passed" else disturbed).add(key)
        set_progress(project, key, progress)
    for unit in (design.units[key] for key in design.diff.added):
        if unit.removes:
            work.units[unit.id] = Progress(commit=work.progress(unit.removes).commit)
    for key in design.diff.removed:
        set_progress(project, key, None)
    for unit in before.units.values() if undone or disturbed else ():
        was = work.progress(unit.id)
        causes = (key for key in unit.depends_on if key in disturbed and not before.units[key].removes)
        flags = tuple(key for key in dict.fromkeys([*was.flagged_by, *causes]) if key not in undone)
        if flags != was.flagged_by and unit.id in design.units:
            work.units[unit.id] = replace(was, flagged_by=flags)


def _under_new_contract(was: Progress, old: Unit, new: Unit) -> Progress:
    unbuilt_revs = () if was.status == "passed" else (*was.unbuilt_revs, old.rev)
    now = replace(was, detail="", lease=None, ended_by=None, is_cancelled=False, unbuilt_revs=unbuilt_revs)
    # A change that is taken back before its work has passed leaves the code as it should be.
    if was.built is not None and contract_hash(was.built) == new.contract_hash:
        return replace(now, status="passed", evidence=was.built_evidence)
    return replace(now, status="pending")


def _check_report_by_hand(project: Project, unit: Unit, command: ReportUnit) -> None:
    """A report with no lease records work done outside the queue. It overrules nobody."""
    progress = project.work.progress(unit.id)
    if progress.is_cancelled:
        raise Refused(f"{unit.id} was cancelled.", remedy="Retry it first.")
    if command.status == "running":
        raise Refused(f"{unit.id} can only be running under a lease.", remedy="Claim it.")
    if command.status == "passed" != progress.status and not changes.approval(project.work)(unit):
        cause, remedy = _WHY["approval"]
        raise Refused(f"{unit.id} cannot pass: {cause}.", remedy=remedy)
    if progress.status == "passed" != command.status and progress.ended_by:
        # It would most likely come from an executor whose own lease had expired.
        raise Refused(f"Another executor has passed {unit.id} under a lease.", remedy="To reopen it, retry it.")


def _reported(was: Progress, unit: Unit, event: events.UnitReported) -> Progress:
    now = replace(was, status="blocked" if event.status == "exhausted" else event.status, detail=event.detail)
    if event.status == "running":
        return now
    ended_by = (was.lease.hash, event.status) if was.lease else None
    now = replace(now, lease=None, ended_by=ended_by, evidence=event.evidence)
    if event.status != "passed":
        return now
    # A dependency that changed during the work was not seen by it.
    unseen = tuple(key for key in was.flagged_by if was.lease and key not in was.lease.flagged_by)
    commit = event.evidence.commit if event.evidence else None
    return replace(now, built=unit.contract, built_evidence=event.evidence, commit=commit, flagged_by=unseen)


def _question(project: Project, unit: Unit, event: events.UnitReported, seq: int) -> events.InterventionNeeded:
    question, again = _ASKS[project.prd.language]
    return events.InterventionNeeded(
        call_id="",
        agent="architect",
        id=f"i-{seq}",
        reason="unit_exhausted" if event.status == "exhausted" else "unit_blocked",
        unit_id=unit.id,
        detail=event.detail,
        requirement_ids=unit.requirement_ids,
        options=(Option(id="retry", label=again),),
        questions=(question.format(unit=unit.id, title=unit.title),),
    )


def _held(project: Project, unit: Unit, token: str | None) -> Lease:
    lease = project.work.progress(unit.id).lease
    if lease and token and lease.hash == lease_hash(token):
        return lease
    if lease:
        raise Refused(f"{lease.executor} holds the lease on {unit.id}.", remedy="Leave it to them, or cancel the unit.")
    cause = f"That lease on {unit.id} has ended: it expired, or the unit was reported, cancelled or changed."
    raise Refused(cause, remedy="Stop the work, and claim again.")
