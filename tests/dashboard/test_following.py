import re
from threading import Event

import nats
from playwright.async_api import expect

from tests.dashboard.driving import GYM, button, card, confirm, send, shows, visit
from tests.support.author import author, step_of
from tests.support.devloop import checked
from tests.support.standin import BAD_KEY


async def test_a_run_shows_its_steps_and_its_cost_and_can_be_cancelled_and_resumed(claude, page):
    gym, go_on = claude.project(), Event()

    def slow_at_stories(call):
        if step_of(call) == "chapters":
            go_on.wait(60)
        return author(call)

    claude.model.respond = slow_at_stories
    await visit(page, gym)
    try:
        await send(page, GYM[0])
        await expect(card(page, "PM")).to_contain_text("Write the stories (under way)")
        await expect(card(page, "PM")).to_contain_text(re.compile(r"Claude · [1-9][\d,]* tokens · \$0\.0*[1-9]"))
        await button(page, "Cancel the run").click()
        await expect(button(page, "Resume")).to_be_visible()
    finally:
        go_on.set()
    await button(page, "Resume").click()

    await shows(page, "The PRD is ready to be designed")


async def test_a_failed_run_is_dismissed_from_the_inbox_and_can_still_be_resumed(claude, page):
    gym = claude.project()
    claude.model.respond = lambda _: BAD_KEY
    failed = gym.say(GYM[0])
    await visit(page, gym, "inbox")

    await confirm(page, "Dismiss")

    await shows(page, "Nothing waits")
    assert (gym.get()["waiting"], gym.result(failed["call_id"])["error"]) == (0, failed["error"])
    claude.model.respond = author
    assert gym.run("POST", "/resume", resume_token=failed["resume_token"])["ok"]


async def test_more_windows_than_a_browser_has_connections_all_follow(server, page):
    gym = server.project(*GYM)
    windows = [page, *[await page.context.new_page() for _ in range(6)]]
    for window in windows:
        await visit(window, gym, "requirements")

    await windows.pop(0).close()
    gym.say("Members can rate a class.")

    for window in windows:
        await shows(window, "Members can rate a class.")


async def test_a_long_list_is_paged_and_searched_whole_and_its_address_keeps_the_place(server, page):
    depot = server.project(*(f"A clerk can view a parcel of type K{number}." for number in range(60)))
    await visit(page, depot, "requirements")
    rows = page.get_by_role("main").get_by_role("listitem")
    await expect(rows).to_have_count(50)

    await page.get_by_role("link", name="Next").click()
    await page.reload()
    await expect(rows).to_have_count(10)
    await page.keyboard.press("/")
    await page.keyboard.type("k7. PARCEL")

    await expect(rows).to_contain_text(["type K7."])
    await expect(rows).to_have_count(1)


async def test_a_damaged_project_says_so_and_is_not_taken_for_a_lost_connection(server, page):
    gym = server.project()
    async with await nats.connect(server.nats_url) as client:
        await client.jetstream().publish(f"devloop.log.{gym.cid}.{gym.pid}", b"not JSON")
    try:
        await visit(page, gym)
        # The page has dealt with one refusal of its stream by the time that it asks again.
        for _ in range(2):
            await page.wait_for_event("request", lambda request: request.url.endswith("/events"))

        await expect(page.get_by_role("alert")).to_contain_text("cannot be read")
        assert await page.get_by_text("Offline").count() == 0
    finally:
        checked(gym.request("DELETE", params={"confirm": gym.pid}))
    await shows(page, f"There is no project {gym.pid}")
