"""What the model is shown at each step."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from itertools import chain, islice, zip_longest

from devloop.contracts.prd import Requirement, View
from devloop.contracts.statements import Role, Statement
from devloop_pm import drafts
from devloop_pm.chapters import together
from devloop_pm.engine import Brief, Outline
from devloop_pm.model import pieces
from devloop_pm.model.journal import Journal

LANGUAGES = {"en": "English", "zh": "Simplified Chinese"}
# A chapter about the whole product sees a sample, so that its cost does not grow with the PRD.
MOST_SHOWN = 300


class ModelEngine:
    def __init__(self, journal: Journal) -> None:
        self._journal = journal

    async def plan(self, brief: Brief) -> drafts.PlanDraft:
        parts = list(pieces.cut(brief.statements))

        async def plan_piece(number: int, piece: Sequence[Statement]) -> drafts.PlanDraft:
            material: dict[str, object] = {"language": LANGUAGES[brief.language]}
            if len(parts) > 1:
                material["part"] = f"{number} of {len(parts)}"
                material["opening"] = [statement.text[:200] for statement in brief.statements[:5]]
            shown = [*reversed(list(pieces.ancestors(piece, brief.statements))), *piece]
            material["brief"] = [_statement(statement) for statement in shown]
            owns = {str(statement.number) for statement in piece}
            return await self._journal.draft("plan", material, drafts.PlanDraft, owns)

        return pieces.merge(await together(plan_piece(number, piece) for number, piece in enumerate(parts, 1)))

    async def background(self, outline: Outline) -> drafts.BackgroundDraft:
        material = _whole(outline, "background", "goal", "scenario", "note")
        return await self._journal.draft("background", material, drafts.BackgroundDraft)

    async def personas(self, outline: Outline) -> drafts.PersonasDraft:
        return await self._journal.draft("personas", _whole(outline, "persona", "scenario"), drafts.PersonasDraft)

    async def glossary(self, outline: Outline) -> drafts.GlossaryDraft:
        return await self._journal.draft("glossary", _whole(outline, "term"), drafts.GlossaryDraft)

    async def metrics(self, outline: Outline) -> drafts.MetricsDraft:
        return await self._journal.draft("metrics", _whole(outline, "goal"), drafts.MetricsDraft)

    async def flows(self, outline: Outline) -> drafts.FlowsDraft:
        return await self._journal.draft("flows", _whole(outline, "scenario"), drafts.FlowsDraft)

    async def stories(self, outline: Outline, requirements: Sequence[Requirement]) -> drafts.StoriesDraft:
        material = _about(outline, requirements, quoted=True)
        return await self._journal.draft("stories", material, drafts.StoriesDraft, {one.id for one in requirements})

    async def view(self, outline: Outline, view: View) -> drafts.ViewDraft:
        material = _about(outline, _sample(outline.requirements[key] for key in view.requirement_ids))
        material["view"] = {"name": view.name, "kind": view.kind}
        material["other_views"] = [other.name for other in outline.prd.views if other is not view]
        return await self._journal.draft("view", material, drafts.ViewDraft, {view.slug})


def _statement(statement: Statement) -> dict[str, object]:
    shown: dict[str, object] = {"n": statement.number, "text": statement.text}
    if statement.form != "sentence":
        shown["form"] = statement.form
    if statement.parent:
        shown["under"] = statement.parent
    return shown


def _whole(outline: Outline, *roles: Role) -> dict[str, object]:
    context = (entry.statement for entry in outline.prd.inputs[-1].ledger if entry.role in roles)
    material = _about(outline, _sample(outline.prd.requirements))
    material["context"] = [_statement(statement) for statement in islice(context, MOST_SHOWN)]
    return material


def _about(outline: Outline, requirements: Iterable[Requirement], *, quoted: bool = False) -> dict[str, object]:
    prd = outline.prd
    shown = [
        {
            "id": one.id,
            "kind": one.kind,
            "feature": outline.features[one.feature_id].name,
            "actor": one.actor,
            "text": one.text,
            "statements": [statement.number for statement in outline.statements_of[one.id]],
        }
        | ({"said": one.source.quote} if quoted and one.source.quote != one.text else {})
        for one in requirements
    ]
    return {
        "language": LANGUAGES[prd.language],
        "product": prd.title,
        "summary": prd.summary,
        "actors": list(outline.actors),
        "terms": list(outline.terms),
        "requirements": shown,
    }


def _sample(requirements: Iterable[Requirement]) -> list[Requirement]:
    """The first few of every feature, in their own order."""
    listed = list(requirements)
    by_feature: dict[str, list[str]] = defaultdict(list)
    for requirement in listed:
        by_feature[requirement.feature_id].append(requirement.id)
    kept = set(islice(filter(None, chain.from_iterable(zip_longest(*by_feature.values()))), MOST_SHOWN))
    return [requirement for requirement in listed if requirement.id in kept]
