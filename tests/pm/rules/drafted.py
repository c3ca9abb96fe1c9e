"""A brief taken through the rules engine's steps, with none of the pipeline around them."""

from functools import cached_property

from devloop.contracts.prd import Change, Feature, Requirement, Source, View
from devloop.contracts.statements import LedgerEntry
from devloop.project.prd import Prd
from devloop.text.language import detect_language
from devloop.text.statements import split_statements
from devloop.text.words import search_terms as keywords
from devloop_pm.material import Brief, Known, Outline
from devloop_pm.rules.chapters.stories import needs_story, story_of
from devloop_pm.rules.plan import plan


class Drafted:
    def __init__(self, text, *, after=None, filename=None):
        known = after.as_known() if after else None
        self.brief = Brief(text, split_statements(text), detect_language(text), filename=filename, known=known)
        self.plan = plan(self.brief)
        self.requirements = [one for feature in self.plan.features for one in feature.requirements]
        self.texts = [one.text for one in self.requirements]
        self.kinds = [one.kind for one in self.requirements]
        self.features = [feature.name for feature in self.plan.features]
        self.roles = {number: context.role for context in self.plan.context for number in context.statements}

    @cached_property
    def outline(self):
        features, requirements, stating = {}, {}, {}
        for place, feature in enumerate(self.plan.features, 1):
            features[f"F-{place}"] = Feature(id=f"F-{place}", rev=1, name=feature.name, area=feature.area, summary="")
            for draft in feature.requirements:
                key = f"R-{len(requirements) + 1}"
                requirements[key] = Requirement(
                    **draft.model_dump(include={"text", "kind", "priority", "actor", "inferred"}),
                    id=key,
                    rev=1,
                    feature_id=f"F-{place}",
                    source=Source(call_id="call", origin="tester", quote=draft.text),
                )
                for number in draft.statements:
                    stating.setdefault(number, []).append(key)
        ledger = [
            LedgerEntry(statement=one, became="requirement", requirement_ids=tuple(stating[one.number]))
            if one.number in stating
            else LedgerEntry(statement=one, became="context", role=self.roles.get(one.number))
            for one in self.brief.statements
        ]
        draft = self.plan
        return Outline(
            self.brief, draft.title, draft.summary, features, requirements, ledger, draft.actors, draft.terms
        )

    @cached_property
    def views(self):
        def view(number, planned):
            held = {f"F-{place}" for place in planned.features}
            keys = tuple(one.id for one in self.outline.requirements.values() if one.feature_id in held)
            named = planned.model_dump(exclude={"features"})
            return View(id=f"V-{number}", rev=1, basis="derived", requirement_ids=keys, **named)

        return [view(number, planned) for number, planned in enumerate(self.plan.views, 1)]

    @property
    def stories(self):
        return [story_of(one) for one in self.outline.requirements.values() if needs_story(one)]

    def as_known(self):
        def nearest(text):
            shared = {
                one: len(set(keywords(text)) & set(keywords(one.text))) for one in self.outline.requirements.values()
            }
            return sorted(filter(shared.get, shared), key=shared.get, reverse=True)

        records = {"features": self.outline.features.values(), "requirements": self.outline.requirements.values()}
        sent = {"call_id": "call", "origin": "tester", "iso_ts": "", "language": self.brief.language}
        prd = Prd().after(Change(rev=1, engine="rules", title=self.plan.title, summary="", **sent, **records))
        return Known(prd, prd.title, self.outline.features, self.plan.actors, self.plan.terms, self.views, nearest)
