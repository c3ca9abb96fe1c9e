"""From a plan to proposals: quotes are copied, and what the plan says of each statement is noted."""

from collections.abc import Iterator, Mapping, Sequence

from devloop.contracts import limits
from devloop.contracts.assessment import Convention, Heading, Intake, Proposal, Sketch
from devloop.contracts.events import Request
from devloop.contracts.prd import Input, Source
from devloop.contracts.statements import Form, LedgerEntry, Role, Statement
from devloop.project.errors import TooLarge
from devloop.text.phrases import shorten
from devloop_pm.asked_edits import with_edits
from devloop_pm.drafts import PlanDraft, RequirementDraft
from devloop_pm.material import Brief
from devloop_pm.resent.differences import Differences
from devloop_pm.resent.merging import merge
from devloop_pm.words import words

# These say nothing by themselves, so an engine need not mention them.
CONTEXT_BY_FORM: dict[Form, Role] = {"heading": "heading", "code": "example", "image": "reference"}


def check_length(statements: Sequence[Statement]) -> None:
    """Before any planning, which a model would charge for. What only adds detail to a list item is not counted."""
    items = {one.number for one in statements if one.form == "item"}
    told = {one.text for one in statements if one.form not in CONTEXT_BY_FORM and one.parent not in items}
    if len(told) > limits.REQUIREMENTS:
        cause = f"That text says {len(told):,} separate things; the limit is {limits.REQUIREMENTS:,} requirements."
        raise TooLarge(cause, remedy="Split the project.")


def make_intake(request: Request, brief: Brief, plan: PlanDraft, copy: Differences) -> Intake:
    title = " ".join((brief.name or plan.title).split())
    headings = [
        Heading(name=one.name.strip() or title, area=one.area.strip(), summary=one.summary) for one in plan.features
    ]

    def quoted(draft: RequirementDraft, heading: Heading, number: int) -> Proposal:
        said = [brief.statements[place - 1] for place in draft.statements]
        return propose(request, brief.text, said, draft, heading, number)

    planned = [
        quoted(draft, heading, number).model_copy(update={"repeats": tuple(draft.repeats)})
        for number, draft, heading in _news(brief, plan, headings, copy)
    ]
    proposals, carried, dropped = merge(words(brief.language), copy, planned, list(plan.guesses), quoted)
    # What is unsure is asked about by sorting it, and needs no second question.
    questions = plan.questions if proposals or not (brief.known and plan.guesses) else []
    intake = Intake(
        input=Input(
            **request.model_dump(), ledger=tuple(_context(brief, plan, proposals, carried, copy)), resent=copy.resent
        ),
        statements=tuple(brief.statements),
        proposals=proposals,
        dropped=dropped,
        withdrawn=copy.withdrawn,
        lapsed=copy.lapsed,
        repeated=() if request.filename or proposals or dropped else copy.repeated,
        title=shorten(title, 120),
        summary=plan.summary,
        actors=tuple(plan.actors),
        terms=tuple(plan.terms),
        views=tuple(
            Sketch(
                name=view.name,
                slug=view.slug,
                kind=view.kind,
                features=tuple(headings[place - 1] for place in view.features if 1 <= place <= len(headings)),
            )
            for view in plan.views
        ),
        conventions=tuple(
            Convention(topic=shorten(one.topic, 80), text=shorten(brief.statements[one.statement - 1].text, 500))
            for one in plan.conventions[:20]
            if 1 <= one.statement <= len(brief.statements) and one.statement not in carried
        ),
        questions=tuple(shorten(question, 500) for question in questions[:10] if question.strip()),
        prepared=plan.prepared,
    )
    return with_edits(intake, request, brief, brief.known, plan) if brief.known else intake


def _news(
    brief: Brief, plan: PlanDraft, headings: Sequence[Heading], copy: Differences
) -> Iterator[tuple[int, RequirementDraft, Heading]]:
    """The plan's drafts with their numbers, less those that only cite settled statements."""

    def real(numbers: Sequence[int]) -> list[int]:
        return sorted({number for number in numbers if 1 <= number <= len(brief.statements)})

    features = zip(headings, plan.features, strict=True)
    drafts = ((heading, draft) for heading, feature in features for draft in feature.requirements)
    for number, (heading, draft) in enumerate(drafts, 1):
        statements, repeats = real(draft.statements), [said for said in real(draft.repeats) if said not in copy.settled]
        inferred = draft.inferred or not statements
        if not inferred and copy.settled.issuperset(statements):
            statements, repeats = repeats[:1], repeats[1:]
        if draft.text.strip() and (inferred or statements):
            yield (
                number,
                draft.model_copy(update={"statements": statements, "repeats": [] if inferred else repeats}),
                heading,
            )


def propose(
    request: Request, text: str, said: Sequence[Statement], draft: RequirementDraft, heading: Heading, number: int
) -> Proposal:
    """`said` are the statements of the request's `text` that the draft cites, in order."""
    inferred = draft.inferred or not said
    code = [statement.text for statement in said if statement.form == "code"]
    # Notes may stand between a story and its criteria.
    quote = text[said[0].start : said[-1].end] if draft.criteria and draft.title and said else _quote(text, said)
    return Proposal(
        **draft.model_dump(include={"title", "kind", "priority", "actor", "question", "own_id", "criteria"}),
        number=number,
        text=draft.text.strip(),
        inferred=inferred,
        source=Source(call_id=request.call_id, origin=request.origin, quote=quote),
        feature=heading,
        # What a model made up accounts for none of the person's words.
        statements=() if inferred else tuple(statement.number for statement in said),
        definition=("\n\n".join(code) or text[said[0].start : said[-1].end]) if draft.verbatim and said else "",
        compared=draft.compared,
    )


def _quote(text: str, said: Sequence[Statement]) -> str:
    """The last unbroken run of the statements, as typed. Earlier ones are lead-ins that it shares with others."""
    if not said:
        return ""
    first = len(said) - 1
    while first and said[first - 1].number == said[first].number - 1:
        first -= 1
    return text[said[first].start : said[-1].end]


def _context(
    brief: Brief, plan: PlanDraft, proposals: Sequence[Proposal], carried: Mapping[int, LedgerEntry], copy: Differences
) -> Iterator[LedgerEntry]:
    """A statement that the plan forgot gets no entry, which is what the validator looks for."""
    cited = {number for one in proposals for number in (*one.statements, *one.repeats)}
    roles = {number: context.role for context in plan.context for number in context.statements}
    for statement in brief.statements:
        if statement.number in cited:
            continue
        if statement.number in carried:
            yield carried[statement.number]
        elif role := roles.get(statement.number) or CONTEXT_BY_FORM.get(statement.form):
            guess = plan.guesses.get(statement.number)
            waits_already = guess is not None and statement.number in copy.unsure
            yield LedgerEntry(statement=statement, became="context", role=role, guess=guess, carried=waits_already)
