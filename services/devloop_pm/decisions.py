"""The ways out of a dispute, and what each asks of a run."""

from devloop.contracts.assessment import Assessment, Dispute, Intake, Proposal
from devloop.contracts.prd import Requirement
from devloop.contracts.runs import Option
from devloop.project.cost import stands
from devloop.project.errors import Invalid
from devloop.project.prd import Prd
from devloop.text.phrases import Words, shorten
from devloop.text.shortlist import Shortlist
from devloop_pm.agenda import Agenda, Motion, agenda_of

MOST_NAMED = 8


def rewords(proposals: tuple[Proposal, ...], retired: int) -> bool:
    """One requirement that takes the place of one other keeps its id."""
    return (
        retired == len(proposals) == 1
        and proposals[0].kind != "out_of_scope"
        and (proposals[0].merged or not proposals[0].edits)
    )


def name_ids(say: Words, ids: list[str]) -> str:
    return say.join(ids[:MOST_NAMED]) + ("…" if len(ids) > MOST_NAMED else "")


def options(say: Words, dispute: Dispute) -> tuple[Option, ...]:
    what = name_ids(say, [one.id for one in dispute.against])
    if not (dispute.against or dispute.rivals):
        labels = say("option_return"), say("option_leave_out")
    elif not dispute.against:
        labels = say("option_later"), say("option_earlier")
    elif dispute.targets:
        labels = say("option_accept_all"), say("option_keep", what=what)
    elif rewords(dispute.proposals, len(dispute.against)):
        text = shorten(dispute.wording or dispute.proposals[0].text, 300)
        labels = say("option_reword", what=what, text=text), say("option_keep", what=what)
    else:
        labels = (
            say("option_replace" if dispute.proposals else "option_retire", what=what),
            say("option_keep", what=what),
        )
    readings = (Option(id=f"reading-{number}", label=one.label) for number, one in enumerate(dispute.readings, 1))
    return Option(id="replace", label=labels[0]), Option(id="keep", label=labels[1]), *readings


def changes(say: Words, dispute: Dispute) -> list[str]:
    """What each of its proposals would do, in full."""
    texts = {cited.id: cited.text for cited in dispute.against}
    return [
        say("line_reword", what=name_ids(say, ids), was=" ".join(map(texts.__getitem__, ids)), text=proposal.text)
        for place, proposal in enumerate(dispute.proposals)
        if (ids := list(dispute.replaced_by(place)))
    ]


def question(say: Words, dispute: Dispute) -> str:
    """What an engine is told that a person's own words answer."""
    offered = " ".join(changes(say, dispute))
    if not dispute.rivals:
        return f"Make these changes? {offered or detail(say, dispute)}"
    sides = " ".join(f"“{side.text}”" for side in (*dispute.rivals, *dispute.proposals))
    return f"Which holds? None of these is in the PRD, so give all that now holds as new: {sides} {offered}".rstrip()


def detail(say: Words, dispute: Dispute) -> str:
    if dispute.targets:
        return shorten(" · ".join(changes(say, dispute)), 2000)
    earlier = [f"{one.id} “{shorten(one.text, 120)}”" for one in dispute.against[:MOST_NAMED]]
    earlier += [f"“{shorten(one.text, 120)}”" for one in dispute.rivals[:MOST_NAMED]]
    if not earlier:
        return f"“{shorten(dispute.proposals[0].text, 200)}” {dispute.why}"
    if not dispute.proposals:
        return f"{say.join(earlier)} {dispute.why}"
    return say("conflict_detail", said=shorten(dispute.proposals[0].text, 200), what=say.join(earlier), why=dispute.why)


def decide(
    say: Words, prd: Prd, held: Assessment, dispute: Dispute, option: str | None, answer: Intake | None
) -> Agenda:
    """Authority reaches only the requirements that still read as the person saw them. The rest are weighed afresh."""
    standing = tuple(one.id for one in dispute.against if stands(prd, one))
    seen = frozenset(standing)
    agenda = Agenda(decision=next((one.label for one in options(say, dispute) if one.id == option), ""))
    agenda.held = held.unpublished
    agenda.upheld = () if option == "replace" else tuple(one.id for one in dispute.against)
    if answer:
        _check_bears_on(dispute, answer)
        # A model was shown both sides, and has restated what holds of them.
        restated = dispute.rivals if any(proposal.compared for proposal in answer.proposals) else ()
        agenda.motions = [Motion(one, seen=seen, yields=True) for one in dispute.rivals if not restated]
        agenda.motions += [Motion(one, may_retire=seen) for one in answer.proposals]
        agenda.declined = (*restated, *dispute.proposals)
        agenda.decision = shorten(" ".join(one.text for one in answer.statements), 300)
    elif option == "replace":
        wording = dispute.wording if standing else ""
        for place, proposal in enumerate(dispute.proposals):
            retires = tuple(key for key in dispute.replaced_by(place) if key in seen)
            agenda.motions.append(Motion(_refreshed(prd, proposal), retires, wording))
        agenda.retires = () if dispute.proposals else standing
        agenda.declined = dispute.rivals
    elif option == "keep":
        agenda.motions = [Motion(_refreshed(prd, one), seen=seen) for one in dispute.rivals]
        agenda.declined = dispute.proposals
    else:
        reading = dispute.readings[int((option or "").removeprefix("reading-")) - 1]
        retires = tuple(key for key in reading.retires if key in seen)
        if reading.text:
            first = dispute.proposals[0]
            kind = "functional" if first.kind == "out_of_scope" else first.kind
            reworded = first.model_copy(update={"text": reading.text, "kind": kind, "edits": None})
            chosen = _refreshed(prd, first) if reading.text == first.text and not first.merged else reworded
            agenda.motions = [Motion(chosen, retires, seen=seen)]
        else:
            agenda.retires = retires
        agenda.declined = dispute.proposals[bool(reading.text) :]
    for intake in held.unpublished:
        if intake.input.call_id not in prd.inputs:
            rest = agenda_of(intake)
            agenda.intakes += rest.intakes
            agenda.motions += [Motion(_refreshed(prd, motion.proposal), seen=seen) for motion in rest.motions]
    agenda.intakes += [answer] if answer else []
    return agenda


def _refreshed(prd: Prd, proposal: Proposal) -> Proposal:
    """An edit that waited must not overwrite what was written meanwhile."""
    if (seen := proposal.edits) is None:
        return proposal
    if not stands(prd, seen):
        return proposal.model_copy(update={"edits": None, "follows": (seen.id,)})
    now = prd.all(Requirement)[seen.id]
    later = {name: getattr(now, name) for name in ("kind", "priority") if getattr(now, name) != getattr(seen, name)}
    return proposal.model_copy(update=later)


def _check_bears_on(dispute: Dispute, answer: Intake) -> None:
    """An answer such as "Use the new one" must not become a requirement."""
    parties = Shortlist()
    for text in [one.text for one in dispute.against] + [one.text for one in dispute.rivals + dispute.proposals]:
        parties.add(text, text)
    if not any(parties.nearest(one.text, 1) for one in answer.proposals):
        raise Invalid(
            "The answer states no requirement about what is disputed.",
            remedy="Write the requirement as it should read, or choose an option.",
        )
