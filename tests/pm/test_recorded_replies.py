"""A real small model's replies (SmolLM3-3B on llama.cpp), played back through the openai engine."""

import json
from pathlib import Path

import pytest

from tests.support.author import step_of
from tests.support.devloop import running
from tests.support.site_rules import site_faults
from tests.support.standin import StandIn

RECORDED = Path(__file__).parent / "recorded"


def subject_of(material):
    """What tells one call of a step from another in the same run."""
    if "cases" in material:
        return [case["new"]["text"] for case in material["cases"]]
    if "view" in material:
        return [material["view"]["name"]]
    return material.get("account_for") or [one["id"] for one in material["requirements"]]


def playing(replies):
    def respond(call):
        asked = step_of(call), subject_of(json.loads(call.user))
        found = (one["reply"] for one in replies if (one["step"], one["subject"]) == asked)
        # Which requirements are near enough to be compared is up to the shortlist, and may change.
        return json.dumps(next(found, {"relations": []}))

    return respond


@pytest.fixture(scope="module")
def local(tmp_path_factory):
    with StandIn(playing([])) as model, running(tmp_path_factory.mktemp("local"), **model.env("openai")) as server:
        yield server, model


@pytest.mark.parametrize(("language", "old", "new"), [("en", "7 days", "14 days"), ("zh", "2 小时", "4 小时")])
def test_a_brief_a_change_and_a_conflict(local, language, old, new):
    server, model = local
    project, results = server.project(), []

    for run in json.loads((RECORDED / f"{language}.json").read_text()):
        model.respond = playing(run["replies"])
        results.append(project.say(run["text"]))

    assert [(result["outcome"], result["prd_rev"]) for result in results] == [
        ("published", 1),
        ("published", 2),
        ("conflict", 2),
    ]
    assert project.requirement(old)["id"] in results[2]["intervention"]["requirement_ids"]
    assert new in results[2]["conflict_detail"]
    assert {one["priority"] for one in project.items("/requirements")} == {"unset"}
    assert site_faults(project.folder / "prd") == []
