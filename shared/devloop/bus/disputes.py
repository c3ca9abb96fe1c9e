"""A conflict's two sides, which are in a blob and not in the folded state."""

from collections.abc import Iterable

from devloop.bus.blobs import BlobStore
from devloop.contracts.assessment import Assessment, Dispute
from devloop.contracts.inbox import InboxItem
from devloop.project.inbox import conflict_of
from devloop.project.state import Project


async def disputes_of(blobs: BlobStore, project: Project, ids: Iterable[str]) -> dict[str, Dispute]:
    """By intervention id, for the open conflicts. A run's assessment is read once, however many it raised."""
    asked = (one for key in ids if (one := project.interventions.get(key)))
    places = {one.id: (project.runs[one.call_id].assessment, one.dispute) for one in asked if one.dispute is not None}
    names = {name for name, _ in places.values() if name}
    held = {name: Assessment.model_validate_json(await blobs.get(project.key, name)).disputes for name in names}
    return {key: held[name][place] for key, (name, place) in places.items() if name}


async def with_sides(blobs: BlobStore, project: Project, items: list[InboxItem]) -> list[InboxItem]:
    disputes = await disputes_of(blobs, project, (one.id for one in items if one.kind == "conflict"))
    return [
        one.model_copy(update={"conflict": conflict_of(project, disputes[one.id])})
        if one.kind == "conflict" and one.id in disputes
        else one
        for one in items
    ]
