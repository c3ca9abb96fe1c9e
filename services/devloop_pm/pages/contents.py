"""What the site's pages are, and which of them shows each record of a change."""

from collections import defaultdict
from collections.abc import Iterator
from itertools import zip_longest
from typing import NamedTuple

from devloop.contracts import prd as records
from devloop.contracts.prd import Change, Chapter, Item, Requirement, Story
from devloop.project.prd import Prd
from devloop.site import places
from devloop.site.places import feature_series, statement_key

INDEX, GUIDE, CHANGELOG = "index", "reading-guide", "changelog"
LEDGER, SCOPE, TREE = places.LEDGER, "product/scope", "feature/feature-tree"
BACKGROUND, PERSONAS = "product/background", "product/personas"
METRICS, GLOSSARY, FLOWS = "product/success-metrics", "product/glossary", "flow/user-flows"

MENU = {
    "start": (INDEX, GUIDE),
    "product": (BACKGROUND, PERSONAS, LEDGER, SCOPE, METRICS, GLOSSARY),
    "feature": (TREE,),
    "flow": (FLOWS,),
    "prototype": (),
    "record": (CHANGELOG,),
}
FIXED = tuple(series for group in MENU.values() for series in group)
# A page's groups, in the order of its current state.
GROUPS = (
    *("empty", "passages", "goal", "functional", "non_functional", "constraint", "out_of_scope", "requirements"),
    *("stories", "features", "personas", "terms", "metrics", "flows", "views", "departure_title", "convention"),
    *("questions", "retired", "lapsed"),
)
_CHAPTERS: dict[Chapter, str] = {
    "background": BACKGROUND,
    "personas": PERSONAS,
    "metrics": METRICS,
    "glossary": GLOSSARY,
    "flows": FLOWS,
}
_RELATED = {
    BACKGROUND: (PERSONAS, METRICS),
    PERSONAS: (FLOWS, TREE),
    LEDGER: (SCOPE, CHANGELOG),
    SCOPE: (TREE, LEDGER),
    METRICS: (BACKGROUND, SCOPE),
    FLOWS: (PERSONAS, TREE),
}


class Entry(NamedTuple):
    series: str
    group: str
    key: str
    macro: str
    """In `items.html`."""
    shown: object


def view_series(view: records.View) -> str:
    return f"prototype/proto-{view.slug}"


def related(series: str) -> tuple[str, str]:
    """Where a reader of one page most often goes next."""
    usual = (FLOWS, SCOPE) if series.startswith(("prototype/", "feature/")) else (SCOPE, LEDGER)
    return _RELATED.get(series, usual)


def order(group: str) -> int:
    """Of a group in the current view. Inputs stay oldest first; revisions go newest first."""
    if group.startswith("rev-"):
        return -int(group.removeprefix("rev-"))
    return GROUPS.index(group) + 1 if group in GROUPS else 0


def home(prd: Prd, item: Item) -> tuple[str, str, str]:
    """The series, the group and the macro with which an item is defined."""
    match item:
        case Requirement():
            return feature_series(item.feature_id), "requirements", "requirement"
        case Story():
            return feature_series(item.feature_id), "stories", "story"
        case records.Feature():
            return TREE, "features", "feature"
        case records.Passage(role="background"):
            return BACKGROUND, "passages", "passage"
        case records.Passage(role="goal"):
            return BACKGROUND, "goal", "goal"
        case records.Passage():
            return SCOPE, "convention" if item.role == "convention" else "departure_title", "passage"
        case records.Persona():
            return PERSONAS, "personas", "persona"
        case records.Term():
            return GLOSSARY, "terms", "term"
        case records.Metric():
            return METRICS, "metrics", "metric"
        case records.Flow():
            return FLOWS, "flows", "flow"
        case records.View():
            return view_series(item), "views", "view"
    assert isinstance(item, records.Question)
    first = next(iter(prd.all(records.View).values()), None)
    series = view_series(first) if first and item.chapter == "views" else _CHAPTERS.get(item.chapter, SCOPE)
    return series, "questions", "question"


def is_open(question: records.Question) -> bool:
    """To confirm a question that has a proposed answer is to accept that."""
    return not (question.proposal and question.basis == "confirmed")


def first_change(change: Change) -> str:
    """The key of a revision's first entry in the changelog."""
    first = next(_stories_beside_requirements(change), None) if change.rev > 1 else None
    return f"c-{change.rev}-{first.id}" if first else f"c-{change.rev}"


def entries(before: Prd, prd: Prd, change: Change) -> Iterator[Entry]:
    """`prd` already has the change."""
    for item in _stories_beside_requirements(change):
        series, group, macro = home(prd, item)
        if item.status == "removed":
            group = "lapsed" if macro == "question" else "retired"
            macro = macro if macro in ("requirement", "story") else "struck"
        elif isinstance(item, records.Question) and not is_open(item):
            group = "lapsed"
        yield Entry(series, group, item.id, macro, item)
        if (old := before.find(item.id)) and (left := home(before, old)[0]) != series:
            yield Entry(left, "lapsed" if macro == "question" else "retired", item.id, "moved", item)
        if change.rev > 1:
            yield Entry(CHANGELOG, f"rev-{change.rev}", f"c-{change.rev}-{item.id}", "changed", item)
    # A requirement shows its open doubts, so it is drawn again when one is raised or settled.
    doubted = {key for question in change.questions if question.doubt for key in question.requirement_ids}
    for key in sorted(doubted.difference(requirement.id for requirement in change.requirements)):
        series, group, macro = home(prd, requirement := prd.all(Requirement)[key])
        yield Entry(series, group, key, macro, requirement)
    for one in _kinds_in_turn(change):
        yield Entry(SCOPE, "retired" if one.status == "removed" else one.kind, one.id, "scoped", one)
    if change.rev == 1 or next(change.items(), None) is None:
        yield Entry(CHANGELOG, f"rev-{change.rev}", f"c-{change.rev}", "begun", change)
    for sent in change.inputs:
        for entry in sent.ledger:
            if not entry.carried:
                key = statement_key(sent.call_id, entry.statement.number)
                yield Entry(LEDGER, f"input-{sent.call_id}", key, "statement", (sent, entry))


def opening_entries(filled: set[str]) -> Iterator[Entry]:
    """The sections of a first revision that no record gives."""
    yield Entry(INDEX, "guide_start", "start", "guide_start", None)
    for part in ("start", "labels", "changes"):
        yield Entry(GUIDE, f"guide_{part}", part, f"guide_{part}", None)
    for series in FIXED:
        if series not in filled and series not in (INDEX, GUIDE):
            yield Entry(series, "empty", "empty", "empty", None)


def _kinds_in_turn(change: Change) -> Iterator[Requirement]:
    """So that a scope which continues on further pages has the first of every kind on its first."""
    by_kind: dict[str, list[Requirement]] = defaultdict(list)
    for requirement in change.requirements:
        by_kind[requirement.kind].append(requirement)
    return (requirement for turn in zip_longest(*by_kind.values()) for requirement in turn if requirement)


def _stories_beside_requirements(change: Change) -> Iterator[Item]:
    """So that a feature which continues on further pages has each story on the page of its requirement."""
    own = {one.id for one in change.requirements}
    told: dict[str, list[Story]] = defaultdict(list)
    for story in change.stories:
        told[next((key for key in story.requirement_ids if key in own), "")].append(story)
    for requirement in change.requirements:
        yield requirement
        yield from told[requirement.id]
    yield from told[""]
    yield from (item for item in change.items() if not isinstance(item, Requirement | Story))
