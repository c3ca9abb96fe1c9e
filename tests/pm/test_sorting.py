"""A person says what statements are, and the PRD follows."""

import pytest

from tests.support.agent import answer_all, next_draft, send_reply
from tests.support.author import reply_to, requirements_of
from tests.support.devloop import checked
from tests.support.site_rules import site_faults

POOL = """\
# Pool

## Booking
- Swimmers must be able to book a lane.
- Swimmers must be able to cancel a booking within 2 hours.
- Coaches must be able to publish a timetable.

## Lockers
- Swimmers must be able to hire a locker.
- The system shall send a receipt for each hire.

## Out of scope
- Selling swimwear is out of scope.
"""


@pytest.fixture
def pool(server):
    project = server.project()
    assert project.upload("pool.md", POOL)["outcome"] == "published"
    return project


def sort(project, **roles):
    """By a word of each statement."""
    result = project.sort({project.statement(word)["id"]: role for word, role in roles.items()})
    assert result["ok"], result
    return result


def post(project, *changes, **fields):
    return project.request("POST", "/statements", json={"changes": list(changes), **fields})


def test_each_statement_is_listed_with_its_role_and_what_it_stands_under(pool):
    lane = pool.statement("book a lane")

    assert (lane["id"], lane["role"], lane["sure"], lane["under"]) == (
        "ST-1.3",
        "requirement",
        True,
        ["Pool", "Booking"],
    )
    assert lane["requirement_ids"] == [pool.requirement("book a lane")["id"]]
    assert [statement["text"] for statement in pool.items("/statements", role="exclusion")] == [
        "Selling swimwear is out of scope."
    ]
    assert pool.statement("Lockers")["role"] == "context"


def test_several_corrections_are_one_revision_and_their_units_go(pool):
    pool.accept()
    ids = {word: pool.requirement(word)["id"] for word in ("hire a locker", "timetable", "receipt")}

    result = sort(pool, locker="exclusion", timetable="context", receipt="question")

    assert (result["outcome"], result["prd_rev"]) == ("published", 2)
    assert result["change_summary"].startswith("Sorted 3 statements")
    assert pool.get(f"/requirements/{ids['hire a locker']}")["kind"] == "out_of_scope"
    assert pool.texts.keys().isdisjoint([ids["timetable"], ids["receipt"]])
    assert [pool.statement(word)["role"] for word in ids] == ["exclusion", "context", "question"]
    assert "The system shall send a receipt" in pool.page("index.html").partition("panel-questions")[2]
    pool.settled()
    assert {key for unit in pool.units.values() for key in unit["requirement_ids"]}.isdisjoint(ids.values())
    assert site_faults(pool.folder / "prd") == []


@pytest.mark.parametrize("other", ["exclusion", "question", "context"])
def test_a_statement_becomes_a_requirement_again_in_its_own_words_and_feature(pool, other):
    before = pool.requirement("timetable")
    sort(pool, timetable=other)

    sort(pool, timetable="requirement")

    after = pool.requirement("timetable")
    assert [after[name] for name in ("text", "kind", "feature_id", "source")] == [
        before[name] for name in ("text", "kind", "feature_id", "source")
    ]
    assert pool.story_of(after["id"])
    assert pool.statement("timetable")["requirement_ids"] == [after["id"]]
    assert not [item for item in pool.items("/items") if item["type"] == "question" and "timetable" in item["text"]]


def test_a_requirement_stays_while_another_statement_states_it(pool):
    pool.say("Coaches must be able to publish a timetable. Coaches must be able to close a lane.")
    first, second = [statement["id"] for statement in pool.items("/statements") if "timetable" in statement["text"]]

    pool.sort({first: "context"})
    assert pool.requirement("timetable")

    pool.sort({second: "context"})
    assert not [text for text in pool.texts.values() if "timetable" in text]


def test_the_wording_that_an_edit_replaced_does_not_keep_a_requirement(pool):
    key = pool.requirement("hire a locker")["id"]
    pool.edit(key, text="Swimmers must be able to hire a cabin.")

    sort(pool, cabin="context")

    assert key not in pool.texts


@pytest.mark.parametrize(("option", "hours", "role"), [("replace", "2", "requirement"), ("keep", "6", "context")])
def test_a_new_requirement_that_contradicts_the_prd_waits_and_the_rest_lands(pool, option, hours, role):
    sort(pool, cancel="context")
    pool.say("Swimmers must be able to cancel a booking within 6 hours.")
    held = pool.statement("2 hours")["id"]

    result = pool.sort({held: "requirement", pool.statement("timetable")["id"]: "context"})

    assert result["outcome"] == "conflict"
    assert pool.statement("timetable")["role"] == "context"
    assert post(pool, {"id": held, "role": "context"}).status_code == 409
    assert pool.decide(result, option)["ok"]
    assert f"{hours} hours" in pool.requirement("cancel")["text"]
    assert pool.statement("2 hours")["role"] == role


@pytest.mark.parametrize("bad", ["ST-1.99", "ST-2.1", "ST-1.0", "ST-01.3", "R-001", "ST-1.３"])
def test_one_unknown_id_sorts_nothing(pool, bad):
    refused = post(pool, {"id": "ST-1.3", "role": "context"}, {"id": bad, "role": "context"})

    assert (refused.status_code, bad in refused.json()["detail"]) == (404, True)
    assert (pool.rev, pool.statement("book a lane")["role"]) == (1, "requirement")


def test_a_malformed_sorting_is_refused(pool):
    lane = {"id": "ST-1.3", "role": "context"}

    for changes in ([], [lane | {"role": "noise"}], [lane, lane | {"role": "question"}]):
        assert post(pool, *changes).status_code == 400


def test_the_same_call_gives_the_same_run_and_the_same_roles_change_nothing(pool):
    first = pool.sort({"ST-1.3": "context"}, call_id="once")

    assert pool.sort({"ST-1.3": "context"}, call_id="once") == first
    assert post(pool, {"id": "ST-1.3", "role": "question"}, call_id="once").status_code == 409
    assert (pool.sort({"ST-1.3": "context", "ST-1.4": "requirement"})["outcome"], pool.rev) == ("unchanged", 2)


def test_a_document_that_is_sent_again_keeps_the_ids_and_the_sorting(pool):
    longer = POOL.replace("## Lockers", "- Coaches must be able to close a lane.\n\n## Lockers")
    assert pool.upload("pool.md", longer)["outcome"] == "published"
    sort(pool, timetable="context", locker="exclusion", swimwear="requirement")
    listed, texts = pool.items("/statements"), pool.texts

    assert pool.upload("pool.md", longer)["outcome"] == "unchanged"
    moved = longer.replace("- Coaches must be able to publish a timetable.\n", "")
    moved = moved.replace("## Lockers\n", "## Lockers\n- Coaches must be able to publish a timetable.\n")
    assert pool.upload("pool.md", moved)["outcome"] == "unchanged"
    assert pool.say(longer)["outcome"] == "unchanged"

    assert (pool.items("/statements"), pool.texts) == (listed, texts)


def test_an_agent_places_a_sorted_statement_and_can_change_neither_its_role_nor_its_words(pool):
    sort(pool, timetable="context")
    checked(pool.request("PATCH", json={"engine": "agent"}))
    assert pool.sort({pool.statement("timetable")["id"]: "requirement"})["outcome"] == "awaiting_draft"
    draft = next_draft(pool)
    (number,) = (int(line.split()[0]) for line in draft["input"]["a_person_sorted"])

    refused = send_reply(pool, draft, {"context": {"note": [number]}})
    assert f"A person sorted statement {number} as requirement" in refused.text

    answer_all(pool, change=lambda reply, _: requirements_of(reply)[0].update(text="A timetable is shown."))
    assert pool.requirement("timetable")["text"] == "Coaches must be able to publish a timetable."
    assert pool.story_of(pool.requirement("timetable")["id"])


def test_a_redraft_keeps_the_sorting(pool):
    sort(pool, timetable="context", locker="exclusion")
    checked(pool.request("PATCH", json={"engine": "agent"}))
    pool.run("POST", "/redraft")
    draft = next_draft(pool)
    (number,) = (int(line.split()[0]) for line in draft["input"]["a_person_sorted"])

    assert f"A person sorted statement {number} as context" in send_reply(pool, draft, reply_to(draft)).text

    def as_sorted(plan, _):
        for feature in plan["features"]:
            feature["requirements"] = [own for own in feature["requirements"] if own.get("statements") != [number]]
        plan["context"] = {"goal": [number]}

    answer_all(pool, redraft=as_sorted)
    assert pool.rev == 3
    assert [(pool.statement(word)["role"], pool.statement(word)["sorted"]) for word in ("timetable", "locker")] == [
        ("context", True),
        ("exclusion", True),
    ]
