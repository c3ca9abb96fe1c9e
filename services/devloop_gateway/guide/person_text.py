"""The steps that only a person can take, as the text that an agent puts to them."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import repeat

from devloop.client.review_answers import EXAMPLE
from devloop.contracts.assessment import Dispute
from devloop.contracts.changes import SpecChange
from devloop.contracts.inbox import Cost, InboxItem
from devloop.contracts.prd import Requirement
from devloop.contracts.references import change_reference
from devloop.project import changes, cost
from devloop.project.markdown import one_line
from devloop.project.review import ACCEPT, Choice, line_views, open_lines
from devloop.project.state import Project
from devloop.text.counts import counted
from devloop.text.phrases import shorten
from devloop_gateway.guide.actions import Actions
from devloop_gateway.guide.choose import is_closed
from devloop_gateway.guide.differences import edited_by
from devloop_gateway.guide.recap import named

MOST_SHOWN, MOST_NOTES = 15, 5
LONGEST_REPORT = 1500
_MEANINGS = {"replace": "make the change", "keep": "leave the PRD as it is"}


def decision_lines(
    project: Project, items: Sequence[InboxItem], disputes: Mapping[str, Dispute], how: Actions
) -> Iterator[str]:
    """For conflicts, clarifications and blocked units."""
    yield "# Ask the person"
    for item in items:
        dispute = disputes.get(item.id)
        if dispute:
            yield from _review_lines(project, item.id, dispute)
        else:
            yield f"{item.id}: {' '.join(map(one_line, item.questions)) or one_line(item.title)}"
            if item.detail:
                yield f"> {shorten(one_line(item.detail), LONGEST_REPORT)}"
        for option in item.options:
            price = _price(cost.of_option(project, dispute, option.id)) if dispute else ""
            meaning = _MEANINGS.get(option.id) if not dispute or dispute.against else None
            if option.id == "keep" and meaning and item.conflict and item.conflict.additions:
                meaning = "make only the additions"
            yield f"* {option.id}: {meaning or one_line(option.label)}{price}"
    own_words = ", or their words in quotes" if any(item.takes_text for item in items) else ""
    key = items[0].id if len(items) == 1 else "ID"
    yield f"Do not choose for them. Then: {how('decide', id=key, answer='ANSWER')}, with an option{own_words}."
    if any(item.conflict and len(item.conflict.lines) > 1 for item in items):
        by_line = "`lines: [{line, option or text}]`" if how.via == "rest" else f"the answer {EXAMPLE}"
        yield f"They may accept, refuse or reword each line: give {by_line}."


def approval_lines(project: Project, items: Sequence[InboxItem], how: Actions) -> Iterator[str]:
    *questions, item = items
    change = project.work.changes[item.id]
    reference = change_reference(change.id, change.content_hash, bool(change.rewritten))
    yield f"# Ask the person to approve {change.id}"
    yield from _content_lines(project, change, {key for question in questions for key in question.requirement_ids})
    if change.issues or change.status == "failed":
        yield f"It was refused before: {shorten(one_line(item.detail), LONGEST_REPORT)}"
    yield f"If they want to read it: openspec/changes/{change.id}/"
    yield from _question_lines(questions, how)
    # Over REST each decision is a request of its own.
    together = [question.id for question in questions if how.via != "rest"]
    approve = how("approve", id=",".join([*together, reference]), change=change.id, hash=change.content_hash)
    yield f"Only if they agree{' to all' if together else ''}: {approve}. If they want changes: {how('send')}."


def handoff_lines(items: Sequence[InboxItem], how: Actions) -> Iterator[str]:
    yield "# Ask the person whether to have the PRD designed"
    yield from _question_lines(items[:-1], how)
    yield f"Only if they agree: {how('accept')}. If they want changes: {how('send')}."


def stopped_lines(item: InboxItem, how: Actions) -> Iterator[str]:
    yield f"# Tell the person: {one_line(item.title)}"
    yield shorten(one_line(item.detail), LONGEST_REPORT)
    if item.agent == "architect":
        yield f"To try again: {how('redesign', id=item.id)}."
        return
    if item.resume_token:
        yield f"To try again: {how('resume', id=item.id, token=item.resume_token)}."
    yield f"To drop it: {how('dismiss', id=item.id)}."


def unsure_lines(project: Project, how: Actions) -> Iterator[str]:
    if (count := len(project.prd.unsure)) and not is_closed(project):
        yield (
            f"\nThe engine is unsure of {counted(count, 'statement')}. None orders work or holds anything up. "
            f"Tell the person, once, that they can sort them: {how('sort')}."
        )


def _review_lines(project: Project, key: str, review: Dispute) -> Iterator[str]:
    lead = "changes the PRD (- now, + then)"
    if review.rivals and not review.against:
        lead = "is a contradiction in what they wrote (- earlier, + later). Neither side is in the PRD yet"
    lines = open_lines(project.prd, review)
    yield f"{key} {lead}."
    for line in line_views(project.prd, review):
        price = _price(cost.of_choices(project, [Choice(lines[line.number], ACCEPT)]))
        heading = f"{line.number}. {line.operation}{price}." if len(lines) > 1 else ""
        yield from filter(None, [f"{heading} {one_line(line.why)}".strip()])
        for sign, wording in (*zip(repeat("-"), line.before), *zip(repeat("+"), line.after)):
            priority = f"({wording.priority})" * (line.operation == "reprioritise")
            yield " ".join(filter(None, (sign, wording.id, one_line(wording.text), priority)))
        yield from (f"Or {option.id}: {one_line(option.label)}" for option in line.options[2:] if len(lines) > 1)


def _price(reopened: Cost) -> str:
    if not reopened.units:
        return ""
    passed = f", of which {reopened.passed:,} had passed" if reopened.passed else ""
    return f" (changes {named([unit.id for unit in reopened.units], 'unit')}{passed})"


def _content_lines(project: Project, change: SpecChange, proposed: set[str]) -> Iterator[str]:
    """`proposed` are the requirements that are shown with their questions."""
    found = edited_by(project, change)
    added = [requirement for requirement in found.added if requirement.id not in proposed]
    groups = {"Adds": added, "Changes": found.changed, "Removes": found.removed}
    for verb, requirements in groups.items():
        if len(requirements) > MOST_SHOWN:
            inferred = sum(requirement.inferred for requirement in requirements)
            counts = f"{verb} {counted(len(requirements), 'requirement')}" + f", {inferred:,} inferred" * bool(inferred)
            yield counts + ", besides the proposed answers below" * (verb == "Adds" and bool(proposed))
        else:
            yield from (f"{verb} {_described(requirement)}" for requirement in requirements)
    if not any(groups.values()):
        yield shorten(one_line(project.editions[change.design_rev - 1].change.summary), LONGEST_REPORT)
    if units := changes.units_of(change, project.design.units.values()):
        yield f"Units that it adds or changes: {named([unit.id for unit in units], 'unit')}"
    adrs = [adr for adr in project.design.adrs.values() if adr.rev > change.base_rev and not adr.superseded]
    yield from (f"It rests on {adr.id}: {one_line(adr.title)}" for adr in adrs[:MOST_NOTES])
    warnings = [insight for insight in project.design.insights.values() if insight.rev > change.base_rev]
    yield from (f"The Architect warns: {one_line(insight.text)}" for insight in warnings[:MOST_NOTES])


def _described(requirement: Requirement) -> str:
    marks = ["inferred"] * requirement.inferred + ["out of scope"] * (requirement.kind == "out_of_scope")
    marks += [requirement.priority] * (requirement.priority != "unset")
    return f"{requirement.id}{''.join(f' ({mark})' for mark in marks)}: {one_line(requirement.text)}"


def _question_lines(questions: Sequence[InboxItem], how: Actions) -> Iterator[str]:
    if not questions:
        return
    yield "In the same message, ask these. A proposed answer stands until they give another."
    for item in questions:
        yield f"{item.id} {one_line(item.questions[0])} Proposed: {one_line(item.detail)}"
        if not item.takes_text:
            yield f"It takes only: {', '.join(f'{option.id} ({option.label})' for option in item.options)}."
    yield f"First pass on any other answer: {how('decide', id='ID', answer='ANSWER')}, with yes, no, or their words."
