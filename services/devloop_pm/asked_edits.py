"""Turns the edits that an engine read in some remarks into the lines of a review."""

from collections.abc import Iterator, Sequence
from itertools import count

from devloop.contracts.assessment import Answered, Dispute, Heading, Intake, Proposal, Reading, TermEdit
from devloop.contracts.events import Request
from devloop.contracts.prd import Question, Requirement, Source, Term
from devloop.text.clauses import actor_of
from devloop.text.phrases import shorten
from devloop_pm.agenda import cite, heading_of
from devloop_pm.drafts import EditDraft, PlanDraft
from devloop_pm.material import Brief, Known
from devloop_pm.words import words

LONGEST_QUOTE = 300


def with_edits(intake: Intake, request: Request, brief: Brief, known: Known, plan: PlanDraft) -> Intake:
    taken = max((proposal.number for proposal in intake.proposals), default=0)
    changes = tuple(_lines(request, brief, known, plan.edits, taken))
    edited = tuple(proposal for line in changes for proposal in line.proposals)
    cited = {number for proposal in edited for number in proposal.statements}
    ledger = tuple(entry for entry in intake.input.ledger if entry.statement.number not in cited)
    fields = {
        "input": intake.input.model_copy(update={"ledger": ledger}),
        "proposals": intake.proposals + edited,
        "withheld": tuple(proposal.number for proposal in edited),
        "changes": changes,
        "nearest": tuple(cite(known.prd.all(Requirement)[key]) for key in plan.nearest),
    }
    return intake.model_copy(update=fields)


def _lines(request: Request, brief: Brief, known: Known, edits: Sequence[EditDraft], taken: int) -> Iterator[Dispute]:
    """`taken` is the last number of the text's other proposals."""
    say, numbers = words(brief.language), count(taken + 1)
    for edit in edits:
        said = [brief.statements[number - 1] for number in sorted(edit.statements)]
        source = Source(call_id=request.call_id, origin=request.origin, quote=brief.text[said[0].start : said[-1].end])
        line = Dispute(call_id=request.call_id, why=say("why_remark", quote=shorten(source.quote, LONGEST_QUOTE)))
        fields: dict[str, object] = {}
        match target := known.prd.find(edit.target):
            case Term():
                fields["term"] = TermEdit(id=target.id, name=target.name, before=target.definition, after=edit.text)
            case Question():
                fields["answered"] = Answered(id=target.id, text=target.text)
            case Requirement():
                fields["against"] = (cite(target),)
        if edit.operation in ("reword", "reprioritise") or (edit.operation == "answer" and edit.text):
            fields["proposals"] = (_proposal(known, edit, source, next(numbers)),)
        if edit.may_be_new:
            fields["readings"] = (Reading(label=say("option_both"), retires=(), text=edit.text),)
        yield line.model_copy(update=fields)


def _proposal(known: Known, edit: EditDraft, source: Source, number: int) -> Proposal:
    old = known.prd.all(Requirement).get(edit.target)
    keeps_actor = old and old.actor.casefold() in (edit.text or old.text).casefold()
    return Proposal(
        number=number,
        text=edit.text or (old.text if old else ""),
        kind=old.kind if old else edit.kind,
        priority=old.priority if old and edit.priority == "unset" else edit.priority,
        actor=old.actor if old and keeps_actor else actor_of(edit.text),
        inferred=False,
        source=source,
        feature=heading_of(known.prd, old) if old else Heading(name=edit.feature),
        statements=tuple(edit.statements),
        edits=cite(old) if old else None,
        definition=old.definition if old else "",
    )
