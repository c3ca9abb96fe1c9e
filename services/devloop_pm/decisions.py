"""What a person's answer to a review asks of a run."""

from collections.abc import Iterable, Sequence
from dataclasses import replace

from devloop.contracts.assessment import Assessment, Dispute, Heading, Intake, Proposal, Reading
from devloop.contracts.events import DecisionReceived
from devloop.contracts.prd import Feature, Input, Question, Requirement, Source, Term
from devloop.contracts.statements import LedgerEntry
from devloop.project.errors import Invalid
from devloop.project.prd import Prd
from devloop.project.review import ACCEPT, REFUSE, Choice, choices, stands
from devloop.text.clauses import actor_of
from devloop.text.phrases import Words, shorten
from devloop.text.shortlist import Shortlist
from devloop.text.statements import split_statements
from devloop_pm import reviews
from devloop_pm.agenda import Agenda, Motion, agenda_of, cite, key_of


def decide(
    say: Words, prd: Prd, held: Assessment, review: Dispute, request: DecisionReceived, text: str, answer: Intake | None
) -> Agenda:
    """Authority reaches only the requirements that still read as the person saw them. The rest are weighed afresh.

    `answer` is the plan of the request's `text`, if that answers the whole review.
    """
    agenda = Agenda(held=held.unpublished)
    chosen = choices(prd, review, request.option, request.lines)
    if answer:
        _answered_in_words(agenda, prd, review, answer)
    else:
        offered = {option.id: option.label for option in reviews.options(say, review)}
        agenda.decision = offered.get(request.option or "") or _counted(say, chosen)
        for choice in (choice for choice in chosen if choice.option):
            _take(agenda, prd, choice)
        answer = _reworded(agenda, prd, request, text, [choice for choice in chosen if not choice.option])
    seen, declined = _standing(prd, review), set(map(key_of, agenda.declined))
    for intake in (intake for intake in held.unpublished if intake.input.call_id not in prd.inputs):
        agenda.intakes.append(intake)
        rest = (motion for motion in agenda_of(intake).motions if key_of(motion.proposal) not in declined)
        agenda.motions += [Motion(_refreshed(prd, motion.proposal), seen=frozenset(seen)) for motion in rest]
    agenda.intakes += [answer] if answer else []
    return agenda


def _counted(say: Words, chosen: Sequence[Choice]) -> str:
    refused, reworded = (sum(choice.option == option for choice in chosen) for option in (REFUSE, None))
    return say("decided_lines", accepted=len(chosen) - refused - reworded, refused=refused, reworded=reworded)


def _standing(prd: Prd, line: Dispute) -> tuple[str, ...]:
    return tuple(cited.id for cited in line.against if stands(prd, cited))


def _decline(agenda: Agenda, proposals: Iterable[Proposal], line: Dispute) -> None:
    for proposal in proposals:
        agenda.declined += (proposal,)
        agenda.upheld[key_of(proposal)] = tuple(cited.id for cited in line.against)


def _take(agenda: Agenda, prd: Prd, choice: Choice) -> None:
    line, standing = choice.line, _standing(prd, choice.line)
    if choice.reading:
        _take_reading(agenda, prd, line, choice.reading)
    elif choice.option != ACCEPT:
        agenda.motions += [Motion(_refreshed(prd, rival), seen=frozenset(standing)) for rival in line.rivals]
        _decline(agenda, line.proposals, line)
    elif not line.is_uncontested:
        wording = line.wording if standing else ""
        agenda.motions += [_replacing(_refreshed(prd, proposal), standing, wording) for proposal in line.proposals]
        agenda.retires += () if line.proposals else standing
        agenda.declined += line.rivals
        _change_records(agenda, prd, line, line.term.after if line.term else "")


def _replacing(proposal: Proposal, standing: tuple[str, ...], wording: str = "") -> Motion:
    old = proposal.edits
    return Motion(proposal, standing, wording, harmless=bool(old and old.id in standing and old.text == proposal.text))


def _take_reading(agenda: Agenda, prd: Prd, line: Dispute, reading: Reading) -> None:
    seen = frozenset(_standing(prd, line))
    retires = tuple(key for key in reading.retires if key in seen)
    if reading.text:
        first = line.proposals[0]
        kind = "functional" if first.kind == "out_of_scope" else first.kind
        added = first.model_copy(update={"text": reading.text, "kind": kind, "edits": None})
        is_as_asked = reading.text == first.text and not (first.merged or first.edits in line.against)
        agenda.motions.append(Motion(_refreshed(prd, first) if is_as_asked else added, retires, seen=seen))
    else:
        agenda.retires += retires
    _decline(agenda, line.proposals[bool(reading.text) :], line)


def _change_records(agenda: Agenda, prd: Prd, line: Dispute, definition: str) -> None:
    written = {"rev": prd.rev + 1, "basis": "confirmed"}
    if line.term and (term := prd.standing(Term).get(line.term.id)):
        agenda.records += (term.model_copy(update=written | {"definition": definition}),)
    if line.answered and (question := prd.standing(Question).get(line.answered.id)):
        agenda.records += (question.model_copy(update=written | {"status": "removed"}),)


def _reworded(agenda: Agenda, prd: Prd, request: DecisionReceived, text: str, lines: Sequence[Choice]) -> Intake | None:
    """Each line takes the person's text as it is. The request's `text` is those texts, in order."""
    statements, start = split_statements(text), 0
    proposals: list[Proposal] = []
    for line, _, wording in lines:
        start = text.index(wording, start)
        numbers = tuple(said.number for said in statements if start <= said.start < start + len(wording))
        start += len(wording)
        _change_records(agenda, prd, line, wording)
        _decline(agenda, (*line.rivals, *line.proposals), line)
        if line.proposals or line.against:
            source = Source(call_id=request.call_id, origin=request.origin, quote=wording)
            own = {"number": len(proposals) + 1, "statements": numbers}
            proposals.append(_written(prd, line, source).model_copy(update=own))
            agenda.motions.append(_replacing(proposals[-1], _standing(prd, line)))
    cited = {number for proposal in proposals for number in proposal.statements}
    notes = (
        LedgerEntry(statement=said, became="context", role="note") for said in statements if said.number not in cited
    )
    sent = Input(**request.model_dump(), ledger=tuple(notes))
    return Intake(input=sent, statements=tuple(statements), proposals=tuple(proposals)) if lines else None


def _written(prd: Prd, line: Dispute, source: Source) -> Proposal:
    """It has the kind, the priority and the feature of what was proposed, or else of what was to be retired."""
    olds = [prd.all(Requirement)[key] for key in _standing(prd, line)]
    wanted = (proposal for proposal in line.proposals if proposal.kind != "out_of_scope" or not line.against)
    like = next(wanted, None) or prd.all(Requirement)[line.against[0].id]
    feature = like.feature if isinstance(like, Proposal) else prd.all(Feature)[like.feature_id]
    edited = olds[0] if len(olds) == 1 else None
    return Proposal(
        number=0,
        text=" ".join(source.quote.split()),
        kind=like.kind,
        priority=edited.priority if edited and like.priority == "unset" else like.priority,
        actor=actor_of(source.quote) or like.actor,
        inferred=False,
        source=source,
        feature=Heading(name=feature.name, area=feature.area),
        edits=cite(edited) if edited else None,
    )


def _answered_in_words(agenda: Agenda, prd: Prd, review: Dispute, answer: Intake) -> None:
    _check_bears_on(review, answer)
    seen = frozenset(_standing(prd, review))
    # A model was shown both sides, and has restated what holds of them.
    restated = review.rivals if any(proposal.compared for proposal in answer.proposals) else ()
    agenda.motions = [Motion(rival, seen=seen, yields=True) for rival in review.rivals if not restated]
    agenda.motions += [replace(motion, may_retire=seen) for motion in agenda_of(answer).motions]
    # An exact edit of what the review is about needs no second review.
    exact = [line for line in answer.changes if seen.issuperset(cited.id for cited in line.against)]
    for line in exact:
        _take(agenda, prd, Choice(line, ACCEPT))
    agenda.changes = [line for line in answer.changes if line not in exact]
    _decline(agenda, (*restated, *review.proposals), review)
    agenda.decision = shorten(" ".join(statement.text for statement in answer.statements), 300)


def _refreshed(prd: Prd, proposal: Proposal) -> Proposal:
    """An edit that waited must not overwrite what was written meanwhile."""
    if (seen := proposal.edits) is None:
        return proposal
    now = prd.all(Requirement)[seen.id]
    if proposal.text == seen.text and now.status == "active":
        # It only changes a priority or a kind, which holds for the new words too.
        kept = {"text": now.text, "edits": seen.model_copy(update={"text": now.text})}
        proposal = proposal.model_copy(update=kept)
    elif not stands(prd, seen):
        return proposal.model_copy(update={"edits": None, "follows": (seen.id,)})
    later = {name: getattr(now, name) for name in ("kind", "priority") if getattr(now, name) != getattr(seen, name)}
    return proposal.model_copy(update=later)


def _check_bears_on(review: Dispute, answer: Intake) -> None:
    """An answer such as "Use the new one" must not become a requirement."""
    parties = Shortlist()
    for text in [cited.text for cited in review.against] + [side.text for side in review.rivals + review.proposals]:
        parties.add(text, text)
    if not (answer.changes or any(parties.nearest(proposal.text, 1) for proposal in answer.proposals)):
        raise Invalid(
            "The answer states no requirement about what is disputed.",
            remedy="Write the requirement as it should read, or choose an option.",
        )
