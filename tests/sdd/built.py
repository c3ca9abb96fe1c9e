"""Designs made straight from records, for shapes and texts that no engine would give."""

import random
from secrets import token_hex

from devloop.contracts.design import Adr, Contract, DesignChange, Entity, Insight, Module, Operation, Unit
from devloop.contracts.fields import ProjectKey
from devloop.contracts.prd import Change, Requirement, Source, Story
from devloop.contracts.studies import Concept, Pattern, Study
from devloop.project.actions import follow_adrs
from devloop.project.contract import contract_hash, held
from devloop.project.design import Edition
from devloop.project.state import Project
from devloop.sdd.site import sdd_files


def designed(words=lambda field: field, modules=3, units=6, language="en"):
    """`words` gives each free text from its field's name. Dependencies are random, and the same every time."""
    chance, project = random.Random(1), Project(ProjectKey("c", token_hex(4)))
    names = [words(f"name {number}") for number in range(modules)]
    keys = [f"{number:03}" for number in range(1, units + 1)]

    def earlier(own, place):
        near = own[max(place - 40, 0) : place]
        return tuple(chance.sample(near, min(len(near), chance.randint(0, 2))))

    def requirement(key):
        source = Source(call_id="c", origin=words("origin"), quote=words("quote"))
        own = {"text": words("requirement"), "kind": "functional", "inferred": False, "source": source}
        return Requirement(id=f"R-{key}", rev=1, feature_id="F-01", actor="", **own)

    def story(key):
        told = {"title": words("story"), "actor": "", "want": "", "benefit": "", "criteria": ()}
        return Story(id=f"S-{key}", rev=1, basis="derived", feature_id="F-01", requirement_ids=[f"R-{key}"], **told)

    def unit(place, key):
        contract = Contract(
            goal=words("goal"),
            requirements=held([requirement(key)]),
            acceptance_criteria=[words("criterion")],
            interfaces=[Operation(signature=words("signature"), purpose=words("purpose"))],
            data=[Entity(name=words("entity"), fields=[words("field")])],
            checks=[words("check")],
            notes=words("notes"),
        )
        return Unit(
            id=f"U-{key}",
            rev=1,
            title=words("title"),
            module=names[place * modules // units],
            requirement_ids=[f"R-{key}"],
            depends_on=[f"U-{other}" for other in earlier(keys, place)],
            contract=contract,
            contract_hash=contract_hash(contract),
        )

    def texts(*fields):
        return {field: words(field) for field in fields}

    run = {"rev": 1, "engine": "claude", "call_id": "c", **texts("origin", "summary")}
    told = {"requirements": list(map(requirement, keys)), "stories": list(map(story, keys))}
    project.prd = project.prd.after(Change(**run, **told, language=language, title=words("product"), iso_ts=""))
    cited, made = {"requirement_ids": ["R-001"]}, [unit(*pair) for pair in enumerate(keys)]
    adr = texts("title", "context", "decision", "consequences") | {"alternatives": [words("alternative")]}
    study = {"verdict": "enabled", "done": True, "because": words("because"), "questions": [words("question")]}
    concepts = [
        Concept(name=words("concept"), kind="aggregate", basis=basis, **texts("context", "meaning"), **cited)
        for basis in ("observed", "inferred")
    ]
    pattern = Pattern(name=words("pattern"), module=names[0], **texts("problem", "role"), **cited)
    publish(
        project,
        **run,
        modules=[
            Module(name=name, depends_on=earlier(names, place), **texts("responsibility", "stack"))
            for place, name in enumerate(names)
        ],
        units=made,
        assignments={one.id.replace("U", "S"): [one.module] for one in made},
        adrs=[Adr(id="ADR-001", rev=1, slug="first", **adr, **cited)],
        insights=[Insight(id="I-001", rev=1, kind="risk", text=words("insight"), modules=names[:1], **cited)],
        studies=[
            Study(method="ddd", concepts=concepts, **study),
            Study(method="patterns", patterns=[pattern], set_aside=[words("aside")], **study),
        ],
    )
    return project


def publish(project, **fields):
    before = project.design
    usual = {"rev": before.rev + 1, "prd_rev": 1, "engine": "claude", "call_id": "c", "origin": "sam"}
    change = DesignChange(**usual | fields)
    design = project.design = before.after(change, project.prd)
    replaced = {key: before.units[key] for key in (*design.diff.changed, *design.diff.removed)}
    project.editions.append(Edition(change.rev, "2027-01-01T00:00:00Z", token_hex(), change, design.diff, replaced))
    follow_adrs(project.work, change.adrs)


def drawn(project):
    return {path: file if isinstance(file, bytes) else file.draw() for path, file in sdd_files(project).items()}


def written(project, folder):
    for path, content in drawn(project).items():
        (folder / path).parent.mkdir(parents=True, exist_ok=True)
        (folder / path).write_bytes(content)
    return folder
