"""A redraft plans again all that people have sent. What they wrote or decided stands, and ids are kept."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

from devloop.contracts.assessment import Heading, Proposal
from devloop.contracts.events import RedraftRequested
from devloop.contracts.prd import Requirement
from devloop.contracts.statements import LedgerEntry
from devloop.project.authorship import settled_requirements
from devloop.project.errors import Problem
from devloop.project.prd import Prd
from devloop_pm.agenda import Agenda, Motion, Redrafted, Reread, cite
from devloop_pm.drafts import PlanDraft, RequirementDraft
from devloop_pm.engine import Engine
from devloop_pm.intake import CONTEXT_BY_FORM, propose
from devloop_pm.material import Brief, Redraft
from devloop_pm.reporter import Reporter


class NeedsModel(Problem):
    pass


class _Sent(NamedTuple):
    call_id: str
    entry: LedgerEntry


async def redraft_agenda(reporter: Reporter, engine: Engine, request: RedraftRequested, blank: Brief) -> Agenda:
    if engine.name == "rules":
        remedy = "Choose the agent engine for the project, and resume the run."
        raise NeedsModel("A redraft needs a model, and the project's engine is rules.", remedy=remedy)
    project, prd = reporter.project, reporter.project.prd
    settled = settled_requirements(project)
    free = prd.standing(Requirement).keys() - settled
    sent = list(_open_statements(prd, free))
    # One numbering runs through all the texts.
    statements = [entry.statement.model_copy(update={"number": number}) for number, (_, entry) in enumerate(sent, 1)]
    cited = {number: entry.requirement_ids for number, (_, entry) in enumerate(sent, 1)}
    chosen = {number: entry.sorted_as for number, (_, entry) in enumerate(sent, 1) if entry.sorted_as}
    redraft = Redraft(cited, settled, set(request.built))
    plan = await engine.plan(replace(blank, statements=statements, sorted_as=chosen, redraft=redraft))
    texts = {key: await reporter.text_of(project.runs[key].request) for key in {call_id for call_id, _ in sent}}

    def proposal_of(draft: RequirementDraft, heading: Heading, number: int) -> Proposal:
        call_id = sent[max(draft.statements) - 1].call_id if draft.statements else request.call_id
        cited = (sent[number - 1] for number in sorted(set(draft.statements)))
        said = [entry.statement for sender, entry in cited if sender == call_id]
        new = propose(project.runs[call_id].request, texts.get(call_id, ""), said, draft, heading, number)
        return _in_place(new, prd.standing(Requirement).get(draft.compared.label if draft.compared else ""), settled)

    drafts = list(_with_headings(plan))
    proposals = [proposal_of(draft, heading, number) for number, (draft, heading) in enumerate(drafts, 1)]
    gave: dict[int, list[Proposal]] = defaultdict(list)
    for (draft, _), proposal in zip(drafts, proposals, strict=True):
        for number in () if draft.inferred else draft.statements:
            gave[number].append(proposal)
    roles = {number: context.role for context in plan.context for number in context.statements}
    reread = (
        Reread(
            call_id,
            entry.statement,
            tuple(gave[number]),
            kept=tuple(key for key in entry.requirement_ids if key not in free),
            role=roles.get(number) or CONTEXT_BY_FORM.get(entry.statement.form, "note"),
        )
        for number, (call_id, entry) in enumerate(sent, 1)
        if number not in chosen
    )
    listed = {proposal.edits.id for proposal in proposals if proposal.edits}
    return Agenda(
        motions=[Motion(proposal, harmless=True) for proposal in proposals],
        retires=tuple(key for key in prd.standing(Requirement) if key in free and key not in listed),
        redraft=Redrafted(project.settings.name or plan.title, plan.summary, tuple(reread), frozenset(request.built)),
    )


def _open_statements(prd: Prd, free: set[str]) -> Iterator[_Sent]:
    """Not those that were declined or are disputed, nor those whose requirements people have settled or retired."""
    for sent in (sent for sent in prd.inputs.values() if not sent.specs):
        for entry in (entry for entry in sent.ledger if not entry.carried):
            gave_free = entry.became in ("requirement", "duplicate") and not free.isdisjoint(entry.requirement_ids)
            if entry.became == "context" or gave_free:
                yield _Sent(sent.call_id, entry)


def _with_headings(plan: PlanDraft) -> Iterator[tuple[RequirementDraft, Heading]]:
    for feature in plan.features:
        heading = Heading(name=feature.name, area=feature.area, summary=feature.summary)
        yield from ((draft, heading) for draft in feature.requirements)


def _in_place(new: Proposal, old: Requirement | None, settled: set[str]) -> Proposal:
    fields: dict[str, object] = {"statements": (), "compared": None, "edits": cite(old) if old else None}
    if old and (old.id in settled or not new.source.quote):
        fields |= {name: getattr(old, name) for name in ("source", "inferred", "definition")}
    if old and old.id in settled:
        fields |= {name: getattr(old, name) for name in ("text", "kind", "priority")}
    return new.model_copy(update=fields)
