"""A review's lines are decided one by one."""

from tests.dashboard.driving import GYM, button, shows, visit


async def test_lines_are_accepted_refused_and_reworded(server, page):
    gym = server.project(*GYM)
    before, lockout = gym.texts, gym.requirement("locked")["id"]
    gym.say("Lock accounts after 3 attempts instead of 5. Members can rate a trainer. Members can hire a towel.")

    await visit(page, gym, "inbox")
    await page.get_by_role("group", name="1. Reword").get_by_label("Reword").check()
    await page.get_by_label("As it should read").fill("Lock an account after 4 tries.")
    await page.get_by_role("group").filter(has_text="trainer").get_by_label("Refuse").check()
    await button(page, "Decide").click()
    await shows(page, "Lock an account after 4 tries.")

    assert [text for key, text in gym.texts.items() if before.get(key) != text] == [
        "Lock an account after 4 tries.",
        "Members can hire a towel.",
    ]
    assert gym.requirement("4 tries")["id"] == lockout
