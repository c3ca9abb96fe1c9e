"""A project that a coding agent drafts, as the dashboard shows it."""

from functools import partial

from playwright.async_api import expect

from tests.dashboard.driving import GYM, button, card, choose, confirm, send, shows, visit
from tests.support.agent import answer_all
from tests.support.author import assume, requirements_of, story
from tests.support.browser import PHONE, accessibility_faults, axe_source, scrolls_sideways
from tests.support.devloop import Project

SQL = "CREATE TABLE booking (\n    id uuid PRIMARY KEY,  -- <b>\n    starts_at timestamptz NOT NULL\n);"
BRIEF = (
    "- Members can book a class 7 days ahead.",
    "- Members can cancel a booking 2 hours before the class.",
    f"\n```sql\n{SQL}\n```",
)
BOOKING = {
    "name": "Booking",
    "purpose": "A member's place in a class.",
    "fields": ["id: id", "member: Member", "status: enum(booked|cancelled); starts as booked"],
    "transitions": ["booked -> cancelled: the member cancels"],
    "rules": ["A member has one booking for a class."],
}


def plan(reply, _):
    requirements_of(reply)[-1].update(kind="constraint", text="Bookings are stored in the given table.")
    assume(reply, "Members sign in by email.", "How do members sign in?")


def architecture(reply, _):
    reply["entities"].append(BOOKING | {"module": reply["modules"][0]["name"]})


def units(reply, _):
    for unit in reply["units"]:
        if "R-001" in unit.get("requirements", ()):
            unit.update(entities=["Booking"], obeys=["R-003"])


def reword(reply, _, texts):
    changed = [{"id": key, "statements": [1], "kind": "functional", "text": text} for key, text in texts.items()]
    reply["features"][0]["requirements"] = changed
    reply["stories"] = [
        story(key, text) | {"id": key.replace("R", "S") * key.startswith("R")} for key, text in texts.items()
    ]
    reply["conflicts"] = []


def drafted(server):
    project = server.project(*BRIEF, engine="agent", handoff="auto")
    answer_all(project, plan=plan, architecture=architecture, units=units)
    return project


def disputed(project):
    project.say("Make it 14 days ahead and 4 hours before, and add a waiting list.")
    texts = {
        "R-001": "Members can book a class 14 days ahead.",
        "R-002": "Members can cancel a booking 4 hours before the class.",
        "N1": "Members can join a waiting list.",
    }
    answer_all(project, change=partial(reword, texts=texts))
    return project


async def test_a_new_project_waits_for_its_agent_and_goes_on_when_that_answers(server, page):
    company = server.project().cid
    project = Project(server, company, "gym")
    await page.context.set_extra_http_headers(project.headers)
    await page.goto(f"{server.url}/#/?new=1")
    await page.get_by_label("Name").fill("Gym")
    await page.get_by_label("Engine").select_option(label="Your coding agent")
    await button(page, "Create").click()
    await send(page, "\n".join(GYM))

    await expect(card(page, "PM")).to_contain_text("Waits for a draft")
    await expect(page.get_by_role("progressbar")).to_have_count(0)
    await page.get_by_role("link", name="How to start it").click()
    await shows(page, "devloop next --project gym")
    assert await accessibility_faults(page, axe_source()) == []

    answer_all(project)
    await button(page, "Accept the handoff").click()
    await shows(page, "Waits for a draft")
    await choose(page, "Architecture")
    await shows(page, "A coding agent must draft the next step.")


async def test_a_proposed_answer_is_accepted_with_one_click(server, page):
    project = drafted(server)
    await visit(page, project, "inbox")
    question = card(page, "How do members sign in?")
    await expect(question).to_contain_text("Members sign in by email.")

    await button(question, "Answer").click()

    await expect(question).to_have_count(0)
    answer_all(project)
    assert not project.requirement("by email")["inferred"]


async def test_a_conflict_shows_each_requirement_before_and_after(server, page):
    await page.set_viewport_size(PHONE)
    await visit(page, disputed(drafted(server)), "inbox")

    await expect(page.locator(".pair", has_text="R-001").locator("mark")).to_have_text(["7", "14"])
    await expect(page.locator(".pair", has_text="R-002").locator("mark")).to_have_text(["2", "4"])
    await expect(page.get_by_role("group", name="3. Add")).to_contain_text("Members can join a waiting list.")
    await expect(page.get_by_role("article").last).to_contain_text("How do members sign in?")
    assert not await scrolls_sideways(page)
    assert await accessibility_faults(page, axe_source()) == []


async def test_the_architecture_and_a_unit_show_the_data_model(server, page):
    project = drafted(server)
    await visit(page, project, "architecture")
    await page.get_by_text("A member's place in a class.").click()
    await expect(page.get_by_text("booked → cancelled")).to_be_visible()
    await shows(page, "JSON over HTTP.")

    await visit(page, project, f"units/{project.unit_of('7 days')['id']}")

    await shows(page, "A member has one booking for a class.")
    assert SQL in await page.locator("pre").text_content()
    assert await accessibility_faults(page, axe_source()) == []


async def test_a_project_moves_from_rules_to_an_agent_and_is_redrafted(server, page):
    project = server.project(*GYM, engine="rules")
    await visit(page, project, "settings")
    await expect(button(page, "Redraft")).to_have_count(0)

    await button(page, "Change the engine").click()
    await page.get_by_role("combobox").select_option(label="Your coding agent")
    await button(page, "Save").click()
    await confirm(page, "Redraft")

    await shows(page, "Waits for a draft")
    assert [draft["step"] for draft in project.items("/drafts")] == ["redraft"]
