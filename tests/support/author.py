"""What the stand-in answers: a plain but valid draft of whatever a step is given."""

import json
from types import SimpleNamespace

from devloop_pm.engine import Case, Claim
from devloop_pm.rules.relations.compare import compare
from tests.support import architect

LANGUAGES = {"English": "en", "Simplified Chinese": "zh"}


def step_of(call):
    return call.schema["title"].removesuffix("Draft").removesuffix("Reply").lower()


def author(call):
    return json.dumps(draft_for(call), ensure_ascii=False)


def draft_for(call):
    return _STEPS[step_of(call)](json.loads(call.user))


def reply_to(draft):
    """For an item of `GET /drafts`."""
    return draft_for(SimpleNamespace(schema=draft["schema"], user=json.dumps(draft["input"])))


def amended(**edits):
    """An author whose drafts of the named steps pass through `edit(draft, material)`, which may return a fault."""

    def respond(call):
        draft = draft_for(call)
        fault = edits.get(step_of(call), lambda *_: None)(draft, json.loads(call.user))
        return fault or json.dumps(draft, ensure_ascii=False)

    return respond


def wanted(text, number=0, feature="Core"):
    return {"n": number, "role": "functional", "text": text, "priority": "unset", "actor": "member", "feature": feature}


def _plan(material):
    feature = (material.get("prd", {}).get("features") or [{"name": "Core", "area": ""}])[0]
    view = (material.get("prd", {}).get("views") or ["Home"])[0]
    said = [one for one in material["brief"] if one["n"] in material["account_for"]]
    return {
        "statements": [wanted(one["text"], one["n"], feature["name"]) for one in said],
        "inferred": [],
        "features": [{**feature, "summary": "Its main job.", "view": view, "view_slug": "home", "view_kind": "screen"}],
        "title": "Product",
        "summary": "What the brief asks for.",
        "actors": ["member"],
        "terms": ["Product"],
        "conventions": [],
        "questions": [],
    }


def _comparison(material):
    def claim(one):
        return Claim(one["id"], one["text"], "out_of_scope" if one.get("out_of_scope") else "functional")

    cases = [Case(claim(one["new"]), [claim(other) for other in one["earlier"]]) for one in material["cases"]]
    return compare(LANGUAGES[material["language"]], cases).model_dump()


def _parts(material, part):
    return [part(one["text"]) | {"requirement_ids": [one["id"]]} for one in material["requirements"][:5]]


def _stories(material):
    def story(one):
        fields = {"title": one["text"][:40], "actor": "member", "want": one["text"], "benefit": "I get my work done"}
        return fields | {"requirement_ids": [one["id"]], "criteria": [one["text"], "A failure is shown."]}

    return {"stories": [story(one) for one in material["requirements"]]}


def _personas(material):
    needs = _parts(material, lambda text: {"text": text})
    return {
        "personas": [{"name": "member", "description": "Uses it.", "needs": needs, "statements": []}],
        "questions": [],
    }


def _flows(material):
    steps = _parts(material, lambda text: {"kind": "action", "label": text, "otherwise": ""})
    return {"flows": [{"name": "Main flow", "actor": "member", "steps": steps}] if steps else [], "questions": []}


def _view(material):
    elements = _parts(material, lambda text: {"kind": "buttons", "label": text, "items": []})
    return {"purpose": "Where the work is done.", "elements": elements, "questions": []}


def _glossary(material):
    term = {"definition": "What is being built.", "statements": [], "requirement_ids": []}
    return {"terms": [{"name": name, **term} for name in material["terms"]], "questions": []}


_STEPS = {
    "plan": _plan,
    "comparison": _comparison,
    "background": lambda _: {"background": [{"text": "It is wanted.", "statements": []}], "goals": [], "questions": []},
    "personas": _personas,
    "glossary": _glossary,
    "metrics": lambda _: {"metrics": [], "questions": ["What number would show success?"]},
    "flows": _flows,
    "stories": _stories,
    "view": _view,
    **architect.STEPS,
}
