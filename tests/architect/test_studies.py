"""Domain modelling and pattern selection: when they are done, and what code holds them to."""

import json

import pytest

from tests.support.author import amended, step_of

SHOP = (
    "Customers can place an order.",
    "An order holds at most 20 items.",
    "Customers can pay by card or by bank transfer.",
    "Customers can edit a delivery address.",
)


def studies(project):
    return {one["method"]: one for one in project.settled()["studies"]}


def verdicts(project):
    return {method: one["verdict"] for method, one in studies(project).items()}


def questions(project):
    return [one for one in project.items("/interventions") if one["reason"] == "design_question"]


def citing(material, words):
    return [one["id"] for one in material["requirements"] if words in one["text"]]


def modelling(draft, material):
    found = {"Order": "order", "Basket": "place", "Delivery address": "address", "Coupon": "coupon"}
    for name, words in found.items():
        if ids := citing(material, words):
            meaning = " ".join(one["text"] for one in material["requirements"] if one["id"] in ids)
            concept = {"name": name, "kind": "entity", "context": "Sales", "meaning": meaning}
            draft["concepts"].append(concept | {"requirement_ids": ids})


def choosing(*choices):
    def edit(draft, material):
        for name, problem, words in choices:
            pattern = {"name": name, "problem": problem, "role": "It does that.", "module": "Core"}
            draft["patterns"].append(pattern | {"requirement_ids": citing(material, words) or ["R-404"]})

    return edit


@pytest.mark.parametrize(
    ("said", "accepted", "expected"),
    [
        ("Sellers can choose a pricing strategy and a custom domain.", {}, {}),
        ("Use DDD.", {}, {"ddd": "enabled"}),
        ("Do not use DDD.", {"instructions": "请选择合适的设计模式"}, {"ddd": "disabled", "patterns": "enabled"}),
        ("Use DDD.", {"ddd": False}, {"ddd": "disabled"}),
        ("Use DDD.", {"instructions": "不要用 DDD"}, {"ddd": "disabled"}),
        ("\n# Out of scope\n- DDD\n- Gift cards", {}, {"ddd": "disabled"}),
        ("\nDo not use:\n- Design patterns\n- Microservices", {}, {"patterns": "disabled"}),
    ],
)
def test_the_brief_the_instructions_and_the_flags_decide_in_that_order(server, said, accepted, expected):
    project = server.project(*SHOP, said)

    project.accept(**accepted)

    assert (verdicts(project), questions(project)) == (expected, [])


def test_a_doubt_is_asked_once_and_the_answer_stands_until_a_plain_later_word(server):
    project = server.project(*SHOP)
    project.accept(instructions="Maybe DDD?")
    (question,) = questions(project)
    assert "Maybe DDD?" in question["questions"][0]

    project.decide(question, "no")
    project.say("Customers can rate a seller. We might use DDD for the ratings.")
    assert (verdicts(project), questions(project)) == ({"ddd": "disabled"}, [])

    project.say("Customers can return an item. Model the returns with DDD.")
    assert verdicts(project) == {"ddd": "enabled"}


def test_a_flag_outlasts_the_words_before_it(server):
    project = server.project(*SHOP, "The back end must use DDD.")
    project.accept(ddd=False)

    project.say("Customers can rate a seller.")

    assert verdicts(project) == {"ddd": "disabled"}


@pytest.mark.parametrize("text", [None, "The back end must use PostgreSQL."], ids=["removed", "reworded"])
def test_a_study_goes_with_the_requirement_that_asked_for_it(server, text):
    project = server.project(*SHOP, "The back end must use DDD.", handoff="auto")
    (key,) = studies(project)["ddd"]["requirement_ids"]

    project.edit(key, text=text) if text else project.remove(key)

    assert (verdicts(project), project.settled()["warnings"]) == ({"ddd": "disabled"}, [])


def test_under_rules_a_study_waits_with_a_warning_and_makes_no_further_revision(server):
    project = server.project(*SHOP)

    project.accept(ddd=True)

    assert [one["code"] for one in project.settled()["warnings"]] == ["needs_model"]
    assert [project.accept(**flags)["outcome"] for flags in ({}, {"ddd": True})] == ["unchanged"] * 2


def test_no_model_is_asked_for_a_study_that_nobody_wants(claude):
    claude.project(*SHOP, "Do not use DDD.").accept()

    assert not {"domain", "patterns"} & {step_of(call) for call in claude.model.calls}


def test_concepts_are_marked_by_code_and_a_patch_reads_only_what_changed(claude):
    claude.model.respond = amended(domain=modelling)
    project = claude.project(*SHOP)
    project.accept(ddd=True)
    before = {one["name"]: one for one in studies(project)["ddd"]["concepts"]}
    bases = {name: one["basis"] for name, one in before.items()}
    assert bases == {"Order": "observed", "Basket": "inferred", "Delivery address": "observed"}
    claude.model.calls.clear()

    project.remove(project.requirement("address")["id"])
    project.settled()
    project.say("Customers can redeem a coupon on an order.")

    after = {one["name"]: one for one in studies(project)["ddd"]["concepts"]}
    (told,) = [json.loads(call.user) for call in claude.model.calls if step_of(call) == "domain"]
    assert [one["id"] for one in told["requirements"]] == ["R-005"]
    assert (list(after), after["Basket"]) == (["Order", "Basket", "Coupon"], before["Basket"])
    assert after["Order"] == before["Order"] | {"requirement_ids": ["R-001", "R-002", "R-005"]}


def test_a_pattern_needs_a_problem_of_its_own_that_is_wanted(claude):
    claude.model.respond = amended(
        patterns=choosing(
            ("Strategy", "Ways to pay vary.", "pay"),
            ("Factory", "ways to pay vary", "pay"),
            ("Command", "Changes must be reversible.", "address"),
            ("Singleton", "There is one database.", "nowhere"),
            ("None", "Orders are simple.", "order"),
        )
    )
    project = claude.project(*SHOP, "We do not need undo.")

    project.accept(patterns=True)

    study = studies(project)["patterns"]
    assert [(one["name"], one["requirement_ids"]) for one in study["patterns"]] == [("Strategy", ["R-003"])]
    assert [line.partition(":")[0] for line in study["set_aside"]] == ["Factory", "Command", "Singleton"]
    assert "we do not need undo" in study["set_aside"][1]


def test_a_pattern_follows_its_module_and_goes_with_its_problem(claude):
    claude.model.respond = amended(patterns=choosing(("Strategy", "Ways to pay vary.", "pay")))
    project = claude.project(*SHOP)
    project.accept(patterns=True)

    shop = {"name": "Shop", "responsibility": "Sells.", "stack": "Go", "depends_on": [], "replaces": ["Core"]}
    project.request("PUT", "/module-map", json={"modules": [shop]})
    assert [one["module"] for one in studies(project)["patterns"]["patterns"]] == ["Shop"]

    claude.model.respond = amended()
    project.edit("R-003", text="Customers can pay by card.")
    study = studies(project)["patterns"]
    assert (study["done"], study["patterns"]) == (True, [])
