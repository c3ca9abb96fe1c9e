"""Designs on a model: what it is shown, repairs, failures and caps."""

import json

import pytest

from tests.support.architect import MEMBER
from tests.support.author import EXAMPLE, amended, at_first, author, faults_sent, requirements_of, step_of
from tests.support.standin import BAD_KEY

BRIEF = (
    "Members can sign in with a password.",
    "An account is locked after 5 failed sign-in attempts.",
    "Members can book a class.",
    "The back end must use PostgreSQL.",
)


def asked(model, step):
    return [json.loads(call.user) for call in model.calls if step_of(call) == step]


def a_feature_each(plan, _):
    password, lockout, booking, stack = requirements_of(plan)
    plan["features"] = [
        {"name": "Accounts", "requirements": [password, lockout, stack | {"kind": "constraint"}]},
        {"name": "Classes", "requirements": [booking]},
    ]


@pytest.fixture
def club(claude):
    """A PRD of two features, and no design yet."""
    claude.model.respond = amended(plan=a_feature_each)
    project = claude.project(*BRIEF)
    claude.model.respond = author
    claude.model.calls.clear()
    return project


def depending(on):
    def edit(reply, *_):
        for module in reply["modules"]:
            module["depends_on"] = on.get(module["name"], [])

    return edit


CYCLE = {"Accounts": ["Classes"], "Classes": ["Accounts"]}


def test_units_are_cut_with_their_criteria_the_rules_and_the_foundation_in_sight(claude, club):
    def need_sign_in(reply, _):
        for unit in (unit for unit in reply["units"] if unit.get("requirements") == [booking]):
            unit["needs"] = [password]

    booking, password = (club.requirement(words)["id"] for words in ("book", "password"))
    claude.model.respond = amended(units=need_sign_in)

    club.accept()

    (shown,) = asked(claude.model, "units")
    assert {"requirements": [f"{booking} {BRIEF[2]}"], "criteria": [EXAMPLE]} in shown["to_place"]
    assert (BRIEF[3] in json.dumps(shown), shown["stack"]) == (True, "Python")
    assert (shown["entities"][0]["fields"], shown["conventions"]["test_command"]) == (MEMBER["fields"], "pytest")
    assert club.unit_of("book")["depends_on"] == [club.unit_of("password")["id"]]


def test_a_module_that_owns_no_feature_stays(claude, club):
    shared = {"name": "Storage", "responsibility": "Opens the database."}
    claude.model.respond = amended(architecture=lambda reply, _: reply["modules"].append(shared))

    club.accept()

    assert {module["name"] for module in club.settled()["modules"]} == {"Accounts", "Classes", "Storage"}


@pytest.mark.parametrize(
    ("edit", "told"),
    [
        (depending(CYCLE), "Accounts → Classes → Accounts"),
        (depending({"Classes": ["Billing"]}), "Classes depends on Billing"),
        (lambda reply: reply["modules"].pop(), "No module has F-02"),
    ],
    ids=["cycle", "unknown dependency", "homeless feature"],
)
def test_a_faulty_map_is_repaired_before_any_unit_is_paid_for(claude, club, edit, told):
    claude.model.respond = amended(architecture=at_first(edit))

    result = club.accept()

    assert [step_of(call) for call in claude.model.calls[:2]] == ["architecture"] * 2
    assert told in faults_sent(claude.model)
    assert (result["outcome"], len(club.units)) == ("published", 5)


def test_a_map_that_stays_faulty_fails_after_two_repairs_and_publishes_nothing(claude, club):
    claude.model.respond = amended(architecture=depending(CYCLE))

    result = club.accept()

    assert (result["outcome"], result["error"]["code"]) == ("failed", "validation_failed")
    assert [step_of(call) for call in claude.model.calls] == ["architecture"] * 3
    assert (club.get()["design_rev"], club.units) == (0, {})


def test_units_that_leave_a_requirement_out_get_their_fault_back(claude, club):
    lockout = club.requirement("locked")["id"]

    def forget_the_lockout(reply):
        reply["units"] = [unit for unit in reply["units"] if unit.get("requirements") != [lockout]]

    claude.model.respond = amended(units=at_first(forget_the_lockout))

    club.accept()

    assert f"No unit has {lockout}" in faults_sent(claude.model)
    assert (len(claude.model.calls), club.unit_of("locked")["module"]) == (3, "Accounts")


def test_a_requirement_that_is_never_placed_fails_the_run(claude, club):
    claude.model.respond = amended(units=lambda draft, _: draft["units"].clear())

    assert (club.accept()["error"]["code"], club.units) == ("validation_failed", {})


def test_a_failed_run_never_falls_back_and_a_second_acceptance_repeats_no_recorded_call(claude, club):
    claude.model.respond = amended(units=lambda *_: BAD_KEY)
    failed = club.accept()
    answered = {call.user for call in claude.model.calls if call.finished}
    assert (failed["outcome"], club.units, len(answered) > 0) == ("failed", {}, True)
    claude.model.respond = author
    claude.model.calls.clear()

    assert club.accept()["outcome"] == "published"
    assert answered.isdisjoint(call.user for call in claude.model.calls)


def test_a_changed_limit_costs_one_call_which_is_told_the_change_and_what_a_person_wrote(claude, club):
    def check_the_limit(reply, _):
        for unit in reply["units"]:
            unit["checks"] = ["It locks after 5 failed sign-in attempts."]

    def follow_the_limit(reply, material):
        checks = ["It locks after 3 failed sign-in attempts."]
        reply["units"] = [{"id": unit["id"], "title": "Mine", "checks": checks} for unit in material["to_revise"]]

    claude.model.respond = amended(units=check_the_limit, patch=follow_the_limit)
    club.accept()
    lock = club.unit_of("locked")
    club.request("PATCH", f"/units/{lock['id']}", json={"contract_hash": lock["contract_hash"], "title": "Lockout"})
    claude.model.calls.clear()

    club.edit(lock["requirement_ids"][0], text="An account is locked after 3 failed sign-in attempts.")
    architecture = club.settled()

    (told,) = asked(claude.model, "patch")
    (shown,) = [unit for unit in told["to_revise"] if unit["id"] == lock["id"]]
    assert not [step for step in ("architecture", "amendment", "units") if asked(claude.model, step)]
    assert [(change["was"], "after 3" in change["now"]) for change in told["changed"]] == [(BRIEF[1], True)]
    assert (shown["written_by_a_person"], club.unit_of("locked")["title"]) == (["title"], "Lockout")
    assert architecture["version"] == 1
    assert "5" not in json.dumps([unit["contract"] for unit in club.units.values()])


@pytest.mark.parametrize(
    ("text", "patch", "stacks"),
    [
        ("The back end must use MySQL.", {"stack": "Go, MySQL"}, ["Go, MySQL", "Go, MySQL"]),
        (
            "The back end must use PostgreSQL, and Redis for sessions.",
            {"modules": [{"name": "Accounts", "stack": "Go, PostgreSQL, Redis"}]},
            ["Go, PostgreSQL, Redis", "Go, PostgreSQL"],
        ),
    ],
)
def test_a_new_stack_reaches_every_module_and_an_addition_stays_where_it_was_put(claude, club, text, patch, stacks):
    claude.model.respond = amended(
        architecture=lambda reply, _: reply.update(stack="Go, PostgreSQL"), patch=lambda reply, _: reply.update(patch)
    )
    club.accept()

    club.edit(club.requirement("PostgreSQL")["id"], text=text)

    assert [module["stack"] for module in club.settled()["modules"]] == stacks
    assert asked(claude.model, "patch")[-1]["changed"][0]["was"] == BRIEF[3]
