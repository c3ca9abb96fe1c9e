"""What small models do to a draft, and what code makes of it."""

import json

import pytest

from bench.synthetic import backlog
from tests.support.author import amended, step_of


def test_loose_names_and_ids_are_understood_without_a_repair(claude):
    def loosely(draft, _):
        (core,) = draft["modules"]
        core |= {"features": ["core"], "stack": "Python, Redis", "depends_on": ["none", "Redis", "F-1"]}
        draft["modules"].append(core | {"name": "Core again", "features": ["F-01"]})

    def carelessly(draft, _):
        first, second = draft["units"]
        first |= {"requirement_ids": ["r-1"], "title": "Core", "module": "core ", "checks": ["N/A"]}
        second |= {"requirement_ids": ["R-002: Members can rate a class.", "R-904"], "needs": ["", "R1", "R-901"]}

    claude.model.respond = amended(modules=loosely, units=carelessly)
    project = claude.project("Members can book a class.", "Members can rate a class.")
    claude.model.calls.clear()

    project.accept()

    assert [(one["name"], one["depends_on"]) for one in project.settled()["modules"]] == [("Core", [])]
    assert (project.unit_of("book")["contract"]["checks"], project.unit_of("rate")["depends_on"]) == ([], ["U-001"])
    assert (project.unit_of("book")["title"], len(claude.model.calls)) == ("Members can book a class.", 3)


def test_a_record_that_cites_nothing_given_is_dropped(claude):
    def review(draft, _):
        adr = {"slug": "store", "context": "", "consequences": "", "alternatives": ["None"]}
        for decision, key in (("Keep trips on the device.", "R-907"), ("Lock the class row.", "R-001")):
            draft["adrs"].append(adr | {"title": decision, "decision": decision, "requirement_ids": [key]})

    claude.model.respond = amended(review=review)
    project = claude.project("Members can book a class.")

    project.accept()

    assert [(one["title"], one["alternatives"]) for one in project.settled()["adrs"]] == [("Lock the class row.", [])]


@pytest.mark.parametrize(
    ("old", "new", "check", "mended"),
    [
        ("A loan lasts 7 days.", "A loan lasts 2 weeks.", "It is due after 7 days.", ["It is due after 2 weeks."]),
        ("A loan lasts 7 days.", "A loan lasts 9 days.", "It is free for 7 days and late after 8 days.", []),
        ("借期为 7 天。", "借期为 14 天。", "7 天后到期。", ["14 天后到期。"]),
    ],
)
def test_a_copied_line_never_keeps_the_old_limit(claude, old, new, check, mended):
    claude.model.respond = amended(
        units=lambda draft, _: draft["units"][0].update(checks=[check]),
        unit=lambda draft, material: draft.update(material["unit"]),
    )
    project = claude.project(old, handoff="auto")
    project.settled()

    project.edit("R-001", text=new)
    project.settled()

    contract = project.units["U-001"]["contract"]
    assert (contract["goal"], contract["checks"]) == (new, mended)


def test_many_features_are_mapped_in_pieces_and_only_the_faulty_piece_is_repaired(claude):
    def a_feature_each(plan, _):
        for statement in plan["statements"]:
            statement["feature"] = statement["text"]
        plan["features"] = [plan["features"][0] | {"name": one["text"]} for one in plan["statements"]]

    def two_modules(draft, material):
        name, needs = ("Late", [] if "faults" in material else ["Ghost"]) if "map" in material else ("Early", [])
        ids = [one["id"] for one in material["features"]]
        draft["modules"] = [draft["modules"][0] | {"name": name, "features": ids, "depends_on": needs}]

    claude.model.respond = amended(plan=a_feature_each, comparison=lambda draft, _: draft.update(relations=[]))
    project = claude.project(backlog(70))
    claude.model.respond = amended(modules=two_modules)

    project.accept()

    told = [json.loads(call.user) for call in claude.model.calls if step_of(call) == "modules"]
    assert [(len(one["features"]), "faults" in one) for one in told] == [(60, False), (10, False), (10, True)]
    assert [one["name"] for one in project.settled()["modules"]] == ["Early", "Late"]


def test_requirements_that_a_unit_cites_and_says_nothing_of_are_asked_for_again(claude):
    def lump(draft, material):
        first = draft["units"][0] | {"requirement_ids": [one["id"] for one in material["requirements"]]}
        draft["units"] = [first | {"checks": ["A booking past the limit is refused."]}]

    claude.model.respond = amended(units=lump)
    project = claude.project("Members can book a class.", "Managers set a limit.", "Trainers can print a roster.")

    project.accept()

    assert [one["requirement_ids"] for one in project.units.values()] == [["R-001", "R-002"], ["R-003"]]
