"""What the stand-in answers the Architect: a plain but valid reply to whatever a step is given."""

CONVENTIONS = {"layout": ["src/: the code", "tests/: its tests"], "api": ["JSON over HTTP."], "test_command": "pytest"}
MEMBER = {"name": "Member", "purpose": "Someone who signs in.", "fields": ["id: id", "email: string; unique"]}


def _modules(material):
    known = {module["name"] for module in material.get("modules", ())}
    return [
        {"name": feature["name"], "features": [feature["id"]]}
        | ({} if feature["name"] in known else {"responsibility": feature["name"]})
        for feature in material["features"]
    ]


def _architecture(material):
    modules = _modules(material)
    for module in modules[1:]:
        module["depends_on"] = [modules[0]["name"]]
    entities = [MEMBER | {"module": modules[0]["name"]}]
    return {"stack": "Python", "modules": modules, "entities": entities, "conventions": dict(CONVENTIONS)}


def _units(material):
    """A unit for each entry, in the module that the code has it in, or else the first."""
    first, units = next((module["name"] for module in material.get("modules", ())), ""), []
    if material.get("give_setup"):
        units.append(
            {"id": "SETUP", "title": "Set up", "module": first, "goal": "Tests run.", "checks": ["They pass."]}
        )
    for number, entry in enumerate(material.get("to_place", ()), 1):
        ids = [line.split()[0] for line in entry["requirements"]]
        module = material.get("found_in_code", {}).get(ids[0], first)
        fields = {"title": f"Build {ids[0]}", "module": module, "goal": f"{ids[0]} is met."}
        units.append({"id": f"N{number}", "requirements": ids, **fields})
    return {"units": units}


STEPS = {
    "architecture": _architecture,
    "amendment": lambda material: {"modules": _modules(material)},
    "units": _units,
    "patch": _units,
    "domain": lambda _: {"concepts": [], "questions": []},
    "patterns": lambda _: {"patterns": [], "set_aside": []},
}
