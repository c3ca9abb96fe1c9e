"""A review: what each of its lines would do, which still matter, and what an answer makes of each."""

from collections.abc import Iterator, Sequence, Set
from typing import NamedTuple

from devloop.contracts.assessment import Cited, Dispute, Reading
from devloop.contracts.commands import LineAnswer
from devloop.contracts.inbox import Operation, ReviewLine, Wording
from devloop.contracts.prd import Question, Requirement, Term
from devloop.contracts.runs import Option
from devloop.project.errors import Invalid
from devloop.project.prd import Prd

ACCEPT, REFUSE = "accept", "refuse"
MOST_NAMED = 10
_LABELS = {"en": ("Accept", "Refuse"), "zh": ("接受", "拒绝")}


class Choice(NamedTuple):
    line: Dispute
    option: str | None
    """`accept`, `refuse` or a reading's id. None if the person reworded the line."""

    text: str = ""

    @property
    def reading(self) -> Reading | None:
        number = (self.option or "").partition("reading-")[2]
        return self.line.readings[int(number) - 1] if number else None


def stands(prd: Prd, cited: Cited) -> bool:
    """Whether it still reads as it did when the conflict was raised."""
    current = prd.all(Requirement)[cited.id]
    return current.status == "active" and current.text == cited.text


def open_lines(prd: Prd, review: Dispute) -> dict[int, Dispute]:
    """By number. The uncontested ones go once a decision on another part of the same text has published them."""
    numbered = enumerate(review.lines or (review,), 1)
    return {number: line for number, line in numbered if not (line.is_uncontested and line.call_id in prd.inputs)}


def is_moot(prd: Prd, review: Dispute) -> bool:
    """Whether the PRD has since come to say all that it asks for, or has lost all that it would edit."""
    said = set(prd.wordings.values())
    return all(_is_moot(prd, line, said) for line in open_lines(prd, review).values())


def _is_moot(prd: Prd, line: Dispute, said: Set[str]) -> bool:
    if line.term:
        term = prd.all(Term)[line.term.id]
        return term.status == "removed" or term.definition == line.term.after
    now = [prd.all(Requirement)[cited.id] for cited in line.against]
    left = {requirement.text: requirement for requirement in now if requirement.status == "active"}
    if line.rivals or line.answered or not now:
        is_open = line.rivals or (line.answered and not line.proposals and line.answered.id in prd.standing(Question))
        return not is_open and all(proposal.text in said for proposal in line.proposals)
    if not left:
        # A statement that stands by itself is still news.
        return all(proposal.edits or proposal.kind == "out_of_scope" for proposal in line.proposals)
    asked = {line.wording or proposal.text: proposal for proposal in line.proposals}
    return left.keys() == asked.keys() and all(
        proposal.priority in ("unset", left[text].priority) and proposal.definition in ("", left[text].definition)
        for text, proposal in asked.items()
    )


def operation_of(line: Dispute) -> Operation:
    if line.term or line.answered:
        return "redefine" if line.term else "answer"
    if not (line.against or line.rivals):
        return "add"
    excluded = all(cited.kind == "out_of_scope" for cited in line.against)
    if not line.proposals or (not excluded and all(proposal.kind == "out_of_scope" for proposal in line.proposals)):
        return "retire"
    same_text = [cited.text for cited in line.against] == [proposal.text for proposal in line.proposals]
    return "reprioritise" if same_text and line.against[0].priority != line.proposals[0].priority else "reword"


def line_views(prd: Prd, review: Dispute) -> Iterator[ReviewLine]:
    accept, refuse = _LABELS[prd.language]
    for number, line in open_lines(prd, review).items():
        readings = (Option(id=key, label=reading.label) for key, reading in readings_of(line).items())
        before, after = _sides(prd, line)
        yield ReviewLine(
            number=number,
            operation=operation_of(line),
            before=tuple(before),
            after=tuple(after),
            why=line.why,
            options=(Option(id=ACCEPT, label=accept), Option(id=REFUSE, label=refuse), *readings),
        )


def _sides(prd: Prd, line: Dispute) -> tuple[list[Wording], list[Wording]]:
    if line.term:
        term = prd.all(Term)[line.term.id]
        now, then = (Wording(id=term.id, text=f"{term.name}: {text}") for text in (term.definition, line.term.after))
        return [now], [then]
    shown = {"text", "priority", "definition"}
    current = (prd.all(Requirement)[cited.id] for cited in line.against)
    before = [Wording(id=old.id, **old.model_dump(include=shown)) for old in current if old.status == "active"]
    before += (Wording(id=None, **rival.model_dump(include=shown)) for rival in line.rivals)
    if line.answered:
        before.append(Wording(id=line.answered.id, text=prd.all(Question)[line.answered.id].text))
    after = (
        proposal.model_dump(include=shown) | {"text": line.wording or proposal.text} for proposal in line.proposals
    )
    return before, [Wording(id=None, **fields) for fields in after]


def readings_of(line: Dispute) -> dict[str, Reading]:
    return {f"reading-{number}": reading for number, reading in enumerate(line.readings, 1)}


def check_answers(prd: Prd, review: Dispute, answers: Sequence[LineAnswer]) -> None:
    """Nothing is decided by omission."""
    lines, answered = open_lines(prd, review), set()
    for answer in answers:
        if answer.line not in lines or answer.line in answered:
            cause = (
                f"Line {answer.line} is answered twice." if answer.line in lines else f"There is no line {answer.line}."
            )
            raise Invalid(cause, remedy="Answer each line of the review once.")
        offered = [ACCEPT, REFUSE, *readings_of(lines[answer.line])]
        if answer.option not in (None, *offered):
            remedy = f"Choose one of: {', '.join(offered)}; or give its text."
            raise Invalid(f"{answer.option} is not on offer for line {answer.line}.", remedy=remedy)
        answered.add(answer.line)
    if missing := [str(number) for number in lines if number not in answered]:
        named = ", ".join(missing[:MOST_NAMED]) + "…" * (len(missing) > MOST_NAMED)
        raise Invalid(f"These lines have no answer: {named}.", remedy="Accept, refuse or reword every line.")


def choices(prd: Prd, review: Dispute, option: str | None, answers: Sequence[LineAnswer] = ()) -> list[Choice]:
    """An option for the whole review decides its contested lines, if it has any. The others then land with it."""
    lines = open_lines(prd, review)
    if answers:
        return [Choice(lines[said.line], said.option, said.text or "") for said in answers if said.line in lines]
    chosen = {"replace": ACCEPT, "keep": REFUSE}.get(option or "", option)
    return [
        Choice(line, ACCEPT if line.is_uncontested and not review.is_uncontested else chosen) for line in lines.values()
    ]
