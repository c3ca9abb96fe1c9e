"""Gathers what one text changes into one review, and words a review for people."""

from collections import defaultdict
from collections.abc import Sequence

from devloop.contracts.assessment import Dispute, Proposal
from devloop.contracts.runs import Option
from devloop.project.review import operation_of, readings_of
from devloop.text.phrases import Words, shorten

MOST_NAMED, MOST_DESCRIBED, LONGEST_DETAIL = 8, 100, 2000


def gathered(say: Words, disputes: Sequence[Dispute], uncontested: Sequence[Proposal]) -> list[Dispute]:
    """One review for each text, and one for each contradiction inside a text. Each has the `uncontested` lines."""
    others = tuple(_uncontested(say, proposal) for proposal in uncontested)
    changes: dict[str, list[Dispute]] = defaultdict(list)
    for dispute in (dispute for dispute in disputes if not dispute.rivals):
        changes[dispute.call_id].append(dispute)
    groups = [*changes.values(), *([dispute] for dispute in disputes if dispute.rivals)]
    if others and not groups:
        return [_summed(others).model_copy(update={"lines": others, "is_uncontested": True})]
    return [
        _summed(lines).model_copy(update={"lines": (*lines, *others) * bool(lines[1:] or others)}) for lines in groups
    ]


def _uncontested(say: Words, proposal: Proposal) -> Dispute:
    return Dispute(
        call_id=proposal.source.call_id,
        proposals=(proposal,),
        against=(proposal.edits,) if proposal.edits else (),
        why=say("why_proposed", question=proposal.question) if proposal.question else "",
        is_uncontested=True,
    )


def _summed(lines: Sequence[Dispute]) -> Dispute:
    if len(lines) == 1:
        return lines[0]
    return Dispute(
        call_id=lines[0].call_id,
        proposals=tuple(proposal for line in lines for proposal in line.proposals),
        against=tuple({cited.id: cited for line in lines for cited in line.against}.values()),
        why=shorten(" ".join(dict.fromkeys(line.why for line in lines)), 500),
        term=next((line.term for line in lines if line.term), None),
        answered=next((line.answered for line in lines if line.answered), None),
    )


def name_ids(say: Words, ids: Sequence[str]) -> str:
    return say.join(list(ids[:MOST_NAMED])) + ("…" if len(ids) > MOST_NAMED else "")


def _changes(review: Dispute) -> list[Dispute]:
    return [line for line in review.lines if not line.is_uncontested] or list(review.lines) or [review]


def options(say: Words, review: Dispute) -> tuple[Option, ...]:
    what, (first, *more) = name_ids(say, [cited.id for cited in review.against]), _changes(review)
    keep = say("option_keep", what=what) if what else say("option_refuse")
    if not review.is_uncontested and any(line.is_uncontested for line in review.lines):
        keep = say("option_only_add")
    if review.rivals and not review.against:
        replace, keep = say("option_later"), say("option_earlier")
    elif operation_of(first) == "add" and not (more or first.is_uncontested):
        replace, keep = say("option_return"), say("option_leave_out")
    elif more or not what or operation_of(first) == "reprioritise":
        replace = say("option_accept_all" if more else "option_accept")
    elif _rewords(review):
        replace = say("option_reword", what=what, text=shorten(review.wording or review.proposals[0].text, 300))
    else:
        replace = say("option_replace" if review.proposals else "option_retire", what=what)
    readings = (Option(id=key, label=reading.label) for key, reading in readings_of(review).items())
    return Option(id="replace", label=replace), Option(id="keep", label=keep), *readings


def _rewords(line: Dispute) -> bool:
    """One requirement that takes the place of one other keeps its id."""
    if not len(line.against) == len(line.proposals) == 1 or line.proposals[0].kind == "out_of_scope":
        return False
    return line.proposals[0].edits in (None, line.against[0])


def described(say: Words, line: Dispute) -> str:
    """What it would do, in full."""
    sides = {
        "what": name_ids(say, [cited.id for cited in line.against]),
        "was": " ".join([cited.text for cited in line.against] + [rival.text for rival in line.rivals]),
        "text": line.wording or " ".join(proposal.text for proposal in line.proposals),
    }
    if line.term:
        sides |= {"what": line.term.name, "text": line.term.after}
    if line.answered:
        sides |= {"what": line.answered.id, "was": line.answered.text}
        sides["text"] = sides["text"].removeprefix(line.answered.text).strip()
    if (operation := operation_of(line)) == "reprioritise":
        sides["priority"] = say(line.proposals[0].priority)
    # Where the words stay, as when a spec's scenarios change, only the reason tells what differs.
    is_unchanged = operation == "reword" and sides["was"] == sides["text"] and line.why
    return f"{sides['what']} {line.why}" if is_unchanged else say(f"line_{operation}", **sides).strip()


def question(say: Words, review: Dispute) -> str:
    """What an engine is told that a person's own words answer."""
    offered = " ".join(described(say, line) for line in _changes(review) if line.against or not line.rivals)
    if not review.rivals:
        return f"Make these changes? {offered}"
    sides = " ".join(f"“{side.text}”" for side in (*review.rivals, *review.proposals))
    return f"Which holds? None of these is in the PRD, so give all that now holds as new: {sides} {offered}".rstrip()


def detail(say: Words, review: Dispute) -> str:
    if review.lines and not review.rivals:
        numbered = (f"{number}. {described(say, line)}" for number, line in enumerate(review.lines[:MOST_DESCRIBED], 1))
        return shorten(" · ".join(numbered), LONGEST_DETAIL)
    if not review.rivals and (not review.against or any(asked.edits in review.against for asked in review.proposals)):
        return shorten(f"{described(say, review)} {review.why}", LONGEST_DETAIL)
    earlier = [f"{cited.id} “{shorten(cited.text, 120)}”" for cited in review.against[:MOST_NAMED]]
    earlier += [f"“{shorten(rival.text, 120)}”" for rival in review.rivals[:MOST_NAMED]]
    if not review.proposals:
        return f"{say.join(earlier)} {review.why}"
    return say("conflict_detail", said=shorten(review.proposals[0].text, 200), what=say.join(earlier), why=review.why)
