"""A long brief is planned in pieces, and a piece's sections are shared between calls, all in parallel."""

from collections.abc import Collection, Iterable, Iterator, Sequence

from devloop.contracts.statements import Statement
from devloop_pm.drafts import FeatureDraft, PlanDraft, PlannedView

PIECE_CHARACTERS = 8_000
PIECE_STATEMENTS = 120
SMALLEST_SHARE = 8
LONGEST_ENTRY = 40
MOST_VIEWS = 24
MOST_NAMES = 60
MOST_QUESTIONS = 8


def cut(statements: Sequence[Statement]) -> Iterator[Sequence[Statement]]:
    """Cuts before a heading once a piece is two thirds full, and anywhere once it is full."""
    start = characters = 0
    for index, statement in enumerate(statements):
        fullness = max(characters / PIECE_CHARACTERS, (index - start) / PIECE_STATEMENTS)
        if fullness >= (2 / 3 if statement.form == "heading" else 1):
            yield statements[start:index]
            start, characters = index, 0
        characters += len(statement.text)
    yield statements[start:]


def sections(piece: Sequence[Statement]) -> Iterator[Sequence[Statement]]:
    """Each with its headings. What stands under one heading is planned by one call, which names its features."""
    start = 0
    for index, statement in enumerate(piece):
        if index and statement.form == "heading" and piece[index - 1].form != "heading":
            yield piece[start:index]
            start = index
    yield piece[start:]


def unsettled(statements: Sequence[Statement], settled: Collection[int]) -> list[Statement]:
    """The new statements of a revised copy. A short entry of a list comes with the rest of its list."""
    lists = {one.parent for one in statements if one.number not in settled and _is_entry(one, statements)}
    return [one for one in statements if one.number not in settled or (one.parent and one.parent in lists)]


def _is_entry(statement: Statement, statements: Sequence[Statement]) -> bool:
    led_in = statement.parent is not None and statements[statement.parent - 1].form not in ("heading", "row")
    return led_in and statement.form == "item" and len(statement.text) <= LONGEST_ENTRY


def with_ancestors(piece: Sequence[Statement], statements: Sequence[Statement]) -> list[Statement]:
    """Adds the headings and lead-ins that its statements stand under."""
    numbers = {statement.number for statement in piece}
    for statement in piece:
        parent = statement.parent
        while parent and parent not in numbers:
            numbers.add(parent)
            parent = statements[parent - 1].parent
    return [statements[number - 1] for number in sorted(numbers)]


def merge(plans: Sequence[PlanDraft]) -> PlanDraft:
    """Features and views that two pieces name alike become one, and so does a requirement that both state."""
    features: dict[tuple[str, str], FeatureDraft] = {}
    places: dict[tuple[str, str], int] = {}
    views: dict[str, PlannedView] = {}
    repeats_of: dict[tuple[str, str, str], list[int]] = {}
    for plan in plans:
        keys = [(feature.area.casefold(), feature.name.casefold()) for feature in plan.features]
        for key, feature in zip(keys, plan.features, strict=True):
            merged = features.setdefault(key, feature.model_copy(update={"requirements": []}))
            places.setdefault(key, len(places) + 1)
            for requirement in feature.requirements:
                repeats = repeats_of.setdefault((*key, requirement.text), requirement.repeats)
                if repeats is requirement.repeats:
                    merged.requirements.append(requirement)
                else:
                    repeats += requirement.statements + requirement.repeats
        for view in plan.views:
            shown = views.setdefault(view.name.casefold(), view.model_copy(update={"features": []})).features
            shown += [places[keys[place - 1]] for place in view.features if 1 <= place <= len(keys)]
    return PlanDraft(
        title=plans[0].title,
        summary=plans[0].summary,
        features=list(features.values()),
        context=[context for plan in plans for context in plan.context],
        actors=_names(actor for plan in plans for actor in plan.actors),
        terms=_names(term for plan in plans for term in plan.terms),
        views=list(views.values())[:MOST_VIEWS],
        conventions=[convention for plan in plans for convention in plan.conventions],
        questions=list(dict.fromkeys(question for plan in plans for question in plan.questions))[:MOST_QUESTIONS],
    )


def _names(names: Iterable[str]) -> list[str]:
    spellings: dict[str, str] = {}
    for name in names:
        spellings.setdefault(name.casefold(), name)
    return list(spellings.values())[:MOST_NAMES]
