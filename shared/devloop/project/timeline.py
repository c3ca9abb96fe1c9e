"""The events that a person cares about, a line each."""

from devloop.contracts import events
from devloop.contracts.events import Record
from devloop.contracts.runs import TimelineEntry
from devloop.project.state import Project


def timestamp(record: Record) -> str:
    return record.envelope.time.isoformat(timespec="milliseconds").replace("+00:00", "Z")


def timeline_entry(project: Project, record: Record) -> TimelineEntry | None:
    event = record.envelope.data
    kind = event.type.replace(".", "_")
    match event:
        case events.ProjectCreated():
            ref, summary = project.key.pid, event.name or project.key.pid
        case events.ProjectClosed():
            ref, summary = f"prd@rev{event.prd_rev}", event.by
        case events.ProjectArchived():
            ref, summary = project.key.pid, "idle"
        case events.RequirementReceived():
            ref, summary = event.filename or event.origin, event.excerpt
        case events.DecisionReceived():
            ref, summary = event.answers or "", f"{event.origin}: {_answer(project, event)}"
        case events.EditReceived():
            ref, summary = event.item_id, f"{event.origin}: {event.action} {event.excerpt}".rstrip()
        case events.RedraftRequested():
            ref, summary = "prd", event.origin
        case events.SortingReceived():
            ref, summary = "statements", f"{event.origin}: {len(event.roles):,}"
        case events.EngineChosen():
            ref, summary = event.engine or "server", event.by
        case events.DraftAnswered():
            ref, summary = event.draft_id, event.by
        case events.RunCancelled():
            ref, summary = event.call_id, event.by
        case events.AgentStarted():
            ref, summary = event.agent, f"{event.mode} · {event.engine}"
        case events.AgentStep(status="done", agent="pm", output_ref=str(ref)) if ref.endswith(".html"):
            kind, summary = "prd_section_written", project.job(event.call_id).todos[event.step_id].description
        case events.InterventionNeeded():
            kind = "prd_clarification" if event.reason == "clarification" else event.reason
            ref, summary = event.id, event.detail or " ".join(event.questions)
        case events.PrdRejected() | events.DesignRejected():
            ref, summary = event.issues[0].rule, event.issues[0].message
        case events.PrdUpdated():
            kind, ref, summary = "prd_drafted", f"prd@rev{event.prd_rev}", event.summary
        case events.PrdIndexFailed():
            ref, summary = f"prd@rev{event.prd_rev}", event.message
        case events.AgentDone():
            ref, summary = event.agent, event.error.message if event.error else event.outcome
        case events.HandoffAccepted() | events.ModuleMapEdited():
            ref, summary = event.answers or "design", event.origin
        case events.RepositoryLinked():
            ref, summary = event.name, event.origin
        case events.RepositoryUnlinked():
            ref, summary = "repository", event.by
        case events.UnitEdited():
            ref, summary = event.unit_id, event.origin
        case events.DesignUpdated():
            ref, summary = f"design@rev{event.design_rev}", event.summary
        case events.StoryMoved():
            ref, summary = event.story_id, f"{event.by}: {event.status}"
        case events.StoryDemoted():
            ref, summary = event.story_id, ", ".join(event.missing_modules) or event.reason
        case events.UnitReported():
            ref, summary = event.unit_id, f"{event.by}: {event.status} {event.detail[:160]}".rstrip()
        case events.UnitClaimed() | events.LeaseExpired():
            ref, summary = event.unit_id, event.executor
        case events.UnitReleased():
            ref, summary = event.unit_id, event.by
        case events.ChangeRevised() | events.ChangeValidated() | events.ChangeMoved():
            ref, summary = event.change_id, event.by
        case events.AdrAccepted():
            ref, summary = event.adr_id, event.by
        case events.ActionDecided():
            ref, summary = event.action_id, event.by
        case events.ActionFailed():
            ref, summary = event.action_id, event.message
        case events.PullRequestSeen():
            ref, summary = event.action_id, f"#{event.pull_request.number} {event.pull_request.state}"
        case _:
            return None
    call_id = event.call_id or None if isinstance(event, events.RunEvent) else None
    by = getattr(event, "by", None) or getattr(event, "origin", None) or getattr(event, "executor", "")
    state, text = _state_and_text(event, "" if summary == by else summary.removeprefix(f"{by}: "))
    parts = {"by": by, "state": state, "text": text}
    return TimelineEntry(
        seq=record.seq, ts=timestamp(record), kind=kind, call_id=call_id, ref=ref, summary=summary, **parts
    )


def _answer(project: Project, event: events.DecisionReceived) -> str:
    """The chosen option as the person read it, or their own words."""
    asked = project.interventions.get(event.answers or "")
    labels = {option.id: option.label for option in asked.options} if asked else {}
    return labels.get(event.option, event.option) if event.option else event.excerpt


def _state_and_text(event: events.Event, told: str) -> tuple[str, str]:
    """`told` is the summary without the name of who did it."""
    match event:
        case events.RequirementReceived():
            return "", event.excerpt
        case events.EditReceived():
            return event.action, event.excerpt
        case events.ProjectArchived() | events.AgentDone(error=None) | events.StoryMoved():
            return told, ""
        case events.AgentStarted():
            return event.mode, event.engine
        case events.StoryDemoted():
            return event.reason, ", ".join(event.missing_modules)
        case events.UnitReported():
            return event.status, event.detail[:160]
        case events.PullRequestSeen():
            return event.pull_request.state, f"#{event.pull_request.number}"
    return "", told
