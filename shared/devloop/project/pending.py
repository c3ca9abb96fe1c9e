"""What work waits for which service."""

from devloop.contracts.events import Service
from devloop.project.state import Phase, Project

_WORKER: dict[Phase, Service] = {"drafting": "pm", "validating": "validator", "closing": "pm"}


def pending_since(project: Project, service: Service) -> int | None:
    """The sequence of the event that left the service work which is not done yet."""
    if service == "indexer":
        # Unlike the phases of a run, this outlives the run: a failed index is retried.
        return project.publications[-1].seq if project.indexed_rev < project.prd_rev else project.purge_seq
    if project.queue and _WORKER.get(project.queue[0].phase) == service:
        return project.queue[0].phase_seq
    return None
