"""What the stand-in answers the Architect: a plain but valid draft of whatever a step is given."""


def _modules(material):
    def module(feature):
        name = feature.get("module") or feature["name"]
        lists = {"features": [feature["id"]], "entities": [], "offers": [], "depends_on": []}
        return {"name": name, "responsibility": name, "stack": "Python", **lists}

    return {"modules": [module(one) for one in material["features"]]}


def _unit(material, requirements):
    return {
        "requirement_ids": [one["id"] for one in requirements],
        "title": requirements[0]["text"][:40],
        "module": material["module"],
        "goal": requirements[0]["text"],
        "interfaces": [],
        "data": [],
        "checks": [],
        "needs": [],
    }


STEPS = {
    "modules": _modules,
    "units": lambda material: {"units": [_unit(material, [one]) for one in material["requirements"]]},
    "unit": lambda material: _unit(material, material["requirements"]),
    "review": lambda _: {"adrs": [], "insights": []},
    "domain": lambda _: {"concepts": [], "questions": []},
    "patterns": lambda _: {"patterns": [], "set_aside": []},
}
