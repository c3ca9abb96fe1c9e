"""What a person's direct edit asks of a run."""

from devloop.contracts.assessment import Intake, Proposal
from devloop.contracts.commands import RequirementFields, StoryFields
from devloop.contracts.events import EditReceived
from devloop.contracts.prd import STORY_FIELDS, Criterion, Item, Requirement, Source, Story
from devloop.project.prd import Prd
from devloop_pm.agenda import Agenda, Motion, cite, heading_of


def edit_agenda(prd: Prd, item: Item, edit: EditReceived, text: str, planned: Intake | None) -> Agenda:
    """`planned` is the plan of a requirement's new text, which gives its actor, and with a model its conflicts."""
    if isinstance(item, Requirement):
        return Agenda(retires=(item.id,)) if edit.action == "remove" else _restated(prd, item, edit, text, planned)
    changes: dict[str, object] = {"basis": "confirmed", "status": "removed" if edit.action == "remove" else "active"}
    changes["outdated"] = ()
    if isinstance(item, Story) and edit.action != "remove":
        changes |= _story_changes(item, edit.story)
    record = item.model_copy(update=changes)
    return Agenda(records=() if record == item else (record.model_copy(update={"rev": prd.rev + 1}),))


def _restated(prd: Prd, old: Requirement, edit: EditReceived, text: str, planned: Intake | None) -> Agenda:
    fields = edit.requirement or RequirementFields()
    said = planned is not None
    proposal = Proposal(
        number=1,
        text=" ".join(text.split()) if said else old.text,
        kind=fields.kind or old.kind,
        priority=fields.priority or old.priority,
        actor=planned.proposals[0].actor if planned and planned.proposals else old.actor,
        inferred=old.inferred and not said,
        source=Source(call_id=edit.call_id, origin=edit.origin, quote=text) if said else old.source,
        feature=heading_of(prd, old),
        statements=tuple(one.number for one in planned.statements) if planned else (),
        edits=cite(old),
        title=planned.proposals[0].title if planned and planned.proposals else "",
        definition=old.definition,
        compared=planned.proposals[0].compared if planned and planned.proposals else None,
    )
    if all(getattr(proposal, name) == getattr(old, name) for name in ("text", "kind", "priority", "inferred")):
        return Agenda()
    # To put a requirement out of scope is to retire it, which contradicts nothing. To bring one back may.
    harmless = proposal.text == old.text and (old.kind != "out_of_scope" or proposal.kind == old.kind)
    agenda = Agenda(motions=[Motion(proposal, harmless=harmless)])
    if planned:
        sent = planned.input.model_copy(update={"ledger": ()})
        agenda.intakes = [
            Intake(input=sent, statements=planned.statements, proposals=(proposal,), prepared=planned.prepared)
        ]
    return agenda


def _story_changes(story: Story, fields: StoryFields | None) -> dict[str, object]:
    """A field or a criterion that an edit leaves alone still follows its requirement."""
    written = fields.model_dump(exclude_none=True) if fields else {}
    drafted = story.drafted if story.basis == "confirmed" else STORY_FIELDS
    untouched = (name for name in drafted if written.get(name) in (None, getattr(story, name)))
    changes: dict[str, object] = written | {"needs_review": False, "drafted": tuple(untouched)}
    if fields is None:
        return changes | {"criteria": tuple(Criterion(text=one.text, basis="confirmed") for one in story.criteria)}
    if fields.criteria:
        kept = {one.text: one for one in story.criteria}
        changes["criteria"] = tuple(kept.get(text, Criterion(text=text, basis="confirmed")) for text in fields.criteria)
    return changes
