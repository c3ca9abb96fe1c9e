"""What a redraft must leave as it is."""

from devloop.contracts.events import DecisionReceived, EditReceived
from devloop.project.state import Project


def settled_requirements(project: Project) -> set[str]:
    """Those that a person edited, confirmed, sorted, decided on or imported from a spec."""
    settled: set[str] = set()
    known: set[str] = set()
    for change in (publication.revision.change for publication in project.publications):
        request, ids = project.runs[change.call_id].request, {requirement.id for requirement in change.requirements}
        if isinstance(request, EditReceived) or any(sent.specs for sent in change.inputs):
            settled |= ids
        elif isinstance(request, DecisionReceived):
            heirs = (key for requirement in change.requirements for key in requirement.superseded_by)
            settled |= {*(ids & known), *heirs}
        settled |= {requirement.id for requirement in change.requirements if requirement.criteria}
        known |= ids
    for entry in (entry for sent in project.prd.inputs.values() for entry in sent.ledger):
        if entry.sorted_as and entry.became != "declined":
            settled.update(entry.requirement_ids)
    return settled
