"""A coding agent's recorded replies to a first brief, given again as a model behind an API would give them.

The agent wrote each step whole. An API engine asks for all but the architecture in shares, so they are cut to fit.
"""

import json
import re
from pathlib import Path

from devloop_architect.model.replies import Architecture, Units
from devloop_pm.model.replies import Chapters, Outline, Plan
from tests.support.author import step_of

SCHEMAS = {"plan": Plan, "chapters": Chapters, "architecture": Architecture, "units": Units}


class Recording:
    def __init__(self, folder: Path):
        self.name, self.brief = folder.name, (folder / "brief.md").read_text("utf-8")
        files = {step: folder / f"replies/{number}-{step}.json" for number, step in enumerate(SCHEMAS, 1)}
        self._replies = {step: json.loads(file.read_text("utf-8")) for step, file in files.items()}

    def __call__(self, call):
        step, material = step_of(call), json.loads(call.user)
        if step == "chapters":
            self._renumber(material)
        reply = self._renumbered[step] if step == "architecture" else getattr(self, f"_{step}")(material)
        # An API's strict schema has the model write out the empty fields too.
        return (SCHEMAS | {"outline": Outline})[step].model_validate(reply).model_dump_json()

    def _stated(self, feature, *, stated=True):
        proposed = {question["proposed"] for question in self._replies["plan"].get("questions", ())}
        return [requirement for requirement in feature["requirements"] if (requirement["id"] in proposed) != stated]

    def _outline(self, _):
        plan = self._replies["plan"]
        features = [
            feature | {"statements": sorted({number for one in own for number in one["statements"]})}
            for feature in plan["features"]
            if (own := self._stated(feature))
        ]
        every = [requirement for feature in plan["features"] for requirement in feature["requirements"]]
        asked = [
            n
            for feature in plan["features"]
            for one in self._stated(feature, stated=False)
            for n in one.get("statements", ())
        ]
        return {
            "title": plan["title"],
            "summary": plan["summary"],
            "actors": list(dict.fromkeys(one["actor"] for one in every if one.get("actor"))),
            "features": [{name: value for name, value in one.items() if name != "requirements"} for one in features],
            "context": plan["context"] | {"question": sorted({*plan["context"].get("question", ()), *asked})},
        }

    def _plan(self, material):
        plan, names = self._replies["plan"], material.get("yours")
        if "outline" not in material:
            return plan
        features = [
            {"name": feature["name"], "requirements": own}
            for feature in plan["features"]
            if (not names or feature["name"] in names) and (own := self._stated(feature, stated=bool(names)))
        ]
        own = [requirement for feature in features for requirement in feature["requirements"]]
        cited = {number for requirement in own for number in requirement.get("statements", ())}
        ids = {one["id"]: f"N{number}" for number, one in enumerate(own, int(material["first_free_id"][1:]))}
        others = (one for feature in plan["features"] for one in feature["requirements"] if one not in own)
        shared = [number for requirement in others for number in requirement.get("statements", ())]
        context = plan["context"] | {"note": [*plan["context"].get("note", ()), *shared]}
        reply = {
            "features": features,
            "context": {role: sorted(cited.intersection(numbers)) for role, numbers in context.items()},
            "questions": [] if names else plan.get("questions", []),
            "verbatim": [key for key in plan.get("verbatim", ()) if key in ids],
        }
        return _with_ids(reply, ids)

    def _renumber(self, material):
        """The proposed answers now come after the other requirements, so ids have moved."""
        recorded = self._replies["plan"]["features"]
        texts = [" ".join(one["text"].split()) for feature in recorded for one in feature["requirements"]]
        lines = [line.partition("\n")[0] for feature in material["prd"] for line in feature["requirements"]]
        ids = {
            f"R-{number:03}": next(line.split()[0] for line in lines if line.endswith(text))
            for number, text in enumerate(texts, 1)
        }
        names = [feature["name"] for feature in material["prd"]]
        ids |= {f"F-{number:02}": f"F-{names.index(one['name']) + 1:02}" for number, one in enumerate(recorded, 1)}
        self._renumbered = _with_ids(self._replies, ids)

    def _chapters(self, material):
        whole, wanted = self._renumbered["chapters"], material.get("stories_for", "").split()
        reply = {name: whole.get(name, []) for name in material["write"]}
        if "stories" in reply:
            reply["stories"] = [story for story in whole["stories"] if set(story["cites"]) & set(wanted)]
        return reply

    def _units(self, material):
        """A unit that straddles two shares is written in each, with its interfaces in the first."""
        whole = self._renumbered["units"]["units"]
        wanted = {line.split()[0] for entry in material.get("to_place", ()) for line in entry["requirements"]}
        may_need = wanted | {line.split()[0] for line in material.get("placed_by_others", ())}
        first_of = {unit["id"]: unit["requirements"][0] for unit in whole if unit.get("requirements")}
        units = []
        for unit in whole:
            own = [key for key in unit.get("requirements", ()) if key in wanted]
            sets_up = unit["id"] == "SETUP" and material.get("give_setup")
            if own or sets_up:
                needs = [key for need in unit.get("needs", ()) if (key := first_of.get(need, need)) in may_need]
                is_main = sets_up or (unit["id"] != "SETUP" and first_of[unit["id"]] in wanted)
                rest = {} if is_main else {"id": f"{unit['id']}-rest", "interfaces": [], "checks": []}
                units.append(unit | {"requirements": own, "needs": needs} | rest)
        return {"units": units}


def _with_ids(reply, ids):
    return json.loads(
        re.sub(r'(?<=")(N\d+|[RF]-\d+)(?=")', lambda found: ids.get(found[0], found[0]), json.dumps(reply))
    )
