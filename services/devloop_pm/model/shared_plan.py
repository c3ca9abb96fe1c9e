"""A first brief's plan where replies are written side by side.

One reply outlines the whole brief: its features, its actors, and which statements belong where. The others only word
the requirements of their own features, so they have nothing to disagree on. One more finds what is left out.
"""

import math
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import chain

from devloop.agents.journal import Journal
from devloop.agents.prompt import Material
from devloop.agents.replies import repeated, unknown
from devloop.agents.together import together
from devloop_pm.model import replies
from devloop_pm.model.plan_checks import PlanChecks
from devloop_prompts import instructions

FEWEST_STATEMENTS = 20
"""A shorter brief is planned sooner in one reply."""

IDS_A_PART = 1000


async def shared_plan(journal: Journal, material: Material, checks: PlanChecks) -> list[replies.Plan]:
    """The outline, as a plan with no requirements, and then the plans of its parts."""
    asked = instructions("pm", "outline", "features")
    outline, _ = await journal.draft("outline", asked, material, replies.Outline, lambda reply: _faults(reply, checks))
    features = (feature.model_dump(exclude={"statements"}) | {"requirements": ()} for feature in outline.features)
    whole = replies.Plan(**outline.model_dump(exclude={"actors", "features"}), features=tuple(features))
    if not outline.features:
        return [whole]
    shown = {**material, "outline": outline.model_dump(include={"title", "actors", "features"}, exclude_defaults=True)}
    size = math.ceil(len(outline.features) / (journal.at_once - 1))
    parts = [outline.features[start : start + size] for start in range(0, len(outline.features), size)]
    worded = (_part(journal, shown, checks, place, part) for place, part in enumerate([*parts, ()]))
    return [whole, *await together(worded)]


async def _part(
    journal: Journal, material: Material, checks: PlanChecks, place: int, features: Sequence[replies.OutlinedFeature]
) -> replies.Plan:
    """With no features, it is the part that asks the questions."""
    names, numbers = [feature.name for feature in features], {n for feature in features for n in feature.statements}
    own = replace(checks, piece=[one for one in checks.piece if one.number in numbers], is_first=False)
    ids = [f"N{number}" for number in range(place * IDS_A_PART + 1, (place + 1) * IDS_A_PART)]

    def check(reply: replies.Plan) -> Iterator[str]:
        yield from own.faults(reply)
        given = [requirement.id for requirement in reply.requirements]
        yield from unknown("The reply", given, ids, f"an id from {ids[0]} on")
        if not features:
            proposed = {question.proposed for question in reply.questions}
            yield from unknown("The reply", given, proposed, "the proposed answer to a question")
            return
        yield from unknown("The reply", (feature.name for feature in reply.features), names, "one of `yours`")
        if reply.questions:
            yield "Ask no questions. Another reply does."

    asked = instructions(
        "pm", *(("wording", "conflicts") if features else ("gaps", "questions")), "requirements", "verbatim"
    )
    shown = {**material, "first_free_id": ids[0]} | ({"yours": names} if features else {})
    return (await journal.draft("plan", asked, shown, replies.Plan, check)).reply


def _faults(outline: replies.Outline, checks: PlanChecks) -> Iterator[str]:
    yield from repeated("feature", (feature.name for feature in outline.features))
    placed = chain.from_iterable(feature.statements for feature in outline.features)
    yield from checks.unaccounted(placed, outline.context, outline.conventions)
    if outline.features and not (outline.title and outline.summary):
        yield "Give the product's `title` and `summary`."
