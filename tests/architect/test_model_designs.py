"""Designs on a model: what it is shown, repairs, failures and caps."""

import json

import pytest

from tests.support.author import amended, author, step_of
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
    plan["features"] = [plan["features"][0] | {"name": name} for name in ("Accounts", "Classes")]
    for statement in plan["statements"]:
        statement["feature"] = "Classes" if "class" in statement["text"] else "Accounts"
        statement["role"] = "constraint" if "back end" in statement["text"] else "functional"


@pytest.fixture
def club(claude):
    """A PRD of two features, and no design yet."""
    claude.model.respond = amended(plan=a_feature_each)
    project = claude.project(*BRIEF)
    claude.model.respond = author
    claude.model.calls.clear()
    return project


def depending(on, *, repaired=True):
    def edit(draft, material):
        for module in draft["modules"] if not (repaired and "faults" in material) else ():
            module["depends_on"] = on.get(module["name"], [])

    return edit


CYCLE = {"Accounts": ["Classes"], "Classes": ["Accounts"]}


def test_a_batch_is_shown_its_criteria_its_stack_and_the_names_that_its_neighbours_use(claude, club):
    def own_members(draft, _):
        draft["modules"][0] |= {"entities": ["Member"], "offers": ["current_member()"]}

    def need_sign_in(draft, material):
        for unit in draft["units"] if material["module"] == "Classes" else ():
            unit["needs"] = [key for key, text in material["neighbours"].items() if "password" in text]

    claude.model.respond = amended(modules=own_members, units=need_sign_in)

    club.accept()

    (classes,) = [one for one in asked(claude.model, "units") if one["module"] == "Classes"]
    shown = {one["name"]: one for one in classes["map"]}
    assert classes["requirements"][0]["criteria"] == ["A failure is shown."]
    assert (classes["constraints"], shown["Classes"]["stack"]) == ([BRIEF[3]], "Python")
    assert (shown["Accounts"]["entities"], shown["Accounts"]["offers"]) == (["Member"], ["current_member()"])
    assert club.unit_of("book")["depends_on"] == [club.unit_of("password")["id"]]


@pytest.mark.parametrize(
    ("edit", "told"),
    [
        (depending(CYCLE), "Accounts → Classes → Accounts"),
        (depending({"Classes": ["Billing"]}), "Classes depends on Billing"),
        (lambda draft, material: "faults" not in material and draft["modules"].pop() and None, "F-02 is in no"),
    ],
    ids=["cycle", "unknown dependency", "homeless feature"],
)
def test_a_faulty_map_is_repaired_before_any_unit_is_paid_for(claude, club, edit, told):
    claude.model.respond = amended(modules=edit)

    result = club.accept()

    assert [step_of(call) for call in claude.model.calls[:2]] == ["modules", "modules"]
    assert told in asked(claude.model, "modules")[1]["faults"][0]
    assert (result["outcome"], len(club.units)) == ("published", 4)


def test_a_map_that_stays_faulty_fails_after_two_repairs_and_publishes_nothing(claude, club):
    claude.model.respond = amended(modules=depending(CYCLE, repaired=False))

    result = club.accept()

    assert (result["outcome"], result["error"]["code"]) == ("failed", "validation_failed")
    assert [step_of(call) for call in claude.model.calls] == ["modules"] * 3
    assert (club.get()["design_rev"], club.units) == (0, {})


def test_a_requirement_that_is_left_out_is_asked_for_alone(claude, club):
    def forget_the_lock(draft, material):
        draft["units"] = [one for one in draft["units"] if "locked" not in one["goal"] or "part" in material]

    claude.model.respond = amended(units=forget_the_lock)

    club.accept()

    assert [one["text"] for one in asked(claude.model, "units")[-1]["requirements"]] == [BRIEF[1]]
    assert (len(claude.model.calls), club.unit_of("locked")["module"]) == (5, "Accounts")


def test_a_requirement_that_is_never_placed_fails_the_run(claude, club):
    claude.model.respond = amended(units=lambda draft, _: draft["units"].clear())

    assert (club.accept()["error"]["code"], club.units) == ("validation_failed", {})


def test_a_failed_run_never_falls_back_and_a_second_acceptance_repeats_no_recorded_call(claude, club):
    claude.model.respond = amended(review=lambda *_: BAD_KEY)
    failed = club.accept()
    answered = {call.user for call in claude.model.calls if call.finished}
    assert (failed["outcome"], club.units, len(answered) > 0) == ("failed", {}, True)
    claude.model.respond = author
    claude.model.calls.clear()

    assert club.accept()["outcome"] == "published"
    assert answered.isdisjoint(call.user for call in claude.model.calls)


def test_a_changed_limit_costs_one_call_which_is_told_the_change_and_what_a_person_wrote(claude, club):
    def check_the_limit(draft, _):
        for unit in draft["units"]:
            unit["checks"] = ["It locks after 5 failed sign-in attempts.", "A right password is logged."]

    claude.model.respond = amended(units=check_the_limit, unit=lambda draft, material: draft.update(material["unit"]))
    club.accept()
    lock = club.unit_of("locked")
    club.request("PATCH", f"/units/{lock['id']}", json={"contract_hash": lock["contract_hash"], "title": "Lockout"})
    claude.model.calls.clear()

    club.edit(lock["requirement_ids"][0], text="An account is locked after 3 failed sign-in attempts.")
    architecture = club.settled()

    (told,) = asked(claude.model, "unit")
    assert not [step for step in ("modules", "units", "review") if asked(claude.model, step)]
    assert (told["no_longer"], told["by_a_person"], told["unit"]["title"]) == ([BRIEF[1]], ["title"], "Lockout")
    assert (told["now"], architecture["version"]) == (["An account is locked after 3 failed sign-in attempts."], 1)
    # The model copied the old contract, limit and all; and it had lent the limit to the other units.
    assert club.unit_of("locked")["contract"]["checks"][0] == "It locks after 3 failed sign-in attempts."
    assert "5" not in json.dumps([one["contract"] for one in club.units.values()])


@pytest.mark.parametrize(
    ("text", "stacks"),
    [
        ("The back end must use MySQL.", ["Go, MySQL", "Go, MySQL"]),
        ("The back end must use PostgreSQL, and Redis for sessions.", ["Go, PostgreSQL, Redis", "Go, PostgreSQL"]),
    ],
)
def test_a_retired_stack_leaves_every_module_and_an_addition_stays_where_it_was_put(claude, club, text, stacks):
    def stacked(stack):
        return amended(modules=lambda draft, _: [one.update(stack=stack) for one in draft["modules"]] and None)

    claude.model.respond = stacked("Go, PostgreSQL")
    club.accept()
    claude.model.respond = stacked(stacks[0])

    club.edit(club.requirement("PostgreSQL")["id"], text=text)

    assert [one["stack"] for one in club.settled()["modules"]] == stacks
    assert asked(claude.model, "modules")[-1]["retired"] == [BRIEF[3]]
