"""Each version of a requirement, from the revisions that wrote it."""

from devloop.contracts.inbox import RequirementVersion
from devloop.project.state import Project


def versions(project: Project, key: str) -> list[RequirementVersion]:
    """Oldest first."""
    return [
        RequirementVersion(
            **vars(one), ts=publication.ts, origin=change.origin, call_id=change.call_id, decision=change.decision
        )
        for publication in project.publications
        for change in [publication.revision.change]
        for one in change.requirements
        if one.id == key
    ]
