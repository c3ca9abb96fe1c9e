"""What waits for a person. The inbox, a project's count and the webhook all read it from here."""

from bisect import bisect_right
from collections.abc import Iterator
from typing import Any, NamedTuple

from devloop.contracts import events
from devloop.contracts.assessment import Dispute, Proposal
from devloop.contracts.inbox import Conflict, InboxItem, InboxKind, Side
from devloop.contracts.prd import Requirement
from devloop.project.assumptions import retired_by
from devloop.project.changes import UNAPPROVED
from devloop.project.jobs import Job
from devloop.project.pending import design_status
from devloop.project.requests import RESUME_PREFIX
from devloop.project.review import line_views, open_lines, stands
from devloop.project.state import Project

PAUSES = ("token_budget", "cost_budget")
FUTILE = ("stale_edit", "too_many_requirements")
"""Failures that a resume would only repeat."""
RAISING = ("agent.done", "run.cancelled", "unit.reported", "action.failed", "change.")
"""How the types begin of the events that can leave something for a person."""
LONGEST_TITLE = 200
_TITLES = {
    "draft": ("A coding agent is to draft the step “{}”", "等待编码智能体起草“{}”步骤"),
    "handoff": ("The PRD is ready to be designed", "PRD 已就绪，等待移交设计"),
    "validate": ("Validate {}", "校验 {}"),
    "approve": ("Approve {}", "批准 {}"),
    "pending": ("Open a pull request for {}: {}", "为 {} 创建拉取请求：{}"),
    "unopened": ("The pull request for {} was not opened: {}", "未能为 {} 创建拉取请求：{}"),
    "paused": ("A run reached its budget: {}", "运行已达预算上限：{}"),
    "failed": ("A run failed: {}", "运行失败：{}"),
    "unsure": ("Sort the unsure statements: {:,}", "{:,} 条陈述待归类"),
    "idle": (
        "They order no work until they are sorted, and hold nothing up.",
        "归类之前，它们不会产生工作，也不会阻塞其他事项。",
    ),
    "design": ("The design of revision {} did not finish", "第 {} 版的设计未完成"),
}


class Wait(NamedTuple):
    seq: int
    """The event since which it waits; 0 while the run that raised it has yet to end."""
    item: InboxItem


def waiting(project: Project) -> list[Wait]:
    """Conflicts and questions first, since they hold up the rest. A conflict comes without its sides."""
    if not project.created or project.status not in ("active", "archived"):
        return []
    finders = (_asked, _drafts, _runs, _handoff, _changes, _actions, _unsure)
    return [wait for find in finders for wait in find(project)]


def raised_by(project: Project, seq: int, event: events.Event) -> list[InboxItem]:
    """What that event left for a person, and still waits."""

    def is_about(item: InboxItem) -> bool:
        if isinstance(event, events.ActionFailed):
            return event.final and item.id == event.action_id
        if isinstance(event, events.ChangeOpened) or event.type == "change.cancelled":
            return item.kind == "change" and item.id == next(reversed(project.work.changes))
        return isinstance(event, events.ChangeEvent) and item.id == event.change_id

    return [item for since, item in waiting(project) if since == seq or is_about(item)]


def project_name(project: Project) -> str:
    return project.settings.name or project.prd.title or project.key.pid


def conflict_of(project: Project, dispute: Dispute) -> Conflict:
    request, now = project.runs[dispute.call_id].request, project.prd.all(Requirement)

    def said(one: Proposal) -> Side:
        ts = project.runs[one.source.call_id].request.iso_ts
        key = one.edits.id if one.edits else None
        return _side(one, id=key, ts=ts)

    def written(one: Requirement) -> Side:
        return _side(one, id=one.id, ts=project.publications[one.rev - 1].ts)

    active = (now[one.id] for one in dispute.against if now[one.id].status == "active")
    others = (line for line in open_lines(project.prd, dispute).values() if line.is_uncontested)
    return Conflict(
        says=(*map(written, active), *map(said, dispute.rivals)),
        additions=tuple(added.text for line in others for added in line.proposals),
        asked=tuple(map(said, dispute.proposals)),
        lines=tuple(line_views(project.prd, dispute)),
        origin=request.origin,
        ts=request.iso_ts,
        why=dispute.why,
        outdated=tuple(one.id for one in dispute.against if not stands(project.prd, one)),
    )


def _side(statement: Proposal | Requirement, **fields: Any) -> Side:
    source = statement.source
    return Side(
        text=statement.text, definition=statement.definition, quote=source.quote, origin=source.origin, **fields
    )


def _asked(project: Project) -> Iterator[Wait]:
    open_ = project.open_interventions
    jobs = (*project.runs.values(), *project.design_runs.values()) if open_ else ()
    unanswered = {job.request.answers: job for job in jobs if job.failed}
    for one in open_.values():
        fields = one.model_dump(include={"detail", "questions", "options", "requirement_ids", "unit_id"})
        fields["takes_text"] = one.reason != "design_question" and not retired_by(one)
        kind: InboxKind = "conflict" if one.reason == "prd_conflict" else "question"
        if one.unit_id:
            kind, fields["status"] = "unit", one.reason.removeprefix("unit_")
        cause = unanswered.get(one.id) or (int(one.id.removeprefix("i-")) if one.unit_id else project.job(one.call_id))
        yield _wait(project, cause, kind, one.id, one.questions[0] if one.questions else one.detail, **fields)


def _drafts(project: Project) -> Iterator[Wait]:
    for job in project.under_way:
        for draft in job.open_drafts:
            title = _title(project, "draft", draft.step)
            yield _wait(project, job, "draft", draft.id, title, agent=job.agent, call_id=job.call_id)


def _runs(project: Project) -> Iterator[Wait]:
    """Not one that was cancelled, dismissed or sent again, nor a failed answer, whose question is open once more."""
    runs = list(project.runs.values())
    failed = [run for run in runs if run.failed and not (run.resumed_as or run.dismissed or run.request.answers)]
    latest = {_gist(run.request): run for run in runs} if failed else {}
    for run in failed:
        request, error = run.request, run.done and run.done.error
        if not error or error.code == "cancelled" or (error.code in FUTILE and run is not runs[-1]):
            continue
        if latest[_gist(request)] is run:
            status = "paused" if error.code in PAUSES else "failed"
            about = request.filename or request.excerpt or getattr(request, "item_id", "")
            about = about or ", ".join(getattr(request, "roles", ()))
            token = None if error.code in FUTILE else f"{RESUME_PREFIX}{run.call_id}"
            fields = {"status": status, "detail": error.message, "agent": "pm", "resume_token": token}
            yield _wait(project, run, "run", run.call_id, _title(project, status, about), **fields)
    patch = project.last_patch
    if patch and patch.done and (error := patch.done.error) and design_status(project) == "failed":
        fields = {"status": "paused" if error.code in PAUSES else "failed", "detail": error.message}
        title = _title(project, "design", patch.prd_rev)
        yield _wait(project, patch, "run", patch.call_id, title, agent="architect", **fields)


def _gist(request: events.Request) -> str:
    if isinstance(request, events.SortingReceived):
        return " ".join(sorted(request.roles))
    return request.item_id if isinstance(request, events.EditReceived) else request.filename or request.text_hash


def _handoff(project: Project) -> Iterator[Wait]:
    if design_status(project) == "offered":
        first = project.job(project.publications[0].revision.change.call_id)
        yield _wait(project, first, "handoff", "handoff", _title(project, "handoff"))


def _changes(project: Project) -> Iterator[Wait]:
    for change in (one for one in project.work.changes.values() if one.status in UNAPPROVED):
        title = _title(project, "approve" if change.status == "waiting_approval" else "validate", change.id)
        edition = project.editions[change.design_rev - 1].change
        detail = "\n".join(change.issues) or change.note or edition.summary
        run = project.job(edition.call_id)
        yield _wait(project, run, "change", change.id, title, status=change.status, detail=detail)


def _actions(project: Project) -> Iterator[Wait]:
    work = project.work
    due = [one for one in work.actions.values() if one.status in ("pending", "failed")]
    for action in (one for one in due if one.adr_id not in work.accepted_adrs):
        adr = project.design.adrs[action.adr_id]
        title = _title(project, "pending" if action.status == "pending" else "unopened", adr.id, adr.title)
        fields = {"status": action.status, "detail": action.error or adr.decision, "adr_id": adr.id}
        run = project.job(project.editions[adr.rev - 1].change.call_id)
        yield _wait(project, run, "action", action.id, title, requirement_ids=adr.requirement_ids, **fields)


def _unsure(project: Project) -> Iterator[Wait]:
    if unsure := project.prd.unsure:
        run = project.job(project.publications[max(unsure.values()) - 1].revision.change.call_id)
        title = _title(project, "unsure", len(unsure))
        yield _wait(project, run, "statements", "statements", title, detail=_title(project, "idle"))


def _title(project: Project, name: str, *about: object) -> str:
    return _TITLES[name][project.language == "zh"].format(*about)


def _wait(project: Project, cause: Job | int, kind: InboxKind, key: str, title: str, **fields: Any) -> Wait:
    """All that one run leaves is dated by its end, so that it is announced together."""
    seq = cause if isinstance(cause, int) else cause.phase_seq
    entry = project.timeline[bisect_right(project.timeline, seq, key=lambda entry: entry.seq) - 1]
    title = title if len(title) <= LONGEST_TITLE else f"{title[: LONGEST_TITLE - 1]}…"
    item = InboxItem(
        pid=project.key.pid,
        project_name=project_name(project),
        id=key,
        kind=kind,
        title=title,
        since=entry.ts,
        **fields,
    )
    return Wait(seq if isinstance(cause, int) or cause.done else 0, item)
