"""The module map, from a model. Many features are placed a piece at a time, and each piece sees the map so far."""

import asyncio
from collections.abc import Iterator, Sequence
from functools import partial
from itertools import chain

from devloop.agents.journal import Journal
from devloop.contracts.design import Module
from devloop.contracts.prd import Requirement
from devloop.contracts.runs import Issue
from devloop.text.quantities import without_amounts
from devloop.text.words import search_terms
from devloop_architect.drafts import ModuleDraft, ModulesDraft
from devloop_architect.engine import Area, Modules
from devloop_architect.model.amounts import amounts
from devloop_architect.model.habits import mended_modules
from devloop_architect.model.replies import ModulesReply
from devloop_architect.model.surroundings import MOST_NAMES, Material, Surroundings, aside, filled, first, pieces

SHOWN_A_FEATURE = 5


class Mapper:
    def __init__(self, journal: Journal, system: str, around: Surroundings, known: Modules) -> None:
        self._journal, self._system, self._around, self._known = journal, system, around, known
        self._survey = survey = around.survey
        self._news = {one.id for one in survey.news}
        self._modules = dict(known)
        self._seen: set[object] = set()

    async def draft(self, areas: Sequence[Area]) -> ModulesDraft:
        self._around.homes = {area.feature.id: area.home for area in areas}
        stirred = {one.feature_id for one in (*self._survey.news, *self._survey.retired)}
        touched = [area for area in areas if area.feature.id in stirred]
        if all(area.home for area in areas) and self._only_amounts_changed():
            return ModulesDraft(modules=[])
        drafts: list[ModuleDraft] = []
        # When a feature's last requirement goes, only the rest of its module is left to show.
        for piece in pieces(touched or areas[:MOST_NAMES], self._feature):
            drafts += await self._place(piece)
        return ModulesDraft(modules=[*drafts, *self._followers(drafts)] if self._survey.restacked else drafts)

    async def _place(self, piece: Sequence[Area]) -> list[ModuleDraft]:
        material = await asyncio.to_thread(self._material, piece)
        reply = await self._journal.draft(
            "modules", self._system, material, ModulesReply, concerns=partial(_concerns, piece)
        )
        drafts = []
        for one in mended_modules(reply, piece, self._modules):
            if one.name not in self._known and (earlier := self._modules.get(one.name)):
                # An earlier piece made it. Left as it is, no cycle can span two calls.
                one = one.model_copy(update=earlier.model_dump(exclude={"edited"}) | {"depends_on": []})
            drafts.append(ModuleDraft.model_validate(one.model_dump()))
            self._modules.setdefault(one.name, Module.model_validate(one.model_dump()))
            self._around.planned.setdefault(one.name, one)
            self._around.homes |= {key: one.name for key in one.features if not self._around.homes[key]}
        return drafts

    def _material(self, piece: Sequence[Area]) -> Material:
        around, leads = self._around, [self._telling(area)[0] for area in piece]
        homes = first((area.home for area in piece), MOST_NAMES)
        open_to_change = self._known.items() if self._survey.restacked else ()
        stacks = {one.stack: name for name, one in open_to_change if "stack" not in one.edited}
        constraints = [one for one in self._survey.news if one.kind == "constraint"]
        shown = around.map(self._modules, around.neighbours(leads), *homes, *stacks.values())
        self._seen.update(one["name"] for one in shown)
        return around.about(
            constraints=first(chain(_texts(constraints), around.constraints([])), 2 * MOST_NAMES),
            map=shown,
            news=self._survey.before.rev and _texts([*constraints, *(one for one in leads if one.id in self._news)]),
            retired=_texts(sorted(self._survey.retired, key=lambda one: one.kind != "constraint")),
            features=[self._feature(area) for area in piece],
        )

    def _feature(self, area: Area) -> Material:
        feature, texts = area.feature, [aside(one.text) for one in self._telling(area)]
        return {"id": feature.id, "name": feature.name} | filled(area=feature.area, module=area.home, holds=texts)

    def _telling(self, area: Area) -> list[Requirement]:
        return sorted(area.requirements, key=lambda one: one.id not in self._news)[:SHOWN_A_FEATURE]

    def _only_amounts_changed(self) -> bool:
        """Then the map stands, unless it quotes one. Asked all the same, a model would reword it."""
        old, new = ({without_amounts(one.text) for one in side} for side in (self._survey.retired, self._survey.news))
        if old != new or self._survey.restacked:
            return False
        said = " ".join(one.responsibility for one in self._known.values())
        return amounts(said).keys().isdisjoint(amounts(*(one.text for one in self._survey.retired)))

    def _followers(self, drafts: Sequence[ModuleDraft]) -> Iterator[ModuleDraft]:
        """A new stack goes to modules that had the same old one, if that was retired or the model never saw them."""
        stacks = {one.name: one.stack for one in drafts if one.name in self._known}
        moved = {self._known[name].stack: new for name, new in stacks.items() if new != self._known[name].stack}
        retired = set(search_terms(" ".join(one.text for one in self._survey.retired if one.kind == "constraint")))
        kept = {one.stack for name, one in self._known.items() if name in self._seen and name not in stacks}
        for name, one in self._known.items():
            if (new := moved.get(one.stack)) and name not in stacks:
                dropped = set(search_terms(one.stack)) - set(search_terms(new))
                if dropped & retired or one.stack not in kept:
                    yield ModuleDraft(name=name, responsibility="", stack=new, depends_on=[], features=[])


def _concerns(piece: Sequence[Area], reply: ModulesReply, issue: Issue) -> bool:
    if issue.rule == "feature_has_module":
        return any(area.feature.id in issue.message.split() for area in piece)
    message = issue.message.casefold()
    return any(" ".join(one.name.split())[:200].casefold() in message for one in reply.modules if one.depends_on)


def _texts(requirements: Sequence[Requirement]) -> list[str]:
    return first((aside(one.text) for one in requirements), MOST_NAMES)
