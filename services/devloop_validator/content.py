"""Rules about what a PRD says. A fault here names the step that can mend it."""

from collections import Counter
from collections.abc import Iterable, Iterator

from devloop.contracts.prd import Finding, Prd
from devloop.contracts.runs import Issue
from devloop.text.statements import split_statements


def check_content(prd: Prd, text: str) -> Iterator[Issue]:
    """`text` is the input as the gateway stored it, not as the PM reports it."""
    yield from _statements_accounted_for(prd, text)
    yield from _quotes_occur(prd, text)
    yield from _ids_unique(prd)
    yield from _no_dangling_id(prd)
    yield from _requirements_reach_stories(prd)
    yield from _nothing_blank(prd)


def _statements_accounted_for(prd: Prd, text: str) -> Iterator[Issue]:
    known = {requirement.id for requirement in prd.requirements}
    accounted = {
        entry.statement
        for entry in prd.inputs[-1].ledger
        if (entry.role if entry.became == "context" else entry.requirement_ids and known >= set(entry.requirement_ids))
    }
    for statement in split_statements(text):
        if statement not in accounted:
            yield Issue(
                rule="statement_accounted_for",
                message=f"Statement {statement.number} is no requirement, repeat or context: {statement.text[:120]}",
                step="plan",
                about=str(statement.number),
            )


def _quotes_occur(prd: Prd, text: str) -> Iterator[Issue]:
    # Look where the ledger says first: a search of the whole text for each quote would be quadratic.
    ends: dict[str, int] = {}
    for entry in prd.inputs[-1].ledger:
        if entry.became == "requirement":
            ends |= dict.fromkeys(entry.requirement_ids, entry.statement.end)
    for one in prd.requirements:
        quote = one.source.quote
        if not (quote or one.inferred):
            yield Issue(rule="quote_occurs", message=f"{one.id} has no quote, and is not marked as inferred.")
        elif not (text.endswith(quote, 0, ends.get(one.id)) or quote in text):
            yield Issue(rule="quote_occurs", message=f"The quote of {one.id} is not in the input: {quote[:120]}")


def _ids_unique(prd: Prd) -> Iterator[Issue]:
    ids = [one.id for group in (prd.features, prd.requirements, prd.stories) for one in group]
    for key, times in Counter([*ids, *(view.slug for view in prd.views)]).items():
        if times > 1:
            yield Issue(rule="id_unique", message=f"{key} is the id of {times} things.")


def _no_dangling_id(prd: Prd) -> Iterator[Issue]:
    features = {feature.id for feature in prd.features}
    known = {requirement.id for requirement in prd.requirements}

    def dangling(step: str, name: str, cited: Iterable[str], about: str | None = None) -> Iterator[Issue]:
        for key in sorted(set(cited) - known):
            message = f"“{name[:80]}” cites {key[:40]}, which is no requirement."
            yield Issue(rule="no_dangling_id", message=message, step=step, about=about)

    for requirement in prd.requirements:
        if requirement.feature_id not in features:
            yield Issue(rule="no_dangling_id", message=f"{requirement.id} is in no feature.")
    for story in prd.stories:
        about = next((key for key in story.requirement_ids if key in known), None)
        yield from dangling("stories", story.title, story.requirement_ids, about)
        if not story.requirement_ids:
            yield Issue(rule="no_dangling_id", message=f"“{story.title[:80]}” cites no requirement.", step="stories")
    for step, findings in _findings(prd).items():
        for finding in findings:
            yield from dangling(step, finding.name, finding.requirement_ids)
    for view in prd.views:
        cited = (key for element in view.elements for key in element.requirement_ids)
        yield from dangling("view", view.name, cited, view.slug)


def _requirements_reach_stories(prd: Prd) -> Iterator[Issue]:
    tested = {
        key
        for story in prd.stories
        if any(criterion.text.strip() for criterion in story.criteria)
        for key in story.requirement_ids
    }
    for one in prd.requirements:
        if one.status == "active" and one.kind == "functional" and one.id not in tested:
            message = f"{one.id} reaches no story that has acceptance criteria."
            yield Issue(rule="requirement_reaches_story", message=message, step="stories", about=one.id)


def _nothing_blank(prd: Prd) -> Iterator[Issue]:
    def blank(step: str, message: str, about: str | None = None) -> Issue:
        return Issue(rule="nothing_blank", message=message, step=step, about=about)

    if not prd.title.strip():
        yield blank("plan", "The product has no title.")
    if not all(feature.name.strip() for feature in prd.features):
        yield blank("plan", "A feature has no name.")
    if not all(requirement.text.strip() for requirement in prd.requirements):
        yield blank("plan", "A requirement has no text.")
    if not prd.views or not all(view.name.strip() for view in prd.views):
        yield blank("plan", "There must be at least one view, and each needs a name.")
    if not all(story.title.strip() and story.want.strip() for story in prd.stories):
        yield blank("stories", "A story has no title, or wants nothing.")
    for step, findings in _findings(prd).items():
        if not all(finding.name.strip() for finding in findings):
            yield blank(step, f"An entry in {step} has no name.")
    yield from (blank("flows", f"The flow “{flow.name[:80]}” has no steps.") for flow in prd.flows if not flow.steps)
    for view in prd.views:
        if not view.elements:
            yield blank("view", f"The view “{view.name[:80]}” has no elements.", view.slug)


def _findings(prd: Prd) -> dict[str, tuple[Finding, ...]]:
    return {"personas": prd.personas, "glossary": prd.terms, "metrics": prd.metrics, "flows": prd.flows}
