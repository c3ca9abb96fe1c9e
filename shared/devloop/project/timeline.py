"""The events that a person cares about, a line each."""

from devloop.contracts import events
from devloop.contracts.events import Record
from devloop.contracts.runs import TimelineEntry
from devloop.project.state import Project


def timeline_entry(project: Project, record: Record) -> TimelineEntry | None:
    match event := record.envelope.data:
        case events.ProjectCreated():
            kind, ref, summary = "project_created", project.key.pid, event.name or project.key.pid
        case events.RequirementReceived():
            kind, ref, summary = "requirement_received", event.filename or event.origin, event.excerpt
        case events.AgentStarted():
            kind, ref, summary = "agent_started", event.agent, f"{event.mode} · {event.engine}"
        case events.AgentStep(status="done", output_ref=str(page)) if page.endswith(".html"):
            kind, ref, summary = (
                "prd_section_written",
                page,
                project.runs[event.call_id].todos[event.step_id].description,
            )
        case events.InterventionNeeded():
            kind, ref, summary = f"prd_{event.reason}", event.id, " ".join(event.questions)
        case events.PrdRejected():
            kind, ref, summary = "prd_rejected", event.issues[0].rule, event.issues[0].message
        case events.PrdUpdated():
            kind, ref, summary = "prd_drafted", f"prd@rev{event.prd_rev}", event.summary
        case events.PrdIndexFailed():
            kind, ref, summary = "prd_index_failed", f"prd@rev{event.prd_rev}", event.message
        case events.AgentDone():
            kind, ref, summary = "agent_done", event.agent, event.error.message if event.error else event.outcome
        case _:
            return None
    return TimelineEntry(
        seq=record.seq,
        ts=record.envelope.time.isoformat(timespec="milliseconds").replace("+00:00", "Z"),
        kind=kind,
        call_id=event.call_id if isinstance(event, events.RunEvent) else None,
        ref=ref,
        summary=summary,
    )
