"""The open drafts, whose tasks are in blobs and not in the folded state."""

from devloop.bus.blobs import BlobStore
from devloop.contracts.drafts import Draft, DraftTask
from devloop.project.state import Project


async def open_drafts(blobs: BlobStore, project: Project) -> list[Draft]:
    """The PM's come first."""
    found, listed = [], [(job, wanted) for job in project.under_way for wanted in job.open_drafts]
    for job, wanted in listed:
        faults = next((faults for (key, _), faults in reversed(job.refusals.items()) if key == wanted.id), ())
        task = DraftTask.model_validate_json(await blobs.get(project.key, wanted.task_hash))
        found.append(Draft(**vars(task), id=wanted.id, call_id=job.call_id, step=wanted.step, faults=faults))
    return found
