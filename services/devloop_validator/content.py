"""Rules about what a change says. A fault here names the step that can mend it, if a model could have caused it."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping

from devloop.contracts.prd import Change, Feature, Named, Requirement, Story, View
from devloop.contracts.runs import Issue
from devloop.project.prd import Prd
from devloop.text.statements import split_statements


def check_content(before: Prd, change: Change, texts: Mapping[str, str]) -> Iterator[Issue]:
    """`texts` are the inputs by call id, as the gateway stored them and not as the PM reports them."""
    prd = before.after(change)
    yield from _statements_accounted_for(before, prd, change, texts)
    yield from _quotes_occur(before, change, texts)
    yield from _ids_unique(prd, change)
    yield from _no_dangling_id(prd, change)
    yield from _requirements_reach_stories(before, prd, change)
    yield from _nothing_blank(prd, change)


def _statements_accounted_for(before: Prd, prd: Prd, change: Change, texts: Mapping[str, str]) -> Iterator[Issue]:
    known = prd.all(Requirement).keys()
    ledgers = {change.call_id: (), **{sent.call_id: sent.ledger for sent in change.inputs}}
    for call_id, ledger in ledgers.items():
        if call_id in before.inputs:
            continue
        accounted = {
            entry.statement
            for entry in ledger
            if known >= set(entry.requirement_ids)
            and (entry.role or entry.requirement_ids or entry.became in ("disputed", "declined"))
        }
        for statement in split_statements(texts[call_id]):
            if statement not in accounted:
                yield Issue(
                    rule="statement_accounted_for",
                    message=f"Statement {statement.number} is not accounted for: {statement.text[:120]}",
                    step="plan",
                    about=str(statement.number),
                )


def _quotes_occur(before: Prd, change: Change, texts: Mapping[str, str]) -> Iterator[Issue]:
    # Look where the ledger says first: a search of the whole text for each quote would be quadratic.
    ends = {
        key: entry.statement.end
        for sent in change.inputs
        for entry in sent.ledger
        if entry.became != "duplicate"
        for key in entry.requirement_ids
    }
    for one in change.requirements:
        old, quote = before.all(Requirement).get(one.id), one.source.quote
        text = texts.get(one.source.call_id, "")
        if not (quote or one.inferred):
            yield Issue(rule="quote_occurs", message=f"{one.id} has no quote, and is not marked as inferred.")
        elif not ((old and old.source == one.source) or text.endswith(quote, 0, ends.get(one.id)) or quote in text):
            yield Issue(rule="quote_occurs", message=f"The quote of {one.id} is not in the input: {quote[:120]}")
        elif not (old and old.definition == one.definition) and not _lines_occur(one.definition, text):
            yield Issue(rule="quote_occurs", message=f"The definition of {one.id} is not in the input.")


def _lines_occur(definition: str, text: str) -> bool:
    """Line by line, since a block inside a list has lost its indent."""
    return all(line.strip() in text for line in definition.splitlines())


def _ids_unique(prd: Prd, change: Change) -> Iterator[Issue]:
    names = [*(one.id for one in change.items()), *(view.slug for view in prd.all(View).values())]
    for key, times in Counter(names).items():
        if times > 1:
            yield Issue(rule="id_unique", message=f"{key} is the id of {times} things.")


def _no_dangling_id(prd: Prd, change: Change) -> Iterator[Issue]:
    requirements = prd.all(Requirement)

    def dangling(step: str, name: str, cited: Iterable[str], about: str | None = None) -> Iterator[Issue]:
        for key in dict.fromkeys(cited):
            # A term may go on naming where it was used.
            if key not in requirements or (requirements[key].status == "removed" and step != "glossary"):
                message = f"“{name[:80]}” cites {key[:40]}, which is none of the requirements given."
                yield Issue(rule="no_dangling_id", message=message, step=step, about=about)

    for requirement in change.requirements:
        if requirement.feature_id not in prd.all(Feature):
            yield Issue(rule="no_dangling_id", message=f"{requirement.id} is in no feature.")
        if not requirements.keys() >= set(requirement.superseded_by):
            yield Issue(rule="no_dangling_id", message=f"{requirement.id} is superseded by no known requirement.")
    for story in (one for one in change.stories if one.status == "active"):
        about = next((key for key in story.requirement_ids if key in requirements), None)
        yield from dangling("stories", story.title, story.requirement_ids, about)
        if not story.feature_id:
            message = f"“{story.title[:80]}” cites none of the requirements given."
            yield Issue(rule="no_dangling_id", message=message, step="stories")
    for step, finding in _findings(change):
        yield from dangling(step, finding.name, finding.requirement_ids, _about(finding))


def _requirements_reach_stories(before: Prd, prd: Prd, change: Change) -> Iterator[Issue]:
    """Every earlier revision passed, so only what this one changes, or takes a story from, can fail."""
    requirements, replaced = prd.all(Requirement), (before.all(Story).get(one.id) for one in change.stories)
    doubted = [
        *(one.id for one in change.requirements),
        *(key for old in replaced if old for key in old.requirement_ids),
    ]
    untested = {
        key: None
        for key in doubted
        if (one := requirements.get(key)) and one.status == "active" and one.kind == "functional"
    }
    for story in reversed(list(prd.all(Story).values())):
        if not untested:
            break
        if story.status == "active" and any(criterion.text.strip() for criterion in story.criteria):
            for key in story.requirement_ids:
                untested.pop(key, None)
    for key in untested:
        message = f"{key} reaches no story that has acceptance criteria."
        yield Issue(rule="requirement_reaches_story", message=message, step="stories", about=key)


def _nothing_blank(prd: Prd, change: Change) -> Iterator[Issue]:
    def blank(step: str, message: str, about: str | None = None) -> Issue:
        return Issue(rule="nothing_blank", message=message, step=step, about=about)

    if not prd.title.strip():
        yield blank("plan", "The product has no title.")
    if not all(feature.name.strip() for feature in change.features):
        yield blank("plan", "A feature has no name.")
    if not all(requirement.text.strip() for requirement in change.requirements):
        yield blank("plan", "A requirement has no text.")
    if not prd.all(View):
        yield blank("plan", "There must be at least one view.")
    for story in change.stories:
        if not story.title.strip():
            yield blank("stories", "A story has no title.", next(iter(story.requirement_ids), None))
    for step, finding in _findings(change):
        if not finding.name.strip():
            yield blank("plan" if step == "view" else step, f"An entry in {step} has no name.")
    for flow in change.flows:
        if not flow.steps:
            yield blank("flows", f"The flow “{flow.name[:80]}” has no steps.")


def _findings(change: Change) -> Iterator[tuple[str, Named]]:
    steps: dict[str, tuple[Named, ...]] = {
        "personas": change.personas,
        "glossary": change.terms,
        "metrics": change.metrics,
        "flows": change.flows,
        "view": change.views,
    }
    return ((step, one) for step, findings in steps.items() for one in findings if one.status == "active")


def _about(finding: Named) -> str | None:
    return finding.slug if isinstance(finding, View) else None
