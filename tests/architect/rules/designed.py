"""A brief designed by the rules engine with no bus, and patched by direct changes to its PRD."""

from dataclasses import replace
from unittest.mock import AsyncMock

from devloop.contracts import events
from devloop.contracts.prd import Change, Feature, Requirement, Source
from devloop.project.design import Design
from devloop.project.prd import Prd
from devloop.project.work import Work
from devloop.text.language import detect_language
from devloop_architect.blueprint import Blueprint
from devloop_architect.designing import design
from devloop_architect.rules.engine import RulesEngine
from devloop_validator.design import check_design
from tests.support.drafting import draft_prd

REQUEST = events.DesignRequested(call_id="call-2", origin="tester")


async def designed(brief):
    return await Designed(Design()).following(Prd().after(await draft_prd(brief)))


async def designed_from(features):
    """From {feature or "area/feature": [text or (text, fields)]}, so that no sorting of sentences is involved."""
    own, requirements = [], []
    for path, entries in features.items():
        area, _, name = path.rpartition("/")
        own.append(Feature(id=f"F-{len(own) + 1:02}", rev=1, name=name, area=area, summary=""))
        for text, fields in ((entry, {}) if isinstance(entry, str) else entry for entry in entries):
            source = Source(call_id="call-1", origin="tester", quote=text)
            usual = {"kind": "functional", "feature_id": own[-1].id, "actor": "", "inferred": False, "source": source}
            key = f"R-{len(requirements) + 1:03}"
            requirements.append(Requirement(id=key, rev=1, text=text.replace("`", ""), **usual | fields))
    signed = {"engine": "rules", "call_id": "call-1", "origin": "tester", "iso_ts": "", "title": "Gym", "summary": ""}
    language = detect_language(" ".join(requirement.text for requirement in requirements))
    change = Change(rev=1, language=language, features=own, requirements=requirements, **signed)
    return await Designed(Design()).following(Prd().after(change))


def constraint(text, **fields):
    return text, {"kind": "constraint", **fields}


def quality(text, **fields):
    return text, {"kind": "non_functional", **fields}


class Designed:
    def __init__(self, state):
        self.design, self.modules = state, state.modules
        self.units, self.insights = list(state.units.values()), list(state.insights.values())
        self.adrs = [one for one in state.adrs.values() if not one.superseded]

    async def following(self, prd):
        """The next design, which the validator must accept."""
        blueprint = Blueprint(self.design, prd, Work())
        await design(blueprint, RulesEngine(), REQUEST, AsyncMock())
        change = blueprint.change(REQUEST, "rules")
        after = self.design.after(change, prd)
        assert list(check_design(self.design, after, change, REQUEST)) == []
        return Designed(after)

    def requirement(self, words):
        (found,) = (one for one in self.design.prd.active(Requirement) if words in one.text)
        return found

    def unit(self, words):
        return self.design.holders[self.requirement(words).id]

    def needs(self, words):
        return {self.design.units[key].title for key in self.unit(words).depends_on} - {"Project setup"}

    def signatures(self, words):
        return [one.signature for one in self.unit(words).contract.interfaces]

    async def adding(self, text, feature, kind="functional", area=""):
        prd = self.design.prd
        new = Feature(id=f"F-new-{prd.rev}", rev=prd.rev + 1, name=feature, area=area, summary="")
        home = next((one for one in prd.active(Feature) if one.name == feature), new)
        source = Source(call_id="call-2", origin="tester", quote=text)
        fields = {"text": text, "kind": kind, "feature_id": home.id, "actor": "", "inferred": False, "source": source}
        added = Requirement(id=f"R-new-{prd.rev}", rev=prd.rev + 1, **fields)
        return await self._changed(features=[home], requirements=[added])

    async def rewording(self, old, new):
        one = self.requirement(old)
        return await self._replacing(one, text=one.text.replace(old, new))

    async def retiring(self, words):
        return await self._replacing(self.requirement(words), status="removed")

    def renaming(self, old, new):
        """As if a person had."""

        def name(one):
            return new if one == old else one

        modules = {
            name(key): one.model_copy(
                update={
                    "name": name(key),
                    "depends_on": tuple(map(name, one.depends_on)),
                    "edited": ("name",) * (key == old),
                }
            )
            for key, one in self.modules.items()
        }
        units = {one.id: one.model_copy(update={"module": name(one.module)}) for one in self.units}
        return Designed(replace(self.design, modules=modules, units=units))

    async def _replacing(self, one, **fields):
        prd = self.design.prd
        gone = {"rev": prd.rev + 1, "status": "removed"}
        stories = [story.model_copy(update=gone) for story in prd.stories_of.get(one.id, ())]
        return await self._changed(
            requirements=[one.model_copy(update={"rev": prd.rev + 1, **fields})], stories=stories
        )

    async def _changed(self, **records):
        prd = self.design.prd
        same = {"language": prd.language, "title": prd.title, "summary": prd.summary}
        change = Change(
            rev=prd.rev + 1, engine="rules", call_id="call-2", origin="tester", iso_ts="", **same, **records
        )
        return await self.following(prd.after(change))
