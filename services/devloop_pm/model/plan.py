"""A model's plan: one flat list, statement by statement.

Asked to group requirements and cite their statements, a small model skips some and muddles others. Given a list of
requirements to fill for each statement, it pads it.
"""

import re
from collections import defaultdict
from collections.abc import Sequence
from typing import Literal

from devloop.contracts.base import Model
from devloop.contracts.prd import Kind, Priority, ViewKind
from devloop.contracts.statements import Statement
from devloop_pm import drafts
from devloop_pm.model.habits import numbers

_NAMES_A_PRIORITY = re.compile(r"(?i)\bP[0-4]\b|priorit|\b(must|should|could|nice.to)[- ]have\b|优先|\| ")


class Wanted(Model):
    n: int
    role: Kind
    text: str
    priority: Priority
    actor: str
    feature: str


class Aside(Model):
    n: int
    role: Literal["continues", "background", "goal", "persona", "term", "scenario", "example", "reference", "note"]


class FeatureNote(Model):
    name: str
    area: str
    summary: str
    view: str
    view_slug: str
    view_kind: ViewKind


class PlanReply(Model):
    statements: list[Wanted | Aside]
    inferred: list[Wanted]
    features: list[FeatureNote]
    title: str
    summary: str
    actors: list[str]
    terms: list[str]
    conventions: list[drafts.ConventionDraft]
    questions: list[str]


def as_draft(reply: PlanReply, piece: Sequence[Statement], statements: Sequence[Statement]) -> drafts.PlanDraft:
    """Only answers about the piece's own statements count."""
    wanted_by: dict[int, list[Wanted]] = defaultdict(list)
    for entry in reply.statements:
        if isinstance(entry, Wanted) and all(one.text != entry.text for one in wanted_by.get(entry.n, ())):
            wanted_by[entry.n].append(entry)
    roles = {one.n: one.role for one in reply.statements if isinstance(one, Aside)}
    groups: list[tuple[list[Wanted], list[Statement]]] = []
    context = []
    for statement in piece:
        role = roles.get(statement.number)
        if statement.number in wanted_by:
            groups.append((wanted_by[statement.number], [statement]))
        elif role == "continues":
            if groups and statement.parent:
                groups[-1][1].append(statement)
        elif role:
            context.append(drafts.ContextDraft(role=role, statements=[statement.number]))

    notes = {one.name.casefold(): one for one in reply.features}
    features: dict[str, drafts.FeatureDraft] = {}
    for wanted, said in [*groups, (reply.inferred, [])]:
        for one in _with_every_number(wanted, said):
            note = notes.get(one.feature.casefold())
            named = dict(note) if note else {"name": one.feature, "area": "", "summary": ""}
            feature = features.setdefault(one.feature.casefold(), drafts.FeatureDraft(**named, requirements=[]))
            feature.requirements.append(
                drafts.RequirementDraft(
                    text=one.text,
                    kind=one.role,
                    priority=one.priority if _rated(said, statements) else "unset",
                    actor=one.actor,
                    statements=[statement.number for statement in said],
                    repeats=[],
                    inferred=not said,
                )
            )
    views: dict[str, drafts.PlannedView] = {}
    for place, name in enumerate(features, 1):
        if (note := notes.get(name)) and note.view.strip():
            view = drafts.PlannedView(name=note.view, slug=note.view_slug, kind=note.view_kind, features=[])
            views.setdefault(note.view.casefold(), view).features.append(place)
    return drafts.PlanDraft(
        **reply.model_dump(include={"title", "summary", "actors", "terms", "conventions", "questions"}),
        features=list(features.values()),
        context=context,
        views=list(views.values()),
    )


def _with_every_number(wanted: list[Wanted], said: Sequence[Statement]) -> list[Wanted]:
    """If a number was lost, the person's own words are used. A table's row has numbers of its own, such as its id."""
    stated = numbers(" ".join(one.text for one in said if one.form != "row"))
    if not wanted or stated <= numbers(" ".join(one.text for one in wanted)):
        return wanted
    return [wanted[0].model_copy(update={"text": " ".join(one.text for one in said)})]


def _rated(said: Sequence[Statement], statements: Sequence[Statement]) -> bool:
    """Small models give every requirement a priority."""
    above = (statements[one.parent - 1] for one in said if one.parent)
    return any(_NAMES_A_PRIORITY.search(one.text) for one in (*said, *above))
