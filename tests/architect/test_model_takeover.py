"""The openai engine takes over projects that the rules engine began."""

import shutil

import pytest

from bench.synthetic import backlog
from tests.support.author import author, step_of
from tests.support.devloop import running
from tests.support.standin import StandIn

BRIEF = "Members can borrow a tool. A member can hold at most 3 tools at a time. Staff can add a tool."


@pytest.fixture(scope="module")
def begun(tmp_path_factory):
    """A data folder that no server holds, and its projects."""
    folder = tmp_path_factory.mktemp("begun")
    with running(folder) as rules:
        projects = {name: rules.project(BRIEF) for name in ("undesigned", "waiting")}
        projects["waiting"].accept(ddd=True)
        for size in (400, 1200):
            projects[size] = rules.project()
            projects[size].upload("backlog.md", backlog(size))
            projects[size].accept()
    return folder, projects


@pytest.fixture(scope="module")
def _local(begun, tmp_path_factory):
    folder = shutil.copytree(begun[0], tmp_path_factory.mktemp("local"), dirs_exist_ok=True)
    with StandIn(author) as model, running(folder, **model.env("openai")) as server:
        yield model, {name: one.on(server) for name, one in begun[1].items()}


@pytest.fixture
def local(_local):
    _local[0].respond = author
    _local[0].calls.clear()
    return _local


def test_a_model_designs_and_patches_a_prd_that_the_rules_drafted(local):
    project = local[1]["undesigned"]

    assert project.accept()["engine"] == "openai"
    project.pass_all_units()
    edited = project.edit(project.requirement("at most")["id"], text="A member can hold at most 5 tools at a time.")
    assert edited["outcome"] == "published", edited["error"]
    project.settled()

    limit = project.unit_of("at most")
    assert [unit for unit in project.units.values() if unit["status"] != "passed"] == [limit]
    assert ("at most 5" in str(limit["contract"]), "at most 3" in str(limit["contract"])) == (True, False)


def test_a_study_that_waited_is_done_by_the_first_run_that_has_a_model(local):
    model, project = local[0], local[1]["waiting"]

    outcomes = [project.accept()["outcome"] for _ in range(2)]

    assert (outcomes, [step_of(call) for call in model.calls]) == (["published", "unchanged"], ["domain"])
    assert (project.settled()["studies"][0]["done"], project.settled()["warnings"]) == (True, [])


def test_a_change_costs_as_much_in_a_large_prd_as_in_a_small_one(local):
    (model, projects), tokens = local, []

    for project in (projects[400], projects[1200]):
        project.say("Visitors can print a badge.")
        # Or one patch might serve both changes in one project and not in the other.
        project.settled()
        project.edit("R-001", text="Managers can archive a report.")
        assert project.settled()["prd_rev"] == 3
        own = model.calls
        tokens.append({step: max(c.input_tokens for c in own if step_of(c) == step) for step in map(step_of, own)})
        model.calls.clear()

    assert tokens[1] == pytest.approx(tokens[0], rel=0.15)
    assert tokens[0].keys() >= {"change", "patch"}


def test_a_budget_stops_a_run_and_each_acceptance_goes_further(begun, tmp_path):
    folder = shutil.copytree(begun[0], tmp_path / "data")
    caps = {"DEVLOOP_TOKEN_BUDGET": "100", "DEVLOOP_MODEL_CONCURRENCY": "1"}
    with StandIn(author) as model, running(folder, **model.env("openai"), **caps) as capped:
        project = begun[1]["undesigned"].on(capped)
        result = project.accept()
        assert (result["error"]["code"], len(model.calls)) == ("token_budget", 1)

        for _ in range(10):
            result = result if result["ok"] else project.accept()

    assert (result["outcome"], result["engine"]) == ("published", "openai")
    assert len({call.user for call in model.calls}) == len(model.calls)
