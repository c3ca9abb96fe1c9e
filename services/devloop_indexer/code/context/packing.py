"""`context`: the offers that fit the budget, in their turn."""

from msgspec.structs import replace

from devloop.project.errors import Invalid
from devloop.text.size import estimate_tokens
from devloop_indexer.code.analysis import Analysis
from devloop_indexer.code.context.offers import Offer, for_diff, for_requirement
from devloop_indexer.code.context.package import Context, Entry, Form, printable, rendered
from devloop_indexer.code.impact.diff import impact_of_diff
from devloop_indexer.code.impact.model import Impact
from devloop_indexer.code.impact.requirement import impact_of_requirement
from devloop_indexer.code.redaction import redacted
from devloop_indexer.code.search.query import Glossary

BUDGET = 4000
MOST_OFFERS = 500


def context_for_requirement(
    analysis: Analysis, text: str, budget: int = BUDGET, form: Form = "markdown", glossary: Glossary | None = None
) -> Context:
    """`rendered(result, form)` is within the budget."""
    impact = impact_of_requirement(analysis, text, glossary)
    return _packed(text, impact, list(for_requirement(analysis, impact, text, glossary)), budget, form)


def context_for_diff(
    analysis: Analysis, span: str | None = None, budget: int = BUDGET, form: Form = "markdown"
) -> Context:
    """With no range, the working tree's changes. `rendered(result, form)` is within the budget."""
    impact = impact_of_diff(analysis, span)
    return _packed(span or "the working tree's changes", impact, list(for_diff(analysis, impact, span)), budget, form)


def _packed(subject: str, impact: Impact, offers: list[Offer], budget: int, form: Form) -> Context:
    def size(package: Context) -> int:
        return estimate_tokens(rendered(package, form))

    # Until the end, both counts stand at their widest.
    reasons = tuple(map(_brief, impact.reasons[:2]))
    package = Context(_brief(subject), impact.risk, reasons, budget, tokens=budget, omitted=len(offers))
    if size(package) > budget and size(package := replace(package, reasons=())) > budget:
        raise Invalid(
            f"A budget of {budget} tokens does not hold the package's heading.",
            remedy=f"Give at least {size(package) + 2}; {BUDGET:,} suits most changes.",
        )
    taken = 0
    for offer in sorted(offers, key=lambda each: each.turn)[:MOST_OFFERS]:
        if (larger := _with(package, offer)) and size(larger) <= budget:
            package, taken = larger, taken + 1
    package = replace(package, omitted=len(offers) - taken)
    while package.tokens != size(package):
        package = replace(package, tokens=size(package))
    return package


def _with(package: Context, offer: Offer) -> Context | None:
    entries: dict[str, Entry] = {each.path: each for each in getattr(package, offer.role)}
    path = printable(offer.path)
    if offer.excerpt is None:
        entries[path] = Entry(path, _brief(offer.why))
    elif path in entries:
        excerpts = sorted([*entries[path].excerpts, offer.excerpt], key=lambda each: each.line)
        entries[path] = replace(entries[path], excerpts=tuple(excerpts))
    else:
        return None
    return replace(package, **{offer.role: tuple(entries.values())})


def _brief(text: str) -> str:
    text = printable(" ".join(redacted(text).split()))
    return text if len(text) <= 200 else f"{text[:199]}…"
