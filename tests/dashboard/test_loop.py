from secrets import token_hex

from playwright.async_api import expect

from tests.dashboard.driving import GYM, THREE_ATTEMPTS, button, card, choose, confirm, send, shows, visit
from tests.support.access import replica
from tests.support.devloop import Project, eventually

RATING = "Members can rate a class."


async def test_a_lead_goes_from_an_empty_dashboard_to_sign_off_while_a_second_window_follows(server, page, port):
    gym = Project(server, f"c-{token_hex(4)}", "gym")
    await page.context.set_extra_http_headers(gym.headers)

    with replica(server, port=port) as gateway:
        await page.goto(gateway.url)
        await shows(page, "No projects yet")
        await button(page, "+ New project").click()
        await page.get_by_label("Name").fill("Gym")
        await page.keyboard.press("Enter")
        await shows(page, "Start with a brief")
        second = await page.context.new_page()
        await second.goto(f"{gateway.url}/#/p/gym/requirements")
        await shows(second, "There is no PRD yet")
        # A window at the back draws one frame a second, and each click waits for two.
        await page.bring_to_front()

        await send(page, "\n".join(GYM))
        await expect(card(page, "PM")).to_contain_text("4 requirements")
        await shows(second, "locked after 5")

        await send(page, THREE_ATTEMPTS)
        await page.get_by_role("link", name="conflicts with R-").click()
        await expect(card(page, "Which should hold?").locator(".side")).to_contain_text([GYM[1], THREE_ATTEMPTS])
        await expect(page.locator(".choice")).to_contain_text(["Reopens 1 story", "Reopens no story"])
        await page.get_by_label("The new text wins").check()
        await button(page, "Decide").click()
        await shows(second, "after 3 failed")

        await button(page, "Accept the handoff").click()
        await page.get_by_role("link", name="Approve change-001").click()
        await expect(card(page, "Approve change-001")).to_contain_text("Members can book a class (R-001)")
        await button(page, "Approve").click()
        await expect(card(page, "Approve change-001")).to_have_count(0)

        claim = gym.post("/units/claim", executor="an agent")
        gym.report(claim["unit"], "blocked", lease=claim["lease"], detail="May a class be rated?")
        answer = card(page, "May a class be rated?").get_by_label("Your answer")
        await answer.fill(RATING)

    await button(page, "Answer").click()
    await expect(page.get_by_role("alert")).to_contain_text("The server did not answer. Check that DevLoop is running")
    await shows(second, "Offline")
    gym.say("Coaches can cancel a class.")

    with replica(server, port=port):
        await shows(second, "Coaches can cancel a class.")
        await expect(second.get_by_text("Offline")).to_have_count(0)
        await expect(answer).to_have_value(RATING)
        await page.reload()
        await expect(answer).to_have_value(RATING)
        await button(page, "Answer").click()
        await page.get_by_role("article").filter(has_text="Review these changes").get_by_role("button").click()
        await shows(second, RATING)
        # The revision shows before the run ends, and it is the end that frees the unit.
        eventually(lambda: gym.units[claim["unit"]["id"]]["status"] != "blocked")
        assert gym.units[claim["unit"]["id"]]["status"] == "pending"

        gym.settled()
        gym.pass_all_units()
        await choose(page, "Changes")
        await page.get_by_role("link", name="change-001").click()
        await button(page, "Verify").click()
        await shows(page, "Verified")
        await confirm(page, "Sync")
        await button(page, "Archive").click()
        await shows(page, "Archived")

        await choose(page, "Settings")
        async with page.expect_download() as export:
            await page.get_by_role("link", name="Download The requirements as CSV").click()
        assert (await export.value).suggested_filename == "gym-requirements.csv"
        await confirm(page, "Sign off")
        await shows(second, "Signed off")
        await expect(button(second, "+ New requirement")).to_have_count(0)
    assert (gym.get()["status"], gym.items("/changes")[0]["status"]) == ("shipped-final", "archived")


async def test_a_final_step_first_says_what_is_unfinished(server, page):
    gym = server.project(*GYM)
    gym.accept()
    gym.approve_change()
    gym.say(THREE_ATTEMPTS)

    await visit(page, gym, "changes/change-001")
    await button(page, "Sync").click()
    await expect(page.get_by_role("dialog")).to_contain_text("has not been verified")

    await visit(page, gym, "settings")
    await button(page, "Sign off").click()
    await page.get_by_role("link", name="1 conflict or question must be answered first").click()
    await shows(page, "Which should hold?")
