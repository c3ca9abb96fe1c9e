"""What the stand-in answers: a plain but valid reply to whatever a step is given."""

import json
import re

from devloop.text.shortlist import Shortlist
from devloop_pm.material import Case, Claim
from devloop_pm.rules.relations.compare import compare
from tests.support import architect

LANGUAGES = {"English": "en", "Simplified Chinese": "zh"}
FAULTS = "mend_these_faults_and_reply_in_full"
EXAMPLE = "A failure is shown."


def step_of(call):
    return call.schema["title"].removesuffix("Reply").lower()


def part_of(call):
    """Its step; or for a reply of chapters, the first that it writes."""
    return json.loads(call.user).get("write", [step_of(call)])[0]


def author(call):
    return json.dumps(draft_for(call), ensure_ascii=False)


def draft_for(call):
    return _STEPS[step_of(call)](json.loads(call.user))


def reply_to(draft):
    """For an item of `GET /drafts`."""
    return _STEPS[draft["schema"]["title"].removesuffix("Reply").lower()](draft["input"])


def amended(**edits):
    """An author whose replies to the named steps pass through `edit(reply, material)`, which may return a fault."""

    def respond(call):
        draft = draft_for(call)
        fault = edits.get(step_of(call), lambda *_: None)(draft, json.loads(call.user))
        return fault or json.dumps(draft, ensure_ascii=False)

    return respond


def writing(chapter, edit):
    """For `amended(chapters=...)`: edits only the replies that write this chapter."""
    return lambda reply, material: edit(reply, material) if chapter in reply else None


def at_first(edit):
    """For `amended`: spoils a reply, and leaves its repair sound."""

    def spoil(reply, material):
        if FAULTS not in material:
            edit(reply)

    return spoil


def faults_sent(model):
    return " ".join(fault for call in model.calls for fault in json.loads(call.user).get(FAULTS, ()))


def requirements_of(reply):
    return [requirement for feature in reply["features"] for requirement in feature["requirements"]]


def assume(reply, text, question, key="N99"):
    """Adds a question, with a requirement as its proposed answer."""
    reply["features"][0]["requirements"].append({"id": key, "kind": "functional", "text": text, "actor": "member"})
    reply.setdefault("questions", []).append({"text": question, "proposed": key})
    if "stories" in reply:
        reply["stories"].append(story(key, text))


def story(key, text):
    fields = {"title": text[:40], "actor": "member", "want": text, "benefit": "I get my work done"}
    return fields | {"cites": [key], "criteria": [text, EXAMPLE]}


def _claims(lines):
    """Id → the claim and the notes of a requirement's line."""
    found = (re.fullmatch(r"(\S+) (?:\((.*?)\) )?(.*)", line.partition("\n")[0]).groups("") for line in lines)
    return {key: (Claim(key, text, _kind(notes)), notes) for key, notes, text in found}


def _kind(notes):
    return next((kind for kind in ("out_of_scope", "constraint", "non_functional") if kind in notes), "functional")


def _prd(material):
    return _claims(line for feature in material.get("prd", ()) for line in feature["requirements"])


def _plan(material):
    """Each statement is a requirement, in the feature of its heading."""
    name = material["prd"][0]["name"] if "prd" in material else "Core"
    first, features = int(material.get("first_free_id", "N1")[1:]), {}
    drafted = _claims(material.get("drafted_before", ()))
    origins = {notes.split(",")[0].split()[1]: key for key, (_, notes) in drafted.items() if notes.startswith("from")}
    for place, line in enumerate(material.get("statements", ()), first):
        number, _, text = line.partition(" ")
        if text.startswith("# "):
            name = text[2:]
            continue
        fields = {"statements": [int(number)], "kind": "functional", "actor": "member"}
        fields["text"] = re.sub(r"^(- |\(table row\) |\(code\) |\(image\) )", "", text)
        if old := drafted.get(origins.get(number)):
            fields |= {"text": "", "kind": old[0].kind}
        features.setdefault(name, []).append({"id": old[0].id if old else f"N{place}", **fields})
    for key in (key for key, (_, notes) in drafted.items() if notes.startswith("settled")):
        features.setdefault(name, []).insert(0, {"id": key, "kind": drafted[key][0].kind})
    if "outline" in material:
        own = {name: features[name] for name in material.get("yours", ())}
        for number, requirement in enumerate((one for listed in own.values() for one in listed), first):
            requirement["id"] = f"N{number}"
        return {"features": [{"name": name, "requirements": listed} for name, listed in own.items()]}
    listed = [{"name": name, "summary": "Its main job.", "requirements": own} for name, own in features.items()]
    return {"title": "Product", "summary": "What the brief asks for.", "features": listed}


def _outline(material):
    plan = _plan(material)
    for feature in plan["features"]:
        feature["statements"] = [number for one in feature.pop("requirements") for number in one["statements"]]
    return plan


def _change(material):
    """The rules engine says which requirement a statement repeats or changes."""
    reply, prd = {"features": _plan(material)["features"], "stories": [], "conflicts": []}, _prd(material)
    if outdated := [fault.split()[0] for fault in material.get(FAULTS, ()) if " still says " in fault]:
        reply |= {"remove": outdated, "summary": "What the brief asks for."}
    own, shortlist = requirements_of(reply), Shortlist()
    claims = {key: claim for key, (claim, _) in prd.items()}
    claims |= {key: Claim(key, text, "constraint") for key, text in material.get("company_conventions", {}).items()}
    for claim in claims.values():
        shortlist.add(claim.id, claim.text)
    if key := material.get("it_is_the_new_text_of"):
        text, statements = " ".join(one["text"] for one in own), [one["statements"][0] for one in own]
        reply["features"][0]["requirements"] = [{"id": key, "statements": statements, "kind": claims[key].kind}]
        return reply | {"stories": [story(key, text)] * (claims[key].kind != "out_of_scope")}
    cases = [
        Case(Claim(one["id"], one["text"], "functional"), [claims[key] for key in shortlist.nearest(one["text"], 12)])
        for one in own
    ]
    found = {relation.new: relation for relation in compare(LANGUAGES[material["language"]], cases).relations}
    taken = set()
    for requirement in own:
        same = shortlist.worded_as(requirement["text"])
        relation = found.get(requirement["id"])
        if (same or (relation and relation.relation == "duplicate")) and (key := (same or relation.earlier)[0]) in prd:
            if key not in taken:
                requirement |= {"id": key, "text": "", "kind": claims[key].kind}
                taken.add(key)
                continue
        elif relation and relation.relation in ("conflict", "extends"):
            reply["conflicts"].append({"id": requirement["id"], "against": relation.earlier, "why": relation.why})
        reply["stories"].append(story(requirement["id"], requirement["text"]))
    return reply


def _comparison(material):
    def claim(line):
        return next(iter(_claims([line]).values()))[0]

    cases = [Case(claim(case["new"]), list(map(claim, case["earlier"]))) for case in material["cases"]]
    found = compare(LANGUAGES[material["language"]], cases).relations
    kept = {"duplicate": "duplicate", "conflict": "conflict", "extends": "conflict"}
    return {
        "relations": [
            relation.model_dump(include={"new", "why", "earlier"}) | {"relation": kept[relation.relation]}
            for relation in found
            if relation.relation in kept
        ]
    }


def _chapters(material):
    claims = {key: claim for key, (claim, _) in _prd(material).items() if claim.kind != "out_of_scope"}

    def parts(field, **fields):
        return [{field: f"Step {place}", "cites": [key], **fields} for place, key in enumerate(list(claims)[:5], 1)]

    reply = {"stories": [story(key, claims[key].text) for key in material.get("stories_for", "").split()]}
    if "write" not in material:
        shown = (
            entry
            for name in ("passages", "personas", "terms", "metrics", "flows", "views")
            for entry in material.get(name, ())
        )
        return reply | {"still_true": [entry["id"] for entry in shown]}
    reply |= {
        "passages": [{"role": "background", "text": "It is wanted."}],
        "personas": [{"name": "member", "description": "Uses it.", "needs": parts("text")}],
        "terms": [{"name": "Product", "definition": "What is being built."}],
        "flows": [{"name": "Main flow", "actor": "member", "steps": parts("label", kind="action")}],
        "views": [{"name": "Home", "slug": "home", "elements": parts("label", kind="buttons")}],
    }
    return {name: entries for name, entries in reply.items() if name in material["write"]}


_STEPS = {
    "outline": _outline,
    "plan": _plan,
    "change": _change,
    "comparison": _comparison,
    "chapters": _chapters,
    **architect.STEPS,
}
