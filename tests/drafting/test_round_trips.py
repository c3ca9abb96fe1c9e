"""A brief and its changes, drafted by a coding agent."""

import pytest

from tests.drafting.stories import FIRST_STEPS, GYM, current_text, designed, rewording, steps, tell
from tests.support.agent import answer_all, next_draft
from tests.support.author import requirements_of
from tests.support.site_rules import site_faults

LONGER = {"R-002": "Sessions last until sign-out.", "R-004": "A class has at most 20 places."}
FEEDBACK = "Keep people signed in, and let 20 into a class."


def test_sixty_statements_reach_a_prd_and_a_design_in_four_drafts(server):
    lines = [f"Clerks can file form X{number}." for number in range(60)]

    project = designed(server, *lines)

    assert steps(project.drafts) == FIRST_STEPS
    assert list(project.texts.values()) == lines
    assert {key for unit in project.units.values() for key in unit["requirement_ids"]} == project.texts.keys()
    assert {project.result(draft["call_id"])["engine"] for draft in project.drafts} == {"agent"}
    assert site_faults(project.folder / "prd") == []


def test_an_addition_takes_two_drafts_and_no_decision(gym):
    gym.pass_all_units()

    result, drafted = tell(gym, "Members can rate a trainer.")

    assert (result["outcome"], drafted) == ("published", ["change", "patch"])
    assert [unit for unit in gym.units.values() if unit["status"] != "passed"] == [gym.unit_of("rate a trainer")]


def test_all_the_changes_of_one_text_are_one_decision_and_take_two_drafts(gym):
    before = gym.texts
    gym.pass_all_units()

    result, drafted = tell(gym, FEEDBACK, change=rewording(LONGER))
    (conflict,) = gym.items("/interventions")
    assert (result["outcome"], conflict["requirement_ids"], gym.texts) == ("conflict", list(LONGER), before)
    assert gym.decide(conflict, "replace")["outcome"] == "published"

    assert [*drafted, *steps(answer_all(gym))] == ["change", "patch"]
    assert gym.texts == before | LONGER
    assert [unit["requirement_ids"] for unit in gym.units.values() if unit["status"] != "passed"] == [
        [key] for key in LONGER
    ]


def test_keeping_the_prd_costs_no_draft_and_leaves_no_trace_of_the_change(gym):
    before = current_text(gym)
    result, _ = tell(gym, FEEDBACK, change=rewording(LONGER))

    assert gym.decide(result, "keep")["ok"]

    assert (answer_all(gym), gym.items("/interventions")) == ([], [])
    assert (gym.texts["R-004"], "20 places" in current_text(gym), "12 places" in before) == (GYM[-1], False, True)


def test_a_conflict_can_be_answered_in_words(gym):
    result, _ = tell(gym, "A class has at most 20 places.")

    decided = gym.decide(result, text="Make it 16.")
    answer_all(gym, change=rewording({"R-004": "A class has at most 16 places."}))

    assert (gym.result(decided["call_id"])["outcome"], gym.items("/interventions")) == ("published", [])
    assert (gym.texts["R-004"], len(gym.texts)) == ("A class has at most 16 places.", 4)
    assert [places for places in ("12 places", "20 places") if places in current_text(gym)] == []


def test_an_answer_in_words_takes_the_place_of_both_sides_of_a_briefs_contradiction(server):
    sides, settled = ("Guests can book a class.", "Guests cannot book."), "Guests can book one trial class."

    def contradict(plan, _):
        earlier, later = requirements_of(plan)[-2:]
        plan["conflicts"] = [{"id": later["id"], "against": [earlier["id"]], "why": "They exclude each other."}]

    project = server.project(engine="agent", handoff="auto")
    call_id = project.start("\n".join((*GYM, *sides)))
    answer_all(project, plan=contradict)
    assert "Neither side is in the PRD yet" in project.get("/next")["text"]

    project.decide(project.result(call_id), text=settled)
    shown = answer_all(project)[0]

    assert [side for side in sides if side in str(shown)] == list(sides)
    assert [text for text in project.texts.values() if "Guests" in text] == [settled]


def test_the_person_hears_of_the_architects_warnings_before_they_approve(server):
    warning = {"kind": "risk", "text": "Nobody has arranged backups.", "cites": ["R-001"]}
    project = designed(server, *GYM, architecture=lambda reply, _: reply.update(insights=[warning]))

    assert f"The Architect warns: {warning['text']}" in project.get("/next")["text"]
    assert warning["text"] in (project.folder / "openspec/changes/change-001/design.md").read_text()


def test_chatter_changes_nothing(gym):
    def only_talk(reply, _):
        reply.clear()
        reply["context"] = {"note": [1, 2]}

    before = (gym.rev, current_text(gym))

    result, drafted = tell(gym, "Thanks, all. Bob will book the room for Friday.", change=only_talk)

    assert (result["outcome"], drafted, gym.items("/interventions")) == ("unchanged", ["change"], [])
    assert (gym.rev, current_text(gym)) == before


def test_a_very_long_brief_is_planned_in_pieces_and_loses_nothing(server):
    lines = [f"Clerks can file form X{number}." for number in range(450)]
    project = server.project(engine="agent")
    project.upload("forms.md", "\n".join(f"- {line}" for line in lines))

    plans = [draft["input"] for draft in answer_all(project) if draft["step"] == "plan"]

    assert [len(plan["statements"]) for plan in plans] == [200, 200, 50]
    assert [plan["features_so_far"] for plan in plans[1:]] == [["Core"], ["Core"]]
    assert list(project.texts.values()) == lines
    assert {key for story in project.items("/stories") for key in story["requirement_ids"]} == project.texts.keys()


def test_given_sql_reaches_the_prd_and_the_package_verbatim_and_can_be_changed(server):
    sql = "CREATE TABLE booking (\n    id     bigint PRIMARY KEY,\n    seats  int CHECK (seats <= 4)  -- <b>\n);"
    wider = sql.replace("bigint", "uuid")
    text = "Bookings are stored in the given table."

    def name_it(plan, _):
        requirements_of(plan)[-1]["text"] = text

    def package(project):
        return project.get(f"/units/{project.unit_of('given table')['id']}/context")

    project = designed(server, "Members can book a class.", f"\n```sql\n{sql}\n```", plan=name_it)
    assert sql in project.requirement("given table")["definition"]
    assert "seats  int CHECK (seats &lt;= 4)  -- &lt;b&gt;" in project.page("feature/f-01.html")
    assert sql in package(project)["contract"]["requirements"][0]["definition"]

    result, _ = tell(project, f"```sql\n{wider}\n```", change=rewording({"R-002": text}))
    project.decide(result, "replace")
    assert "uuid" in str(next_draft(project)["input"])
    answer_all(project)

    assert wider in package(project)["contract"]["requirements"][0]["definition"]
    assert "bigint" not in str(package(project))


def test_a_definition_stands_only_under_the_requirement_that_was_named_for_it(server):
    def cite_it_twice(plan, _):
        booking, table = requirements_of(plan)
        booking["statements"] += table["statements"]
        plan["verbatim"] = [table["id"]]

    project = designed(
        server, "Members can book a class.", "\n```sql\nCREATE TABLE b (id int);\n```", plan=cite_it_twice
    )

    assert [bool(requirement["definition"]) for requirement in project.items("/requirements")] == [False, True]


def test_a_reworded_exclusion_keeps_its_id(server):
    text = "Neither towels nor lockers are hired out."

    def exclude(plan, _):
        requirements_of(plan)[-1]["kind"] = "out_of_scope"

    def widen(reply, material):
        rewording({"R-005": text})(reply, material)
        exclude(reply, material)
        del reply["stories"]

    project = designed(server, *GYM, "Towels are not hired out.", plan=exclude)
    result, _ = tell(project, "No lockers either.", change=widen)
    project.decide(result, "replace")
    answer_all(project)

    assert project.texts["R-005"] == text


def test_a_patch_is_shown_the_layout_that_it_may_replace(gym):
    gym.start("Members can hire a towel.")

    *_, patch = answer_all(gym)

    assert patch["input"]["conventions"]["layout"] == gym.get("/architecture")["conventions"]["layout"] != []
    assert patch["input"]["stack"] == gym.get("/architecture")["modules"][0]["stack"]


@pytest.mark.parametrize(
    ("text", "wanted"), [("Make that ten instead of seven.", {"R-026", "R-027", "R-028"}), ("Make it 10.", {"R-027"})]
)
def test_a_change_is_shown_the_stories_that_it_may_concern_in_other_words(server, text, wanted):
    def at_length(reply, _):
        for story in reply["stories"]:
            story["criteria"].append("Given a member, then all is well. " * 40)
        reply["stories"][25]["criteria"].append("Given a reserved locker, then the report lists it.")

    others = [f"Owners can export report{letter}." for letter in "abcdefghijklmnopqrstuvwxyz"]
    rules = ["Members can reserve a locker for 7 days.", "Staff empty each expired locker."]
    project = designed(server, "# Gym", *others, *rules, chapters=at_length)

    project.start(text)

    shown = {key for story in next_draft(project)["input"]["stories"] for key in story["cites"]}
    assert wanted < shown < set(project.texts)


def test_the_time_of_a_chat_message_is_no_amount_that_a_plan_must_keep(server):
    def without_the_time(reply, _):
        requirements_of(reply)[0]["text"] = "Members can book a class."

    project = designed(server, "[07:51] Ann: members can book a class.", plan=without_the_time)

    assert list(project.texts.values()) == ["Members can book a class."]


def test_a_proposal_names_what_is_out_of_scope_and_quotes_no_words_twice(server):
    def overlapping(reply, _):
        first, second, third = requirements_of(reply)
        second["statements"] = [*first["statements"], *second["statements"]]
        third["kind"] = "out_of_scope"

    project = designed(server, "Members can book a class. Members can rate it. We sell no towels.", plan=overlapping)

    proposal = project.request("GET", "/changes/change-001/files/proposal.md").text
    assert "- Out of scope\n  - We sell no towels. (R-003)" in proposal
    assert proposal.partition("## What Changes")[0].count("Members can book a class.") == 1


def test_a_proposal_tells_a_changed_requirement_from_one_that_only_shares_its_story(server):
    def together(reply, _):
        reply["stories"][2]["cites"].append(reply["stories"].pop()["cites"][0])

    def larger(reply, material):
        rewording({"R-004": LONGER["R-004"]})(reply, material)
        reply["stories"][0] |= {"id": "S-003", "cites": ["R-003", "R-004"]}

    project = designed(server, *GYM, chapters=together)
    for step in ("validate", "approve"):
        project.post(f"/changes/change-001/{step}")
    result, _ = tell(project, "Let 20 into a class.", change=larger)
    project.decide(result, "replace")
    answer_all(project)

    lines = project.request("GET", "/changes/change-002/files/proposal.md").text.splitlines()
    assert [line.split(":")[0] for line in lines if "(R-" in line] == ["  - Modify only the scenarios", "  - Modify"]
