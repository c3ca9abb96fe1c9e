"""A long brief is planned in pieces, in parallel."""

from collections.abc import Iterator, Sequence

from devloop.contracts.statements import Statement
from devloop_pm.drafts import FeatureDraft, PlanDraft, PlannedView

PIECE_CHARACTERS = 8_000
PIECE_STATEMENTS = 120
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


def ancestors(piece: Sequence[Statement], statements: Sequence[Statement]) -> Iterator[Statement]:
    """The headings and lead-ins that a piece begins under, innermost first."""
    parent = piece[0].parent if piece else None
    while parent:
        yield statements[parent - 1]
        parent = statements[parent - 1].parent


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
        actors=list(dict.fromkeys(actor for plan in plans for actor in plan.actors))[:MOST_NAMES],
        terms=list(dict.fromkeys(term for plan in plans for term in plan.terms))[:MOST_NAMES],
        views=list(views.values())[:MOST_VIEWS],
        questions=list(dict.fromkeys(question for plan in plans for question in plan.questions))[:MOST_QUESTIONS],
    )
