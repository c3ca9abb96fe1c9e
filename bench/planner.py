"""Answers the plan step with what the rules engine makes of a brief: its real features, views and context."""

from collections import defaultdict

from devloop.text.language import detect_language
from devloop.text.statements import split_statements
from devloop_pm.material import Brief
from devloop_pm.rules.plan import plan

NO_VIEW = {"view": "", "view_slug": "", "view_kind": "screen"}


class Planner:
    def __init__(self, text):
        self._plan = draft = plan(Brief(text, split_statements(text), detect_language(text)))
        self._roles = {number: one.role for one in draft.context for number in one.statements if one.role != "heading"}
        self._wanted, self._features = defaultdict(list), {}
        views = {
            place: {"view": one.name, "view_slug": one.slug, "view_kind": one.kind}
            for one in draft.views
            for place in one.features
        }
        for place, feature in enumerate(draft.features, 1):
            note = feature.model_dump(include={"name", "area", "summary"})
            self._features[feature.name] = note | views.get(place, NO_VIEW)
            for one in feature.requirements:
                number = max(one.statements)
                said = {"text": one.text, "priority": one.priority, "actor": one.actor, "feature": feature.name}
                self._wanted[number].append({"n": number, "role": one.kind, **said})

    def reply(self, material):
        """What concerns the whole product is written once, however many calls share the brief."""
        entries = [
            entry
            for number in material["account_for"]
            for entry in self._wanted.get(number) or [{"n": number, "role": self._roles.get(number, "note")}]
        ]
        named = dict.fromkeys(entry["feature"] for entry in entries if "feature" in entry)
        whole = self._plan.model_dump(include={"title", "summary", "actors", "terms", "questions"})
        if not material.get("part", "1 of").startswith("1 of"):
            whole = {name: type(value)() for name, value in whole.items()}
        features = [self._features[name] for name in named]
        return {"statements": entries, "inferred": [], "features": features, "conventions": [], **whole}
